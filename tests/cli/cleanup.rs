//! No process and no temporary file outlives its case.

use rustix::process::Signal;

use crate::support::*;

#[test]
fn a_child_that_holds_stdout_is_not_waited_for() {
    let lab = Lab::new();
    let escape = if SANDBOXED { "setsid, " } else { "" };
    for options in ["", "--sandbox off"] {
        lab.probe(
            &format!("fork 1 {escape}sleep 5000, say late; sleep 20; say 7"),
            "7",
            options,
        )
        .verdicts("AC");
        assert_eq!((lab.survivors(), lab.litter()), (0, 0));
    }
}

#[test]
fn a_swarm_of_children_is_stopped_and_cleared() {
    let lab = Lab::new();
    lab.probe("fork 2000 sleep 20000; wait", "", "-t 10 -m 4096")
        .verdicts("RE")
        .says("over 128 processes");
    assert_eq!(lab.survivors(), 0);
}

#[test]
fn a_scratch_folder_is_cleared_in_any_state() {
    let lab = Lab::new();
    lab.case(
        "1",
        "mkdir -p a/b/c; echo x > a/b/c/d; ln -s \"$0\" link; chmod 0 a/b a 2> /dev/null; true",
        "",
    );
    lab.case("2", "ls -A", "");
    for options in ["", "--sandbox off"] {
        lab.judge(&format!("-s sh -j1 {options}")).verdicts("AC AC");
        assert_eq!(lab.litter(), 0);
    }
}

/// A run whose first case has passed, and whose second has three processes.
fn underway(lab: &Lab, options: &str) -> Running {
    lab.install("probe")
        .case("1", "", "")
        .case("2", "write x; fork 2 sleep 25000; wait", "")
        .case("3", "", "");
    let running = Running::piped(&mut lab.command(&format!(
        "-s probe -j1 -t 20 --json r.json --junit r.xml {options}"
    )));
    eventually("the second case runs", || lab.survivors() == 3);
    running
}

#[test]
fn an_interrupted_run_clears_up_and_reports_what_it_has() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let lab = Lab::new();
        let ran = underway(&lab, "").signal(signal);
        let ran = Ran {
            report: lab.json("r.json"),
            ..ran
        };
        ran.exits(code).verdicts("AC SKIP SKIP").says("interrupted");
        assert_eq!(ran.report["complete"], false);
        assert!(
            lab.read("r.xml")
                .contains(r#"name="complete" value="false""#)
        );
        assert_eq!((lab.survivors(), lab.litter()), (0, 0));
    }
}

#[test]
fn nothing_outlives_a_killed_harness() {
    for options in ["", "--sandbox off"] {
        let lab = Lab::new();
        underway(&lab, options).signal(Signal::KILL);
        eventually("all is cleared away", || {
            (lab.survivors(), lab.litter()) == (0, 0)
        });
    }
}
