"""Drives the pages that the test `the_pages_work_in_a_browser` leaves in the current folder."""

import unicodedata

from driver import (
    browser,
    emulate,
    fits_and_is_accessible,
    names,
    one,
    press,
    resize,
    text,
    texts,
    until,
    visit,
)
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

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


def an_appeal_has_the_source_the_input_and_the_diff():
    visit(VIEWS["diff"])
    assert "sed 's/^50$/fifty" in text(".source")
    assert text(".input li").startswith("3\n4\n") and "57 more lines" in text(".input")
    assert texts(".expected figcaption, .got figcaption") == ["Expected", "Got"]
    assert texts(".expected .m") == ["50"] and text(".got .m").startswith("fifty")
    assert "the answer has 97 lines" in text(".parts")
    red, green, _ = one(".expected figcaption").value_of_css_property("color")[5:].split(", ")[:3]
    assert int(green) > int(red)
    assert text(".input figcaption") == "Input, the first 40 lines" and "97 lines" in text(".whole summary")
    assert one(".whole textarea").get_property("value").split() == [str(n) for n in range(3, 100)]
    visit(VIEWS["student"])
    assert one(".finding .m").get_attribute("value") == one(".source .m").get_attribute("value") == "83"
    assert texts(".source .m") == ["print(rows[5])"] and "IndexError" in text("details[open]")
    visit(VIEWS["ambiguous"])
    assert texts(".source li") == ["cat", "tac"]


def the_class_opens_on_who_needs_a_person():
    visit(VIEWS["class"])
    assert texts("h2")[0] == "Needs a person"
    assert "<img src=x onerror=alert(1)>" in text("#needs") and "s3" not in text("#needs")
    assert all(part in text("#notes") for part in ["from 1 to 3", "appeal upheld"])
    assert texts("#mistakes h3")[0].startswith("Wrong answer: ")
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
    assert {"absent", "zipped", "twice"} < set(names()) and len(names()) == 4
    Select(one("[name=status]")).select_by_value("")
    Select(one("[name=verdict]")).select_by_value("CE")
    assert names() == ["typo"]
    visit(VIEWS["class"])
    one("#mistakes .all a").click()
    until(lambda: names() == [f"s{nth}" for nth in range(1, 60, 2)])


def a_link_outlasts_a_regrading_or_says_what_is_gone():
    visit(VIEWS["class"])
    link = one("#mistakes .all a").get_attribute("href").split("#")[1]
    visit(f"later/report.html#{link}")
    assert names() == [f"s{nth}" for nth in range(1, 60, 2)]
    visit("later/report.html")
    assert link not in one("#mistakes .all a").get_attribute("href")
    for place, said in [
        ("student=nobody", "no student called nobody"),
        ("mistake=3", "Nobody in this report"),
    ]:
        visit(f"out/report.html#{place}")
        assert said in text("#unknown")


def going_back_returns_to_the_same_place():
    visit(VIEWS["class"])
    press(Keys.TAB)
    assert browser.switch_to.active_element == one("[name=find]")
    link = one("tbody tr:nth-child(45) a")
    browser.execute_script("arguments[0].scrollIntoView()", link)
    where = "return Math.round(arguments[0].getBoundingClientRect().top)"
    browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
    top = browser.execute_script(where, link)
    for leave in [browser.back, lambda: one("#back").click()]:
        link.click()
        until(lambda: texts("#back"))
        leave()
        until(lambda: not texts("#back"))
        assert browser.execute_script("return scrollY") > 0 and browser.switch_to.active_element == link
        assert abs(browser.execute_script(where, link) - top) <= 1


def names_are_found_and_sorted_as_people_spell_them():
    for wanted in ["oneil", "O\u2019Neil", "o'neil"]:
        visit(f"later/report.html#find={wanted}")
        assert names() == ["O'Neil"]
    visit("later/report.html")
    assert names().index("Åsa") < names().index("crash")


def a_crash_in_the_second_file_is_in_view():
    resize(browser.execute_script("return innerWidth"), 900)
    visit("later/report.html#student=modules")
    in_view = """const line = document.querySelector('.source .m'), box = line.parentElement.getBoundingClientRect();
        const { top, bottom } = line.getBoundingClientRect();
        return top >= box.top && bottom <= box.bottom && (innerWidth < 1000 || bottom < innerHeight)"""
    assert len(texts(".source")) == 2 and browser.execute_script(in_view)
    resize(browser.execute_script("return innerWidth"))


def showing_more_moves_the_focus_to_the_first_new_row():
    visit("many.html")
    one("#more").send_keys(Keys.ENTER)
    assert browser.switch_to.active_element.get_attribute("data-id").endswith("201")
    assert len(texts("#cases > *")) == 210


def a_compilers_caret_stays_under_its_line():
    visit("later/feedback/caret.html")
    rows = "const e = document.querySelector('.first pre'); return [e.innerText.split('\\n').length, e.clientHeight, e.scrollWidth > e.clientWidth]"
    lines, height, scrolls = browser.execute_script(rows)
    assert height < (lines + 1) * 19.5 and scrolls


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
    press(*[Keys.TAB] * 2, Keys.ENTER)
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
    assert text(".advice > p").startswith("Your program ") and "Your program first differs" in text(
        ".drawing"
    )
    right, wrong = texts(".drawing figure p")
    assert right.startswith("golem") and wrong.startswith("golem") and right != wrong
    first = text(".drawing pre")
    one(".drawing :checked + div label").click()
    assert "first differs" not in text(".drawing") and text(".drawing pre") != first
    press(Keys.RIGHT)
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
    visit(VIEWS["student"] + "&case=echo/2")
    browser.execute_script("dispatchEvent(new Event('beforeprint'))")
    assert texts("#cases .name") == ["echo/2"] and not texts(".source")
    visit(VIEWS["drawing"])
    assert len(texts(".drawing pre")) > 2
    emulate()


def every_view_fits_and_is_accessible(width):
    for view, place in VIEWS.items():
        visit(place)
        fits_and_is_accessible(f"{view}-{width}")


with browser:
    for width in [1280, 375]:
        resize(width)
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
        a_link_outlasts_a_regrading_or_says_what_is_gone()
        going_back_returns_to_the_same_place()
        names_are_found_and_sorted_as_people_spell_them()
        a_crash_in_the_second_file_is_in_view()
        showing_more_moves_the_focus_to_the_first_new_row()
        a_compilers_caret_stays_under_its_line()
    assert browser.get_log("browser") == []
