"""Drives the pages that the test `the_pages_work_in_a_browser` leaves in the current folder.

HARNESS_AXE names axe-core's script. With HARNESS_SCREENSHOTS set to a folder, every view is saved there.
"""

import os
import shutil
import unicodedata
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

AXE = Path(os.environ["HARNESS_AXE"]).read_text()
VIEWS = {
    "class": "out/report.html",
    "student": "out/report.html#student=crash",
    "diff": "out/report.html#student=김민준",
    "ambiguous": "out/report.html#student=twice",
    "run": "single.html",
    "feedback": "out/feedback/김민준.html",
    "uncompiled": "out/feedback/typo.html",
    "drawing": "drawn/feedback/kim.html",
    "old": "old/report.html",
}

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


def an_appeal_has_the_source_the_input_and_the_diff():
    visit(VIEWS["diff"])
    assert "sed 's/^50$/fifty" in text(".source")
    assert text(".input li").startswith("3\n4\n") and "57 more lines" in text(".input")
    assert texts(".expected figcaption, .got figcaption") == ["Expected", "Got"]
    assert texts(".expected .m") == ["50"] and text(".got .m").startswith("fifty")
    assert "the answer has 97 lines" in text(".parts")
    red, green, _ = one(".expected figcaption").value_of_css_property("color")[5:].split(", ")[:3]
    assert int(green) > int(red)
    one("#own summary").click()
    assert one("#own textarea").get_property("value") == "student,adjust,note\n김민준,+0,"
    one("#own button").click()
    assert text("#own span") == "Copied"
    visit(VIEWS["student"])
    assert one(".finding .m").get_attribute("value") == one(".source .m").get_attribute("value") == "83"
    assert texts(".source .m") == ["print(rows[5])"] and "IndexError" in text("details[open]")
    visit(VIEWS["ambiguous"])
    assert one("#own textarea").get_property("value").startswith("student,file\ntwice,")


def the_class_opens_on_who_needs_a_person():
    visit(VIEWS["class"])
    assert texts("h2")[0] == "Needs a person"
    assert all(
        part in text("#needs") for part in ["from 1 to 3", "appeal upheld", "<img src=x onerror=alert(1)>"]
    )
    assert text("#histogram").split("\n")[1:3] == ["100%", "31"]
    assert text("#hardest").split("\n")[1:3] == ["3", "33"]
    assert text("#position") == "1 to 50 of 68"
    wanted = {
        "missing": "absent",
        "broken": "zipped",
        "ambiguous": "twice",
        "uncompiled": "typo",
        "changed": "s3",
    }
    for status, name in wanted.items():
        Select(one("[name=status]")).select_by_value(status)
        assert names() == [name]
    Select(one("[name=status]")).select_by_value("attention")
    assert set(wanted.values()) < set(names()) and len(names()) == 6
    Select(one("[name=verdict]")).select_by_value("CE")
    assert names() == ["typo"]
    one("#mistakes .all a").click()
    until(lambda: names() == [f"s{nth}" for nth in range(1, 60, 2)])
    assert one("#everyone textarea").get_property("value").count("+0") == 30


def search_forgives_accents_and_decomposed_names():
    for wanted, name in [
        ("7002", "김민준"),
        ("nunez jose", "José Núñez"),
        (unicodedata.normalize("NFD", "민준"), "김민준"),
    ]:
        visit(VIEWS["class"])
        one("[name=find]").click()
        browser.execute_cdp_cmd("Input.insertText", {"text": wanted})
        assert names() == [name]


def the_address_keeps_the_place_and_the_keyboard_reaches_it():
    visit(VIEWS["class"])
    one("[name=find]").send_keys("s19")
    press(*[Keys.TAB] * 5, Keys.ENTER)
    until(lambda: text("h1") == "s19 (8019)")
    press(*[Keys.TAB] * 3, Keys.ENTER)
    assert "case=echo%2F3" in browser.current_url
    browser.back()
    until(lambda: names() == ["s19"])
    browser.forward()
    until(lambda: text("h1") == "s19 (8019)")
    for again in [browser.refresh, lambda: visit("out/report.html#" + browser.current_url.split("#")[1])]:
        again()
        assert text("h1") == "s19 (8019)" and texts("details[open] .name") == ["echo/3"]


