//! Groups, points and hidden cases.

use crate::support::*;

#[test]
fn groups_are_scored_by_sum_or_all() {
    let lab = Lab::new();
    for group in ["sum", "all", "whole"] {
        let last = if group == "whole" { "1" } else { "2" };
        lab.case(&format!("p/{group}/1"), "1", "1")
            .case(&format!("p/{group}/2"), "1", "1");
        lab.case(&format!("p/{group}/3"), "1", last);
    }
    lab.write(
        "harness.toml",
        "[suite.p.group]\nsum.points = 30\nall = { points = 60, scoring = 'all' }\nwhole.points = 10",
    );
    let ran = lab.judge("-s cat");
    ran.exits(1)
        .says("2 of 3 passed, 0 / 60 points")
        .says("2 of 3 passed, 20 / 30 points")
        .says("30 / 100");
    assert_eq!(ran.report["runs"][0]["score"], 30);
    assert_eq!(
        lab.judge("-s cat --filter p/all/1").report["runs"][0]["score"],
        0
    );
}

#[test]
fn a_hidden_case_gives_its_verdict_alone() {
    let lab = Lab::new();
    lab.case("p/hid/1", "secret-input", "secret-answer")
        .script("echo", "tee /dev/stderr");
    lab.script("check", "cat $3 >&2; exit 1")
        .write("harness.toml", "suite.p.group.hid.hidden = true");
    for checker in ["", "--checker check"] {
        let mut command = lab.command(&format!(
            "-s ./echo -v --junit out/x --html out/h --json out/j --keep out/k {checker}"
        ));
        finish(
            command
                .env("GITHUB_ACTIONS", "true")
                .env("GITHUB_STEP_SUMMARY", "out/s"),
        )
        .exits(1)
        .says("WA")
        .never("secret");
        assert!(
            files(&lab.path("out"))
                .iter()
                .all(|path| !std::fs::read_to_string(path).unwrap().contains("secret"))
        );
    }
    lab.run("-s ./echo --show-hidden").says("secret-answer");
}
