//! Hidden files and inputs reach no student, whatever a program prints.

use serde_json::json;

use crate::support::*;

const MARKER: &str = "zq7marker";
/// Prints each line with the marker in it that a program can find, and then something public.
const PEEK: &str = "grep -rhs 'zq7[m]' . .. \"$TMPDIR\" \"$HOME\" /tmp/harness-*; env | grep 'zq7[m]'; echo PEEKED";

#[track_caller]
fn assert_unmarked(lab: &Lab, folder: &str) {
    let paths = files(&lab.path(folder));
    assert!(!paths.is_empty());
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(!text.contains(MARKER), "{}:\n{text}", path.display());
    }
}

#[test]
fn a_file_that_only_hidden_cases_name_is_in_no_public_build_run_or_kit() {
    let lab = Lab::new();
    let settings = "solver = 'solution'\nprovide = 'support'\nbuild = 'sh build.sh'\nrun = 'sh main.sh'\n[group.secret]\nhidden = true\n";
    lab.write("harness.toml", format!("{settings}{SH}"))
        .write(
            "support/build.sh",
            "if [ -e at-build.sh ]; then sh at-build.sh; fi",
        )
        .write("solution/main.sh", "cat ${1:-$(ls | grep ^word)}");
    for (id, file, text) in [
        ("1", "a.txt", "a"),
        ("secret/1", "b.txt", MARKER),
        ("secret/2", "words.txt", "w"),
    ] {
        lab.write(format!("support/{file}"), text)
            .write(format!("cases/{id}.args"), file)
            .write(format!("cases/{id}.out"), text);
    }
    lab.write("support/copy", format!("{MARKER} in"))
        .case("secret/3", format!("{MARKER} in"), "w")
        .write("in/a/main.sh", PEEK)
        .write("in/b/main.sh", "")
        .write("in/b/at-build.sh", format!("{PEEK}; exit 1"))
        .write("in/c/main.sh", "cat kept")
        .write("in/c/at-build.sh", format!("({PEEK}) > kept"))
        .write("in/d/main.sh", "cat $1")
        .write("in/d/at-build.sh", "! cat b.txt");
    lab.run("grade in --out out").exits(0);
    assert_unmarked(&lab, "out/feedback");
    for name in ["a", "b", "c"] {
        assert!(
            lab.read(&format!("out/feedback/{name}.html"))
                .contains("PEEKED")
        );
    }
    lab.run("kit --out ../kit").exits(0);
    assert_unmarked(&lab, "../kit");
    assert!(lab.path("../kit/support/a.txt").exists());

    // This public case finds `words.txt` without naming it.
    lab.case("2", "", "w")
        .write("in/e/main.sh", lab.read("solution/main.sh"));
    lab.run("grade in --out out")
        .exits(0)
        .says("5 / 5")
        .warns("see only the verdicts of 1 public case");
    assert_unmarked(&lab, "out/feedback");
    lab.run("kit --out ../other")
        .exits(2)
        .warns("the public case 2 needs what is hidden");
}

#[test]
fn an_unknown_runners_hidden_tests_are_absent_or_else_nothing_is_shown() {
    let lab = Lab::new();
    let settings = "solver = 'solution'\nprovide = 'support'\nunit-tests = 'sh run.sh > {junit}'\n[group.big]\nhidden = true\n";
    let run = "check() { got=$(sh main.sh $2); [ \"$got\" = $2 ] && bad= || bad=\"<failure>$got</failure>\"; \
               echo \"<testcase name='$1'>$bad</testcase>\"; }\nfor file in *.checks; do . ./$file; done";
    lab.write("harness.toml", format!("{settings}{SH}"))
        .write("support/run.sh", run)
        .write("support/a.checks", "check small 1\n")
        .write("support/b.checks", format!("check big {MARKER}\n"))
        .write("solution/main.sh", "echo $1")
        .write("in/kim/main.sh", PEEK)
        .write("in/lee/main.sh", "echo $1");
    lab.run("grade in --out out").exits(0).says("2 / 2");
    assert_unmarked(&lab, "out/feedback");
    assert!(lab.read("out/feedback/kim.html").contains("PEEKED"));

    lab.write(
        "support/b.checks",
        lab.read("support/a.checks") + &lab.read("support/b.checks"),
    )
    .write("support/a.checks", "");
    lab.run("grade in --out out")
        .exits(0)
        .says("2 / 2")
        .warns("see only the verdicts");
    assert_unmarked(&lab, "out/feedback");
    assert!(lab.read("out/report.html").contains("PEEKED"));
}

