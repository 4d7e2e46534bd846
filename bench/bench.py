"""Times the harness beside its peers: `python3 bench/bench.py [ROW...]`.

It needs Linux, gcc and GNU time; `edit` needs Java too, and `report` Chromium.
The peers and all data go in a temporary folder. With BASELINE set to another harness binary,
each of our commands is timed against that alone.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import timing
from timing import Entry, idle_and_total_ticks, row

HERE = Path(__file__).resolve().parent
HARNESS = str(HERE.parent / "target/release/harness")
BASELINE = os.environ.get("BASELINE")
JOBS = str(len(os.sched_getaffinity(0)))
PEERS = ["online-judge-tools==11.5.1", "bapctools==2026.10.0", "p2d==0.4.0", "setuptools", "selenium==4.51.0"]
PEERS += ["pytest==8.3.5"]
SUM = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
LOOP = 'for case; do ./sum < "$case" | diff -q - "${case%.in}.out" || exit 1; done'
WORK = tempfile.TemporaryDirectory(prefix="harness-bench-")


def call(*words: str | Path, folder: Path = HERE) -> None:
    subprocess.run(words, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def race(work: str, folder: Path, *entries: Entry, rounds: int = timing.ROUNDS) -> None:
    if BASELINE is None:
        timing.race(work, folder, *entries, rounds=rounds)
        return
    for entry in entries:
        if entry.command[0] == HARNESS:
            before = Entry("the baseline", [BASELINE, *entry.command[1:]], entry.codes, entry.prints)
            timing.race(work, folder, before, entry, rounds=3 * rounds)


@cache
def peer(name: str) -> str:
    venv = Path(WORK.name, "peers")
    if not venv.exists() and BASELINE is None:
        call(sys.executable, "-m", "venv", venv)
        call(venv / "bin/pip", "install", "-q", "--disable-pip-version-check", *PEERS)
    return str(venv / "bin" / name)


def build(folder: Path, name: str) -> None:
    (folder / f"{name}.c").write_text(SUM if name == "sum" else (HERE / f"{name}.c").read_text())
    call("gcc", "-O2", "-w", "-o", name, f"{name}.c", folder=folder)


def write(folder: Path, pairs: Iterable[tuple[str, str | None]], answer_ending: str = "out") -> None:
    folder.mkdir(parents=True)
    for nth, (text, answer) in enumerate(pairs):
        (folder / f"{nth}.in").write_text(text)
        if answer is not None:
            (folder / f"{nth}.{answer_ending}").write_text(answer)


def sums(count: int) -> list[tuple[str, str | None]]:
    return [(f"{nth} 1\n", f"{nth + 1}\n") for nth in range(count)]


def inputs(folder: Path) -> list[str]:
    return [f"cases/{path.name}" for path in sorted(folder.glob("cases/*.in"))]


def ours(args: str, prints: str, name: str = "harness", code: int = 0) -> Entry:
    return Entry(name, [HARNESS, *args.split(), "-j", JOBS, "--sandbox", "required"], (code,), prints)


def floor(folder: Path, solver: str, name: str = "the floor") -> Entry:
    build(folder, "floor")
    build(folder, solver)
    return Entry(name, ["./floor", JOBS, f"./{solver}", *inputs(folder)])


def oj(*options: str) -> Entry:
    return Entry("oj test", [peer("oj"), "test", "-c", "./sum", "-d", "cases", *options], prints="success")


def small(folder: Path) -> None:
    write(folder / "cases", sums(2000))
    race("2,000 small cases", folder, floor(folder, "sum"), ours("-s sum", "2000 of 2000 passed"), rounds=21)


def source(folder: Path) -> None:
    write(folder / "cases", sums(2000))
    code = (
        "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << std::endl; }"
    )
    (folder / "a.cpp").write_text(code)
    call("g++", "-O2", "-o", "a", "a.cpp", folder=folder)
    build(folder, "floor")
    bare = Entry("the floor, with its `g++ -O2` build", ["./floor", JOBS, "./a", *inputs(folder)])
    race("2,000 small cases from a C++ source", folder, bare, ours("a.cpp", "2000 of 2000 passed"))


def shell_loop(script: str, words: list[str]) -> Entry:
    """Each core's shell gets its share of `words` as arguments."""
    share = len(words) // int(JOBS)
    line = f"echo {' '.join(words)} | xargs -P {JOBS} -n {share} sh -c '{script}' sh"
    return Entry("a shell loop on as many cores", ["sh", "-c", line])


