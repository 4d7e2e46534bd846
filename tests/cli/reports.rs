//! JUnit, JSON, HTML and GitHub's annotations, whatever the solver prints.

use crate::support::*;

const ALL: &str = "--junit out/r.xml --html out/r.html";

/// One case of each outcome, with hostile bytes wherever a solver or a name can put them.
fn hostile() -> Lab {
    let lab = Lab::new();
    let bytes = b"\0\x1b[31m\x07\xFF]]></script><img src=x>\xEF\xBF\xBF&\n::error::x\n  ::stop-commands::y\n##[error]z\n";
    lab.case("a/<&\"\x1b>", bytes, "1")
        .case("a/right", "1", "1")
        .write("cases/b/open.in", "1");
    lab.case("c/later", "", "")
        .write("harness.toml", "suite.c.skip = 'not <yet>'");
    lab.script("echo", "tee /dev/stderr");
    lab
}

#[test]
fn hostile_output_stays_text_in_every_format() {
    let lab = hostile();
    let ran = lab.judge(&format!("-s ./echo -v {ALL}"));
    ran.exits(2)
        .verdicts("WA AC NA SKIP")
        .never("\0")
        .never("\x1b")
        .never("\x07")
        .says(r"\x00\x1B[31m\x07\xFF]]>");
    let (xml, html) = (lab.read("out/r.xml"), lab.read("out/r.html"));
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let count = |tag| {
        xml.descendants()
            .filter(|node| node.has_tag_name(tag))
            .count()
    };
    assert_eq!(
        ["testsuite", "testcase", "failure", "error", "skipped"].map(count),
        [3, 4, 1, 1, 1]
    );
    assert_eq!(html.matches("</script>").count(), 2);
    assert!(!html.contains("<img"));
}

#[test]
#[ignore = "needs xmllint, Python's junitparser, and Jenkins' schema in HARNESS_JUNIT_XSD"]
fn junit_meets_jenkins_schema_and_junitparser_reads_it() {
    let lab = hostile();
    lab.run(&format!("-s ./echo {ALL}")).exits(2);
    let schema = std::env::var("HARNESS_JUNIT_XSD").unwrap();
    finish(
        lab.program("xmllint", "--noout out/r.xml --schema")
            .arg(schema),
    )
    .exits(0);
    let script = "import junitparser as j\nfor s in j.JUnitXml.fromfile('out/r.xml'):\n  \
                  print(s.name, [type(r).__name__ for c in s for r in c.result])";
    finish(lab.program("python3", "-c").arg(script))
        .says("a ['Failure']\nb ['Error']\nc ['Skipped']\n");
}

#[test]
fn on_github_failures_are_annotated_and_a_solvers_commands_are_not_obeyed() {
    let lab = hostile();
    lab.case("::error::name/1", "::warning::x", "1");
    let mut command = lab.command("-s ./echo -v");
    let ran = finish(
        command
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", "summary.md"),
    );
    let commands: Vec<_> = ran
        .stdout
        .lines()
        .filter(|line| line.trim_start().starts_with("::"))
        .collect();
    assert_eq!(commands.len(), 3, "{ran}");
    assert!(
        commands
            .iter()
            .all(|line| line.starts_with("::error file=")),
        "{ran}"
    );
    assert!(
        ran.stdout
            .lines()
            .filter(|line| !commands.contains(line))
            .all(|line| !line.contains("##["))
    );
    assert!(lab.read("summary.md").contains("&lt;/script&gt;"));
}

#[test]
fn a_huge_wrong_output_gives_a_screenful_and_a_small_report() {
    let numbers = |from: usize| {
        (from..from + 1_000_000)
            .map(|nth| format!("{nth}\n"))
            .collect::<String>()
    };
    for (output, answer) in [
        (numbers(0), numbers(5_000_000)),
        ("x".repeat(50 << 20), "x".repeat(30 << 20)),
    ] {
        let lab = Lab::new();
        let ran = lab.case("1", output, answer).judge("-s cat --junit r.xml");
        assert!(
            ran.verdicts("WA").stdout.lines().count() < 40 && ran.stdout.len() < 3000,
            "{ran}"
        );
        assert!(ran.report.to_string().len() < 6000 && lab.read("r.xml").len() < 6000);
    }
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_true_exit_code() {
    let lab = Lab::shipped();
    for (args, code) in [
        ("-v", 0),
        ("-v -s cat", 1),
        ("--json -", 0),
        ("list", 0),
        ("man", 0),
    ] {
        let mut running = Running::piped(&mut lab.command(args));
        drop(running.child().stdout.take());
        running.finish().exits(code).never("error");
    }
}

#[test]
fn an_unwritable_report_stops_the_run_before_any_case() {
    let lab = Lab::new();
    lab.case("1", "1", "1")
        .write("file", "")
        .write("main.py", "precious");
    lab.run("-s cat --junit new/folder/r.xml").exits(0);
    assert!(lab.read("new/folder/r.xml").contains("<testcase"));
    lab.run("-s cat --junit file/r.xml")
        .exits(2)
        .warns("can't write file/r.xml")
        .never("AC");
    lab.run("-s cat --json main.py")
        .exits(2)
        .warns("would replace main.py");
    assert_eq!(lab.read("main.py"), "precious");
}

#[test]
fn a_report_on_stdout_has_it_alone() {
    let ran = Lab::new().case("1", "1", "2").run("-s cat --json -");
    let report: serde_json::Value =
        serde_json::from_str(&ran.exits(1).warns("1 of 1 failed").stdout).unwrap();
    assert_eq!(report["runs"][0]["cases"][0]["verdict"], "WA");
}

#[test]
fn every_format_can_be_rendered_again_from_the_json() {
    let lab = hostile();
    lab.run(&format!("-s ./echo --json r.json {ALL}")).exits(2);
    lab.run("report r.json --junit again.xml --html again.html")
        .exits(2)
        .says("1 of 4 failed");
    assert_eq!(lab.read("again.xml"), lab.read("out/r.xml"));
    assert_eq!(lab.read("again.html"), lab.read("out/r.html"));
    lab.write("cut.json", &lab.read("r.json")[..100])
        .run("report cut.json")
        .exits(2)
        .warns("can't read cut.json");
}

#[test]
fn shards_merge_into_the_whole_and_a_bad_set_is_refused() {
    let lab = Lab::shipped();
    for shard in 1..=3 {
        lab.run(&format!("--shard {shard}/3 --json {shard}.json"))
            .exits(0);
    }
    assert_eq!(
        lab.judge("report 3.json 1.json 2.json")
            .exits(0)
            .column("id"),
        lab.judge("").column("id")
    );
    lab.run("report 1.json 3.json")
        .exits(2)
        .warns("shard 2/3 is missing");
    lab.run("report 1.json 2.json 2.json 3.json")
        .exits(2)
        .warns("both shard 2/3");
    lab.run("--shard 2/3 --json 2.json -t 9s").exits(0);
    lab.run("report 1.json 2.json 3.json")
        .exits(2)
        .warns("different cases or settings");
    lab.write("cases/new-game-2/02-never-ends.out", "7\n")
        .run("--shard 2/3 --json 2.json");
    lab.run("report 1.json 2.json 3.json")
        .exits(2)
        .warns("different cases or settings");
}
