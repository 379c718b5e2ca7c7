"""A seventh mode is three files and a line, dropped into a copy of Anno."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.test_course import new_course
from tests.support.browser import PHONE, Phone, School, year_of
from tests.support.copies import PLUGINS, copy_project
from tests.support.server import Server

SERIES = "Older than you think"
FILES = {"first.py": "anno/rules/modes", "first.html": "templates/modes", "test_first.py": "tests/rules/modes"}
FOR_EVERY_MODE = (
    "tests/rules/test_random_games.py",
    "tests/services/game/test_play.py",
    "tests/web/classroom/test_screens.py",
    "tests/web/classroom/test_secrets.py",
    "tests/browser/test_accessibility.py",
)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    copy = copy_project(tmp_path_factory.mktemp("project"))
    for name, folder in FILES.items():
        shutil.copy(PLUGINS / "mode" / name, copy / folder)
    registry = copy / "anno" / "rules" / "modes" / "__init__.py"
    registry.write_text(registry.read_text().replace("\n)\n", '\n    "first:First",\n)\n', 1))
    return copy


@pytest.fixture
def school(chromium, copy, tmp_path):
    with Server(tmp_path / "data", PYTHONPATH=str(copy)) as server, School(chromium, server) as school:
        yield school


def pair_on(screen):
    """The earlier card first."""
    return sorted(screen.titles("#sheet [data-choice] .title"), key=year_of)


def option(screen, title):
    return screen.page.locator("#sheet label").filter(has=screen.page.get_by_text(title, exact=True)).locator("input")


def letter_of(screen, title):
    return "ABCD"[int(option(screen, title).get_attribute("value"))]


def test_it_passes_its_own_tests_and_those_for_every_mode(copy):
    command = [sys.executable, "-m", "pytest", "-n0", "-v", "--basetemp", str(copy / "scratch")]
    command += ["-k", "first and not postgresql"]
    command += ["tests/rules/modes/test_first.py", *FOR_EVERY_MODE]
    environment = os.environ | {"PYTHONPATH": str(copy)}
    run = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    for path in FOR_EVERY_MODE:
        assert re.search(rf"{path}::\w+\[.*first.*\] PASSED", run.stdout), path


def test_teams_play_it_with_phones_and_without(school):
    wall = school.play_now()
    ana = school.phone("Ana")
    ben = school.phone("Ben")
    wall.plan(SERIES, "first")
    wall.next()

    earlier, later = pair_on(ana)
    option(ana, earlier).tap()
    option(ben, later).tap()
    ana.saved()
    ben.saved()
    ana.page.reload()
    expect(option(ana, earlier)).to_be_checked()
    wall.next()
    ana.sees("The right card")
    ben.sees("Not the right card")
    wall.sees("Not the right card")

    wall.next()
    earlier, later = pair_on(ana)
    expect(ana.page.locator("#sheet :checked")).to_have_count(0)
    wall.page.locator(".typing > summary").click()
    wall.sees("Type the letter of each card")
    wall.page.get_by_label("Choice of").first.fill(letter_of(ana, earlier))
    wall.page.keyboard.press("Enter")
    expect(option(ana, earlier)).to_be_checked()
    wall.move(wall.page.locator("#next").click)
    ana.sees("This round: 2 points")
    ben.sees("No answer")

    assert sorted(row[-1] for row in wall.scores().values()) == ["0", "2"]
    wall.page.goto(f"{wall.url}/review")
    expect(wall.page.locator(".replay")).to_contain_text("The cards chosen")
    expect(wall.page.locator(".replay .chip")).to_have_count(3)
    expect(wall.page.locator(".replay .chip.missed")).to_have_count(1)


def test_together_the_votes_decide_unless_the_teacher_overrules_them(school):
    wall = school.play_now("Whole class")
    ana = school.phone("Ana", team=None)
    wall.plan(SERIES, "first")
    wall.next()
    earlier, later = pair_on(ana)
    option(ana, later).tap()
    ana.saved()
    wall.next()
    expect(option(wall, later)).to_be_checked()
    wall.sees("All agree")
    with wall.page.expect_response("**/draft"):
        option(wall, earlier).click()
    wall.sees("0 of 1 agree")
    wall.next()
    ana.sees("The right card")


def test_as_homework_it_asks_before_a_blank_is_handed_in(school):
    page = school.teacher
    page.goto(f"{new_course(school)}/homework")
    page.get_by_text("Anno base pack").click()
    page.get_by_label(SERIES).check()
    page.locator("[name=mode]").select_option("first")
    page.get_by_role("button", name="Set it").click()
    code = page.locator("#join-code").inner_text()
    page.get_by_role("link", name="Answer key").click()
    expect(page.locator(".worksheet > p")).to_have_text([f"{n}. Choose the earlier of the two cards." for n in (1, 2)])
    for pair in page.locator(".worksheet ul").all():
        earlier = min(pair.locator("bdi").all_inner_texts(), key=year_of)
        expect(pair.locator("li", has_text="✓").locator("bdi")).to_have_text(earlier)
    page.goto(page.url.split("/homework")[0] + "/pupils/codes")
    personal_code = page.locator(".slips li", has_text="Ana").locator(".slip-code").inner_text()
    ana = Phone(school.page(**PHONE))
    ana.page.goto(f"/j/{code}")
    ana.page.get_by_label("Your name").fill("Ana")
    ana.page.get_by_label("Personal code").fill(personal_code)
    ana.button("Start").tap()
    questions = []
    ana.page.on("dialog", lambda dialog: questions.append(dialog.message))

    def go_on():
        ana.page.wait_for_timeout(400)  # Any quicker, and it is a double tap.
        ana.move(ana.page.locator(".thumb .primary").tap)

    option(ana, pair_on(ana)[0]).tap()
    ana.saved()
    go_on()
    ana.sees("The right card")
    go_on()
    go_on()
    ana.sees("This round: 1 point")
    assert questions == ["You have not answered yet. Hand in a blank answer?"]
