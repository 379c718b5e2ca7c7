"""A lesson behind a real nginx: over TLS, under a path prefix, and across a restart of Anno."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.browser import HOST, PHONE, Phone, School
from tests.support.outside.nginx import nginx
from tests.support.outside.programs import free_port
from tests.support.server import Server

BUFFERING = "proxy_buffering off;"
# Buffering alone passes a chunked reply on as it comes. It is with compression that nginx holds a stream back.
HOLDING = "proxy_buffering on; gzip on; gzip_types text/event-stream;"
SET_UPS = {
    "as documented": {},
    "buffering, prefix stripped": {BUFFERING: HOLDING, ":8000;": ":8000/;"},
    "streams held back": {BUFFERING: f"{HOLDING} proxy_ignore_headers X-Accel-Buffering;"},
}


class ProxiedSchool(School):
    def page(self, **options):
        page = super().page(ignore_https_errors=True, **options)
        page.asked = []
        page.on("request", lambda request: page.asked.append(request.url))
        return page


def polls(screen):
    return sum("/screen?" in url for url in screen.page.asked)


@pytest.mark.parametrize("set_up", SET_UPS)
def test_a_lesson_behind_nginx(chromium, postgres, tmp_path, set_up):
    port, documented = free_port(), set_up == "as documented"
    public = f"https://{HOST}:{port}/anno"
    settings = {"ANNO_PUBLIC_URL": public, "ANNO_DATABASE_URL": postgres.new_database() if documented else None}
    with (
        Server(tmp_path / "data", "--workers", "2" if documented else "1", **settings) as server,
        nginx(tmp_path / "nginx", port, server.port, SET_UPS[set_up]),
        ProxiedSchool(chromium, SimpleNamespace(port=port, welcome=public + server.welcome)) as school,
    ):
        assert public + server.welcome in server.output
        school.teacher.get_by_role("button", name="Teams").first.click()
        wall, phone = school.wall(), Phone(school.page(**PHONE))
        wall.sees(public.removeprefix("https://"))

        phone.page.goto(public)
        phone.page.locator("[name=code]").fill(school.code)
        phone.page.locator("main button.primary").tap()
        phone.page.locator("[name=name]").fill("Ada")
        phone.page.locator("main form button").tap()
        phone.pick("new")
        wall.sees("Ada")
        polled = polls(phone)
        phone.move(wall.next)
        row = phone.titles()
        phone.put(row[0])
        phone.saved()
        if set_up == "streams held back":
            assert polls(phone) > polled
        else:
            polled = polls(phone)
            phone.page.wait_for_timeout(3500)  # A screen whose stream is silent has begun to poll by then.
            assert polls(phone) == polled

        server.kill()
        phone.put(row[1])
        expect(phone.page.locator("#connection")).to_contain_text("Connection lost")
        expect(phone.page.locator(".saving")).not_to_contain_text("Saved", use_inner_text=True)
        server.start()
        phone.saved()
        expect(phone.page.locator("#connection")).to_be_empty()
        phone.page.reload()
        assert phone.titles() == [*row[2:], *row[:2]]
        phone.move(wall.next)

        for screen in (wall, phone):
            assert [url for url in screen.page.asked if not url.startswith(public)] == []
            cookies = screen.page.context.cookies()
            assert {(cookie["path"], cookie["secure"]) for cookie in cookies} == {("/anno", True)}
