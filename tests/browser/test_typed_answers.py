"""The game master types for teams with no phone, often by keyboard alone and against the clock."""

import re

from playwright.sync_api import expect

from anno.services.people import teams
from tests.browser.test_table import afresh, dealt, post, shows_all_of
from tests.support.browser import PHONE
from tests.support.tour import backstage


def last_row(lesson, page):
    """A team with no phone, and its row, ready to be typed in."""
    team = teams.seats_of(lesson)[-1].team
    page.locator(".typing summary").click()
    expect(page.locator(".typing input").first).to_be_focused()
    row = page.locator(f".typing form[id$='-{team.id}']")
    row.locator("input").first.focus()
    return team, row


def test_a_key_goes_on_past_a_refused_row_after_a_question_that_names_its_team(school):
    with backstage(school) as tour:
        lesson, wall, _ = dealt(tour, "easy", 3)
        team, row = last_row(lesson, wall.page)
        asked = []
        wall.page.on("dialog", lambda dialog: asked.append(dialog.message))
        wall.page.keyboard.type("AB\n")
        expect(row).to_have_attribute("data-typed", "refused")
        wall.next()
        assert [team.name in question for question in asked] == [True]


def test_cells_show_what_is_stored_and_what_is_refused(school):
    with backstage(school) as tour:
        lesson, wall, _ = dealt(tour, "hard", 3)
        page = wall.page
        team, row = last_row(lesson, page)
        cells = row.locator("input")
        page.keyboard.type("100\n")
        expect(row.locator(".good")).to_be_visible()
        page.keyboard.type("0")
        expect(row.locator(".good")).to_be_hidden()
        page.keyboard.type("\n3000\n")
        expect(row.locator("[aria-invalid]")).to_have_count(2)
        for cell in (1, 2, 0):
            cells.nth(cell).fill("")
        page.keyboard.press("Enter")
        expect(cells.first).to_have_value("100")
        expect(row.locator(".good")).to_be_visible()

        post(page, f"lessons/{lesson.id}/timer", seconds=4)
        page.keyboard.type("18")
        expect(page.locator("#notice")).to_contain_text(f"{team.name}, 18")
        assert afresh(lesson).answers[team.id].years == {0: 100, 1: 18}


def test_a_year_that_the_clock_cut_short_is_named_beside_a_refused_row(school):
    with backstage(school) as tour:
        lesson, wall, _ = dealt(tour, "hard", 3)
        page = wall.page
        refused, row = last_row(lesson, page)
        page.keyboard.type("17x9\n")
        expect(row).to_have_attribute("data-typed", "refused")
        hurried = teams.seats_of(lesson)[1].team
        page.locator(f".typing form[id$='-{hurried.id}'] input").first.focus()
        post(page, f"lessons/{lesson.id}/timer", seconds=4)
        page.keyboard.type("179")
        expect(page.locator("#notice")).to_contain_text(re.compile(rf"\({refused.name}\).*{hurried.name}, 179"))


def test_page_down_says_a_year_that_was_typed_on_the_wall(school):
    with backstage(school) as tour:
        _, wall, _ = dealt(tour, "competitive", 3)
        wall.page.locator("#sheet input").first.fill("1234")
        wall.next()
        expect(wall.page.locator(".calls")).to_contain_text("1234")


def test_the_lobby_fits_a_teachers_phone(school):
    page = school.play_now().page
    page.set_viewport_size(PHONE["viewport"])
    shows_all_of(page, "#next, .up-next .button, .arrivals summary, .invitation .qr")
    assert page.locator(".up-next small").bounding_box()["height"] < 30


def test_a_press_that_hangs_is_sent_again(school):
    with backstage(school) as tour:
        _, wall, _ = dealt(tour, "hard", 3)
        held = []
        wall.page.route("**/move", lambda route: held.append(route), times=1)
        wall.page.keyboard.press("PageDown")
        expect(wall.page.locator(".spotlight")).to_be_visible(timeout=20_000)
        assert len(held) == 1
