"""Anno's main job: a teacher, a projector and three phones play a lesson, and the server is killed in the middle."""

from playwright.sync_api import expect

from anno.rules.dating.dates import add_years, gap
from anno.services.content import library
from tests.support.browser import next_page, shipped_dates, year_of

SERIES = library.shipped()[0].series


def in_order(titles):
    return sorted(titles, key=year_of)


def closeness(years):
    """Straight from the table in the rules."""
    bands = [(0, 5), (3, 4), (10, 3), (20, 2), (50, 1), (299, 0), (999, -1)]
    return next((points for widest, points in bands if years <= widest), -2)


def normal_points(row, turning, up, relative=False):
    """Each card's points, worked out on titles the way a class would at the table."""
    date, row, up, points = shipped_dates(), list(row), set(up), []
    for card in turning:
        at = row.index(card)
        later = [other for other in row[:at] if other in up and date[other].first > date[card].last]
        earlier = [other for other in row[at + 1 :] if other in up and date[other].last < date[card].first]
        clashes = later[::-1] or earlier
        if clashes:
            farthest = row.index(clashes[-1])
            row.insert(farthest, row.pop(at))
        absolute = closeness(gap(date[card], date[clashes[0]])) if clashes else 5
        points.append([5, 3, 1, 1, 0][min(len(clashes), 4)] if relative else absolute)
        up.add(card)
    return points


def test_a_whole_lesson(school):
    wall = school.play_now()
    desk = wall.page.context.new_page()
    wall.plan(SERIES[0].title, "easy", page=desk)
    wall.plan(SERIES[1].title, "normal", page=desk)
    wall.plan(SERIES[2].title, "normal", "Relative scoring", page=desk)
    wall.plan(SERIES[3].title, "hard", page=desk)
    desk.close()
    rabbits, rockets, turtles = phones = [school.phone(name) for name in ("Ana", "Bo", "Chidi")]
    assert rabbits.page.evaluate("isSecureContext") is False
    wall.sees("3 pupils are here")
    expected = {"Rabbits": [], "Rockets": [], "Turtles": []}

    def score(*points):
        for team, earned in zip(expected, points, strict=True):
            expected[team].append(earned)

    # Easy: all right, one card out of place, and backwards.
    wall.next()
    truth = in_order(rabbits.titles())
    for phone, row in zip(phones, (truth, truth[-1:] + truth[:-1], truth[::-1]), strict=True):
        phone.arrange(row)
        phone.button("We’re done").tap()
        phone.saved()
    wall.sees("3 of 3 have answered")
    wall.until("Scores")
    rockets.sees(f"{len(truth) - 1} of {len(truth)} in order")
    score(len(truth), len(truth) - 1, 0)

    # Normal on an empty timeline. The Turtles say nothing, and silence never pays.
    wall.next(2)
    dealt = wall.titles(".stage .title")
    timeline = in_order(dealt)
    rabbits.arrange(timeline)
    rockets.arrange(timeline[::-1])
    rockets.button("We’re done").tap()  # The deal may have been backwards already.
    for phone in (rabbits, rockets):
        phone.saved()
    wall.until("Scores")
    backwards = normal_points(timeline[::-1], dealt, [])
    score(5 * len(dealt), sum(backwards), sum(min(0, points) for points in backwards))

    # Normal on the grown timeline, with the server killed in mid-answer.
    wall.next(2)
    dealt = wall.titles(".stage .loose .title")
    assert wall.titles(".stage .fixed .title") == timeline
    rows = [in_order(timeline + dealt), dealt + timeline, dealt[:1] + timeline + dealt[1:]]
    rabbits.arrange(rows[0])
    rockets.arrange(rows[1])
    for phone in (rabbits, rockets):
        phone.saved()
    school.server.kill()
    turtles.arrange(rows[2])
    expect(turtles.page.locator(".saving")).to_contain_text("Not saved yet", use_inner_text=True)
    expect(wall.page.locator("#connection")).to_contain_text("Connection lost")
    school.server.start()
    turtles.saved()
    wall.sees("3 of 3 have answered")
    expect(wall.page.locator("#connection")).to_be_empty()
    rockets.page.reload()
    assert rockets.titles() == rows[1]
    wall.until("Scores")
    score(*(sum(normal_points(row, dealt, timeline, relative=True)) for row in rows))

    # Hard: spot on, 13 years early, and 400 years early.
    wall.next(2)
    dealt = wall.titles(".stage .title")
    for phone, off in zip(phones, (0, -13, -400), strict=True):
        for title in dealt:
            phone.guess(title, add_years(year_of(title), off))
        phone.saved()
    wall.next()
    wall.sees("13 years off: 2 points")
    rockets.sees("13 years off: 2 points")
    wall.until("Scores")
    score(5 * len(dealt), 2 * len(dealt), -len(dealt))

    wall.menu("End the lesson")
    expect(wall.page.locator(".podium .place-1")).to_contain_text("Rabbits")
    rabbits.sees("Place 1 of 3")
    assert wall.scores() == {team: [*map(str, points), str(sum(points))] for team, points in expected.items()}


