"""Axe on every screen, every mode by keyboard alone, and screens that fit."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from anno.rules.modes import MODES
from anno.services.content import library
from tests.support.lessons import press
from tests.support.tour import WAYS, backstage

RULES = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"],
    "resultTypes": ["violations"],
}
WALL_FITS = """() => {
  const stage = document.querySelector(".stage"), page = document.documentElement;
  const inside = ({ right, bottom }) => right <= innerWidth + 1 && bottom <= innerHeight + 1;
  return stage.firstElementChild.offsetHeight <= stage.clientHeight && page.scrollHeight <= innerHeight
    && [...document.querySelectorAll(".card, .controls > *")].every((part) => inside(part.getBoundingClientRect()));
}"""


def faults(screens):
    """Every third screen is in the dark theme, and phones are also narrowed to what 200% zoom leaves."""
    found, axe = [], Axe()
    for number, (name, page) in enumerate(screens):
        page.emulate_media(color_scheme="dark" if number % 3 == 2 else "light")
        for violation in axe.run(page, options=RULES).response["violations"]:
            found.append(
                (
                    name,
                    violation["id"],
                    violation["nodes"][0]["html"][:150],
                    violation["nodes"][0]["failureSummary"][:250],
                )
            )
        if name.startswith("wall") and not page.evaluate(WALL_FITS):
            found.append((name, "does not fit"))
        if name.startswith("phone"):
            page.set_viewport_size({"width": 180, "height": 320})
            if page.evaluate("document.documentElement.scrollWidth") > 180:
                found.append((name, "scrolls sideways at 200%"))
            page.set_viewport_size({"width": 360, "height": 640})
    return found


@pytest.mark.parametrize("mode", MODES)
def test_every_screen_of_every_mode(school, mode):
    with backstage(school) as tour:
        assert faults(screen for way in WAYS if way[0] == mode for screen in tour.round(*way)) == []


def test_every_other_screen(school):
    with backstage(school) as tour:
        assert faults(tour.course()) + faults(tour.frame()) == []


def test_the_fullest_walls_fit_the_smallest_projector(school):
    every = [card for pack in library.shipped() for card in pack.cards if card.back.date.guessable]
    longest = sorted(every[60:], key=lambda card: -len(card.front.title))
    timeline = [every[start : start + 20] for start in (0, 20, 40)]
    with backstage(school) as tour:
        tour.desk.set_viewport_size({"width": 1024, "height": 768})
        fullest = (
            tour.long_chain(),
            tour.round("normal", count=40, cards=longest[:20], timeline=timeline),
            tour.frame(40),
        )
        walls = [
            (name, page.evaluate(WALL_FITS)) for screens in fullest for name, page in screens if name.startswith("wall")
        ]
    assert len(walls) > 10
    assert [name for name, fits in walls if not fits] == []


def tab_to(page, selector):
    for _ in range(60):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"The keyboard cannot reach {selector}.")


def by_keyboard(page):
    """Answer whatever this screen asks, and make its move if it has one. True if that made a new revision."""
    if page.locator("[data-year]").count():
        tab_to(page, "[data-year] input")
        page.keyboard.type("1850")
    elif page.locator("[data-choice]").count():
        tab_to(page, "[data-choice] input")
        page.keyboard.press("ArrowDown")
        expect(page.locator("[data-choice] :checked")).to_have_count(1)
    elif page.locator(".handle[role=button]").count():
        before = page.locator("[data-row] .title").all_text_contents()
        tab_to(page, "[data-hand] .handle" if page.locator("[data-hand]").count() else ".handle")
        page.keyboard.press("ArrowDown")
        expect(page.locator("#announcer")).to_contain_text("Place ")
        assert page.locator("[data-row] .title").all_text_contents() != before
    for move in (".offer-doubt", ".offer-bid", "[data-with-answer]"):
        if page.locator(move).count():
            tab_to(page, move)
            page.keyboard.press("Enter")
            return True
    return False


@pytest.mark.parametrize("mode", MODES)
def test_a_round_by_keyboard_alone(school, mode):
    with backstage(school) as tour:
        lesson = tour.lesson(2)
        tour.plan(lesson, mode, tour.series[0].cards[:4], "Keys")
        press(lesson)
        wall, phone = (page for _, page in tour.both(mode, lesson))
        heard = set()
        for revision in range(1, 40):
            for page in (wall, phone):
                expect(page.locator("#frame")).to_have_attribute("data-revision", str(revision))
            heard.add(phone.locator("#announcer").text_content())
            if wall.locator("#next", has_text="Scores").count():
                break
            if revision == 5 and wall.locator("#more button", has_text="Call time").count():
                for selector in ("#more > summary", "#more button"):
                    tab_to(wall, selector)
                    wall.keyboard.press("Enter")
            elif not by_keyboard(phone):
                if phone.locator("#sheet").count():
                    expect(wall.locator(".answered .busy, #draft:not([data-version='0'])")).to_have_count(1)
                if not by_keyboard(wall):
                    wall.keyboard.press("PageDown")
        expect(wall.locator("#next")).to_have_text("Scores")
        assert len(heard) > 2
