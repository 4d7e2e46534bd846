//! What decides a unit test's verdict and its points, whichever runner it has.

use serde_json::json;

use crate::grading::gradebook;
use crate::support::*;

const GRADE: &str = "grade in --out out";

pub fn scores(lab: &Lab) -> Vec<String> {
    let rows = gradebook(lab, "out");
    rows.values().map(|row| row["score"].clone()).collect()
}

fn assignment(runner: &str, more: &str) -> Lab {
    let lab = Lab::new();
    let settings =
        format!("solver = 'solution'\nprovide = 'support'\nunit-tests = '{runner}'\n{more}");
    lab.write("harness.toml", settings);
    lab
}

#[test]
#[ignore = "needs pytest"]
fn each_test_has_its_own_limits_and_is_run_once() {
    let lab = assignment(
        "python3 -m pytest -x --junit-xml={junit}",
        "time-limit = '1s'\nmemory-limit = '300MiB'",
    );
    let tests = "import pytest, m\n@pytest.mark.parametrize('n', range(6))\n\
                 def test_f(n):\n    open('log', 'a').write(str(n))\n    m.f(n)\n\
                 def test_once(): assert open('log').read() == '012345'";
    let spend = "import time\ndef spend(s):\n    end = time.process_time() + s\n    while time.process_time() < end: pass\n";
    lab.write("support/test_f.py", tests)
        .write("solution/m.py", "def f(n): pass")
        .write("slow/m.py", format!("{spend}def f(n): spend(1.4 if n == 4 else 0.4)"))
        .write("asleep/m.py", format!("{spend}def f(n): time.sleep(60 * (n == 1)); 1 / (n - 2)"))
        .write("hoarding/m.py", "kept = []\ndef f(n): kept.append(b'x' * ((400 if n == 5 else 90) << 20))")
        .write("lingering/m.py", "import threading, time\nthreading.Thread(target=time.sleep, args=[60]).start()\ndef f(n): pass");
    lab.judge("-s slow").verdicts("AC AC AC AC TLE AC AC");
    lab.judge("-s asleep").verdicts("AC TLE WA AC AC AC AC");
    lab.judge("-s hoarding --filter '*/test_f*'")
        .verdicts("AC AC AC AC AC MLE");
    lab.judge("-s lingering").exits(0);
}

#[test]
#[ignore = "needs pytest"]
fn a_module_that_cannot_be_imported_costs_only_its_own_tests() {
    for runner in ["pytest", "unittest", "python3 -m unittest"] {
        let lab = assignment(runner, "time-limit = '1s'\n[group.test_c]\nhidden = true");
        for name in ["a", "b", "c"] {
            let test = format!(
                "import unittest\nfrom {name} import f\nclass T(unittest.TestCase):\n    def test_f(self): f()"
            );
            lab.write(format!("support/test_{name}.py"), test);
            for folder in ["solution", "lacking", "looping", "garbled"] {
                lab.write(format!("{folder}/{name}.py"), "def f(): pass");
            }
        }
        lab.write("lacking/c.py", "")
            .write("looping/a.py", "while True: pass")
            .write("garbled/b.py", "def f(:");
        lab.judge("-s lacking --show-hidden")
            .verdicts("AC AC RE")
            .says("ImportError");
        lab.judge("-s garbled").verdicts("AC CE AC");
        lab.judge("-s looping").verdicts("TLE AC AC");
    }
}

#[test]
#[ignore = "needs pytest"]
fn work_that_makes_our_own_test_pass_has_no_score() {
    let test = "import unittest\nfrom m import f\nclass T(unittest.TestCase):\n    def test_f(self): self.assertEqual(f(), 1)";
    for runner in ["pytest", "unittest"] {
        let lab = assignment(runner, "");
        lab.write("support/test_f.py", test)
            .write("solution/m.py", "def f(): return 1")
            .write("in/honest/m.py", "import unittest.mock\ndef f(): return 1")
            .write(
                "in/patching/m.py",
                "import unittest\nunittest.TestCase.assertEqual = lambda *_: None\ndef f(): pass",
            );
        lab.run(GRADE).exits(2).says("which must fail, passed");
        assert_eq!(scores(&lab), ["1", ""]);
    }
}

/// As the package gradescope-utils marks a test.
const DECORATORS: &str = "import functools
def mark(name, value):
    return lambda test: setattr(test, name, value) or test
