"""A pupil in a browser that only Selenium can drive."""

from selenium.common.exceptions import NoSuchFrameException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.browser import year_of

PATIENCE = 30
IS_STILL = """
const ends = (motion) => motion.playState == "running" && motion.effect.getTiming().iterations == 1;
return document.readyState == "complete" && !document.getAnimations().some(ends);
"""


class Pupil:
    def __init__(self, browser):
        self.browser = browser
        browser.set_window_size(500, 1000)
        browser.implicitly_wait(PATIENCE)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def every(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def titles(self):
        return [title.text for title in self.every("#sheet .title")]

    def until(self, condition):
        while_redrawn = [StaleElementReferenceException, NoSuchFrameException]
        WebDriverWait(self.browser, PATIENCE, 0.1, while_redrawn).until(lambda _: condition())

    def is_still(self):
        return self.browser.execute_script(IS_STILL)

    def sees(self, text):
        self.until(lambda: text in self.one("main").text)

    def join(self, link, name):
        self.browser.get(link)
        self.one("[name=name]").send_keys(name + Keys.ENTER)
        self.until(lambda: "/play/" in self.browser.current_url and self.is_still())
        self.one(".thumb button").click()
        self.until(lambda: self.one(".bar .badge") and self.is_still())

    def sort(self):
        """Taps each card, and then the last gap."""
        self.one("#sheet .handle")
        for title in sorted(self.titles(), key=year_of):
            self.until(self.is_still)
            if self.titles()[-1] != title:
                self.every(".handle")[self.titles().index(title)].click()
                self.until(self.is_still)
                self.one("#last-gap .gap").click()
        self.until(lambda: "Saved" in self.one(".saving").text)
