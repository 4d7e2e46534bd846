"""Drives the pages that the test `the_report_works_in_a_browser` leaves in the current folder."""

import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

options = webdriver.ChromeOptions()
options.binary_location = shutil.which("chromium") or "chromium"
quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
for flag in ["headless", "no-first-run", *(f"disable-{name}" for name in quiet)]:
    options.add_argument(f"--{flag}")
if os.geteuid() == 0:
    options.add_argument("--no-sandbox")
service = webdriver.ChromeService(shutil.which("chromedriver") or "chromedriver")

with webdriver.Chrome(options, service) as browser:

    def text(selector):
        return browser.find_element("css selector", selector).text

    def names():
        return [cell.text for cell in browser.find_elements("css selector", "tbody th")]

    def press(*keys):
        ActionChains(browser).send_keys(*keys).perform()

    def background(scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        return browser.get_screenshot_as_png()

    browser.get(Path("out/report.html").resolve().as_uri())
    assert text("#position") == "1 to 50 of 61"
    assert "<img src=x onerror=alert(1)>" in names()
    assert text("#histogram").split("\n")[1:3] == ["100%", "30"]
    assert text("#hardest").split("\n")[1:3] == ["2", "31"]
    assert background("light") != background("dark")

    # By keyboard alone: filter, reach the table, sort by score and open a diff.
    press(Keys.TAB, "s1")
    assert len(names()) == 11
    press(Keys.TAB, "W")
    assert names() == ["s1", "s11", "s13", "s15", "s17", "s19"]
    press(Keys.TAB, Keys.ENTER, Keys.ENTER)
    assert names()[0] == "s19"
    press(Keys.DOWN, *[Keys.RIGHT] * 4, Keys.ENTER)
    assert "s19 · echo/2 · WA" in text("#detail-title")
    assert "expected 2, got 1" in text("#detail-text")
    press(Keys.ESCAPE)
    assert browser.switch_to.active_element.text == "WA"

    browser.refresh()
    browser.find_element("css selector", "tbody td.cell").click()
    assert "</script><script>alert(2)" in text("#detail-text")

    browser.get(Path("single.html").resolve().as_uri())
    assert names() == ["echo/2", "echo/3", "echo/4", "echo/5", "echo/1"]
    browser.get(Path("out/feedback/s1.html").resolve().as_uri())
    assert text(".score") == "Score: 1 / 5"
    assert browser.get_log("browser") == []