def every_cell_of_a_failed_build_has_the_log():
    visit("out/report.html#find=typo")
    # A phone has no strip.
    if texts(".strip"):
        one(".strip i:last-child").click()
    else:
        visit("out/report.html#student=typo&case=echo/5")
    until(lambda: texts("details[open] .name") == ["echo/5"])
    assert "unexpected" in text("details[open] pre")


def a_link_may_have_the_id_or_the_files_name():
    for wanted in ["8003", "s3.sh"]:
        visit(f"out/report.html#student={wanted}")
        until(lambda: text("h1") == "s3 (8003)")
        visit("out/report.html")


def text_stays_text():
    visit("out/report.html#find=img")
    one("tbody a").click()
    until(lambda: "</script><script>alert(2)" in text(".got"))
    assert "<!--" in text(".source")


def feedback_has_the_score_and_then_the_first_failure():
    visit(VIEWS["feedback"])
    assert text(".score") == "Score: 4 / 5" and texts("h2")[0] == "Fix this first"
    assert (
        one(".score").rect["y"] < one(".first").rect["y"] < 400
        and one(".first").rect["y"] < one(".passes").rect["y"]
    )
    assert texts(".passes li") == []
    visit(VIEWS["drawing"])
    first = text(".drawing pre")
    one(".drawing :checked + div label").click()
    assert text(".stepper b").startswith("Step 2 of") and text(".drawing pre") != first
    press(Keys.LEFT)
    assert text(".drawing pre") == first


def print_drops_nothing():
    emulate("print")
    for view, selector, count in [
        ("class", "tbody th", 68),
        ("student", ".parts:has(.input)", 5),
        ("feedback", ".passes li", 4),
    ]:
        visit(VIEWS[view])
        browser.execute_script("dispatchEvent(new Event('beforeprint'))")
        assert len(texts(selector)) == count
        assert browser.execute_script(
            "return [...document.querySelectorAll('ol')].every(e => e.scrollHeight <= e.clientHeight)"
        )
    visit(VIEWS["drawing"])
    assert len(texts(".drawing pre")) > 1
    emulate()


def every_view_fits_and_is_accessible(width):
    serious = "axe.run().then(found => arguments[0](found.violations.filter(v => ['serious', 'critical'].includes(v.impact))))"
    cut_off = "return [...document.querySelectorAll('html, figure, ol, td')].filter(e => e.scrollWidth > e.clientWidth + 1).length"
    for view, place in VIEWS.items():
        visit(place)
        browser.execute_script(AXE)
        backgrounds = set()
        for scheme in ["dark", "light"]:
            emulate(scheme=scheme)
            backgrounds.add(one("body").value_of_css_property("background-color"))
            found = [(v["id"], v["nodes"][0]["html"][:200]) for v in browser.execute_async_script(serious)]
            assert not found, (view, scheme, found)
            if folder := os.environ.get("HARNESS_SCREENSHOTS"):
                browser.save_screenshot(f"{folder}/{view}-{width}-{scheme}.png")
        assert len(backgrounds) == 2 and browser.execute_script(cut_off) == 0, view


with browser:
    for width in [1280, 375]:
        size = {"width": width, "height": 1500, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        every_view_fits_and_is_accessible(width)
        an_appeal_has_the_source_the_input_and_the_diff()
        the_class_opens_on_who_needs_a_person()
        search_forgives_accents_and_decomposed_names()
        the_address_keeps_the_place_and_the_keyboard_reaches_it()
        every_cell_of_a_failed_build_has_the_log()
        a_link_may_have_the_id_or_the_files_name()
        text_stays_text()
        feedback_has_the_score_and_then_the_first_failure()
        print_drops_nothing()
    assert browser.get_log("browser") == []
