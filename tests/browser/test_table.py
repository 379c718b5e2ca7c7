"""Off the straight path: typed answers, the console's tools, and screens that must stay in view."""

from playwright.sync_api import expect

from anno.models import db
from anno.services.content import library
from anno.services.game.rounds import on_table
from anno.services.people import joining, teams
from tests.support.browser import Screen, Wall
from tests.support.lessons import game_in, plan_any, press, seats_in
from tests.support.tour import backstage

COVERED = """selector => [...document.querySelectorAll(selector)].filter((part) => {
  const { left, right, top, bottom } = part.getBoundingClientRect();
  const corners = [[left + 9, top + 9], [right - 9, bottom - 9]];
  return !corners.every(([x, y]) => part.contains(document.elementFromPoint(x, y)));
}).length"""


def shows_all_of(page, selector):
    page.locator(selector).first.wait_for()
    page.wait_for_function(f"selector => ({COVERED})(selector) === 0", arg=selector)


def dealt(tour, mode, count, together=False, switches=()):
    lesson = tour.lesson(count, together)
    tour.plan(lesson, mode, tour.series[0].cards, "Series", switches)
    press(lesson)
    list(tour.both(mode, lesson))
    return lesson, Wall(tour.desk), Screen(tour.phone)


def post(page, url, **values):
    """As from another page: the focus stays where it is, and the screens hear of it."""
    sending = "([url, values]) => htmx.ajax('POST', url, { source: '#screen', values, swap: 'none' })"
    page.evaluate(sending, [url, values])


def afresh(lesson):
    db.session.rollback()
    db.session.expire_all()
    return game_in(lesson)


def test_typed_answers_are_never_lost_and_ticked_only_when_saved(school):
    with backstage(school) as tour:
        lesson, wall, phone = dealt(tour, "hard", 6)
        page, seats = wall.page, seats_in(lesson)
        for typed, cause in (("19o5", "A year has digits only."), ("2500", "Give a year up to 2200.")):
            phone.page.locator("#digits-0").fill(typed)
            expect(phone.page.locator("#year-0 .error:visible")).to_contain_text(cause)
        phone.page.locator("#digits-0").fill("1000")
        wall.sees("1 of 6 has answered")
        page.locator(".typing summary").click()
        shows_all_of(page, ".stage .card")
        rows = [page.locator(f".typing form[id$='-{seat}']") for seat in seats]

        rows[1].locator("input").first.focus()
        page.keyboard.type("1900\n19x0\n1920\n")
        expect(rows[1]).to_contain_text("Card B has a letter among its digits")
        wall.sees("2 of 6 have answered")
        expect(rows[1].locator(".good")).to_be_hidden()
        rows[1].locator("input").nth(1).fill("1910")
        page.keyboard.press("Enter")
        expect(rows[1].locator(".good")).to_be_visible()

        page.evaluate("() => { const ask = confirm; window.confirm = () => { window.confirm = ask; return false; }; }")
        rows[0].locator("input").first.fill("1400")
        page.keyboard.press("Enter")
        expect(rows[0].locator("input").first).to_be_empty()  # After a no, the phone's answer stands.
        asked = []
        page.on("dialog", lambda dialog: asked.append(dialog.message))
        rows[0].locator("input").first.fill("1500")
        page.keyboard.press("Enter")
        expect(rows[0].locator(".good")).to_be_visible()
        assert asked == ["This team has answered on its phone. Write over its answer?"]

        rows[2].locator("input").first.fill("1234")
        wall.next()
        answers = afresh(lesson).answers
        assert [answers[seat].years for seat in seats[:3]] == [{0: 1500}, {0: 1900, 1: 1910, 2: 1920}, {0: 1234}]
        assert len(asked) == 1


