"""A teacher's own cards, from a pasted list to the table and to paper."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import let_through
from tests.support.packs import picture

LIST = "Title\tDate\nMagna Carta\t1215\nBattle of Hastings\t1066 or 1067\nThe Armada\t1588\nGreat Fire of London\t1666"
PASTE = """(bytes) => {
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png", { type: "image/png" }));
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def paste_list(page, text=LIST):
    page.goto("/packs")
    page.get_by_role("link", name="Import a list or a file").click()
    page.wait_for_url("**/imports")
    page.get_by_label("Paste a list").fill(text)
    page.get_by_role("button", name="Preview").click()
    page.wait_for_url("**/imports/*")


def new_pack(page, title="Revolutions"):
    page.goto("/packs")
    page.get_by_label("Title of a new pack").fill(title)
    page.keyboard.press("Enter")
    page.wait_for_url("**/series/*")
    expect(page.get_by_label("Title", exact=True)).to_be_focused()


def type_cards(page, *cards):
    for title, date in cards:
        page.keyboard.type(f"{title}\n{date}\n")


def test_paste_a_list_mend_a_row_add_a_picture_and_play(school):
    page = school.teacher
    paste_list(page)
    expect(page.locator("#summary")).to_contain_text("Row 3: “1066 or 1067” is two dates")
    page.get_by_label("Title", exact=True).first.fill("England")
    page.get_by_label(re.compile(r"Date\s*, row 3")).fill("1066")
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_contain_text("No problems")
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Edit “England”").click()
    page.get_by_role("link", name="The Armada").click()
    page.wait_for_url("**/cards/*")
    page.locator("summary", has_text="Picture").click()
    page.get_by_label("Picture file").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture()})
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("What it shows")).to_be_focused()
    page.keyboard.type("Ships on fire\n")
    expect(page.locator("#cards").get_by_alt_text("Ships on fire")).to_be_visible()

    wall = school.play_now()
    phone = school.phone("Ada")
    wall.plan("England", "easy")
    wall.next()
    expect(phone.page.get_by_alt_text("Ships on fire")).to_have_js_property("naturalWidth", 40)
    phone.arrange(["Battle of Hastings", "Magna Carta", "The Armada", "Great Fire of London"])
    phone.saved()
    while "1066" not in page.locator("#screen").inner_text():
        wall.next()
    phone.sees("1066")


def test_a_row_mended_just_before_the_click_on_import_counts(school):
    page = school.teacher
    paste_list(page)
    page.get_by_label(re.compile(r"Date\s*, row 3")).fill("1066")
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".page-head").first).to_contain_text("4 cards")


def test_columns_the_day_question_and_a_yes_to_leaving_bad_rows(school):
    page = school.teacher
    paste_list(page, "title,date,other\nIndependence,1999,7/4/1776\nBastille,1998,1789\nSoon,1997,later")
    page.locator("#role-2").select_option("date")
    page.get_by_role("button", name="The month:").click()
    expect(page.locator("#verdict-0")).to_contain_text("4 July 1776")
    expect(page.get_by_role("button", name="The month:")).to_be_focused()
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".page-head").first).to_contain_text("2 cards")


def test_cards_typed_faster_than_the_server_answers_are_not_lost(school):
    page, held = school.teacher, []
    new_pack(page)
    page.route("**/cards", lambda route: held.append(route))
    type_cards(page, ("Bastille", "1789"), ("Vikings", "before 879"), ("Haiti", "1804"))
    page.keyboard.type("Half a tit")
    let_through(page, held)
    page.unroute("**/cards")
    expect(page.locator("#cards .title")).to_have_text(["Bastille", "Haiti"])
    title = page.get_by_label("Title", exact=True)
    expect(title).to_be_focused()
    expect(title).to_have_value("Half a tit")
    title.clear()
    page.get_by_role("button", name="Not added").click()
    expect(page.get_by_label("Date", exact=True)).to_be_focused()
    page.get_by_label("Date", exact=True).fill("870s")
    expect(page.locator("#understood")).to_contain_text("from 870 to 879")
    page.evaluate(PASTE, list(picture()))
    page.keyboard.type("A longship")
    expect(page.locator("#preview").get_by_alt_text("A longship")).to_have_count(2)
    page.keyboard.press("Enter")
    expect(page.locator("#cards").get_by_alt_text("A longship")).to_be_visible()

    later = page.get_by_role("group", name="Bastille").get_by_role("button", name="Later")
    later.press("Enter")
    expect(page.locator("#cards .title")).to_have_text(["Haiti", "Bastille", "Vikings"])
    expect(later).to_be_focused()


@pytest.mark.parametrize(("paper", "points"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_printed_backs_lie_behind_their_fronts_and_all_text_fits(school, paper, points):
    page = school.teacher
    rows = [
        f"Card {letter} {'wordy ' * 32}\t{1900 + at}\t{'So it goes. ' * 166}" for at, letter in enumerate("ABCDEFGHIJK")
    ]
    paste_list(page, "\n".join(["Title\tDate\tDescription", *rows]))
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Print").click()
    page.get_by_role("link", name=paper).click()
    expect(page.locator(".chips [aria-current]")).to_have_text(paper, ignore_case=True)
    expect(page.locator(".when").first).to_be_hidden()
    pdf = page.pdf(prefer_css_page_size=True)
    sizes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    assert [(round(float(width)), round(float(height))) for width, height in sizes] == [points] * 4
    page.emulate_media(media="print")
    assert page.locator("[data-fits]").evaluate_all("all => all.every(box => box.scrollHeight <= box.clientHeight + 1)")
    for letter in "ACEK":
        front, back = (one.bounding_box() for one in page.locator(".cutout", has_text=f"Card {letter} ").all())
        assert front["x"] + back["x"] + back["width"] == pytest.approx(page.viewport_size["width"], abs=1)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_the_pages_are_accessible_and_fit(school, scheme, width):
    page = school.teacher
    deal = f"{school.play_now().url}/deal"
    new_pack(page, "W" * 200)
    type_cards(page, ("War of 1812", "1812"), ("W" * 200, "late 19th century BCE"))
    expect(page.locator("#count")).to_have_text("2 cards")
    paths = [page.url, "/cards/1", "/packs", "/packs?q=war", "/packs/1", "/packs/1/settings", "/packs/1/print", deal]
    paste_list(page, f"{LIST}\nIndependence\t7/4/1776\tmore")
    paths += [page.url, "/imports", "/packs/theatre", "/packs/1/cards?backs=y"]
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 720})
    faults = []
    for path in paths:
        assert page.goto(path).ok
        page.locator("main details").evaluate_all(
            "all => all.forEach(fold => { fold.open = !fold.matches('.panel'); })"
        )
        results = Axe().run(page, options={"rules": {"target-size": {"enabled": True}}, "resultTypes": ["violations"]})
        faults += [(path, fault["id"], fault["nodes"][0]["html"][:120]) for fault in results.response["violations"]]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((path, "wider than the screen"))
    assert not faults, "\n".join(map(str, faults))
