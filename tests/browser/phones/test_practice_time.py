"""Five minutes of practice in class, on a phone and on the wall."""

from playwright.sync_api import expect

from tests.support.browser import year_of


def test_a_phone_practises_in_class_and_comes_back_by_itself(school):
    wall = school.play_now()
    ana = school.phone("Ana")
    seat = ana.page.url
    wall.next()
    wall.until("Next round")
    wall.menu("Practise for five minutes")
    wall.sees("0 of 1 have begun")
    ana.button("Practise").tap()
    first, second, *others = sorted(ana.titles(), key=year_of)
    wall.sees("1 of 1 has begun")
    ana.arrange([first, second, *others])  # The only row that is never dealt, so a card is sure to move.
    ana.arrange([second, first, *others])
    ana.saved()
    ana.move(ana.page.locator(".thumb .primary").tap)
    expect(ana.page.locator(".answers .missed h2")).to_have_text([first, second])
    expect(ana.page.locator(".answers .missed .when")).to_have_text([str(year_of(first)), str(year_of(second))])
    expect(ana.page.locator(".answers .story")).to_have_count(2)
    ana.page.wait_for_timeout(400)  # Any quicker, and it is a double tap.
    ana.move(ana.page.locator(".thumb .primary").tap)
    ana.sees("Once more")
    wall.next()
    ana.page.wait_for_url(seat)
    ana.sees("Between rounds")