def java(folder: Path) -> None:
    write(folder / "cases", sums(200))
    (folder / "Main.java").write_text(EDITED[1][1])
    call("javac", "Main.java", folder=folder)
    loop = shell_loop(LOOP.replace("./sum", "java Main"), inputs(folder))
    race("200 small Java cases", folder, loop, ours("Main.java", "200 of 200 passed"), rounds=3)


def python(folder: Path) -> None:
    generator = "import random, sys\nrandom.seed(sys.argv[1])\nprint(*random.choices(range(99), k=9))"
    (folder / "gen.py").write_text(generator)
    (folder / "brute.py").write_text("print(sorted(map(int, input().split()))[-1])")
    (folder / "main.py").write_text("print(max(map(int, input().split())))")
    steps = "python3 gen.py $seed > $$.in; python3 brute.py < $$.in > $$.out; python3 main.py < $$.in | cmp - $$.out"
    loop = shell_loop(f"for seed; do {steps} || exit 1; done", [str(seed) for seed in range(500)])
    tries = ours("stress main.py --runs 500", "no failure on 500")
    race("stress, 500 inputs, all in Python", folder, loop, tries, rounds=3)


def peers(folder: Path) -> None:
    write(folder / "cases", sums(2000))
    package = folder / "package"
    write(package / "data/secret", sums(2000), "ans")
    (package / "submissions/accepted").mkdir(parents=True)
    (package / "submissions/accepted/sum.c").write_text(SUM)
    (package / "problem.yaml").write_text(
        "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 2}\n"
    )
    loop = f"ls cases/*.in | xargs -P {JOBS} -n 100 sh -c '{LOOP}' sh"
    # `bt` exits 1 on mere warnings, so its verdict is read instead.
    bt = Entry(
        "bt run", [peer("bt"), "run", "--problem", package.name, "-G", "--no-bar", "-j", JOBS], (0, 1), " AC "
    )
    others = [Entry("a shell loop with diff", ["sh", "-c", loop]), oj("-j", JOBS), bt]
    race("2,000 small cases, by other tools", folder, floor(folder, "sum"), *others, rounds=3)


def one(folder: Path) -> None:
    write(folder / "cases", sums(1))
    build(folder, "sum")
    race("one case", folder, oj(), ours("-s sum", "1 of 1 passed"), rounds=21)


def engine(folder: Path, work: str, name: str, solver: str) -> None:
    plain = floor(folder, solver, "plain C, run per case")
    ours(f"-s {solver}", "1000 of 1000 passed").run(folder)
    race(work, folder, ours(f"--engine {name}", "1000 of 1000 passed"), plain, rounds=21)


def forest(folder: Path) -> None:
    def text() -> str:
        return "70 70 1000\n" + "".join(
            f"{random.randint(2, 69)} {random.randrange(4)}\n" for _ in range(1000)
        )

    write(folder / "cases", ((text(), None) for _ in range(1000)))
    call(HARNESS, "bless", "--engine", "magical-forest", folder=folder)
    engine(folder, "1,000 largest forests", "magical-forest", "forest")


def game(folder: Path) -> None:
    def text() -> str:
        rows = [" ".join(random.choices("012", k=12)) for _ in range(12)]
        pieces = [
            f"{at // 12 + 1} {at % 12 + 1} {random.randint(1, 4)}" for at in random.sample(range(144), 10)
        ]
        return "\n".join(["12 10", *rows, *pieces, ""])

    write(folder / "all", ((text(), None) for _ in range(2000)))
    call(HARNESS, "bless", "all", "--engine", "new-game-2", folder=folder)
    endless = [path for path in sorted(folder.glob("all/*.out")) if path.read_text() == "-1\n"]
    write(folder / "cases", ((path.with_suffix(".in").read_text(), "-1\n") for path in endless[:1000]))
    engine(folder, "1,000 endless boards", "new-game-2", "game")


def printing(folder: Path, name: str, text: str) -> None:
    (folder / f"{name}.txt").write_text(text)
    (folder / "harness.toml").write_text("time-limit = 60")


