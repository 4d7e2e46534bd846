"""Times the class report in Chromium, from inside the page. Layout is counted, and painting is not."""

import os
import re
import statistics
import subprocess
from pathlib import Path

SCRIPT = """<script>
document.body.offsetHeight;
const times = [performance.now()];
for (const [name, value] of [["find", "s4"], ["find", ""], ["sort", "low"], ["verdict", "WA"]]) {
  const started = performance.now();
  form[name].value = value;
  for (const type of ["input", "change"]) form[name].dispatchEvent(new Event(type));
  document.body.offsetHeight;
  times.push(performance.now() - started);
}
document.title = `${times[0]} ${Math.max(...times.slice(1))} ${$("#position").textContent}`;
</script>"""


def timings(page: Path) -> tuple[float, float]:
    """The seconds until it is usable, and for the slowest of four filters. Each is a median of five."""
    timed = page.with_name("timed.html")
    timed.write_text(page.read_text() + SCRIPT)
    command = ["chromium", "--headless", "--disable-background-networking", "--window-size=1280,900"]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    rounds = []
    for _ in range(5):
        dom = subprocess.check_output([*command, "--dump-dom", timed.as_uri()], stderr=subprocess.DEVNULL)
        found = re.search(rb"<title>([\d.]+) ([\d.]+) 1 to 50 of 500", dom)
        if found is None:
            raise SystemExit("the page did not list the class")
        rounds.append((float(found[1]) / 1000, float(found[2]) / 1000))
    return statistics.median(one[0] for one in rounds), statistics.median(one[1] for one in rounds)
