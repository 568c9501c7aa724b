"""Headless Chromium, for tests that import the `browser` fixture."""

import shutil

import pytest
from selenium import webdriver


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # Chromium's sandbox refuses to run as root, which CI is. It only ever loads our own pages.
    for flag in ("headless=new", "no-sandbox", "disable-dev-shm-usage", "disable-gpu"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # Naming the driver stops Selenium from downloading one.
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def console_errors(browser):
    """The errors in the browser's console since this was last called."""
    return [entry["message"] for entry in browser.get_log("browser") if entry["level"] == "SEVERE"]


@pytest.fixture(scope="module")
def browser():
    with start_chromium() as chromium:
        yield chromium
