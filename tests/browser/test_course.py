"""Three lessons of one course, and homework."""

import csv
import io

from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from tests.support.browser import PHONE, Phone, year_of

CLASS_LIST = "ID;Name\n007;Ana\n008;=1+1\n009;Zoé\n010;Dev\n"


def new_course(school):
    page = school.teacher
    page.get_by_label("A new course").fill("Year 9")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("link", name="Pupils").click()
    page.get_by_label("Or upload").set_input_files(
        {"name": "list.csv", "mimeType": "text/csv", "buffer": CLASS_LIST.encode("cp1252")}
    )
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Add the pupils").click()
    expect(page.locator("#pupils li")).to_have_count(4)
    return page.url.removesuffix("/pupils")


def sort(phone, cards_out):
    """A row that scores all its cards, or with the latest ones put first and backwards, that many fewer."""
    row = sorted(phone.titles(), key=year_of)
    phone.arrange(row[::-1][:cards_out] + row[: len(row) - cards_out])
    phone.button("We’re done").tap()
    phone.saved()
    return len(row) - cards_out


def test_three_lessons_add_up_the_same_on_the_page_and_in_both_exports(school):
    page, course = school.teacher, new_course(school)
    phones = {name: Phone(school.page(**PHONE)) for name in ("Ana", "=1+1", "Zoé")}
    earned = {name: [] for name in (*phones, "Dev")}

    def join(name, team):
        phones[name].page.goto(f"/j/{school.code}")
        phones[name].page.get_by_role("button", name=name).tap()
        phones[name].pick(team)

    def lesson(**teams):
        page.goto(course)
        page.get_by_role("button", name="Start: teams").click()
        wall = school.wall()
        for team, names in teams.items():
            for name in names:
                join(name, "new" if name == names[0] else team)
        wall.next()
        return wall

    def note(*points):
        for name, value in zip(earned, points, strict=True):
            earned[name].append(value)

    # Dev has no phone, and is ticked into the Rockets afterwards.
    wall = lesson(Rabbits=["Ana", "=1+1"], Rockets=["Zoé"])
    rabbits, rockets = sort(phones["Ana"], 0), sort(phones["Zoé"], 1)
    wall.until("Scores")
    wall.menu("End the lesson")
    page.goto(f"{wall.url}/people")
    with page.expect_response("**/place"):
        page.get_by_label("Team of Dev").select_option(label="Rockets")
    note(rabbits, rabbits, rockets, rockets)

    # Ana and Dev are absent, and the Rockets get a correction.
    wall = lesson(Rabbits=["Zoé"], Rockets=["=1+1"])
    rabbits, rockets = sort(phones["Zoé"], 2), sort(phones["=1+1"], 0)
    wall.until("Scores")
    wall.menu("End the lesson")
    page.get_by_role("link", name="Score table").click()
    page.locator("[name=seat]").select_option(label="Rockets")
    page.get_by_label("Points to add").fill("-2")
    page.get_by_label("Reason").fill("Looked it up")
    page.get_by_role("button", name="Correct the score").click()
    expect(page.locator(".list")).to_contain_text("Looked it up")
    note(None, rockets - 2, rabbits, None)

    # Zoé comes late, after the first round.
    wall = lesson(Rabbits=["=1+1"], Rockets=["Ana"])
    first = sort(phones["=1+1"], 1), sort(phones["Ana"], 0)
    wall.until("Scores")
    wall.next()
    join("Zoé", "Rockets")
    wall.next()
    second = sort(phones["Zoé"], 1)
    wall.until("Scores")
    note(first[1] + second, first[0], second, None)

    totals = {name: sum(filter(None, points)) for name, points in earned.items()}
    place = {name: 1 + sum(other > total for other in totals.values()) for name, total in totals.items()}
    page.goto(f"{course}/standings")
    shown = {
        row.locator("th").inner_text(): row.locator("td").all_inner_texts()
        for row in page.locator("#pupils tbody tr").all()
    }
    assert shown == {
        name: [str(place[name]), str(totals[name]), *("–" if one is None else str(one) for one in earned[name])]
        for name in earned
    }
    expect(page.locator("main")).to_contain_text("Looked it up")

    def download(kind):
        with page.expect_download() as started:
            page.get_by_label(f"Standings, one row a pupil: {kind}").click()
        return started.value.path().read_bytes()

    ids = dict(zip(earned, ("007", "008", "009", "010"), strict=True))
    expected = {
        name: [place[name], name, ids[name], *("" if one is None else one for one in earned[name]), totals[name]]
        for name in earned
    }
    opened = CalamineWorkbook.from_filelike(io.BytesIO(download("XLSX")))
    workbook = opened.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert {row[1]: row for row in workbook[1:]} == expected
    text = download("CSV").decode()
    assert text.startswith("\ufeffPlace,Name,School ID,Lesson 1")
    as_text = [["'=1+1" if cell == "=1+1" else str(cell) for cell in row] for row in expected.values()]
    assert sorted(list(csv.reader(io.StringIO(text)))[1:]) == sorted(as_text)

    link = page.get_by_label("Every answer: CSV")
    plain = link.evaluate("async link => (await fetch(link.href)).text()")
    with page.expect_download() as started:
        link.click()
    assert started.value.suggested_filename.endswith(" - Answers.csv")
    assert started.value.path().read_bytes().decode("utf-8-sig") == plain
    half = {"body": b"\x32\0\0\0\1x", "headers": {"Content-Disposition": "attachment; filename=half.csv"}}
    page.route("**/answers.csv*", lambda route: route.fulfill(**half))
    link.click()
    expect(page.locator("#notice")).to_contain_text("The download was cut off")
    expect(page.locator("#downloaded")).to_have_attribute("value", "50")


def test_a_double_tap_makes_one_course(school):
    page, posts = school.teacher, []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.get_by_label("A new course").fill("Twice")
    page.get_by_role("button", name="Create").evaluate("button => { button.click(); button.click(); }")
    page.wait_for_url("**/courses/*")
    assert len(posts) == 1


def test_a_pupil_does_homework_and_the_teacher_sees_it(school):
    page, course = school.teacher, new_course(school)
    page.get_by_role("link", name="Personal codes").click()
    code = page.locator(".slips li", has_text="Ana").locator(".slip-code").inner_text()
    page.goto(f"{course}/homework")
    page.get_by_text("Anno base pack").click()
    page.get_by_label("Older than you think").check()
    page.get_by_role("button", name="Set it").click()
    ana = Phone(school.page(**PHONE))
    ana.page.goto(f"/j/{page.locator('#join-code').inner_text()}")
    ana.page.get_by_label("Your name").fill("Ana")
    ana.page.get_by_label("Personal code").fill(code)
    ana.button("Start").tap()
    row = sorted(ana.titles(), key=year_of)
    ana.arrange(row)
    ana.saved()
    ana.page.reload()
    assert ana.titles() == row
    for _ in range(len(row) + 1):
        ana.page.wait_for_timeout(400)  # Any quicker, and it is a double tap.
        ana.move(ana.page.locator(".thumb .primary").tap)
    ana.sees("5 points")
    ana.page.locator("#screen").get_by_role("link", name="My results").tap()
    expect(ana.page.locator(".chronicle bdi")).to_have_text(row)
    page.reload()
    expect(page.locator("#progress li", has_text="Ana")).to_contain_text("5 / 5")
