"""A round in a stock Firefox, which Selenium can drive and Playwright cannot."""

import pytest
from selenium import webdriver

from tests.support.browser import HOST
from tests.support.outside.programs import find
from tests.support.outside.selenium import Pupil


@pytest.fixture
def firefox(monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")
    options = webdriver.FirefoxOptions()
    options.binary_location = find(["firefox-esr", "firefox"], "Install Firefox: on Debian, `apt install firefox-esr`.")
    options.add_argument("-headless")
    for name, value in {
        "network.dns.localDomains": HOST,
        "network.proxy.type": 0,
        "ui.prefersReducedMotion": 1,
    }.items():
        options.set_preference(name, value)
    driver = find(["geckodriver"], "Get it from Mozilla, or `micromamba install -c conda-forge geckodriver`.")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield Pupil(browser)


def test_a_pupil_plays_a_round_in_firefox(school, firefox):
    wall = school.play_now()
    firefox.join(f"{school.url}/j/{school.code}", "Ana")
    wall.sees("Rabbits")
    wall.next()

    a, b, *rest = firefox.titles()
    first, second = firefox.every(".handle")[:2]
    drag = webdriver.ActionChains(firefox.browser).click_and_hold(first).move_by_offset(0, 12).pause(0.2)
    drag.move_to_element_with_offset(second, 0, 15).pause(0.5).release().perform()
    firefox.until(lambda: firefox.titles() == [b, a, *rest] and "last move: Ana" in firefox.one(".saving").text)
    firefox.sort()
    wall.until("Scores")
    firefox.sees("5 of 5 in order")
    assert wall.scores() == {"Rabbits": ["5", "5"]}
