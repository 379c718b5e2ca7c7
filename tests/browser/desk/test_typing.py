"""What a teacher has typed is saved, or is thrown away only after a question."""

import re

from playwright.sync_api import expect

from tests.browser.test_cards import LIST, new_pack, paste_list, type_cards
from tests.support.browser import let_through, next_page
from tests.support.people import PASSWORD

# Every question is noted, and answered as the test has said.
ASKING = "() => { window.asked = []; window.confirm = (text) => { asked.push(text); return window.answer; }; }"


def declines(page, control):
    """Returns the question."""
    page.evaluate(ASKING)
    control.click()
    page.wait_for_function("() => asked.length === 1")
    return page.evaluate("asked.pop()")


def slow_click(page, control, reply):
    """The press saves a row, and the reply comes before the release."""
    control.hover()
    with page.expect_response(reply) as replied:
        page.mouse.down()
    replied.value.finished()
    page.wait_for_timeout(100)
    page.mouse.up()


def test_the_editor_loses_no_typing(school):
    page = school.teacher
    new_pack(page, "Other")
    new_pack(page)
    title = page.get_by_label("Title", exact=True)
    type_cards(page, ("First", "19x0"))
    expect(page.get_by_role("button", name="Not added")).to_contain_text("“19x0” has a letter among its digits")
    type_cards(page, ("Second", "1960"))
    expect(page.locator("#cards .title")).to_have_text(["Second"])
    page.get_by_role("button", name="Not added").click()
    page.get_by_label("Date", exact=True).fill("1950")
    assert "Title\nDate" in declines(page, page.get_by_role("link", name="Done"))

    other = page.context.new_page()
    other.goto("/account")
    other.get_by_role("button", name="Sign out").click()
    other.wait_for_url("**/sign-in")
    page.get_by_role("button", name="Add card").click()
    expect(page.get_by_role("button", name="Not added")).to_contain_text("Sign in again")
    page.get_by_text("Rename, tag, move").click()
    page.get_by_label("Tags").fill("france")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("[data-refusal]")).to_contain_text("Sign in again")
    other.get_by_label("Your name").fill("Teacher")
    other.get_by_label("Password").fill(PASSWORD)
    other.keyboard.press("Enter")
    other.wait_for_url("**/home")
    page.get_by_role("button", name="Not added").click()
    page.get_by_role("button", name="Add card").click()
    expect(page.locator("#cards .title")).to_have_text(["Second", "First"])

    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.type))
    with next_page(page):
        page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("link", name="First").click()
    page.wait_for_url("**/cards/*")
    assert questions == []
    title.fill("Premier")
    assert "Title" in declines(page, page.get_by_role("button", name="Move"))
    expect(title).to_have_value("Premier")
    page.reload()
    assert questions == ["beforeunload"]
    title.fill("Dropped")
    page.get_by_role("button", name="Move").click()
    expect(page.locator("#cards .title")).to_have_text(["Second", "First"])
    assert questions == ["beforeunload", "confirm"]

    page.get_by_role("link", name="First").click()
    page.locator("summary", has_text="Translations").click()
    page.get_by_label("Title (Français)").fill("Premier")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("link", name="First").click()
    warning = page.get_by_text("saving removes that translation")
    title.fill("Last")
    expect(warning).to_be_visible()
    title.fill("First")
    expect(warning).to_be_hidden()


def test_the_import_preview_loses_no_typing_and_no_click(school):
    page = school.teacher
    new_pack(page, "Mine")
    paste_list(page, f"{LIST}\nWaterloo\t18x5\nTrafalgar\t18o5\nIndependence\t7/4/1776\nSomme\t19x6")
    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.message))
    title = page.get_by_label("Title", exact=True).first
    title.fill("England")
    page.get_by_label("Put the cards in").select_option(label="Mine")

    def mend(row, date):
        page.get_by_label(re.compile(rf"Date\s*, row {row}")).fill(date)

    mend(3, "1066")
    leave_out = page.get_by_label("Leave out row 6")
    slow_click(page, leave_out, "**/row?*")
    expect(leave_out).to_be_checked()
    expect(page.locator("#summary")).to_contain_text("2 problems")

    mend(7, "1805")
    held = []
    page.route("**/row?*", lambda route: held.append(route))
    page.get_by_role("button", name="The month:").click()
    let_through(page, held)
    page.unroute("**/row?*")
    expect(page.locator("#verdict-6")).to_contain_text("4 July 1776")

    page.get_by_role("link", name="With problems").click()
    page.wait_for_url("**only=problems*")
    mend(9, "1916")
    slow_click(page, page.get_by_role("link", name="All rows"), "**/row?*")
    expect(page.locator(".rows > li")).to_have_count(8)
    expect(page.locator("#summary")).to_contain_text("No problems")
    expect(title).to_have_value("England")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("h1")).to_have_text("Mine")
    expect(page.get_by_role("link", name="Edit “England”")).to_be_visible()
    assert questions == []


def test_a_console_asks_for_a_sign_in_once_its_teacher_has_signed_out(school):
    school.play_now()
    console = school.teacher.context.new_page()
    console.goto("/home")
    console.get_by_role("link", name="Console").click()
    console.wait_for_url("**/console")
    school.teacher.goto("/account")
    school.teacher.get_by_role("button", name="Sign out").click()
    expect(console.locator("h1")).to_have_text("Teachers sign in here")


def test_ticks_and_menus_are_asked_about_until_they_are_saved(school):
    page = school.teacher
    page.goto(f"{school.play_now().url}/plan")
    page.get_by_text("Options for the whole lesson").click()
    page.get_by_label("Negative points").select_option("no")
    page.locator("[name=practice]").check()
    leave = page.get_by_role("link", name="Deal me a series")
    assert re.search("Negative points\n.* standings", declines(page, leave))
    page.get_by_label("Negative points").select_option("yes")
    assert "Negative points" not in declines(page, leave)
    with next_page(page):
        page.get_by_role("button", name="Save").click()
    leave.click()
    page.wait_for_url("**/deal")
