"""The board's page, as a test drives it. Every wait is for a condition, never for a time."""

import os
from pathlib import Path

from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from support import PATIENCE

DESKTOP, PHONE = (1200, 720), (390, 664)


class Page:
    def __init__(self, browser, client):
        self.browser, self.client = browser, client

    def open(self):
        self.browser.get(str(self.client.base_url))
        self.settle()

    def reload(self):
        self.browser.refresh()
        self.settle()

    def skip_pauses(self):
        """Makes the page take its own steps, such as the computer's, without waiting."""
        self.browser.execute_script("const later = setTimeout; setTimeout = (run) => later(run)")

    def stop_the_clock(self):
        """Stops the page from taking any step of its own."""
        self.browser.execute_script("setTimeout = () => 0")

    def emulate(self, size=DESKTOP, *, dark=False, calm=True):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = {
            "prefers-color-scheme": "dark" if dark else "light",
            "prefers-reduced-motion": "reduce" if calm else "no-preference",
        }
        media = {"features": [{"name": name, "value": value} for name, value in features.items()]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def each(self, selector, expression="e.innerText"):
        """Evaluates JavaScript for each element `e`, in one call so that no redraw interrupts."""
        script = f"return [...document.querySelectorAll(arguments[0])].map((e) => {expression})"
        return self.browser.execute_script(script, selector)

    def text(self, selector):
        return "\n".join(self.each(selector))

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def faces(self, selector):
        return self.each(selector, "e.children.length")

    def wait_for(self, selector):
        WebDriverWait(self.browser, PATIENCE, 0.02).until(lambda _: self.each(selector, "1"))

    def settle(self):
        self.wait_for("body[data-busy=false]")

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def double_click(self, selector):
        """Lets the server answer between the two halves, however long that takes."""
        box = self.each(selector, "e.getBoundingClientRect().toJSON()")[0]
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for count in (1, 2):
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "button": "left", "clickCount": count, **place}
                self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)
            self.settle()

    def press(self, keys):
        self.browser.switch_to.active_element.send_keys(keys)
        self.settle()

    def start(self, kind, against="computer", *, tick=(), **fields):
        """Fills in the form for a new game, from the opening page."""
        self.click(f"#game-tiles .{kind}")
        self.click(f"[name=against][value={against}]")
        if kind == "drop-dead":
            self.click("#setup summary")
        for name in tick:
            self.click(f"[name={name}]")
        for name, value in fields.items():
            field = self.find(f"#setup [name={name}]")
            if field.tag_name == "select":
                Select(field).select_by_value(value)
            else:
                field.clear()
                field.send_keys(value)
        self.photograph(f"{kind}-setup")
        self.click("#setup .primary")

    def wait_for_a_person(self):
        """Waits until it is a person's turn, or returns False once the game is finished."""
        self.wait_for("[data-busy=false] #board:is(.finished, .persons-turn), #problem:not(:empty)")
        assert self.text("#problem") == ""
        return not self.each("#board.finished", "1")

    def state(self):
        return self.client.state(self.browser.current_url.partition("#")[2])

    def overflow(self):
        """How far the page can be scrolled, across and down."""
        sizes = "[e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]"
        return tuple(self.each("html", sizes)[0])

    def photograph(self, name):
        """If SCREENSHOTS names a folder, keeps a picture of the page there."""
        if folder := os.environ.get("SCREENSHOTS"):
            self.browser.save_screenshot(Path(folder) / f"{name}.png")
