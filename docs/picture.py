"""Draws the README's picture from a real run: `python3 docs/picture.py > docs/run.svg`."""

import re
import shlex
import subprocess
from html import escape

COMMAND = "harness cases/new-game-2 examples/new-game-2/wrong.py --filter '1[45]-*'"
COLOURS = {"31": "#ff7b72", "32": "#56d364", "33": "#e3b341", "2": "#8b949e"}
WIDTH, LINE = 8.45, 18

words = ["cargo", "run", "--release", "-q", "--", *shlex.split(COMMAND)[1:], "--color", "always"]
lines = [
    f"$ {COMMAND}",
    *subprocess.run(words, stdout=subprocess.PIPE, check=False).stdout.decode().splitlines(),
]
rows: list[str] = []
widest = 0
for number, line in enumerate(lines, start=1):
    spans, column = "", 0
    for styles, text in re.findall(r"((?:\x1b\[\d+m)*)([^\x1b]*)", line):
        if not text:
            continue
        codes = re.findall(r"\d+", styles.split("\x1b[0m")[-1])
        colour = next((COLOURS[code] for code in codes if code in COLOURS), "#e6edf3")
        weight = "bold" if {"1", "7"} & set(codes) else "normal"
        spans += f'<tspan fill="{colour}" font-weight="{weight}">{escape(text)}</tspan>'
        column += len(text)
    widest = max(widest, column)
    rows.append(f'<text x="14" y="{number * LINE + 8}" xml:space="preserve">{spans}</text>')
size = f'viewBox="0 0 {widest * WIDTH + 28:.0f} {len(lines) * LINE + 24}"'
print(f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" font-size="14">')
print('<rect width="100%" height="100%" rx="8" fill="#0d1117"/>', *rows, "</svg>", sep="\n")
