//! What users read, pinned whole. `HARNESS_ACCEPT=1` accepts a change.

use regex::Regex;

use crate::support::*;

#[track_caller]
fn assert_snapshot(name: &str, text: String) {
    let text = format!("{}\n", text.trim_end());
    assert_current(&format!("tests/cli/snapshots/{name}.txt"), &text);
}

/// With all that varies from run to run taken out.
fn steady(text: &str) -> String {
    let rules = [
        (r" +<?[0-9.]+ ms +[0-9.]+ [KM]iB", " [figures]"),
        (r" in [0-9.]+ m?s", " in [time]"),
        (r"slowest pass: [^\n]*", "slowest pass: [case]"),
        (r"<small>(&#60;)?[0-9.]+ ms", "<small>[time]"),
        (r#"time="[0-9.]+""#, r#"time="[time]""#),
        (
            r#"("(cpu_ms|wall_ms|elapsed_ms|memory_kib)": )[0-9.]+"#,
            "$1[figure]",
        ),
        (r#"("[A-Z]+"),[0-9.]+,2000,[0-9]+"#, "$1,[figures]"),
        (r"(?s)<(style|script)>.*?</(style|script)>", "<$1>…</$1>"),
    ];
    let apply = |text: String, (pattern, with): (&str, &str)| {
        Regex::new(pattern).unwrap().replace_all(&text, with).into()
    };
    rules.into_iter().fold(text.replace('\r', ""), apply)
}

fn problem() -> Lab {
    let lab = Lab::new();
    lab.case("sum/open/1-right", "echo 3\n", "3\n").case(
        "sum/open/2-wrong",
        "seq 3\n",
        "1\n4\n3\n",
    );
    lab.case("sum/open/3-close", "echo 1 2\n", "1\n2\n").case(
        "sum/open/4-crash",
        "echo oops >&2; exit 3\n",
        "",
    );
    lab.case("sum/secret/1", "echo 1\n", "2\n")
        .write("in/kim.sh", "sh")
        .write("in/lee.sh", "echo 3");
    let groups = "[suite.sum.group]\nopen.points = 8\nsecret = { points = 2, hidden = true }\n";
    lab.write(
        "harness.toml",
        format!("sandbox = 'off'\n{SH}version = \"-c 'echo 1'\"\n{groups}"),
    );
    lab
}

#[test]
fn a_run_in_the_terminal() {
    let lab = problem();
    lab.write("cases/sum/open/5-unanswered.in", "echo 7\n");
    assert_snapshot("run", steady(&lab.run("-s sh").stdout));
    assert_snapshot("run_quiet", steady(&lab.run("-s sh -q").stdout));
    assert_snapshot(
        "run_side_by_side",
        steady(&lab.run("-s sh --side-by-side --filter 2-*").stdout),
    );
}

#[test]
fn each_report_of_a_run() {
    let lab = problem();
    let mut command = lab.command("-s sh --junit r.xml --html r.html");
    let ran = lab.judge_with(
        command
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", "summary.md"),
    );
    assert_snapshot("json", steady(&format!("{:#}", ran.report)));
    assert_snapshot("junit", steady(&lab.read("r.xml")));
    assert_snapshot("html", steady(&lab.read("r.html")));
    let annotations: Vec<_> = ran
        .stdout
        .lines()
        .filter(|line| line.starts_with("::"))
        .collect();
    assert_snapshot(
        "github",
        steady(&format!(
            "{}\n\n{}",
            annotations.join("\n"),
            lab.read("summary.md")
        )),
    );
}

#[test]
fn each_report_of_a_class() {
    let lab = problem();
    lab.write(
        "roster.csv",
        "Student,ID,Sum (1)\nPoints Possible,,100\nkim,1,\nlee,2,EX\npark,3,\n",
    );
    assert_snapshot(
        "grade",
        steady(
            &lab.run("grade in --out out --roster roster.csv --fill Sum")
                .stdout,
        ),
    );
    assert_snapshot("gradebook", steady(&lab.read("out/gradebook.csv")));
    assert_snapshot("feedback", steady(&lab.read("out/feedback/kim.html")));
    lab.run("grade in/kim.sh --out one --gradescope results.json")
        .exits(0);
    assert_snapshot("gradescope", lab.read("results.json"));
}

#[test]
fn error_messages() {
    let mut all = String::new();
    for (name, text, args) in [
        ("harness.toml", "[suite.sum]\ntime_limit = 2", "-s cat"),
        ("harness.toml", "memory-limit = '많이'", "-s cat"),
        ("harness.toml", "solver = “cat”", ""),
        (
            "harness.toml",
            "tolerance = 1e-6\ncompare = 'exact'",
            "-s cat",
        ),
        ("p/problem.yaml", "limits:\n  memory: lots\n", "p -s cat"),
        ("sol", "#!/bin/sh\r\n", "-s sol"),
        ("x", "", "-s absent"),
        ("x", "", "-s cat --filter nothing"),
        ("x", "", "-t soon"),
        ("r.csv", "a,b\n1,2\n", "grade in --out out --roster r.csv"),
        (
            "o.csv",
            "student,score\nkym,1\n",
            "grade in --out out --overrides o.csv",
        ),
    ] {
        let ran = problem()
            .write("p/data/secret/1.in", "")
            .write(name, text)
            .run(args);
        all += &format!("$ harness {args}\n{}\n", ran.exits(2).stderr);
    }
    assert_snapshot("error_messages", all);
}
