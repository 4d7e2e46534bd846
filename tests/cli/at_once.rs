//! What is known is printed before a slower search begins, and a search says truly how it ended.

use std::io::{BufRead, BufReader};

use rustix::process::Signal;

use crate::support::*;

/// Reads stdout up to the first line that has `text`.
fn wait_for(running: &mut Running, text: &str) {
    let stdout = BufReader::with_capacity(1, running.child().stdout.as_mut().unwrap());
    assert!(
        stdout.lines().any(|line| line.unwrap().contains(text)),
        "it never printed {text}"
    );
}

/// The solver fails on the generator's input. The validator takes long over any other.
fn slow_to_shrink() -> Lab {
    let lab = Lab::new();
    lab.script("gen", "echo 1 2 3")
        .script("valid", "read line; [ \"$line\" = '1 2 3' ] || sleep 9")
        .script("wrong", "echo 0")
        .write(
            "harness.toml",
            "solver = 'wrong'\nagainst = 'cat'\nvalidator = 'valid'",
        );
    lab
}

#[test]
fn stress_shows_the_failure_before_it_shrinks() {
    let lab = slow_to_shrink();
    let mut running = Running::piped(&mut lab.command("stress --gen gen"));
    wait_for(&mut running, "│ 1 2 3");
    running
        .signal(Signal::TERM)
        .warns("interrupted, so there may be a smaller input");
}

#[test]
fn a_shrink_that_is_interrupted_says_so() {
    let lab = slow_to_shrink();
    lab.case("1", "1 2 3\n", "1 2 3\n");
    let mut running = Running::piped(&mut lab.command("--shrink"));
    wait_for(&mut running, "WA");
    eventually("the validator is at work", || {
        lab.survivors_named("valid") > 0
    });
    running
        .signal(Signal::TERM)
        .warns("interrupted before 1 was shrunk")
        .never("does not find");
}

#[test]
#[ignore = "needs Python"]
fn a_crashs_line_comes_before_the_diagnosis() {
    let lab = Lab::new();
    lab.case("1", "", "1")
        .write("main.py", "[][0]")
        .script("slow", "sleep 9");
    lab.write(
        "harness.toml",
        "time-limit = 20\nwrong.slow = { solver = 'slow', note = 'It sleeps.' }",
    );
    let mut running = Running::piped(&mut lab.command("main.py"));
    wait_for(&mut running, "main.py:1: index 0");
    eventually("the diagnosis is at work", || {
        lab.survivors_named("slow") > 0
    });
}

#[test]
#[ignore = "needs Python"]
fn a_misreading_explains_the_wrong_answers_and_not_the_timeouts() {
    let lab = Lab::shipped();
    let wrong = lab.read("examples/new-game-2/wrong.py");
    let first_case = files(&lab.path("cases/new-game-2")).remove(0);
    let stall = format!(
        "import io, sys, time\ntext = sys.stdin.read()\nif text == {:?}: time.sleep(20)\nsys.stdin = io.StringIO(text)\n",
        std::fs::read_to_string(first_case).unwrap()
    );
    lab.write("stalls.py", stall + &wrong);
    lab.run("cases/new-game-2 stalls.py -t 500ms")
        .says("exactly-four")
        .says("That explains every wrong number.")
        .says("such as timeouts");
}
