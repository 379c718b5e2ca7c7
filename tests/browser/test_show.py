"""The reveal as a show: the order of its beat, its sounds, reduced motion, a hall, calls and boards."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from anno.rules.game import Move
from anno.services.content import library
from anno.services.game.rounds import rounds_of
from tests.browser.test_accessibility import faults, tab_to
from tests.browser.test_table import post
from tests.support import filming
from tests.support.browser import School
from tests.support.cards import cards
from tests.support.filming import dealt, ended, until_reveal, watch
from tests.support.lessons import game_in, plan_any, press, put, reveal, seats_in
from tests.support.server import Server
from tests.support.tour import backstage

# A beat's timers wait for goTo, so its steps come at their moments however busy the machine is.
STOP_THE_CLOCK = """() => {
  const [set, clear, held] = [setTimeout, clearTimeout, new Map()];
  const hold = (run, moment, ...given) => {
    const id = set(() => null);
    held.set(id, { moment, run: () => run(...given) });
    return id;
  };
  const holdItsTimers = () => {
    window.setTimeout = hold;
    queueMicrotask(() => { window.setTimeout = set; });
  };
  addEventListener("anno:beat", holdItsTimers, { capture: true });
  window.clearTimeout = (id) => held.delete(id) || clear(id);
  window.now = 0;
  window.toCome = () => [...held.values()].map(({ moment }) => moment);
  window.goTo = (then) => {
    now = then;
    for (const [id, { moment, run }] of held) if (moment <= now && held.delete(id)) run();
  };
}"""
FINISH_MOVING = """() => document.getAnimations()
  .filter((one) => one.effect.getComputedTiming().endTime < Infinity).forEach((one) => one.finish())"""
# Notes when each of these parts is first to be seen, what moves, and how many notes sound.
NOTE = """(parts) => {
  Object.assign(window, { seen: {}, moved: [], notes: 0 });
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };
  const revision = document.querySelector("#frame").dataset.revision;
  const look = () => {
    if (document.querySelector("#frame").dataset.revision === revision) return;
    for (const [name, selector] of Object.entries(parts)) {
      const part = document.querySelector(selector);
      if (part && getComputedStyle(part).visibility === "visible") seen[name] ??= now;
    }
    moved.push(...document.getAnimations().filter((one) => one.effect.getComputedTiming().duration > 0));
  };
  new MutationObserver(look).observe(document.querySelector("#screen"), { attributes: true, subtree: true });
}"""
# Every slide stays at its start.
FREEZE = """() => {
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (...given) { animate.apply(this, given).pause(); };
}"""
CROSSINGS = """() => {
  const story = document.querySelector(".spotlight").getBoundingClientRect();
  const cards = [...document.querySelectorAll(".row > li")].map((card) => card.getBoundingClientRect());
  return cards.filter((card) => card.top < story.bottom && card.bottom > story.top).length;
}"""
LOST_WIDTH = """(labels) => labels.map((label) => {
  const width = label.offsetWidth;
  label.style.cssText = "width: max-content; max-width: none";
  return Math.max(label.offsetWidth - width, 0);
})"""
SMALLEST_TITLE = """() => Math.min(...[...document.querySelectorAll(".card .title")]
  .filter((title) => title.offsetHeight).map((title) => parseFloat(getComputedStyle(title).fontSize)))"""
DOUBLE_TAP = """button => {
  for (const detail of [1, 2]) button.dispatchEvent(new MouseEvent("click", { bubbles: true, detail }));
}"""


@pytest.fixture(scope="module")
def tour(chromium, tmp_path_factory):
    with (
        Server(tmp_path_factory.mktemp("show") / "data") as server,
        School(chromium, server, "no-preference", hurried=False) as school,
        backstage(school) as tour,
    ):
        yield tour


def to_come(page):
    """The moments of the steps, once a beat has begun on a stopped clock."""
    return page.wait_for_function("() => toCome().length && toCome()").json_value()


def played(tour, lesson, button, wall, phone):
    """Presses, and returns the parts of the wall in the order that they came, and when each part of either did."""
    watch(tour, lesson)
    screens = {page: parts for page, parts in ((tour.desk, wall), (tour.phone, phone)) if parts}
    for page, parts in screens.items():
        page.evaluate(STOP_THE_CLOCK)
        page.evaluate(NOTE, parts)
    tour.desk.locator(button).click()
    for moment in sorted({moment for page in screens for moment in to_come(page)}):
        for page in screens:
            page.evaluate("moment => goTo(moment)", moment)
    for page, parts in screens.items():
        page.wait_for_function("count => Object.keys(seen).length === count", arg=len(parts))
        page.evaluate(FINISH_MOVING)
    ended(tour.desk)
    moments = tour.desk.evaluate("seen")
    assert len(set(moments.values())) == len(wall)
    return sorted(moments, key=moments.get), moments | (tour.phone.evaluate("seen") if phone else {})


def hold_the_breath(tour):
    for page in (tour.desk, tour.phone):
        page.emulate_media(reduced_motion="no-preference")
        page.evaluate("document.body.style.setProperty('--breath', '600s')")
        page.evaluate(FREEZE)


def cut_short(page):
    page.locator("[data-pending]").wait_for()
    page.keyboard.press("PageDown")
    assert page.locator("[data-pending]").count() == 0


@pytest.mark.parametrize(
    ("mode", "said", "motion"),
    [("easy", ".said", "no-preference"), ("hard", ".pin", "no-preference"), ("normal", ".said", "reduce")],
)
def test_the_order_of_the_beat_with_and_without_motion(tour, mode, said, motion):
    lesson = dealt(tour, mode)
    wall = {"said": said, "flip": ".spotlight .when", "count": ".had", "story": ".table .story"}
    for page in (tour.desk, tour.phone):
        page.emulate_media(reduced_motion=motion)
    order, moments = played(tour, lesson, until_reveal(tour, lesson, 1), wall, {"phone": ".outcome"})
    assert order == list(wall)
    assert moments["flip"] < moments["phone"] < moments["count"]
    assert [page.evaluate("moved.length > 0") for page in (tour.desk, tour.phone)] == [motion != "reduce"] * 2
    expect(tour.desk.locator("#announcer")).to_contain_text(" of 4 ")


def test_a_card_slides_only_after_its_flip_and_a_second_press_cuts_the_beat_short(tour):
    lesson = dealt(tour, "easy")
    while (game := game_in(lesson)).phase == "answer" or game.truth == game.turn_over(game.turns_next).truth:
        press(lesson)
    watch(tour, lesson)

    def letters():
        lying = tour.desk.locator(".row .letter")
        return lying.evaluate_all("all => all.map(one => [one.closest('li').offsetLeft, one.textContent])")

    before = sorted(letters())
    tour.desk.evaluate(STOP_THE_CLOCK)
    tour.desk.keyboard.press("PageDown")
    filming.pending(tour.desk, "flip slide count story")
    assert [letter for _, letter in sorted(letters())] == [letter for _, letter in before]
    revision = tour.desk.locator("#frame").get_attribute("data-revision")
    cut_short(tour.desk)
    assert [letter for _, letter in sorted(letters())] != [letter for _, letter in before]
    tour.phone.reload()
    assert tour.phone.locator(".spotlight .when").is_visible() and not tour.phone.locator(".drumroll").is_visible()
    tour.desk.reload()
    assert tour.desk.locator(".table .story").is_visible()
    assert tour.desk.locator("#frame").get_attribute("data-revision") == revision


def test_cutting_the_beat_short_hurries_the_phones(tour):
    lesson = dealt(tour, "easy")
    button = until_reveal(tour, lesson, 1)
    watch(tour, lesson)
    hold_the_breath(tour)
    tour.desk.locator(button).click()
    expect(tour.phone.locator(".drumroll")).to_be_visible()
    cut_short(tour.desk)
    expect(tour.phone.locator(".drumroll")).to_be_hidden()
    assert tour.phone.evaluate(CROSSINGS) == 0


def test_a_long_timeline_shows_nothing_of_the_true_place_before_the_slide(tour):
    lesson = tour.lesson()
    for series in tour.series[:4]:
        tour.play_planned(lesson)
        tour.plan(lesson, "normal", series.cards, series.title)
    while not rounds_of(lesson, "playing"):
        press(lesson)
    button = until_reveal(tour, lesson)
    watch(tour, lesson)
    hold_the_breath(tour)
    tour.desk.locator(button).click()
    filming.pending(tour.desk, "flip slide count story")
    assert tour.desk.evaluate(CROSSINGS) == 0
    parts = (".fixed:visible", ".fixed .title:visible", ".folded:visible")
    timeline = len(game_in(lesson).table.timeline)
    assert [tour.desk.locator(part).count() for part in parts] == [timeline, 0, 0]
    cut_short(tour.desk)
    lying, titled, folds = (tour.desk.locator(part).count() for part in parts)
    assert lying < timeline and titled and folds


@pytest.mark.parametrize(("mode", "step"), [("competitive", "Turn the card"), ("hard", "Turn them all")])
def test_years_do_not_lie_in_their_true_order_before_the_flip(tour, mode, step):
    lesson = tour.lesson()
    plan_any(lesson, mode, cards("1492 1789 1914 1066"), {})
    press(lesson)
    assert game_in(lesson).table.by_date(range(4))[-1] != 3
    until_reveal(tour, lesson, 3 if mode == "competitive" else 1)
    watch(tour, lesson)
    hold_the_breath(tour)
    tour.desk.get_by_text(step).dispatch_event("click")
    filming.pending(tour.desk, "flip slide count story")
    lying = tour.desk.locator(".row > li").evaluate_all("all => all.map(one => [one.offsetLeft, one.id])")
    assert max(lying)[1] == "card-3"


def test_no_label_of_the_round_that_is_up_next_is_cut(tour):
    lesson = tour.lesson()
    plan_any(lesson, "normal", tour.series[0].cards, {"boards": True}, "The days that changed the world")
    before = tour.desk.viewport_size
    tour.desk.set_viewport_size({"width": 1024, "height": 768})
    watch(tour, lesson)
    lost = tour.desk.locator(".up-next select, .up-next b").evaluate_all(LOST_WIDTH)
    tour.desk.set_viewport_size(before)
    assert lost == [0, 0, 0]


def test_the_podium_comes_from_third_to_first_and_the_phones_wait_for_it(tour):
    lesson = dealt(tour, "hard", 3)
    years = [card.back.date.first for card in game_in(lesson).table.dealt]
    for seat, off in zip(seats_in(lesson), (0, 10, 50), strict=True):
        put(lesson, seat, years={year: year - off for year in years})
    reveal(lesson)
    press(lesson)
    wall = {place: f".place-{place} .who" for place in "321"}
    order, moments = played(tour, lesson, "#next", wall, {"phone": ".standing.final"})
    assert order == list(wall) and moments["phone"] > moments["1"]
    assert tour.desk.evaluate("notes") > 0 == tour.phone.evaluate("notes")
    tour.desk.reload()
    assert tour.desk.evaluate("document.getAnimations().length") == 0


def notes_at_a_press(tour, lesson, *keys):
    watch(tour, lesson)
    tour.desk.evaluate(STOP_THE_CLOCK)
    tour.desk.evaluate(NOTE, {})
    for key in (*keys, "PageDown"):
        tour.desk.evaluate("notes = 0")
        tour.desk.keyboard.press(key)
    tour.desk.evaluate("moment => goTo(moment)", min(to_come(tour.desk)))
    filming.pending(tour.desk, "slide count story")
    return tour.desk.evaluate("notes")


def test_the_mute_is_remembered_and_a_sober_round_is_silent_until_sound_is_turned_on(tour):
    lesson = dealt(tour, "hard")
    assert [notes_at_a_press(tour, lesson, *keys) > 0 for keys in ("", "m", "", "m")] == [True, False, False, True]
    lesson = tour.lesson()
    plan_any(lesson, "hard", [replace(card, points=False) for card in cards("1066 1492 1789")], {"points": False})
    press(lesson)
    assert notes_at_a_press(tour, lesson) == 0
    expect(tour.desk.get_by_label("Sound")).to_have_attribute("aria-pressed", "false")
    assert notes_at_a_press(tour, lesson, "m") > 0


def test_the_last_seconds_tick(tour):
    lesson = dealt(tour, "hard")
    watch(tour, lesson)
    tour.desk.evaluate(NOTE, {})
    tour.desk.keyboard.press("Shift+A")
    post(tour.desk, f"lessons/{lesson.id}/timer", seconds=6)
    tour.desk.wait_for_function("() => notes > 0 && !document.querySelector('[data-beat]')")


def test_a_call_is_made_by_keyboard_and_judged_only_after_the_flip(tour):
    lesson = dealt(tour, "betting", 3)
    _mine, bidder, _other = seats_in(lesson)
    press(lesson, Move("pass"), Move("bid", bidder, len(game_in(lesson).table.dealt)))
    watch(tour, lesson)
    tab_to(tour.phone, "#call-no")
    tour.phone.keyboard.press("Enter")
    expect(tour.phone.locator("#call-no")).to_have_attribute("aria-pressed", "true")
    assert faults(tour.both("call", lesson)) == []
    wall = {"calls": ".called", "flip": ".spotlight .when", "best": ".praise p:not(.called)"}
    while len(game_in(lesson).unturned) > 1:
        press(lesson)
    order, moments = played(tour, lesson, "#next", wall, {"phone": "#called .good"})
    assert order == list(wall) and moments["phone"] > moments["flip"]
    tab_to(tour.phone, "[id^=stories] summary")
    tour.phone.keyboard.press("Enter")
    tab_to(tour.desk, ".recap summary")
    tour.desk.keyboard.press("Enter")
    titles = [seen.front.title for seen in game_in(lesson).table.show(game_in(lesson).table.by_date(range(5)))]
    for page in (tour.desk, tour.phone):
        expect(page.locator(".stories h2")).to_have_text(titles)
    assert faults([("wall-stories", tour.desk), ("phone-stories", tour.phone)]) == []


def test_boards_are_marked_after_the_flip_and_entered_with_a_key_or_a_tap_a_team(tour):
    lesson = tour.lesson(3)
    plan_any(lesson, "hard", tour.series[0].cards[:3], {"boards": True})
    press(lesson)
    assert faults(tour.both("boards", lesson)) == []
    wall = {"flip": ".spotlight .when", "guide": ".guide"}
    assert played(tour, lesson, "#next", wall, {})[0] == list(wall)
    assert faults(tour.both("guide", lesson)) == []
    press(lesson, "all", "next")
    assert faults(tour.both("keypad", lesson)) == []
    watch(tour, lesson)
    tour.desk.keyboard.type("-3")
    expect(tour.desk.locator("#notice")).to_contain_text("from 0 to 15")
    tour.desk.keyboard.type("30")
    expect(tour.desk.locator("#notice")).to_contain_text("from 0 to 15")
    assert "<" not in tour.desk.locator("#notice").inner_text()
    for key in ("1", "Backspace", "5", "Enter", "ArrowLeft"):
        tour.desk.keyboard.press(key)
    expect(tour.desk.locator(".marking label b")).to_have_text(["5", "?", "?"])
    for key in ("4", "ArrowRight", "ArrowLeft"):
        tour.desk.keyboard.press(key)
    expect(tour.desk.locator(".marking label b")).to_have_text(["4", "?", "?"])
    tour.desk.keyboard.type("12\n7 ")
    tour.desk.evaluate("() => { window.confirm = (question) => { window.asked = question; return false; }; }")
    tour.desk.keyboard.press("PageDown")
    assert "no points yet" in tour.desk.wait_for_function("() => window.asked").json_value()
    tour.desk.get_by_role("button", name="3", exact=True).click()
    tour.desk.keyboard.press("PageDown")
    expect(tour.desk.locator("#next")).to_have_text("Scores")
    expect(tour.desk.locator(".verdicts .gain")).to_have_text(["+12", "+7", "+3"])
    tour.desk.evaluate(STOP_THE_CLOCK)
    tour.desk.keyboard.press("PageDown")
    cut_short(tour.desk)
    expect(tour.desk.locator(".board .total")).to_have_text(["12", "7", "3"])


def test_a_phones_rules_are_never_those_of_another_round_and_a_double_tap_stays_done(tour):
    lesson = tour.lesson(2)
    plan_any(lesson, "easy", tour.series[0].cards, {})
    watch(tour, lesson)
    for mode, title in (("easy", "Easy"), ("hard", "Hard")):
        tour.desk.locator(".up-next select[name=mode]").select_option(mode)
        tour.phone.locator(f"#how-next-{mode}:not([open]) summary").click()
        expect(tour.phone.locator(".how h2")).to_contain_text(title)
    tour.desk.locator("#next").click()
    tour.phone.locator("#done").evaluate(DOUBLE_TAP)
    expect(tour.phone.locator("#done")).to_have_attribute("aria-pressed", "true")
    expect(tour.desk.locator("#screen")).to_contain_text("done")
    assert tour.phone.locator(".how[open]").count() == 0


def test_a_hall_is_accessible_and_no_title_is_under_28_pixels(school):
    """In a school of its own, since what the teams answer follows from their ids."""
    every = [card for pack in library.shipped()[:3] for card in pack.cards if card.back.date.guessable]
    longest = sorted(every[30:], key=lambda card: -len(card.front.title))
    with backstage(school) as tour:
        tour.desk.set_viewport_size({"width": 1920, "height": 1080})
        walls = (
            tour.round("hard", count=30),
            tour.round("betting", switches=["everyone"], count=30),
            tour.round("normal", count=12, cards=longest[:12], timeline=[every[:15], every[15:30]]),
        )
        sizes = {}
        for name, page in (screen for screens in walls for screen in screens if screen[0].startswith("wall")):
            sizes[name] = page.evaluate(SMALLEST_TITLE)
            assert faults([(name, page)]) == []
    assert len(sizes) == 9 and min(sizes.values()) >= 28