def large(folder: Path) -> None:
    answer = "".join(f"{random.getrandbits(30):010} {nth:08}\n" for nth in range(100_000)) * 100
    write(folder / "cases", [("", answer)])
    printing(folder, "right", answer)
    printing(folder, "spaced", answer.replace("\n", " \n"))
    piped = Entry("the solver piped to cmp", ["sh", "-c", "cat right.txt | cmp - cases/0.out"])
    modes = [cat("right", f"harness, {mode}", f"--compare {mode}") for mode in ["lines", "tokens", "exact"]]
    race("a right 200 MB output", folder, piped, *modes, cat("spaced", "harness, a blank ending each line"))


def cat(file: str, name: str, options: str = "") -> Entry:
    entry = (
        ours(options, "1 of 1 failed", name, 1) if file == "wrong" else ours(options, "1 of 1 passed", name)
    )
    entry.command += ["-s", f"cat {file}.txt"]
    return entry


def different(folder: Path) -> None:
    answer = "".join(f"{nth}\n" for nth in range(1_000_000, 2_000_000))
    write(folder / "cases", [("", answer)])
    printing(folder, "right", answer)
    printing(folder, "wrong", "".join(f"{nth}\n" for nth in range(3_000_000, 4_000_000)))
    race("a million lines", folder, cat("right", "all right"), cat("wrong", "all different"), rounds=21)


def many(folder: Path) -> None:
    build(folder, "sum")
    for count in [10_000, 100_000]:
        write(folder / str(count), sums(count))
    entries = [
        ours(f"{n} -s sum --junit r.xml", f"{n} of {n} passed", f"{n:,} cases") for n in [10_000, 100_000]
    ]
    race("many cases, with JUnit", folder, entries[0], entries[1], rounds=3)