#[test]
fn a_later_step_shows_nothing_that_a_hidden_one_left() {
    let lab = Lab::new();
    let step = |name, run, input, details| json!({ "name": name, "type": "io", "run": run, "input": input, "expected": "ok", "points": 1, "failure-details": details });
    let list = json!([
        step(
            "hidden",
            "cp main.sh built; sh built < $CLASSROOM50_BUNDLE_DIR/data.txt",
            MARKER,
            "none"
        ),
        step(
            "public",
            "ls $CLASSROOM50_BUNDLE_DIR/other.txt > list; sh main.sh",
            "a",
            "full"
        ),
        step("dependent", "sh built", "a", "full"),
    ]);
    lab.write("t/tests.json", list.to_string())
        .write("t/data.txt", MARKER)
        .write("t/other.txt", "")
        .write("in/kim/main.sh", format!("cat >> log; {PEEK}"))
        .write("in/lee/main.sh", "echo ok");
    lab.run("grade in --cases t --out out")
        .exits(0)
        .says("3 / 3")
        .says("0 / 3");
    assert_unmarked(&lab, "out/feedback");
    assert!(lab.read("out/feedback/kim.html").contains("PEEKED"));
}

#[test]
#[ignore = "needs Python"]
fn no_edit_is_chosen_by_a_hidden_answer() {
    let lab = Lab::new();
    lab.write("harness.toml", "[group.secret]\nhidden = true")
        .case("1", "2", "30")
        .case("secret/1", "1", "20")
        .write("in/a.py", "x = int(input())\nprint(30 if x == 2 else 21)")
        .write("in/b.py", "x = int(input())\nprint(31 if x == 2 else 20)");
    let ran = lab.judge("grade in --out out --suggest");
    let edits = [0, 1].map(|nth| ran.report["runs"][nth]["suggestion"]["after"].as_str());
    assert_eq!(edits, [None, Some("print(30 if x == 2 else 20)")]);
}

#[test]
#[ignore = "needs Python"]
fn a_kit_has_what_the_checker_imports_and_never_a_reference() {
    let lab = Lab::new();
    lab.write("harness.toml", "against = 'brute.py'\nchecker = 'check.py'")
        .case("1", "", "1")
        .write("brute.py", format!("print(1) # {MARKER}"))
        .write("check.py", "# agrees with brute force\nimport words")
        .write("words.py", "import deeper")
        .write("deeper.py", "");
    lab.run("kit --out ../kit").exits(0);
    assert_unmarked(&lab, "../kit");
    assert!(lab.path("../kit/deeper.py").exists());
    lab.write("words.py", "import brute");
    lab.run("kit --out ../other")
        .exits(2)
        .warns("brute.py is part of a solver");
}

#[test]
#[ignore = "needs pytest"]
fn what_a_hidden_test_reads_by_a_pattern_is_hidden_and_a_public_tests_is_not() {
    let lab = Lab::new();
    let settings = "solver = 'solution'\nprovide = 'support'\nunit-tests = 'pytest'\n[group.test_b]\nhidden = true";
    let test = |patterns: &str, more: &str| {
        format!(
            "import glob, m\n{more}\ndef test_f():\n    for it in {patterns}: assert glob.glob(it) and m.f()"
        )
    };
    let hidden = test(
        "['big/*', 'late' + '*.txt', 'tests/*/x*']",
        &format!("from . import vectors # {MARKER}"),
    );
    lab.write("harness.toml", settings)
        .write("support/tests/__init__.py", "")
        .write(
            "support/tests/test_a.py",
            test("['tests/small/*', 'early' + '*.txt']", ""),
        )
        .write("support/tests/test_b.py", &hidden)
        .write("support/tests/test_b.py.bak", &hidden)
        .write("solution/m.py", "def f(): return True");
    for name in [
        "big/a.csv",
        "late1.txt",
        "tests/other/x",
        "tests/vectors.py",
    ] {
        lab.write(format!("support/{name}"), format!("# {MARKER}"));
    }
    for name in [
        "tests/small/a.csv",
        "early1.txt",
        "for_students.py",
        "notes.txt",
    ] {
        lab.write(format!("support/{name}"), "");
    }
    lab.run("kit --out ../kit").exits(0);
    assert_unmarked(&lab, "../kit");
    assert_eq!(files(&lab.path("../kit/support")).len(), 6);
}

#[test]
#[ignore = "needs pytest"]
fn a_students_file_with_a_hidden_files_name_costs_no_points() {
    let lab = Lab::new();
    let settings = "solver = 'solution'\nprovide = ['support', 'hidden']\nunit-tests = 'pytest'\n[group.test_b]\nhidden = true";
    lab.write("harness.toml", settings)
        .write("support/test_a.py", "def test_f(): import m")
        .write("hidden/test_b.py", "def test_f(): import m, vectors")
        .write("hidden/vectors.py", "")
        .write("solution/m.py", "")
        .write("work/m.py", "from vectors import N")
        .write("work/vectors.py", "N = 1");
    let ran = lab.judge("-s work --show-hidden");
    ran.verdicts("AC JE")
        .says("your hidden vectors.py replaces");
}
