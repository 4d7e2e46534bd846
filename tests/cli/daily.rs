//! `init`, `add`, `bless` and `--keep`.

use crate::support::*;

#[test]
fn init_starts_a_problem_and_overwrites_nothing() {
    let lab = Lab::new();
    lab.run("init --ci --generator")
        .exits(0)
        .says("wrote harness.toml")
        .says("wrote gen.py");
    // A made-up case would fail a right solver of the user's own problem.
    lab.run("-s cat").exits(2).warns("harness add");
    lab.feed("add", "1\n---\n1\n").says("cases/1.in");
    lab.run("-s cat").exits(0);
    assert!(
        lab.read(".github/workflows/harness.yml")
            .contains("--junit")
    );
    lab.write("harness.toml", "# mine")
        .write("cases/1.in", "mine")
        .run("init")
        .exits(0)
        .says("kept your harness.toml");
    assert_eq!(
        [lab.read("harness.toml"), lab.read("cases/1.in")],
        ["# mine", "mine"]
    );
}

#[test]
fn init_with_an_engine_writes_its_cases_and_limits() {
    for (engine, cases, limit) in [("magical-forest", 26, 2000), ("new-game-2", 21, 500)] {
        let lab = Lab::new();
        lab.run(&format!("init {engine}")).exits(0);
        let ran = lab.judge("");
        assert_eq!(
            (
                ran.exits(0).cases().len(),
                &ran.report["suites"][0]["time_limit_ms"]
            ),
            (cases, &limit.into())
        );
    }
    Lab::new()
        .run("init new-game2")
        .exits(2)
        .warns("write new-game-2");
}

#[test]
fn add_saves_the_next_numbered_pair() {
    let lab = Lab::new();
    lab.feed("add", "1 2\r\n---\r\n3")
        .exits(0)
        .says("cases/1.in and cases/1.out");
    assert_eq!(
        [lab.read("cases/1.in"), lab.read("cases/1.out")],
        ["1 2\n", "3\n"]
    );
    lab.case("p/009-edge", "", "")
        .feed("add cases/p", "5\n")
        .exits(0)
        .says("cases/p/010.in with no answer");
    lab.feed("add", "1\n---\n1\n")
        .exits(2)
        .warns("several suites");
    lab.feed("add cases/p", "")
        .exits(2)
        .warns("nothing was pasted");
}

#[test]
fn bless_writes_missing_answers_and_replaces_only_by_force() {
    let lab = Lab::new();
    lab.case("1", "a\n", "old\n")
        .write("cases/2.in", "b\n")
        .write("cases/in/3.txt", "c\n");
    lab.run("bless -s false")
        .exits(1)
        .says("no answer for 2: RE");
    assert!(!lab.path("cases/2.out").exists());
    lab.run("bless -s cat")
        .exits(0)
        .says("wrote 2 answers; kept 1");
    assert_eq!(
        ["1.out", "2.out", "out/3.txt"].map(|name| lab.read(&format!("cases/{name}"))),
        ["old\n", "b\n", "c\n"]
    );
    lab.run("bless -s cat --force")
        .exits(0)
        .says("replaced cases/1.out");
    lab.run("-s cat").exits(0);
    lab.write("f/1.in", "5 5 1\n3 0\n")
        .run("bless f --engine magical-forest")
        .exits(0);
    assert_eq!(lab.read("f/1.out"), "5\n");
}

#[test]
fn keep_saves_the_whole_streams_of_failures() {
    let lab = Lab::new();
    lab.case("p/2", "say 1", "1")
        .probe("flood 2; flood-stderr 3", "0123456\n1\n", "--keep kept")
        .verdicts("WA AC");
    assert_eq!(
        [
            lab.read("kept/1.stdout").len(),
            lab.read("kept/1.stderr").len()
        ],
        [2 << 20, 3 << 20]
    );
    lab.probe("", "", "--keep kept").exits(0);
    assert!(files(&lab.path("kept")).is_empty());
}