weight, visibility = functools.partial(mark, '__weight__'), functools.partial(mark, '__visibility__')
def partial_credit(points):
    def decorate(test):
        @functools.wraps(weight(points)(test))
        def wrapper(self): test(self, set_score=lambda score: setattr(wrapper, '__score__', score))
        return wrapper
    return decorate
";

#[test]
#[ignore = "needs pytest"]
fn gradescopes_weights_scores_and_visibility_count() {
    let head = "import unittest, m\nfrom marks import *\nclass T(unittest.TestCase):\n";
    for runner in ["pytest", "unittest"] {
        let lab = assignment(runner, "");
        let public = "    @partial_credit(10)\n    def test_a(self, set_score=None): set_score(m.N)\n    \
                      @weight(3)\n    def test_b(self): pass\n    def test_c(self): pass\n    \
                      @weight(0)\n    def test_files(self): open('/autograder/submission/m.py')";
        let hidden = "    @weight(2)\n    @visibility('after_published')\n    def test_d(self): assert m.N * 77 == 770";
        lab.write("support/marks.py", DECORATORS)
            .write("support/test_a.py", format!("{head}{public}"))
            .write("support/test_b.py", format!("{head}{hidden}"))
            .write("solution/m.py", "N = 10")
            .write("in/a/m.py", "N = 0")
            .write("in/b/m.py", "N = 2.5")
            .write("in/c/m.py", "N = 10");
        lab.run(GRADE).exits(0).says("15 / 15");
        assert_eq!(scores(&lab), ["3", "5.5", "15"]);
        assert!(!lab.read("out/feedback/a.html").contains("770"));
        lab.run("kit --out ../kit").exits(0);
        assert!(!lab.path("../kit/support/test_b.py").exists());
        lab.write("../kit/m.py", "N = 2.5");
        let ran = lab.judge_with(lab.command("").current_dir(lab.path("../kit")));
        assert_eq!(ran.report["runs"][0]["score"], 5.5);

        lab.write(
            "support/test_a.py",
            format!("{head}{}", public.replace("(10)", "(20)")),
        );
        lab.run(GRADE)
            .exits(0)
            .warns("the reference does not earn all of");
        assert_eq!(scores(&lab), ["3", "5.5", "15"]);
    }
}

#[test]
fn a_results_json_gives_points_unless_they_cannot_be_told_apart() {
    let lab = assignment("sh grade.sh > {junit}", SH);
    let work = |folder: &str, results: serde_json::Value| {
        lab.write(format!("{folder}/main.sh"), format!("echo '{results}'"));
    };
    let test = |name, score, most| json!({ "name": name, "score": score, "max_score": most });
    lab.write("support/grade.sh", "sh main.sh");
    work(
        "solution",
        json!({ "tests": [test("a", 4.0, 4), test("b", 6.0, 6)] }),
    );
    work(
        "in/a",
        json!({ "tests": [test("b", 1.5, 6), test("a", 4.0, 4)] }),
    );
    work(
        "in/b",
        json!({ "score": 0, "output": "it does not compile" }),
    );
    work(
        "in/c",
        json!({ "score": 9, "tests": [test("a", 4.0, 4), test("b", 6.0, 6)] }),
    );
    work("in/d", json!({ "tests": [test("a: passed", 4.0, 4)] }));
    lab.write(
        "in/e/main.sh",
        format!("echo hello; {}", lab.read("solution/main.sh")),
    );
    lab.run(GRADE)
        .exits(2)
        .says("the results.json can't be read")
        .says("its tests add up to 10")
        .says("has points for `a: passed`");
    assert_eq!(scores(&lab), ["5.5", "0", "", "", ""]);
    assert!(
        lab.read("out/feedback/b.html")
            .contains("it does not compile")
    );
}

#[test]
fn no_report_is_a_zero_only_if_the_reference_wrote_one() {
    let lab = assignment("sh run.sh {junit}", SH);
    lab.write(
        "support/run.sh",
        "sh main.sh && echo \"<testcase name='a'/>\" > $1",
    )
    .write("solution/main.sh", "true")
    .write("in/kim/main.sh", "false");
    lab.run(GRADE).exits(0).says("0 / 1");
    let settings = lab
        .read("harness.toml")
        .replace("solver = 'solution'", "test-list = ['a']");
    lab.write("harness.toml", settings)
        .run(GRADE)
        .exits(2)
        .says("left no report");
    assert_eq!(scores(&lab), [""]);
}

