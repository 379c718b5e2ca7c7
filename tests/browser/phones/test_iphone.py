"""What an iPhone does differently, planted in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import PHONE, Phone

IPHONE = {"user_agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Safari/604.1"}


def test_the_tap_after_a_drag_counts_and_the_scanners_seat_moves_to_safari(school):
    wall = school.play_now()
    scanner, other = school.phone("Ana", **IPHONE), school.phone("Bo")
    wall.next()
    first, second, *_ = scanner.titles()
    touch = scanner.page.context.new_cdp_session(scanner.page)
    for ending in ("touchCancel", "touchEnd"):  # Neither is followed by a click.
        box = scanner.card(first).bounding_box()
        for kind, down in (("touchStart", 0), ("touchMove", 10), ("touchMove", 20), ("touchMove", 24)):
            point = {"x": box["x"] + 20, "y": box["y"] + 10 + down}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        expect(scanner.page.locator(".sortable-drag")).to_have_count(1)
        touch.send("Input.dispatchTouchEvent", {"type": ending, "touchPoints": []})
        expect(scanner.page.locator(".sortable-drag")).to_have_count(0)
        for is_picked in ("true", "false"):
            scanner.card(second).locator(".handle").tap()
            expect(scanner.card(second).locator(".handle")).to_have_attribute("aria-pressed", is_picked)
    scanner.put(first)
    scanner.saved()

    address, row = scanner.page.url, scanner.titles()
    assert ("seat=" in address, "seat=" in other.page.url) == (True, False)
    safari, stranger = (Phone(school.page(**PHONE, **IPHONE)) for _ in range(2))
    stranger.page.goto(f"{address}x")
    assert stranger.page.url.endswith("/join")
    safari.page.goto(address)
    safari.button("Play on as Ana").tap()
    assert safari.titles() == row
    expect(scanner.page.locator("#farewell")).to_contain_text("moved to another browser")
    stranger.page.goto(address)
    assert stranger.page.url.endswith("/join")
