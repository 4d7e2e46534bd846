//! Interactive problems: whoever failed first decides the verdict.

use crate::support::*;

/// Sends the case's number, and wants it back doubled.
const DOUBLER: &str = r#"read n < $1; echo $n; read reply || exit WRONG; [ "$reply" = $((2 * n)) ] || { echo "not $reply" >&2; exit WRONG; }; exit RIGHT"#;

fn talk(interactor: &str, solver: &str, options: &str) -> Ran {
    let (right, wrong) = if options.contains("icpc") {
        ("42", "43")
    } else {
        ("0", "1")
    };
    let lab = Lab::new();
    lab.write("cases/1.in", "21\n")
        .script("solver", solver)
        .script("check", "grep -q good $2");
    lab.script(
        "jury",
        &interactor.replace("RIGHT", right).replace("WRONG", wrong),
    );
    lab.judge(&format!("-s solver --interactor jury -t 200ms {options}"))
}

#[test]
fn a_conversation_is_judged_and_its_end_is_shown() {
    for protocol in ["", "--protocol icpc"] {
        talk(DOUBLER, "read n; echo $((2 * n))", protocol).verdicts("AC");
        talk(DOUBLER, "read n; echo $n", protocol)
            .verdicts("WA")
            .says("interactor > 21")
            .says("solver     > 21");
    }
}

#[test]
fn the_first_to_fail_decides() {
    for protocol in ["", "--protocol icpc"] {
        talk(DOUBLER, "read n; exit 3", protocol).verdicts("RE");
        talk(DOUBLER, "read n; echo 1; read more || exit 3", protocol).verdicts("WA");
        talk(
            DOUBLER,
            "read n; echo 1; read more || exec seq 100000",
            protocol,
        )
        .says("solver     > 1\n")
        .never("> 12\n");
        talk(DOUBLER, "read n; echo 1; sleep 20", protocol).verdicts("WA");
        talk(DOUBLER, "read n; echo 42; exit 3", protocol).verdicts("RE");
        talk(DOUBLER, "exit 0", protocol).verdicts("WA");
        talk(DOUBLER, "exec >&-; sleep 0.5; exit 3", protocol).verdicts("RE");
        talk(DOUBLER, "exec >&-; sleep 20", protocol).verdicts("TLE");
        talk(
            DOUBLER,
            "i=0; while [ $i -lt 9000000 ]; do i=$((i + 1)); done",
            protocol,
        )
        .verdicts("TLE");
        talk("kill -SEGV $$", "read n || exit 3", protocol)
            .verdicts("JE")
            .exits(2);
    }
}

#[test]
fn an_interactor_that_dies_talking_to_a_solver_that_left_is_not_at_fault() {
    talk("exec seq 10000000", "exit 0", "")
        .verdicts("WA")
        .exits(1)
        .says("still talking");
}

#[test]
fn a_deadlock_asks_for_a_flush() {
    talk(DOUBLER, "read n; read never", "")
        .verdicts("TLE")
        .says("a flush may be missing");
}

#[test]
fn a_checker_judges_the_interactors_log() {
    talk("read word; echo $word > $2", "echo good", "--checker check").verdicts("AC");
    talk("read word; echo $word > $2", "echo bad", "--checker check").verdicts("WA");
}

#[test]
fn a_solver_sees_the_end_of_its_input_when_the_interactor_closes_its_output() {
    talk("echo 1; echo 2; exec >&-; read n; [ $n = 2 ]", "wc -l", "").verdicts("AC");
}

/// Has 600 exchanges, and then reads whatever else comes.
const LONG: &str =
    "for i in $(seq 600); do echo $i; read reply || exit 1; done; exec >&-; cat > /dev/null";

#[test]
fn a_long_conversation_has_an_output_limit() {
    let solver = "while read n; do echo $n; done; head -c 3000000 /dev/zero";
    talk(LONG, solver, "--time-scale 10 --output-limit 1MiB").verdicts("OLE");
    talk(LONG, solver, "--time-scale 10 --output-limit 4MiB").verdicts("AC");
    // What goes elsewhere is not output.
    let solver = "head -c 3000000 /dev/zero | tee /dev/null >&2; cat";
    talk(LONG, solver, "--time-scale 10 --output-limit 1MiB").verdicts("AC");
}

#[test]
fn a_long_conversation_is_run_once() {
    let lab = Lab::new();
    lab.write("cases/1.in", "")
        .write("seen/runs", "")
        .script("jury", LONG);
    let note = format!("echo run >> {}", lab.path("seen/runs").display());
    lab.script(
        "solver",
        &format!("{note}; while read n && [ $n != 550 ]; do echo $n; done; sleep 20"),
    );
    lab.judge("-s solver --interactor jury -t 500ms --allow-write seen --no-diagnosis")
        .verdicts("TLE")
        .says("interactor > 550");
    assert_eq!(lab.read("seen/runs"), "run\n");
}

#[test]
fn a_solver_that_never_reads_is_not_told_to_flush() {
    talk("read question; echo 1; read more", "echo 5; sleep 9", "")
        .verdicts("TLE")
        .says("has not read what the interactor sent")
        .never("flush");
}
