"""Prints the pages of `the_pages_work_in_a_browser` in Firefox, and reads the text of each PDF."""

import base64
import shutil
import subprocess
from pathlib import Path

from selenium import webdriver

options = webdriver.FirefoxOptions()
options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or "firefox"
options.add_argument("-headless")
service = webdriver.FirefoxService(shutil.which("geckodriver") or "geckodriver")


def printed(browser, place):
    file, _, fragment = place.partition("#")
    browser.get("about:blank")
    browser.get(f"{Path(file).resolve().as_uri()}#{fragment}")
    pdf = base64.b64decode(browser.print_page())
    return subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()


with webdriver.Firefox(options, service) as firefox:
    words = printed(firefox, "out/report.html").split()
    assert all(f"s{nth}" in words for nth in range(60))
    student = printed(firefox, "out/report.html#student=crash")
    assert all(f"echo/{nth}" in student for nth in range(1, 6)) and student.count("# filler") >= 80
    case = printed(firefox, "out/report.html#student=crash&case=echo/2")
    assert "echo/2" in case and "echo/4" not in case and case.count("\f") == 1
    feedback = printed(firefox, "out/feedback/s1.html")
    assert feedback.count("Expected") == 4 and "echo/1" in feedback, feedback
