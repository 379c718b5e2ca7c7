"""A lesson in WebKit, which is Safari's engine, through its GTK build."""

import os
import subprocess
from glob import glob

import pytest
from selenium import webdriver

from tests.support.browser import year_of
from tests.support.outside.programs import find
from tests.support.outside.selenium import Pupil

ADVICE = "Install WebKit: on Debian, `apt install webkit2gtk-driver xvfb`."


@pytest.fixture
def display():
    with subprocess.Popen([find(["Xvfb"], ADVICE), "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        yield f":{screen.stdout.readline().strip()}"
        screen.terminate()


@pytest.fixture
def webkit(display, tmp_path):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = find(["MiniBrowser", *glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")], ADVICE)  # noqa: PTH207
    options.add_argument("--automation")
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "DISPLAY": display, "LANG": "C.UTF-8"}
    environment |= {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}  # There is no GPU and no desktop.
    service = webdriver.WebKitGTKService(find(["WebKitWebDriver"], ADVICE), env=environment)
    with webdriver.WebKitGTK(options, service) as browser:
        yield Pupil(browser)


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium's driver for WebKit does so itself.
def test_a_pupil_joins_sorts_guesses_reconnects_and_sees_the_reveals(school, webkit):
    wall = school.play_now()
    webkit.join(f"{school.server.url}/j/{school.code}", "Ana")
    wall.sees("Rabbits")
    wall.next()
    webkit.sort()
    wall.until("Scores")
    webkit.sees("5 of 5 in order")

    wall.next()
    with wall.page.expect_response("**/next"):
        wall.page.get_by_label("Mode").select_option("hard")
    wall.next()
    webkit.one("[data-year] input")
    school.server.kill()
    webkit.until(lambda: "Connection lost" in webkit.one("#connection").text)
    year = year_of(webkit.titles()[0])
    webkit.one("[data-year] input").send_keys(str(abs(year)))
    if year < 0:
        webkit.one("[data-year] [type=checkbox]").click()
    school.server.start()
    webkit.until(lambda: "Saved" in webkit.one(".saving").text and not webkit.one("#connection").text)
    wall.page.reload()
    wall.until("Scores")
    webkit.sees("The true order")
    assert wall.scores() == {"Rabbits": ["5", "5", "10"]}
