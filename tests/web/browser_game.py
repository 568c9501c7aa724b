"""A whole game on the web example's page, in headless Chromium.

pytest collects this file only by name. Set SCREENSHOTS to a folder to keep pictures of the page.
"""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from serving import serving
from support import PATIENCE

WIDTHS = {"desktop": (900, 630), "phone": (360, 860)}
MARKUP = "<img src=x onerror=document.title=1><b>Ada"
# In place of waiting between the computer's steps, this notes the dice that each one shows.
NO_PAUSES = """
    window.watched = [];
    const later = setTimeout;
    window.setTimeout = done => {
        watched.push([...document.querySelectorAll(".die")].map(die => die.children.length));
        later(done);
    };
"""


class Page:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.find(selector)[0].text

    def click(self, selector):
        self.find(selector)[0].click()
        self.settle()

    def settle(self):
        wait = WebDriverWait(self.browser, PATIENCE, 0.01)
        wait.until(lambda _: self.find("body[aria-busy=false]"))
        assert self.text("#error") == ""

    def start(self, name, level):
        field = self.find("[name=name]")[0]
        field.clear()
        field.send_keys(name)
        Select(self.find("select")[0]).select_by_visible_text(level)
        self.click("#setup button")

    def dice(self, which=""):
        return [len(die.find_elements(By.TAG_NAME, "i")) for die in self.find(f".die{which}")]

    def view(self):
        script = "return fetch('games/' + location.hash.slice(1)).then(answer => answer.json())"
        return self.browser.execute_script(script)

    def play_by_hints(self):
        self.click("#hint")
        while not self.find(".hinted"):
            self.click("#go")
            self.click("#hint")
        self.click(".hinted")

    def check_widths(self, moment):
        for name, (width, height) in reversed(WIDTHS.items()):
            size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
            assert self.browser.execute_script("return document.body.scrollWidth") <= width
            if folder := os.environ.get("SCREENSHOTS"):
                self.browser.save_screenshot(Path(folder) / f"{moment}-{name}.png")


@pytest.fixture
def page(tmp_path):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or pytest.fail("install chromium")
    driver = shutil.which("chromedriver") or pytest.fail("install chromium-driver")
    for flag in ("--headless", "--disable-dev-shm-usage", "--force-prefers-reduced-motion"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        # Chromium's sandbox refuses to run as root.
        options.add_argument("--no-sandbox")
    service = webdriver.ChromeService(driver)
    with serving(tmp_path) as address, webdriver.Chrome(options, service) as browser:
        browser.get(address)
        browser.execute_script(NO_PAUSES)
        yield Page(browser)
        assert [line for line in browser.get_log("browser") if line["level"] == "SEVERE"] == []


def test_a_whole_game(page):
    page.check_widths("welcome")
    page.start("Ada", "Hard")
    page.click("#go")
    first = page.dice()
    assert first == page.view()["dice"]
    page.click(".die:nth-child(2)")
    page.click(".die:nth-child(5)")
    page.click("#go")
    assert page.dice()[1::3] == page.dice("[aria-pressed=true]") == first[1::3]
    assert sorted(page.dice()) == sorted(page.view()["dice"])

    page.click("#chance")
    assert page.view()["totals"][0] > 0
    page.click("#undo")
    assert page.view()["totals"] == [0, 0]
    page.click("#ones")

    for turn in range(1, 13):
        page.click("#go")
        assert page.text("#note").startswith("Hard wrote")
        page.click("#go")
        if turn == 7:
            page.click("#hint")
            page.check_widths("hint")
        page.play_by_hints()
    page.click("#go")

    end = page.view()
    steps = [event["dice"] for event in end["events"] if event["player"] and "dice" in event]
    assert page.browser.execute_script("return watched") == steps
    page.browser.refresh()
    page.settle()
    assert end["over"]
    assert page.text("#status").endswith("{} to {}".format(*sorted(end["totals"])[::-1]))
    assert end["seed"] in page.text("footer")
    page.check_widths("end")


def test_a_name_with_markup_stays_text(page):
    page.start(MARKUP, "Beginner")
    page.click("#go")
    assert MARKUP in page.text("#status")
    assert page.find("th")[1].get_property("textContent") == MARKUP
    assert (page.find("img, b"), page.browser.title) == ([], "Yatzy")
    page.check_widths("markup")
