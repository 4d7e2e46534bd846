"""Marks the class that the test `a_class_is_marked_in_a_browser` leaves in the current folder.

The argument is `mouse` or `keyboard`. With `keyboard`, nothing is ever clicked.
"""

import csv
import subprocess
import sys
from pathlib import Path

from driver import browser, fits_and_is_accessible, names, one, press, resize, text, texts, until
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

BY_KEYS = sys.argv[1] == "keyboard"
OVERRIDES = Path("out/overrides.csv")


def labelled(label):
    script = """return [...document.querySelectorAll('button, a, summary')].find(e => e.checkVisibility()
        && (e.ariaLabel ?? e.innerText).includes(arguments[0]))"""
    until(lambda: browser.execute_script(script, label))
    return browser.execute_script(script, label)


def tab_to(element):
    is_before = "return !!(arguments[0].compareDocumentPosition(document.activeElement) & 4)"
    for _ in range(200):
        if browser.switch_to.active_element == element:
            return
        if browser.execute_script(is_before, element):
            ActionChains(browser).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
        else:
            press(Keys.TAB)
    raise AssertionError(f"Tab never reaches {element.get_attribute('outerHTML')}")


def settled():
    until(lambda: not text("#said").endswith("…"))


def click(element):
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    element.click()


def use(label, key=None):
    """Works a control: by a click, or by its own key, or by Tab and Enter."""
    if not BY_KEYS:
        click(labelled(label))
    elif key:
        press(Keys.ESCAPE, key)
    else:
        tab_to(labelled(label))
        press(Keys.ENTER)
    settled()


def fill(selector, value):
    field = one(selector)
    tab_to(field) if BY_KEYS else click(field)
    ActionChains(browser).key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL).send_keys(
        value
    ).perform()


def choose(selector, label):
    if BY_KEYS:
        tab_to(one(selector))
        press(label)
    else:
        options = Select(one(selector))
        options.select_by_visible_text(next(it.text for it in options.options if it.text.startswith(label)))


def onward(name=None):
    use("a person", "n")
    until(lambda: name is None or text("h1").startswith(name))


def visit(name):
    if texts("#back"):
        use("All students")
    until(lambda: texts("#filters"))
    fill("[name=find]", name)
    use(name)
    until(lambda: text("h1").startswith(name))


def score():
    return texts("#standing .score")[0].removeprefix("Score: ")


def left():
    return int(text("#onward").split("(")[1].split()[0]) if "(" in text("#onward") else 0


def look(view):
    for width in [375, 1280]:
        resize(width)
        if not BY_KEYS:
            fits_and_is_accessible(f"review-{view}-{width}")


def the_queue_is_settled():
    assert texts("h2")[0] == "Needs a person" and left() == 31
    look("queue")
    use("stranger")
    choose("#owner select", "Renamed")
    look("unmatched")
    use("Give it to this student")
    until(lambda: text("h1").startswith("Renamed"))
    assert left() == 29

    visit("Twice")
    assert len(texts(".source")) == 2
    look("ambiguous")
    use("Judge right.sh")
    assert "4 of 4 cases passed" in text("#standing")

    visit("Texty")
    assert "echo" in text(".source")
    fill("#pick [name=as]", "main.sh")
    use("Judge this file")
    assert "4 of 4 cases passed" in text("#standing")

    visit("Paper")
    fill("#score input", "lots")
    use("Give this score")
    assert (
        "`lots` is not a number" in text("#problems") and one("#score input").get_property("value") == "lots"
    )
    fill("#score input", "50%")
    assert text("#score output") == "5 of 10 points, which is 50 / 100"
    use("Give this score")
    fill("#score input", "3")
    use("Give this score")
    assert score() == "30 / 100" and "That is 3 of 10 points" in text("#standing") and not text("#problems")

    visit("Zipped")
    use("Excuse")
    assert score() == "Excused" and left() == 27
    use("Undo", "u")
    assert score() == "No score yet" and left() == 28
    use("Excuse")


def the_rubric_marks_everyone():
    visit("s00")
    fill("#item [name=text]", "no <b>error</b> check")
    fill("#item [name=points]", "\u22122")
    use("Add and apply")
    assert score() == "80 / 100"
    if BY_KEYS:
        press("c", "2")
    else:
        click(one(".source li[value='2']"))
    fill("#comment [name=text]", "Quote <i>this</i>.")
    use("Comment")
    assert text(".source li[value='2'] .comment") == "Quote <i>this</i>."
    look("marking")

    onward("s01")
    use("no <b>error", "1")
    fill("#comment [name=line]", "1")
    use("Quote <i>this")
    assert texts(".source .comment") == ["Quote <i>this</i>."] and score() == "60 / 100"
    while left():
        onward()
        use("Full marks", "0")

    visit("s00")
    use("Edit: no")
    fill("#item [name=points]", "1.5")
    use("Change it")
    assert score() == "85 / 100"
    use("Delete: no")
    assert score() == "No score yet" and left() == 2
    use("Undo", "u")
    visit("s01")
    assert score() == "65 / 100" and left() == 0


