"""Chromium, and the few things that the tests do with it.

HARNESS_AXE names axe-core's script. With HARNESS_SCREENSHOTS set to a folder, every view is saved there.
"""

import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

AXE = Path(os.environ["HARNESS_AXE"]).read_text()

options = webdriver.ChromeOptions()
options.binary_location = shutil.which("chromium") or "chromium"
quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
for flag in ["headless", "no-first-run", *(f"disable-{name}" for name in quiet)]:
    options.add_argument(f"--{flag}")
if os.geteuid() == 0:
    options.add_argument("--no-sandbox")
browser = webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver") or "chromedriver"))


def visit(place):
    file, _, fragment = place.partition("#")
    browser.get("about:blank")
    browser.get(f"{Path(file).resolve().as_uri()}#{fragment}")


def one(selector):
    return browser.find_element("css selector", selector)


def texts(selector):
    script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.innerText)"
    return browser.execute_script(script, selector)


def text(selector):
    return "\n".join(texts(selector))


def names():
    return texts("tbody th a")


def press(*keys):
    ActionChains(browser).send_keys(*keys).perform()


def until(holds):
    WebDriverWait(browser, 20, 0.02).until(lambda _: holds())


def emulate(media="screen", scheme="light"):
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})


def resize(width, height=1500):
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)


def fits_and_is_accessible(view):
    serious = "axe.run().then(found => arguments[0](found.violations.filter(v => ['serious', 'critical'].includes(v.impact))))"
    cut_off = "return [...document.querySelectorAll('html, figure, ol, td')].filter(e => e.scrollWidth > e.clientWidth + 1).length"
    browser.execute_script(AXE)
    backgrounds = set()
    for scheme in ["dark", "light"]:
        emulate(scheme=scheme)
        backgrounds.add(one("body").value_of_css_property("background-color"))
        found = [(v["id"], v["nodes"][0]["html"][:200]) for v in browser.execute_async_script(serious)]
        assert not found, (view, scheme, found)
        if folder := os.environ.get("HARNESS_SCREENSHOTS"):
            browser.save_screenshot(f"{folder}/{view}-{scheme}.png")
    assert len(backgrounds) == 2 and browser.execute_script(cut_off) == 0, view
