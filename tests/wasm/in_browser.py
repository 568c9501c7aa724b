"""The example page, in headless Chromium."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from chromium import browser as browser, console_errors
from dicecore import yatzy
from support import PATIENCE


@pytest.fixture
def requested():
    return []


@pytest.fixture
def page(browser, package, requested):
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requested.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=package)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            browser.get(f"http://127.0.0.1:{server.server_port}/example/")
            yield browser
        finally:
            server.shutdown()


def wait_for_text(page, selector, text):
    script = "return document.querySelector(arguments[0])?.innerText.split(/\\s+/).join(' ')"
    WebDriverWait(page, PATIENCE).until(lambda _: page.execute_script(script, selector) == text)


def wait_for_best_move(page, card, dice, rolls_left):
    best = yatzy.solve(card.rules, exact=False).advise(card, dice, rolls_left)[0]
    move = str(best.move).replace("_", " ")
    wait_for_text(page, "#moves tr", f"{move} {best.expected:.2f} best")


def type_dice(page, text):
    field = page.find_element(By.ID, "dice")
    field.clear()
    field.send_keys(text)


def test_the_page_advises_on_a_card(page, requested):
    wait_for_text(page, "#moves tr", "keep 6 6 6 265.11 best")
    Select(page.find_element(By.NAME, "fours")).select_by_visible_text("12")
    type_dice(page, "2 3 4 5 6")
    wait_for_best_move(page, yatzy.Card({"fours": 12}), (2, 3, 4, 5, 6), 2)
    type_dice(page, "23457")
    wait_for_text(page, "#status", "a face must be 1 to 6, not 7")
    assert [path for path in requested if "presets" in path and "index" not in path] == [
        "/presets/standard.json"
    ]

    Select(page.find_element(By.ID, "preset")).select_by_visible_text("maxi")
    wait_for_best_move(page, yatzy.Card(rules="maxi"), (1, 1, 6, 6, 6, 2), 2)
    wait_for_text(page, "#status", "These values are estimates.")
    assert console_errors(page) == []
