"""A teacher's own unit: from a pasted list to an exit ticket, the grid, practice and a gradebook file."""

import csv
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import PHONE, Phone

EVENTS = {
    "Hastings": 1066,
    "Magna Carta": 1215,
    "The Black Death": 1348,
    "Agincourt": 1415,
    "The Armada": 1588,
    "The Great Fire": 1666,
}
CLASS_LIST = "First name,Surname,Email\nAna,Abel,ana@example.org\nBo,Berg,bo@example.org\nCy,Cole,cy@example.org"


def add_class(page):
    page.get_by_label("A new course").fill("9A")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("link", name="Pupils").click()
    course = page.url.removesuffix("/pupils")
    page.get_by_label("Paste names").fill(CLASS_LIST)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Add the pupils").click()
    expect(page.locator("#pupils .name")).to_have_count(3)
    return course


def start_lesson(page):
    page.goto("/imports")
    page.get_by_label("Paste a list").fill("\n".join(f"{year} - {title}" for title, year in EVENTS.items()))
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Make a lesson").click()
    page.get_by_label("10 minutes").check()
    page.get_by_label("9A").check()
    page.get_by_role("button", name="Make the lesson").click()
    page.get_by_role("button", name="Start this lesson").click()


def join(school, name):
    phone = Phone(school.page(**PHONE))
    phone.page.goto("/")
    phone.page.locator("[name=code]").fill(school.code)
    phone.page.locator("main button.primary").tap()
    phone.button(name).tap()
    phone.pick("new")
    return phone


def test_from_a_list_to_a_gradebook_file(school):
    page = school.teacher
    course = add_class(page)
    start_lesson(page)
    wall = school.wall()
    ana = join(school, "Ana Abel")
    bo = join(school, "Bo Berg")
    while not page.locator("#screen h1", has_text="Exit ticket").count():
        wall.next()
    for phone, knows in ((ana, True), (bo, False)):
        phone.sees("Exit ticket")
        row = sorted(phone.titles(), key=EVENTS.get)
        phone.arrange(row)  # The only row that is never dealt, so a card is sure to move.
        if not knows:
            phone.arrange(row[::-1])
        phone.saved()
    while not page.locator(".podium").count():
        wall.next()

    wall.menu("Practise for five minutes")
    bo.button("Practise").tap()
    assert set(bo.titles()) == EVENTS.keys()

    page.goto(f"{course}/review")
    page.locator("details:has(#grid) > summary").click()
    expect(page.locator("#grid tr", has_text="Ana Abel")).to_contain_text("Too early to tell 6 cards")
    expect(page.locator("#grid tr", has_text="Cy Cole")).not_to_contain_text("6 cards")

    page.get_by_role("link", name="Marks for the gradebook").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="matched by e-mail address").click()
    _headings, *rows = csv.reader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
    marks = {row[0]: row[-1] for row in rows}
    assert (float(marks["ana@example.org"]), float(marks["bo@example.org"])) == (100, 0)
    assert marks["cy@example.org"] == "-"  # Moodle’s “no grade”.