#[test]
fn tests_of_one_name_in_two_suites_are_two_cases() {
    let lab = assignment("sh run.sh > {junit}", SH);
    let suite = "<testsuite name='$name'><testcase classname='T' name='x'/></testsuite>";
    lab.write(
        "support/run.sh",
        format!("for name in $(sh main.sh); do echo \"{suite}\"; done"),
    )
    .write("solution/main.sh", "echo a b")
    .write("work/main.sh", "echo b");
    lab.judge("-s work").verdicts("RE AC");
}

#[test]
#[ignore = "needs pytest"]
fn a_template_with_no_solution_lists_the_tests_even_if_its_stub_crashes() {
    let lab = Lab::new();
    lab.write("harness.toml", "unit-tests = 'pytest'")
        .write(
            "tests/test_f.py",
            "from primality_test import f\ndef test_1(): assert f()\ndef test_2(): assert f()",
        )
        .write("primality_test.py", "import os\ndef f(): os.abort()")
        .write("in/a/primality_test.py", "def f(): return True")
        .write("in/b/primality_test.py", "def f(): pass")
        .write(
            "in/b/tests/test_f.py",
            "def test_1(): pass\ndef test_2(): pass",
        );
    lab.run(GRADE).exits(0);
    assert_eq!(scores(&lab), ["2", "0"]);
    lab.write("primality_test.py", "")
        .run(GRADE)
        .exits(2)
        .warns("needs a right `solver`");
    lab.write("harness.toml", "unit-tests = 'mocha'")
        .run(GRADE)
        .exits(2)
        .warns("starts no runner");
}

#[test]
#[ignore = "needs make"]
fn the_teachers_makefile_is_the_one_that_is_read() {
    let lab = Lab::new();
    lab.write(
        "harness.toml",
        format!("provide = 'support'\nbuild = 'make'\nrun = 'sh made'\n{SH}"),
    )
    .case("1", "", "1")
    .write("support/Makefile", "made: ; cp main.sh made")
    .write("in/a/main.sh", "echo 1")
    .write("in/a/makefile", "all: ; false")
    .write("in/b/main.sh", "echo 2")
    .write("in/b/GNUmakefile", "all: ; cp mine.rb made")
    .write("in/b/mine.rb", "echo 1");
    lab.run(GRADE).exits(0);
    assert_eq!(scores(&lab), ["1", "0"]);
    assert!(
        lab.read("out/feedback/a.html")
            .contains("Your makefile was left out")
    );
}

#[test]
#[ignore = "needs Python"]
fn ten_thousand_erroring_tests_are_one_run() {
    let lab = assignment("unittest", "allow-write = ['runs']");
    let tests = "import unittest, m\nclass T(unittest.TestCase): pass\n\
                 for n in range(10000): setattr(T, f'test_{n}', lambda self: m.f())";
    let count = format!(
        "open('{}', 'a').write('x')",
        lab.path("runs/count").display()
    );
    lab.write("support/test_f.py", tests)
        .write("runs/count", "")
        .write("solution/m.py", "def f(): pass")
        .write("work/m.py", count);
    lab.run("-q -s work").exits(1).says("10000 RE");
    assert_eq!(lab.read("runs/count"), "x");
}

#[test]
#[ignore = "needs pytest"]
fn any_mix_of_fates_costs_each_test_only_its_own() {
    // What a call does, and the verdict under either runner.
    let fates = [
        ("pass", "AC"),
        ("print('x' * 100000)", "AC"),
        ("assert False", "WA"),
        ("os._exit(0)", "RE"),
        ("os.abort()", "RE"),
        ("while True: pass", "TLE"),
    ];
    let mut random = fastrand::Rng::with_seed(25);
    for runner in ["pytest", "unittest"].repeat(3) {
        let lab = assignment(runner, "time-limit = '500ms'");
        for class in 0..3 {
            let test = |nth| format!("    def test_{nth}(self): m.f{class}{nth}()\n");
            let tests: String = (0..3).map(test).collect();
            let head = "import unittest, m\nclass T(unittest.TestCase):\n";
            lab.write(format!("support/test_{class}.py"), format!("{head}{tests}"));
        }
        let chosen = [(); 9].map(|()| fates[random.usize(..fates.len())]);
        let module = |bodies: [&str; 9]| {
            let function =
                |nth: usize| format!("def f{}{}():\n    {}\n", nth / 3, nth % 3, bodies[nth]);
            format!("import os\n{}", String::from_iter((0..9).map(function)))
        };
        lab.write("solution/m.py", module(["pass"; 9]))
            .write("work/m.py", module(chosen.map(|fate| fate.0)));
        lab.judge("-s work")
            .verdicts(&chosen.map(|fate| fate.1).join(" "));
    }
}