def inline(folder: Path) -> None:
    entries = []
    for count in [1000, 10_000]:
        cases = (
            f"[case.'g{nth // 10}/{nth}']\nstdin = '{nth}'\nstdout = '{nth}'\ntime-limit = 3\n"
            for nth in range(count)
        )
        groups = (f"[group.g{nth}]\npoints = 1\n" for nth in range(count // 10))
        (folder / f"{count}.toml").write_text("".join([*cases, *groups]))
        command = [HARNESS, "list", "--config", f"{count}.toml"]
        entries.append(Entry(f"{count:,} cases", command, prints=f"/{count - 1}"))
    # An older baseline takes minutes to list these, so this row is timed without it.
    timing.race("listing the cases in harness.toml", folder, entries[0], entries[1])


def grade(folder: Path) -> None:
    call(HARNESS, "gen", "new-game-2", "--out", "cases/new-game-2", "--count", "100", folder=folder)
    (folder / "in").mkdir()
    source = (HERE / "game.c").read_text()
    for nth in range(300):
        (folder / f"in/s{nth}.c").write_text(
            f"// {nth}\n" + source.replace("== RED", "== 9" if nth % 3 == 0 else "== RED")
        )
    if BASELINE is not None:
        grade_with(folder, BASELINE, "before", "the baseline's first run")
    grade_with(folder, HARNESS, "out", "first run")


def grade_with(
    folder: Path,
    harness: str,
    out: str,
    name: str,
    work: str = "300 students by 100 cases",
    cases: int = 30000,
) -> None:
    first, again = (ours(f"grade in --out {out}", f"judged {count} cases") for count in [cases, 0])
    first.command[0] = again.command[0] = harness
    idle_before, total_before = idle_and_total_ticks()
    seconds, peak = first.measure(folder)
    idle, total = idle_and_total_ticks()
    busy = 1 - (idle - idle_before) / (total - total_before)
    row(work, f"{name}, cores {busy:.0%} busy", seconds, "1", peak)
    _, peak = again.measure(folder)
    times = sorted(again.run(folder) for _ in range(5))
    ratios = f"{times[2] / seconds:.3g} ({times[0] / seconds:.3g} to {times[4] / seconds:.3g})"
    row("", "nothing changed", times[2], ratios, peak)


def repository(folder: Path) -> None:
    entries = []
    example = "<pre><b>Input:</b> a = [1,2], b = 3\n<b>Output:</b> 6\n</pre>\n"
    for count in [200, 2000]:
        for nth in range(count):
            problem = folder / f"{count}/{nth:04}-sum"
            problem.mkdir(parents=True)
            title = f'<h2><a href="https://leetcode.com/problems/sum-{nth}">Sum</a></h2>\n'
            (problem / "README.md").write_text(title + "<p>Add them all up.</p>\n\n" * 40 + example * 3)
            (problem / "sum.py").write_text("class Solution:\n  def sum(self, a, b): return sum(a) + b\n")
        command = [HARNESS, "list", str(count)]
        entries.append(Entry(f"{count:,} problems", command, prints=f"{count - 1:04}-sum/example-3"))
    timing.race("listing a LeetHub repository", folder, entries[0], entries[1])


def stress(folder: Path) -> None:
    for name, solver in [("magical-forest", "forest"), ("new-game-2", "game")]:
        shutil.rmtree(folder / "cases", ignore_errors=True)
        call(HARNESS, "gen", name, "--out", "cases", "--count", "2000", folder=folder)
        tries = ours(f"stress -s {solver} --engine {name} --runs 2000", "no failure on 2000")
        race(f"stress, 2,000 inputs of {name}", folder, floor(folder, solver), tries)


def make(folder: Path) -> None:
    write(folder / "cases", sums(20))
    (folder / "support").mkdir()
    (folder / "support/Makefile").write_text("sum: sum.c\n\t$(CC) -O2 -w -o sum sum.c\n")
    (folder / "harness.toml").write_text("provide = 'support'\nbuild = 'make'\nrun = './sum'")
    for nth in range(300):
        (folder / f"in/s{nth}").mkdir(parents=True)
        (folder / f"in/s{nth}/sum.c").write_text(f"// {nth}\n{SUM}")
    grade_with(folder, HARNESS, "out", "first run", "300 make projects by 20 cases", 6000)
    builds = len(list(Path(WORK.name).glob("cache/builds/*/harness-output/Makefile")))
    if builds != 300:
        raise SystemExit(f"{builds} builds were made")


def pytest(folder: Path) -> None:
    """The times include listing and checking the tests on the solution."""
    students = 40
    os.environ["PATH"] = f"{Path(peer('python')).parent}:{os.environ['PATH']}"
    (folder / "support").mkdir()
    for name in ["public", "hidden"]:
        tests = "".join(f"def test_{name}_{nth}():\n    assert f({nth}) == {nth}\n" for nth in range(25))
        (folder / f"support/test_{name}.py").write_text(f"from m import f\n{tests}")
    settings = "solver = 'right/s0'\nprovide = 'support'\nunit-tests = 'pytest'\ntime-limit = '1s'\n"
    (folder / "harness.toml").write_text(f"{settings}[group.test_hidden]\nhidden = true")
    hang = "    while x == 9 and 'public' in os.environ['PYTEST_CURRENT_TEST']: pass\n"
    for kind, fault in [("right", ""), ("hanging", hang)]:
        for nth in range(students):
            (folder / f"{kind}/s{nth}").mkdir(parents=True)
            (folder / f"{kind}/s{nth}/m.py").write_text(
                f"import os # {nth}\ndef f(x):\n{fault}    return x\n"
            )
    shutil.copytree(folder / "support", folder / "bare")
    shutil.copy(folder / "right/s0/m.py", folder / "bare")

    def bare(name: str, more: str) -> Entry:
        run = "python3 -B -m pytest -q -p no:cacheprovider"
        each = f"{run} test_public.py && {run} test_hidden.py{more.format(run=run)}"
        return Entry(name, ["sh", "-c", f"cd bare; seq {students} | xargs -P {JOBS} -n 1 sh -c '{each}'"])

    def graded(kind: str, score: int) -> Entry:
        command = f"rm -rf out; {HARNESS} grade {kind} --out out -j {JOBS}"
        return Entry("harness", ["sh", "-c", command], prints=f"mean score {score}")

    passing = graded("right", 50)
    race("40 students by 50 pytest tests", folder, bare("two bare runs each", ""), passing, rounds=3)
    hanging = graded("hanging", 49)
    floor = bare("three bare runs and the limit", " && {run} test_public.py && sleep 1")
    race("the same, with one hang each", folder, floor, hanging, rounds=3)


def modules(folder: Path) -> None:
    write(folder / "cases", sums(1))
    entries = []
    for count in [30, 300]:
        (folder / f"of{count}").mkdir()
        body = "".join(f"def f{nth}(a, b):\n    return a + b\n" for nth in range(200))
        for nth in range(count):
            (folder / f"of{count}/m{nth}.py").write_text(f"{body}def later():\n    import m{nth + 1}\n")
        (folder / f"of{count}/main.py").write_text("import m0\nprint(m0.f0(*map(int, input().split())))\n")
        entries.append(ours(f"-s of{count}", "1 of 1 passed", f"{count} modules"))
    race("a Python folder as the solver", folder, entries[0], entries[1])


# For each site: its roster's header, a row, a student's file, and the column to fill.
SITES = {
    "plain names": ("name", "{given} {family}", "{given} {family}.sh", "Score"),
    "Canvas": (
        "Student,ID,HW (7)\nPoints Possible,,10",
        '"{family}, {given}",{id},',
        "{family}{given}_{id}_9{id}_a.sh",
        "HW",
    ),
    "Moodle": (
        "Identifier,Full name,Grade,Maximum Grade",
        "Participant {id},{given} {family},,10.00",
        "{given} {family}_{id}_assignsubmission_file_a.sh",
        "Grade",
    ),
    "Blackboard": (
        "Last Name,First Name,Username,HW [Total Pts: 10 Score] |7",
        "{family},{given},u{id},",
        "HW_u{id}_attempt_2026-09-14-23-10-05_a.sh",
        "HW",
    ),
    "Brightspace": (
        "OrgDefinedId,Last Name,First Name,HW Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator",
        "#{id},{family},{given},,#",
        "{id}-5 - {given} {family} - Sep 14, 2026 1110 PM/a.sh",
        "HW",
    ),
    "Classroom": ("identifier,github_username,github_id", "s{id},{given},{id}", "hw1-{given}/a.sh", "Score"),
}


def roster(folder: Path) -> None:
    write(folder / "cases", sums(1))
    (folder / "harness.toml").write_text("language.sh.run = 'sh {source}'")
    for nth, (site, (header, line, file, column)) in enumerate(SITES.items()):
        entries = []
        for count in [200, 2000]:
            label = f"{nth}-{count}"
            lines = [header]
            for number in range(1000, 1000 + count):
                given, family = ("".join(random.choices("abcdefgh", k=12)) for _ in range(2))
                lines.append(line.format(given=given, family=family, id=number))
                path = folder / label / file.format(given=given, family=family, id=number)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text("echo 1")
            (folder / f"{label}.csv").write_text("\n".join(lines))
            args = f"grade {label} --out out{label} --roster {label}.csv --fill {column} --force"
            entries.append(ours(args, f"{count} students: {count} graded", f"{count:,} students"))
        race(f"a roster with --fill, {site}", folder, entries[0], entries[1])


def generated(folder: Path) -> None:
    problem = folder / "testcase/boj/1"
    problem.mkdir(parents=True)
    header = next(Path(peer("bt")).parents[1].glob("lib/*/site-packages/p2d/testlib/testlib.h"))
    shutil.copy(header, problem)
    for name, body in [
        ("generator", "registerGen(argc, argv, 1); println(rnd.next(1000), rnd.next(1000));"),
        (
            "validator",
            "registerValidation(argc, argv); inf.readInts(2, 0, 999); inf.readEoln(); inf.readEof();",
        ),
    ]:
        (problem / f"{name}.cpp").write_text(
            f'#include "testlib.h"\nint main(int argc, char** argv) {{ {body} }}'
        )
    (problem / "correct.c").write_text(SUM)
    build(folder, "sum")
    warm = ours("--problem boj/1 --archive . -s sum", "100 of 100 passed", "generated, from the cache")
    cold, peak = warm.measure(folder)
    made = Path(WORK.name).glob("cache/builds/*/answer")
    # Not in `cases/`, which --problem would judge too.
    write(folder / "saved", [(path.with_name("input").read_text(), path.read_text()) for path in made])
    saved = ours("saved -s sum", "100 of 100 passed", "saved as pairs")
    race("100 generated cases", folder, saved, warm, rounds=21)
    row("", "generated, with nothing cached", cold, "", peak)


# A solver's file, its code, and how a person builds and runs it.
EDITED = [
    (
        "a.cpp",
        (
            "#include <bits/stdc++.h>\nusing namespace std;\nint main() { vector<long long> v(2); cin >> v[0] >> v[1];"
            " sort(v.begin(), v.end()); cout << accumulate(v.begin(), v.end(), 0LL) << endl; }"
        ),
        "g++ -O2 -std=gnu++20 -o sum a.cpp",
        "./sum",
    ),
    (
        "Main.java",
        (
            "class Main { public static void main(String[] a) { var in = new java.util.Scanner(System.in);"
            " System.out.println(in.nextInt() + in.nextInt()); } }"
        ),
        "javac Main.java",
        "java Main",
    ),
    (
        "a.rs",
        (
            "fn main() { let all = std::io::read_to_string(std::io::stdin()).unwrap();"
            ' println!("{}", all.split_whitespace().flat_map(str::parse::<i64>).sum::<i64>()) }'
        ),
        "rustc -O -o sum a.rs",
        "./sum",
    ),
]


def edit(folder: Path) -> None:
    write(folder / "cases", sums(5))
    for name, code, compiler, program in EDITED:
        (folder / name).write_text(code + "\n")
        save = f'echo "// $$" >> {name}; '
        loop = f"{save}{compiler} && {LOOP.replace('./sum', program)}"
        by_hand = Entry("the compiler and a shell loop", ["sh", "-c", loop, "sh", *inputs(folder)])
        judged = ours(name, "5 of 5 passed")
        judged.command[:0] = ["sh", "-c", save + 'exec "$@"', "sh"]
        judged.run(folder)
        while not any(Path(WORK.name).glob("cache/builds/*/bits/*.gch")):
            time.sleep(0.1)
        race(f"an edit to {name}, then five cases", folder, by_hand, judged)


def crash(folder: Path) -> None:
    write(folder / "cases", sums(5))
    (folder / "a.cpp").write_text(EDITED[0][1].replace("v(2)", "v") + "\n")
    save = ["sh", "-c", 'echo "// $$" >> a.cpp; exec "$@"', "sh"]
    alone = ours("a.cpp --no-diagnosis", "5 RE", "the verdicts alone", 1)
    located = ours("a.cpp", "index 0 of a container of 0", "with the line", 1)
    for entry in [alone, located]:
        entry.command[:0] = save
    race("an edit to a.cpp that crashes", folder, alone, located)


def talk(folder: Path) -> None:
    write(folder / "cases", [("", None)])
    build(folder, "talk")
    os.mkfifo(folder / "back")
    bare = Entry("on bare pipes", ["sh", "-c", "./talk < back | ./talk interactor > back"])
    judged = ours("-s talk --interactor talk -t 60s", "1 of 1 passed")
    race("a conversation of 100,000 exchanges", folder, bare, judged)


def report(folder: Path) -> None:
    texts = ["".join(f"{nth + 1000 * line}\n" for line in range(30)) for nth in range(100)]
    write(folder / "cases", ((text, text) for text in texts))
    build(folder, "student")
    style = "[group.style]\npoints = 5\nscoring = 'manual'"
    (folder / "harness.toml").write_text(f"language.seed.run = './student {{source}}'\n{style}")
    (folder / "in").mkdir()
    for nth in range(500):
        (folder / f"in/s{nth}.seed").write_text(f"{nth}\n{(HERE / 'game.c').read_text()}")
    ours("grade in --out out", "judged 50000 cases").run(folder)
    subprocess.run([peer("python"), HERE / "page.py", HARNESS, folder / "out"], check=True)


ROWS: list[Callable[[Path], None]] = [small, peers, one, forest, game, large, different, many, grade, stress]
ROWS += [source, java, python]
ROWS += [inline, repository, make, pytest, modules, roster, generated, edit, crash, talk, report]


def main() -> None:
    by_name = {bench.__name__: bench for bench in ROWS}
    if not set(sys.argv[1:]) <= set(by_name):
        raise SystemExit(f"the rows are {', '.join(by_name)}")
    call("cargo", "build", "--release", "--locked", "--quiet")
    os.environ["HARNESS_CACHE_DIR"] = f"{WORK.name}/cache"
    # The harness looks past a version manager's shim, so a shell loop must not pay for one either.
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    print("| work | command | median | ratio (spread) | peak memory |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or by_name:
        random.seed(1)
        with tempfile.TemporaryDirectory(dir=WORK.name) as folder:
            by_name[name](Path(folder))


if __name__ == "__main__":
    with WORK:
        main()
