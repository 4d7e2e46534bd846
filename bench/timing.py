"""Times commands side by side, and prints one row of a Markdown table for each."""

import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

ROUNDS = 7
# A command that has used this many seconds gets three rounds only.
PATIENCE = 20


@dataclass
class Entry:
    name: str
    command: list[str]
    # What it must exit with and print, so that a run that did nothing can't look fast.
    codes: tuple[int, ...] = (0,)
    prints: str = ""
    seconds: list[float] = field(default_factory=list)

    def run(self, folder: Path, wrapper: tuple[str, ...] = ()) -> float:
        with (folder / "log").open("w+b") as log:
            started = time.perf_counter()
            code = subprocess.call([*wrapper, *self.command], cwd=folder, stdout=log, stderr=log)
            elapsed = time.perf_counter() - started
            log.seek(0)
            printed = log.read().decode(errors="replace")
        if code not in self.codes or self.prints not in printed:
            raise SystemExit(f"{self.name} exited with {code}:\n{printed[-2000:]}")
        return elapsed

    def measure(self, folder: Path) -> tuple[float, float]:
        """Gives the seconds of one run, and the peak MiB of its largest process."""
        seconds = self.run(folder, ("/usr/bin/time", "-f", "%M", "-o", "peak"))
        return seconds, int((folder / "peak").read_text().split()[-1]) / 1024


def race(work: str, folder: Path, base: Entry, *others: Entry, rounds: int = ROUNDS) -> None:
    """Takes turns, so that a noisy moment hits all alike. Ratios are to `base` in the same round."""
    entries = [base, *others]
    # This is the warm-up too.
    peaks = [entry.measure(folder)[1] for entry in entries]
    for nth in range(rounds):
        for entry in entries:
            if nth < 3 or sum(entry.seconds) < PATIENCE:
                entry.seconds.append(entry.run(folder))
    for entry, peak in zip(entries, peaks, strict=True):
        ratios = [own / other for own, other in zip(entry.seconds, base.seconds, strict=False)]
        spread = f"{statistics.median(ratios):.3g} ({min(ratios):.3g} to {max(ratios):.3g})"
        seconds = statistics.median(entry.seconds)
        row(work if entry is base else "", entry.name, seconds, "1" if entry is base else spread, peak)


def row(work: str, name: str, seconds: float, ratio: str, peak: float) -> None:
    print(f"| {work} | {name} | {seconds:.3g} s | {ratio} | {peak:.0f} MiB |", flush=True)


def idle_and_total_ticks() -> tuple[int, int]:
    ticks = [int(word) for word in Path("/proc/stat").read_text().split()[1:9]]
    return ticks[3] + ticks[4], sum(ticks)
