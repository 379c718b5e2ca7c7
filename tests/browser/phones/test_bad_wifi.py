"""Whatever happens to a phone, its answer is not lost."""

import pytest
from playwright.sync_api import expect

from anno.services.content import library
from tests.support.browser import let_through
from tests.support.outside.relay import Relay


@pytest.fixture
def team(school):
    """The wall, and two phones of one team."""
    wall = school.play_now()
    return wall, school.phone("Ana"), school.phone("Bo", "Rabbits")


def shows(phone, titles):
    expect(phone.page.locator("#sheet .title")).to_have_text(titles)


def test_going_offline_in_mid_answer_and_closing_the_tab(team):
    wall, ana, bo = team
    wall.next()
    a, b, *rest = ana.titles()
    context, url = ana.page.context, ana.page.url
    context.set_offline(True)
    ana.put(a)
    expect(ana.page.locator(".saving")).to_contain_text("Not saved yet", use_inner_text=True)
    expect(ana.page.locator("#connection")).to_contain_text("Connection lost")
    context.set_offline(False)
    ana.saved()
    shows(bo, [b, *rest, a])
    context.set_offline(True)
    ana.put(b)
    ana.page.close()
    context.set_offline(False)
    context.new_page().goto(url)
    shows(bo, [*rest, a, b])


def test_a_stream_that_dies_in_silence(school):
    wall = school.play_now()
    with Relay(school.server.port) as relay:
        school.url = school.url.replace(str(school.server.port), str(relay.port))
        ana = school.phone("Ana")
        wall.next()
        a, *rest = ana.titles()
        assert relay.silence_streams() == 1
        ana.put(a)
        ana.saved()
        shows(ana, [*rest, a])
        wall.next()
        expect(ana.page.locator(".spotlight")).to_be_visible(timeout=30_000)
        assert ana.titles(".row .title") == [*rest, a]


def test_a_teammates_update_in_mid_drag(team):
    wall, ana, bo = team
    wall.next()
    a, b, c, d, e = ana.titles()
    touch = ana.page.context.new_cdp_session(ana.page)
    start, end = (ana.card(title).bounding_box() for title in (a, c))

    def finger(kind, y=None):
        points = [] if y is None else [{"x": start["x"] + 20, "y": y}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        ana.page.wait_for_timeout(80)

    top, bottom = start["y"] + 25, end["y"] + end["height"] - 12
    finger("touchStart", top)
    for step in range(1, 9):
        finger("touchMove", top + (bottom - top) * step / 8)
        if step == 3:
            bo.put(e, b)
            ana.sees("last move: Bo")
    expect(ana.page.locator(".sortable-ghost")).to_have_count(1)
    expect(ana.page.locator("[data-row] > li:not(.sortable-drag) .title")).to_have_text([b, c, a, d, e])
    finger("touchEnd")
    for phone in (ana, bo):
        shows(phone, [e, b, c, a, d])


def test_an_update_leaves_a_half_typed_year_and_the_focus(team):
    wall, ana, bo = team
    with wall.page.expect_response("**/next"):
        wall.page.get_by_label("Mode").select_option("hard")
    wall.next()
    a, b, c, *_ = ana.titles("#sheet .title")
    ana.card(c).get_by_label("BCE", exact=True).check()
    field = ana.card(a).locator("input").first
    field.press_sequentially("17")
    bo.guess(b, 1066)
    expect(ana.card(b).locator("input").first).to_have_value("1066")
    expect(field).to_be_focused()
    ana.page.keyboard.type("89")
    expect(bo.card(a).locator("input").first).to_have_value("1789")
    expect(ana.card(c).get_by_label("BCE", exact=True)).to_be_checked()
    ana.page.keyboard.type("9")
    expect(ana.page.locator(".saving")).to_have_text("A year needs mending", use_inner_text=True)


def test_the_back_button(team):
    wall, ana, _ = team
    wall.next()
    a, *rest = ana.titles()
    ana.put(a)
    ana.page.go_back()
    if "/play/" not in ana.page.url:
        ana.page.get_by_role("link", name="Back to my seat").tap()
    shows(ana, [*rest, a])
    ana.saved()
    wall.next()
    expect(ana.page.locator(".spotlight")).to_be_visible()


def test_a_press_made_while_the_server_is_down_is_made_once_it_is_back(school):
    wall = school.play_now("Whole class")
    school.server.kill()
    for _ in range(2):
        wall.page.keyboard.press("PageDown")
        expect(wall.page.locator("#connection")).to_contain_text("Connection lost")
    school.server.start()
    expect(wall.page.locator("#frame")).to_have_attribute("data-revision", "1")
    expect(wall.page.locator("#connection")).to_be_empty()
    wall.page.reload()
    expect(wall.page.locator("#frame")).to_have_attribute("data-revision", "1")


def before_the_scripts(phone, act):
    """Reload the page, and act on it while one of its modules is still on its way."""
    held = []
    phone.page.route("**/live/stream.js", lambda route: held.append(route), times=1)
    with phone.page.expect_request("**/live/stream.js"):
        phone.page.reload(wait_until="commit")
    act()
    let_through(phone.page, held)


def test_what_is_typed_and_tapped_before_the_scripts_arrive(school):
    wall = school.play_now()
    ana, bo = school.phone("Ana"), school.phone("Bo", "Rabbits")
    wall.plan(library.shipped()[0].series[0].title, "hard")
    wall.next()
    title = ana.titles("#sheet .title")[0]
    before_the_scripts(ana, lambda: ana.guess(title, 1783))
    expect(bo.card(title).locator("input").first).to_have_value("1783")
    before_the_scripts(ana, ana.page.locator("#done").tap)
    expect(bo.page.locator("#done")).to_have_attribute("aria-pressed", "true")
