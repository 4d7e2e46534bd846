"""Times a class of 500 students in Chromium: `python3 page.py HARNESS GRADES`. It needs selenium."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from selenium.webdriver import Chrome, ChromeOptions, ChromeService

# A task that a frame's callback queues runs once that frame is drawn.
DRAWN = "requestAnimationFrame(() => setTimeout(() => arguments[2](performance.now() - started)));"
LOADED = f"const started = 0; {DRAWN}"
FILTERED = f"""
const [started, field] = [performance.now(), form[arguments[0]]];
field.value = arguments[1];
for (const type of ["input", "change"]) field.dispatchEvent(new Event(type));
{DRAWN}"""
FILTERS = [("find", "s4"), ("find", ""), ("sort", "low"), ("verdict", "WA")]
MARKED = f"""
const started = performance.now();
document.body.dispatchEvent(new KeyboardEvent("keydown", {{ key: "0", bubbles: true }}));
queue.then(() => {{ {DRAWN} }});"""


def mark_times(browser: Chrome, harness: str, folder: Path) -> list[float]:
    """The pauses vary, so that some marks come while the gradebook and the pages are being written."""
    times = []
    with subprocess.Popen(
        [harness, "review", folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            assert server.stdout is not None
            browser.get(server.stdout.readline().decode().strip())
            for nth in range(40):
                browser.find_element("id", "onward").click()
                time.sleep(0.1 + nth % 10 / 10)
                times.append(browser.execute_async_script(MARKED, "", ""))
                if not browser.find_element("class name", "score").text.startswith("Score"):
                    raise SystemExit("the mark was not shown")
        finally:
            server.terminate()
    return times


def main(harness: str, folder: Path) -> None:
    page = folder / "report.html"
    options = ChromeOptions()
    options.binary_location = shutil.which("chromium") or "chromium"
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--window-size=1280,900"]
    for flag in flags + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    loads, filters = [], []
    with Chrome(options, ChromeService(shutil.which("chromedriver"))) as browser:
        for _ in range(7):
            browser.get("about:blank")
            browser.get(page.resolve().as_uri())
            loads.append(browser.execute_async_script(LOADED, "", ""))
            browser.find_element("name", "find").click()
            browser.execute_async_script(f"form.scrollIntoView(); {LOADED}", "", "")
            filters.append(max(browser.execute_async_script(FILTERED, *one) for one in FILTERS))
            if browser.find_element("id", "position").text != "1 to 25 of 500":
                raise SystemExit("the page did not list the class")
        marks = mark_times(browser, harness, folder)
    work = f"the report of 500 students by 100 cases, {page.stat().st_size / 1e6:.1f} MB"
    print(f"| {work} | until it is drawn | {statistics.median(loads) / 1000:.3g} s | | |")
    print(f"|  | the slowest of four filters | {statistics.median(filters) / 1000:.3g} s | | |")
    print(f"|  | a mark in `harness review`, saved and shown | {statistics.median(marks) / 1000:.3g} s | | |")
    print(f"|  | the slowest of 40 marks | {max(marks) / 1000:.3g} s | | |")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
