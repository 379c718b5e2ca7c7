"""Driving Chromium as a teacher at a projector, and as pupils on phones."""

import time
from functools import cache, partial

from playwright.sync_api import Error, expect

from anno.services.content import library
from tests.support.outside.programs import chromium
from tests.support.people import PASSWORD
from tests.support.remote import eventually

# Not localhost: real phones get plain HTTP, with no secure context.
HOST = "anno.test"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
NO_BREATH = 'addEventListener("DOMContentLoaded", () => document.body?.style.setProperty("--breath", "0s"))'


def launch(playwright):
    arguments = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    return playwright.chromium.launch(executable_path=chromium(), args=arguments)


@cache
def shipped_dates():
    return {card.front.title: card.back.date for pack in library.shipped() for card in pack.cards}


def year_of(title):
    return shipped_dates()[title].first


def let_through(page, held):
    """Sends on the first of the requests that a route holds back, once there is one."""
    eventually(lambda: page.evaluate("true") and held)  # Playwright calls a route only while it is being called.
    held[0].continue_()


def next_page(page):
    """For a block that leads to a new page. `expect_navigation` would also end when a search sets the address."""
    return page.expect_event("load")


def _despite_reload(page, navigate, *address, **options):
    """A live screen reloads itself when its seat changes, and that cancels a navigation which has just begun."""
    loads = []

    def note(_page):
        loads.append(page.url)

    page.on("load", note)
    try:
        for _ in range(3):
            loads.clear()
            try:
                return navigate(*address, **options)
            except Error as error:
                is_told = "ERR_ABORTED" in error.message or "interrupted by another navigation" in error.message
                is_untold = "Timeout" in error.message and loads  # Playwright may wait on, though the reload has won.
                if not (is_told or is_untold):
                    raise
            time.sleep(0.5)  # Or the reload, which is still on its way, would cancel the next try too.
        return navigate(*address, **options)
    finally:
        page.remove_listener("load", note)


class School:
    def __init__(self, browser, server, motion="reduce", hurried=True):
        """Unless they are to be watched, reveals take no time."""
        self.hurried = hurried
        self.browser, self.server, self.motion = browser, server, motion
        self.url, self.contexts, self.errors = f"http://{HOST}:{server.port}", [], []
        self.teacher = self.page(viewport={"width": 1280, "height": 720})
        self.teacher.goto(server.welcome)
        self.teacher.get_by_label("Your name").fill("Teacher")
        self.teacher.get_by_label("Password").fill(PASSWORD)
        self.teacher.get_by_role("button", name="Create my account").click()
        self.teacher.wait_for_url("**/home")

    def __enter__(self):
        return self

    def __exit__(self, *_exception):
        for context in self.contexts:
            context.close()
        assert not self.errors

    def page(self, **options):
        """In a browser of its own. A script error or a breach of the content security policy fails the test."""
        context = self.browser.new_context(
            base_url=self.url, reduced_motion=self.motion, **({"locale": "en-GB"} | options)
        )
        context.set_default_timeout(15_000)
        if self.hurried:
            context.add_init_script(NO_BREATH)
        context.on("weberror", lambda error: self.errors.append(error.error.stack))
        context.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))
        context.on("dialog", lambda dialog: dialog.accept())
        self.contexts.append(context)
        page = context.new_page()
        page.goto = partial(_despite_reload, page, page.goto)
        page.reload = partial(_despite_reload, page, page.reload)
        return page

    def play_now(self, way="Teams"):
        self.teacher.goto("/home")
        self.teacher.get_by_role("button", name=way).first.click()
        return self.wall()

    def wall(self):
        """The projector, once the teacher's page shows a lobby."""
        self.code = self.teacher.locator("#join-code").inner_text()
        self.teacher.wait_for_load_state()
        return Wall(self.teacher)

    def phone(self, name, team="new", **options):
        phone = Phone(self.page(**(PHONE | options)))
        phone.page.goto("/")
        phone.page.locator("[name=code]").fill(self.code.lower())
        phone.page.locator("main button.primary").tap()
        phone.page.locator("[name=name]").fill(name)
        phone.page.locator("main form button").tap()
        phone.page.wait_for_url("**/play/*")
        if team:
            phone.pick(team)
        return phone


class Screen:
    def __init__(self, page):
        self.page = page

    def titles(self, selector="#sheet [data-row] .title"):
        self.page.locator(selector).first.wait_for(state="attached")
        return [title.strip() for title in self.page.locator(selector).all_text_contents()]

    def card(self, title):
        return self.page.locator("#sheet li").filter(has=self.page.get_by_text(title, exact=True))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, locator):
        locator.click()

    def put(self, title, before=None):
        """Tap a card, then a gap."""
        self.press(self.card(title).locator(".handle"))
        self.press((self.card(before) if before else self.page.locator("#last-gap")).locator(".gap"))

    def arrange(self, wanted):
        movable = self.titles("#sheet .handle .title")
        for title, before in reversed(list(zip(wanted, [*wanted[1:], None], strict=True))):
            row = [*self.titles(), None]
            if title in movable and (title not in row or row[row.index(title) + 1] != before):
                self.put(title, before)
        assert self.titles() == wanted

    def guess(self, title, year):
        self.card(title).locator("input").first.fill(str(abs(year)))
        self.card(title).get_by_label("BCE", exact=True).set_checked(year < 0)

    def sees(self, text):
        expect(self.page.locator("#screen")).to_contain_text(text)

    def move(self, action):
        """Do something that makes a new revision, and wait for it to arrive."""
        revision = self.page.locator("#frame").get_attribute("data-revision")
        self.page.wait_for_load_state()
        action()
        expect(self.page.locator("#frame")).not_to_have_attribute("data-revision", revision)


class Phone(Screen):
    def press(self, locator):
        locator.tap()

    def pick(self, team):
        self.page.get_by_role("button", name="Start a new team" if team == "new" else team).tap()
        self.page.locator(".bar .badge").wait_for()
        self.page.wait_for_load_state()

    def saved(self):
        expect(self.page.locator(".saving")).to_contain_text("Saved", use_inner_text=True)


class Wall(Screen):
    def __init__(self, page):
        super().__init__(page)
        self.url = page.url

    def next(self, times=1):
        for _ in range(times):
            self.move(lambda: self.page.keyboard.press("PageDown"))

    def until(self, label):
        """Press Next until it says this."""
        while self.page.locator("#next").inner_text().strip() != label:
            self.next()

    def menu(self, name):
        self.page.locator("#more > summary").click()
        self.move(self.button(name).click)

    def plan(self, series, mode, *switches, page=None):
        page = page or self.page
        page.goto(f"{self.url}/plan")
        page.get_by_label("Search by topic").fill(series)
        page.wait_for_url("**/plan?q=*")
        page.locator("#mode").select_option(mode)
        with next_page(page):
            page.get_by_role("button", name=f"Add “{series}”").click()
        if switches:
            page.get_by_role("link", name="Mode and options").last.click()
            for switch in switches:
                page.get_by_label(switch).check()
            page.get_by_role("button", name="Save").click()
            page.wait_for_url("**/plan")
        if page is self.page:
            page.goto(self.url)

    def scores(self):
        """The lesson's table, by team: the points of each round, and the total."""
        self.page.goto(f"{self.url}/scores")
        rows = self.page.locator("#scores tbody tr").all()
        return {row.locator("th").inner_text().strip(): row.locator("td").all_inner_texts()[1:] for row in rows}