def test_any_team_of_a_hall_can_be_typed_for_until_the_timer_runs_out(school):
    with backstage(school) as tour:
        lesson = tour.lesson(45)
        for number in range(44):
            joining.join(lesson, f"phone {number}", f"Pupil {number}")
        tour.plan(lesson, "easy", tour.series[0].cards, "Series")
        press(lesson)
        _, page = tour.visit("", tour.desk, f"/lessons/{lesson.id}")
        last = teams.seats_of(lesson)[-1].team
        page.locator(".typing summary").click()
        page.get_by_label("Find another team").fill(last.name)
        page.get_by_label(f"Order for {last.name}").fill("EDCBA")
        post(page, f"lessons/{lesson.id}/timer", seconds=4)
        expect(page.locator(".clock.closing")).to_be_visible()
        expect(page.locator(".spotlight")).to_be_visible()
        assert afresh(lesson).answers[last.id].row == (4, 3, 2, 1, 0)


def test_an_overruled_year_leaves_the_others_to_the_votes_until_it_is_undone(school):
    with backstage(school) as tour:
        _, wall, phone = dealt(tour, "hard", 1, together=True)
        first, second = (wall.page.locator(f"#digits-{card}") for card in (0, 1))
        phone.page.locator("#digits-0").fill("1000")
        phone.page.locator("#digits-1").fill("1100")
        wall.sees("1 of 1 has answered")
        wall.next()
        expect(second).to_have_value("1100")
        with wall.page.expect_response("**/draft"):
            first.fill("")
        wall.page.keyboard.type("1066", delay=120)
        phone.page.locator("#digits-1").fill("1200")
        expect(second).to_have_value("1200")
        expect(first).to_have_value("1066")
        wall.move(wall.page.get_by_label("Undo").click)
        expect(first).to_have_value("1000")


def test_the_console_means_the_team_that_it_names_and_assigns_ticks_together(school):
    with backstage(school) as tour:
        lesson, wall, _ = dealt(tour, "competitive", 4)
        a, b, _, d = seats_in(lesson)
        _, console = tour.visit("", tour.console, f"/lessons/{lesson.id}/console")
        console.get_by_text("Backs and hints").click()
        console.get_by_text("Assign this round").click()
        console.get_by_label("Send hints to").select_option(label="Turtles")
        console.locator("#assign").get_by_label("Crowns").check()
        post(wall.page, f"lessons/{lesson.id}/teams/{a}/delete", confirmed="y")
        expect(console.locator("#assign input")).to_have_count(3)
        expect(console.locator("#hint-seat option:checked")).to_have_text("Turtles")
        console.get_by_label("Send hints to").select_option(label="Crowns")
        expect(console.get_by_label("Send hints to")).to_have_value(str(d))
        console.locator("#assign").get_by_label("Rockets").check()
        with console.expect_response("**/assign"):
            console.get_by_role("button", name="Assign", exact=True).click()
        assert (afresh(lesson).turn, on_table(lesson).assigned) == (b, [b, d])
        expect(console.locator("#assign [checked]")).to_have_count(2)
        wall.move(console.get_by_label("Undo").click)
        expect(console.locator("#assign :checked")).to_have_count(0)


def test_a_phone_keeps_new_cards_and_hints_in_view_and_asks_for_a_bid(school):
    with backstage(school) as tour:
        lesson = tour.lesson(2)
        for series in tour.series[:3]:
            tour.plan(lesson, "normal", series.cards, series.title)
        tour.play_planned(lesson)
        tour.plan(lesson, "normal", tour.series[3].cards[:5], "Fourth")
        tour.plan(lesson, "betting", tour.series[4].cards, "Bets", ["everyone"])
        press(lesson)
        list(tour.both("", lesson))
        wall, phone = Wall(tour.desk), tour.phone
        wall.next()
        shows_all_of(phone, "#sheet .handle")
        _, console = tour.visit("", tour.console, f"/lessons/{lesson.id}/console")
        console.get_by_text("Backs and hints").click()
        console.get_by_label("A hint in your own words").fill("Think of ships.")
        console.keyboard.press("Enter")
        shows_all_of(phone, ".hint")
        assert phone.evaluate("scrollY") > 300

        wall.menu("Skip this round")
        wall.next()
        phone.locator(".bids").wait_for()
        phone.locator("#done").tap()
        expect(phone.get_by_text("Choose a bid first")).to_be_in_viewport()
        expect(wall.page.locator(".answered .busy")).to_have_count(1)
        phone.locator("[name=bid]").first.check()
        expect(phone.get_by_text("Choose a bid first")).to_be_hidden()
        phone.locator("#done").tap()
        expect(wall.page.locator(".answered .done")).to_have_count(1)