def a_late_student_gets_an_extension():
    visit("s02")
    assert score() == "90 / 100"
    use("Settle or change", "s")
    use("Grant it")
    assert score() == "100 / 100"


def one_action_serves_a_group():
    onward()
    assert text("#needs").startswith("Nobody")
    use("List all 12")
    until(lambda: len(names()) == 12)
    fill("#group [name=adjust]", "0.5")
    fill("#group [name=note]", "The statement was unclear, sorry")
    use("Apply to all 12 students")
    assert text("tbody td").startswith("70 / 100\n7 of 10 points")
    look("group")


def an_appeal_is_tried_and_accepted():
    visit("s03")
    original = Path("in/s03.sh").read_text()
    use("Appeal", "e")
    until(lambda: one("#edit textarea").get_property("value") == original)
    fill("#edit textarea", original.replace("-", "+"))
    fill("#edit [name=penalty]", "10%")
    use("See what it would score")
    assert texts("#trial .score") == ["Score: 95 / 100"] and score() == "85 / 100"
    look("appeal")
    use("Accept the edit")
    assert score() == "95 / 100" and Path("in/s03.sh").read_text() == original


def two_tabs_and_a_spreadsheet_lose_nothing(address):
    visit("s04")
    first = browser.current_window_handle
    use("Edit: no")
    browser.switch_to.new_window("tab")
    browser.get(f"{address}#student=s04")
    use("no <b>error", "1")
    use("Edit: no")
    fill("#item [name=text]", "no error check")
    use("Change it")
    browser.close()
    browser.switch_to.window(first)
    until(lambda: score() == "85 / 100")
    use("Change it")
    assert "changed elsewhere" in text("#problems")
    use("Cancel")

    use("Appeal", "e")
    until(lambda: one("#edit textarea").get_property("value"))
    browser.switch_to.new_window("tab")
    browser.get(f"{address}#student=s04")
    use("Appeal", "e")
    until(lambda: one("#edit textarea").get_property("value"))
    fill("#edit [name=penalty]", "1")
    use("Accept the edit")
    browser.close()
    browser.switch_to.window(first)
    until(lambda: score() == "75 / 100")
    use("Accept the edit")
    assert "changed elsewhere" in text("#problems") and score() == "75 / 100"
    use("Remove: the edit")

    stale = OVERRIDES.read_text()
    use("Settle or change", "s")
    fill("#adjust [name=adjust]", "-1")
    press(Keys.ENTER)
    until(lambda: score() == "75 / 100")
    OVERRIDES.write_text(stale + "s06,,-3\n")
    until(lambda: "no longer have 1 row" in text("#problems"))
    use("Put back")
    assert score() == "75 / 100" and not text("#problems")
    browser.refresh()
    use("Your changes")
    until(lambda: texts("#changes li"))
    look("changes")
    use("Undo: Paper: score 3")


def the_scores_are_uploaded():
    subprocess.run(["harness", "grade", "--out", "out", "--fill", "Score"], check=True)
    scores = {
        row["name"]: row["Score"] for row in csv.DictReader(Path("roster.csv").read_text().splitlines())
    }
    wanted = {f"s{nth:02}": "85" if nth % 2 else "100" for nth in range(24)}
    wanted |= {"s00": "85", "s01": "70", "s03": "95", "s04": "75", "s06": "70"}
    wanted |= {"Renamed": "100", "Twice": "100", "Texty": "100", "Paper": "50", "Zipped": "", "Absent": "0"}
    assert scores == wanted, scores
    for name in ["s01", "s03"]:
        browser.get(Path(f"out/feedback/{name}.html").resolve().as_uri())
        look(f"feedback-{name}")
    assert texts(".parts .m") == ["echo $((a - b))", "echo $((a + b))"]
    browser.get(Path("out/feedback/s01.html").resolve().as_uri())
    assert text(".commented li[value='1'] .comment") == "Quote <i>this</i>." and "no error check" in text(
        ".item"
    )


with browser, subprocess.Popen(["harness", "review", "out"], stdout=subprocess.PIPE, text=True) as server:
    try:
        url = server.stdout.readline().strip()
        resize(1280)
        browser.get(url)
        the_queue_is_settled()
        the_rubric_marks_everyone()
        a_late_student_gets_an_extension()
        one_action_serves_a_group()
        an_appeal_is_tried_and_accepted()
        two_tabs_and_a_spreadsheet_lose_nothing(url)
        assert [entry for entry in browser.get_log("browser") if "409" not in entry["message"]] == []
    finally:
        server.kill()
    until(lambda: "does not answer" in text("#problems"))
    the_scores_are_uploaded()
