"""A class list is looked over, added and undone."""

from playwright.sync_api import expect

LIST = (
    f"id,role,Name,Vorname\n101,student,Ada,Byron\n102,teacher,Eve,Old\n103,student,{'x' * 70},Y\n104,student,Max,Born"
)


def test_columns_and_rows_are_chosen_before_any_pupil_is_added(school):
    page = school.teacher
    page.get_by_label("A new course").fill("History")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("link", name="Pupils").click()
    page.get_by_label("Paste names").fill(LIST)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("main")).to_contain_text("Row 4 is too long")
    expect(page.locator("main")).to_contain_text("This is a teacher or another adult")
    page.locator("#role-2").select_option("first")
    page.locator("#role-3").select_option("last")
    expect(page.locator(".list b")).to_have_text(["Ada Byron", "Max Born"])
    page.get_by_label("Leave out row 3").uncheck()
    expect(page.locator(".tally")).to_contain_text("3 pupils")

    page.get_by_role("button", name="Add the pupils").dblclick()
    expect(page.locator("#pupils .name")).to_have_text(["Ada Byron", "Eve Old", "Max Born"])
    expect(page.locator("#pupils")).to_contain_text("104")
    page.get_by_role("button", name="Undo the last list").click()
    expect(page.locator("#pupils .name")).to_have_count(0)
