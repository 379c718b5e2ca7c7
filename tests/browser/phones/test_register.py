"""The register and the phones stay in step, also when a teacher or a pupil thinks better of it."""

from playwright.sync_api import expect

from tests.support.browser import next_page


def answering(page, yes):
    """Gives the list of questions that this page goes on to ask."""
    asked = []
    page.expose_function("noteQuestion", asked.append)
    script = f"window.confirm = (text) => {{ noteQuestion(text); return {str(yes).lower()}; }}"
    page.add_init_script(script)
    page.evaluate(f"() => {{ {script} }}")
    return asked


def course_lesson(school):
    school.teacher.get_by_label("A new course").fill("History")
    school.teacher.get_by_role("button", name="Create").click()
    school.teacher.get_by_role("button", name="Start: teams").click()
    return school.wall()


def test_a_latecomer_a_rename_a_change_of_mind_and_a_removal(school):
    wall = course_lesson(school)
    ana = school.phone("Ana")
    wall.next()
    ana.button("We’re done").tap()
    ana.saved()

    bo = school.phone("Bo", team=None)
    bo.page.get_by_role("button", name="Rabbits").tap()
    bo.sees("Waiting to join Rabbits")
    wall.button("Let them in").click()
    expect(bo.page.locator("#sheet")).to_be_visible()
    wall.until("Next round")

    desk = wall.page.context.new_page()
    desk.goto(f"{wall.url}/people?whole=y")
    desk.get_by_label("Name of Ana").fill("Anaïs")
    desk.keyboard.press("Enter")
    expect(ana.page.locator("footer summary")).to_have_text("Anaïs")

    asked = answering(desk, yes=False)
    with desk.expect_response("**/place"):
        desk.get_by_label("Here: Bo").click()
    expect(desk.get_by_label("Here: Bo")).to_be_checked()
    assert "Bo will have no points in this lesson" in asked[0]
    desk.close()

    asked = answering(bo.page, yes=False)
    bo.page.locator("footer summary").tap()
    bo.button("That is not me").tap()
    bo.sees("Rabbits")
    assert "Give up the name Bo" in asked[0]

    wall.page.goto(f"{wall.url}/people?whole=y")
    earned = wall.page.locator(".register li").filter(has=wall.page.get_by_label("Here: Bo")).locator(".earned")
    before = earned.text_content()
    wall.page.get_by_label("Here: Bo").click()
    expect(earned).to_contain_text("–")
    expect(bo.page.locator("#farewell")).to_contain_text("marked you as not here")
    wall.page.get_by_label("Here: Bo").click()
    expect(earned).to_have_text(before)
    wall.button("Remove Anaïs").click()
    expect(ana.page.locator("#farewell")).to_contain_text("Your teacher removed you")


def test_merging_deleting_and_the_leaderboard_do_only_what_was_asked(school):
    page = school.teacher
    page.get_by_label("A new course").fill("History")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("link", name="Pupils").click()
    page.get_by_label("Paste names").fill("Ana\nAnna\nBo\nCy\nDi")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Add the pupils").click()
    for name in ("Bo", "Cy"):
        page.get_by_role("checkbox", name=name).check()
    page.get_by_role("button", name="Delete the ticked pupils").click()
    expect(page.locator("#pupils .name")).to_have_text(["Ana", "Anna", "Di"])

    page.get_by_role("link", name="Anna").click()
    asked = answering(page, yes=True)
    expect(page.get_by_label("Give this pupil’s results to")).to_have_value("")
    page.get_by_label("Give this pupil’s results to").select_option(label="Ana")
    page.get_by_role("button", name="Merge").click()
    expect(page.locator("#pupils .name")).to_have_text(["Ana", "Di"])
    assert "results of Anna to Ana" in asked[0]

    page.get_by_role("link", name="Standings").click()
    page.get_by_label("Places to show").fill("3")
    with next_page(page):
        page.keyboard.press("Enter")
    expect(page.get_by_label("Places to show")).to_have_value("3")
    expect(page.get_by_role("button", name="Turn the link on")).to_be_visible()


def test_marking_a_team_as_away_asks_if_it_has_answered_and_a_no_unticks_it(school):
    wall = school.play_now()
    ana = school.phone("Ana")
    school.phone("Bo")
    wall.next()
    ana.put(ana.titles()[0])
    ana.saved()
    with school.browser.new_context(base_url=school.url, storage_state=wall.page.context.storage_state()) as careful:
        page, asked = careful.new_page(), []
        page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
        page.goto(f"{wall.url}/people")
        answered, silent = page.get_by_label("Away").all()
        with page.expect_response("**/away"):
            silent.check()
        answered.click()
        expect(answered).not_to_be_checked()
        expect(silent).to_be_checked()
    assert [question.split(".")[0] for question in asked] == ["Rabbits has been answering in this round"]
    assert school.server.rows("SELECT away FROM seats ORDER BY team_id") == [(0,), (1,)]


def test_a_pupil_changes_team_in_the_lobby(school):
    wall = school.play_now()
    ana = school.phone("Ana")
    bo = school.phone("Bo")
    wall.sees("Rockets")
    asked = answering(bo.page, yes=True)
    bo.button("Change team").tap()
    bo.sees("Pick your team")
    assert asked == ["Leave this team, and pick another?"]
    bo.pick("Rabbits")
    expect(ana.page.locator(".names")).to_contain_text("Bo")
    expect(wall.page.get_by_text("Rockets")).to_have_count(0)
