"""From a pasted list to a lesson in three classes, counting what the teacher has to do."""

from playwright.sync_api import expect

WAR = """28 June 1914 - Assassination in Sarajevo
28 July 1914 - Austria-Hungary declares war on Serbia
1 August 1914 - Germany declares war on Russia
4 August 1914 - Britain enters the war
September 1914 - Battle of the Marne
25 April 1915 - Landings at Gallipoli
7 May 1915 - The Lusitania is sunk
21 February 1916 - Verdun begins
31 May 1916 - Battle of Jutland
1 July 1916 - First day on the Somme
6 April 1917 - The United States enters the war
7 November 1917 - The Bolsheviks take power
3 March 1918 - Treaty of Brest-Litovsk
8 August 1918 - Battle of Amiens
11 November 1918 - Armistice"""


def preview(page, text=WAR):
    page.get_by_role("link", name="Paste your own list").click()
    page.get_by_label("Paste a list").fill(text)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#summary")).to_contain_text("3 series are to the day")


def test_four_actions_lead_from_a_list_to_its_lobby(school):
    page = school.teacher
    preview(page, f"{WAR}\n19x9 - Versailles")  # Anno asks about that row, and must not forget which button it was.
    page.get_by_role("button", name="Play").click()
    wall = school.wall()
    wall.sees("My cards (1)")


def test_a_lesson_is_made_from_a_list_and_given_to_parallel_classes(school):
    page = school.teacher
    for title in ("9B", "9C"):
        page.get_by_label("A new course").fill(title)
        page.keyboard.press("Enter")
        page.wait_for_url("**/courses/*")
        page.goto("/home")
    preview(page)
    page.get_by_role("button", name="Make a lesson").click()
    page.get_by_label("Or a new class").fill("A slip")
    page.get_by_label("9B").check()
    expect(page.get_by_label("Or a new class")).to_have_value("")
    page.get_by_label("Or a new class").fill("9A")
    expect(page.get_by_label("9B")).not_to_be_checked()
    page.get_by_role("button", name="Make the lesson").click()
    expect(page.locator("#rounds > li")).to_have_count(5)

    page.get_by_text("Give it to other classes").click()
    page.get_by_label("9B: Date").fill("2099-03-02")
    page.get_by_label("9C: Date").fill("2099-03-04")
    page.get_by_role("button", name="Give", exact=True).click()
    expect(page.locator("#notice")).to_contain_text("Also given to 9B, 9C.")

    page.get_by_role("button", name="Start this lesson").click()
    wall = school.wall()
    school.phone("Ana")
    wall.next()
    wall.sees("Round 1 of 5")
    wall.sees("To the day")


def test_saving_a_series_keeps_the_mark_that_typing_its_cards_gave_it(school):
    page = school.teacher
    page.goto("/packs")
    page.get_by_label("Title of a new pack").fill("July")
    page.keyboard.press("Enter")
    page.wait_for_url("**/series/*")
    expect(page.get_by_label("Title", exact=True)).to_be_focused()
    page.keyboard.type("Sarajevo\n28 June 1914\nBelgium\n4 August 1914\n")
    expect(page.locator("#cards .tag")).to_have_text("To the day")
    page.get_by_text("Rename, tag, move or delete").click()
    page.get_by_label("Title of the series").fill("The crisis")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_have_text("The crisis")
    expect(page.locator("#cards .tag")).to_have_text("To the day")


def drag(page, one, onto):
    start = one.bounding_box()
    end = onto.bounding_box()
    page.mouse.move(start["x"] + 40, start["y"] + 20)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 20, end["y"] + 30, steps=25)
    page.mouse.up()


def test_cards_and_series_are_dragged_into_order(school):
    page = school.teacher
    preview(page)
    page.get_by_role("button", name="Import").click()
    piles = page.locator("#found article")
    with page.expect_response("**/shift"):
        drag(page, piles.nth(0), piles.nth(2))
    page.reload()
    expect(piles.locator("h2")).to_have_text(["My cards (2)", "My cards (3)", "My cards (1)"])

    page.get_by_label("Edit “My cards (1)”").click()
    cards = page.locator(".laid > li")
    first, second, third, *rest = cards.locator(".tools").evaluate_all("all => all.map(one => one.ariaLabel)")
    cards.first.scroll_into_view_if_needed()
    with page.expect_response("**/shift*"):
        drag(page, cards.nth(0), cards.nth(2))
    page.reload()
    assert cards.locator(".tools").evaluate_all("all => all.map(one => one.ariaLabel)") == [second, third, first, *rest]