def test_a_lesson_where_phones_are_banned(school):
    wall = school.play_now("Whole class")
    wall.next()
    truth = in_order(wall.titles())
    wall.arrange(truth)
    wall.until("Scores")
    wall.sees(f"{len(truth)} of {len(truth)} in order")
    wall.next()

    wall.page.goto(f"{wall.url}/people")
    wall.page.get_by_label("Number of teams").fill("2")
    with next_page(wall.page):
        wall.button("Add teams with no phones").click()
    wall.page.goto(f"{wall.url}/plan")
    wall.page.get_by_text("Options for the whole lesson").click()
    wall.page.get_by_label("Who plays").select_option("no")
    with next_page(wall.page):
        wall.button("Save").click()
    wall.page.goto(wall.url)
    wall.next()

    dealt = wall.titles(".stage .title")
    line = "".join("ABCDEFG"[dealt.index(title)] for title in in_order(dealt))
    wall.page.locator(".typing summary").click()
    first = wall.page.get_by_label("Order for Rabbits")
    expect(first).to_be_focused()
    expect(first).to_have_css("-webkit-text-security", "disc")
    wall.page.keyboard.type(f"{line.lower()}\nAAB\n")
    wall.sees("Type each of these letters once")
    wall.page.get_by_label("Order for Rockets").fill(line[::-1])
    wall.page.keyboard.press("Enter")
    wall.sees("2 of 2 have answered")
    wall.until("Scores")
    size, whole = str(len(dealt)), f"{len(truth)} / {len(truth)}"
    assert wall.scores() == {"Rabbits": ["–", size, size], "Rockets": ["–", "0", "0"], "The class": [whole, "–", whole]}


def test_the_class_votes_and_then_talks(school):
    wall = school.play_now("Whole class")
    phones = [school.phone(name, team=None) for name in ("Ana", "Bo", "Chidi")]
    wall.sees("3 pupils are here")
    with wall.page.expect_response("**/next"):
        wall.page.get_by_label("Mode").select_option("hard")
    wall.next()
    titles = wall.titles(".stage .title")
    true = shipped_dates()[titles[0]]
    for phone, off in zip(phones, (-200, -100, 0), strict=True):
        phone.guess(titles[0], add_years(true.first, off))
        phone.saved()
    wall.next()
    median = wall.card(titles[0]).locator("input").first
    expect(median).to_have_value(str(abs(add_years(true.first, -100))))
    phones[0].guess(titles[0], true.first)
    expect(median).to_have_value(str(abs(true.first)))
    wall.until("Scores")
    wall.page.goto(f"{wall.url}/review")
    expect(wall.page.locator("main")).to_contain_text(
        "The first votes would have scored 0. After talking, the class scored 5."
    )