def test_nothing_covers_the_code_cuts_off_a_winner_or_scrolls_sideways(school):
    with backstage(school) as tour:
        lesson = tour.lesson(17)
        _, page = tour.visit("", tour.desk, f"/lessons/{lesson.id}")
        page.get_by_text("Nobody getting in?").click()
        shows_all_of(page, "#join-code, .invitation .qr")
        tour.plan(lesson, "easy", tour.series[0].cards, "Series")
        press(lesson, "next", "next", "all", "finish")
        tour.visit("", page, f"/lessons/{lesson.id}")
        expect(page.locator(".place-1 .badge")).to_have_count(17)
        shows_all_of(page, ".place-1 .badge")

        tour.visit("", page, f"/lessons/{lesson.id}/deck?packs=theatre")
        expect(page.locator("#categories input")).to_have_count(7)
        page.locator("#packs [value=base]").check()
        expect(page.locator("#categories").get_by_label("Politics")).to_be_visible()

        def scrolls(page):
            return page.evaluate("document.documentElement.scrollWidth") > 360

        lesson = tour.lesson(None, name="W" * 60)
        teams.add(lesson)
        joining.join(lesson, "another phone", "W" * 60)
        tour.plan(lesson, "competitive", tour.series[0].cards, "Series", ["sealed"])
        for _ in ("lobby", "answering", "turned"):
            for screen, path in ((tour.phone, f"/play/{lesson.id}"), (tour.console, f"/lessons/{lesson.id}/console")):
                tour.visit("", screen, path)
                screen.evaluate("document.querySelectorAll('details:not(.panel)').forEach((part) => part.open = true)")
                assert not scrolls(screen), path
            press(lesson)


def test_a_halls_silent_teams_are_counted_apart(school):
    with backstage(school) as tour:
        _, wall, phone = dealt(tour, "hard", 17)
        for digits in phone.page.locator(".year-entry > input").all():
            digits.fill("100")
        expect(phone.page.locator(".saving")).to_contain_text("Saved", use_inner_text=True)
        wall.next()
        expect(wall.page.locator(".verdicts li")).to_contain_text(["1 team", "16 teams No answer"])


BROKEN_WORDS = """() => [...document.querySelectorAll(".stage .card .title")].flatMap(({ firstChild: text }) =>
  [...text.data.matchAll(/\\p{L}+/gu)].filter((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }).map(([word]) => word))"""


def test_a_word_that_just_fits_its_card_is_not_broken(school):
    units = [series for pack in library.shipped() for series in pack.series]
    cards = next(series.cards for series in units if series.title == "From the Bastille to Waterloo")
    with backstage(school) as tour:
        lesson = tour.lesson(2)
        tour.plan(lesson, "easy", cards, "Series")
        press(lesson)
        _, page = tour.visit("", tour.desk, f"/lessons/{lesson.id}")
        broken = {}
        for width in range(1240, 1321, 4):
            page.set_viewport_size({"width": width, "height": 720})
            page.evaluate("dispatchEvent(new Event('resize'))")
            broken[width] = page.evaluate(BROKEN_WORDS)
        assert "Declaration" in page.locator(".stage").inner_text()
        assert not any(broken.values()), broken


RETITLE = """words => {
  document.querySelectorAll(".hand .title").forEach((title, nth) => title.replaceChildren(words[nth % words.length]));
  dispatchEvent(new Event("resize"));
}"""


def test_a_long_word_in_a_hand_of_nine_is_set_tighter(school):
    with backstage(school) as tour:
        lesson = tour.lesson(2)
        plan_any(lesson, "doubt", (), {"hand": 9})
        press(lesson)
        _, page = tour.visit("", tour.desk, f"/lessons/{lesson.id}")
        expect(page.locator(".hand .title")).to_have_count(9)
        long_words = ["Charlemagne", "independent"]
        page.evaluate(RETITLE, [*long_words, "Rome is founded"])
        assert set(page.evaluate(BROKEN_WORDS)).isdisjoint(long_words)
        expect(page.locator(".hand .title", has_text="Rome").first).to_have_css("letter-spacing", "normal")
