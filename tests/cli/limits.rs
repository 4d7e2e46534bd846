//! Time, memory and output: what is measured, and what is stopped.

use crate::support::*;

#[test]
fn a_program_that_never_ends_is_stopped_and_the_message_names_the_clock() {
    let lab = Lab::new();
    for orders in [
        "spin 20000",
        "ignore-term; spin 20000",
        "fork 2 spin 20000; wait",
    ] {
        let ran = lab.probe(orders, "", "-t 200ms");
        let cpu = ran
            .verdicts("TLE")
            .exits(1)
            .says("CPU time limit of 200 ms")
            .figure("cpu_ms");
        assert!((200.0..2000.0).contains(&cpu), "{orders}: {cpu}");
    }
    lab.probe("ignore-term; sleep 20000", "", "-t 100ms")
        .verdicts("TLE")
        .says("wall-clock limit of 1.2 s");
    assert_eq!(lab.survivors(), 0);
}

#[test]
fn the_time_of_a_wrappers_child_counts() {
    let lab = Lab::new();
    lab.install("probe")
        .script("wrapper", r#""$(dirname "$0")/probe"; true"#)
        .case("1", "spin 20000", "");
    assert!(
        lab.judge("-s wrapper -t 200ms")
            .verdicts("TLE")
            .figure("cpu_ms")
            >= 200.0
    );
    assert_eq!(lab.survivors(), 0);
}

#[test]
fn a_right_answer_over_the_limit_is_late_and_sleeping_is_not_cpu_time() {
    let lab = Lab::new();
    lab.probe("say 7; spin 240", "7", "-t 200ms")
        .verdicts("TLE")
        .says("the output was right");
    lab.probe("fork 3 spin 100; wait", "", "-t 200ms")
        .verdicts("TLE");
    lab.probe("sleep 400", "", "-t 200ms").verdicts("AC");
}

#[test]
fn a_crowded_machine_changes_no_verdict() {
    let lab = Lab::new();
    (0..100).for_each(|nth| _ = lab.case(&nth.to_string(), "spin 70", ""));
    lab.install("probe")
        .run("-s probe -t 100ms -j8")
        .exits(0)
        .says("100 of 100 passed");
}

#[test]
fn endless_output_is_cut() {
    let lab = Lab::new();
    lab.probe("flood 2000", "", "")
        .verdicts("OLE")
        .says("output limit of 64 MiB");
    lab.probe("flood 2", "", "--output-limit 1MiB")
        .verdicts("OLE");
    let ran = lab.probe("flood-stderr 300; say 8", "7", "-t 20");
    assert!(
        ran.verdicts("WA")
            .says("the end of 300 MiB")
            .report
            .to_string()
            .len()
            < 4000
    );
}

#[test]
fn writing_before_reading_does_not_deadlock() {
    let block = "0123456\n".repeat(10 << 17);
    Lab::new()
        .probe(&format!("flood 10; drain\n{block}"), &block, "")
        .verdicts("AC");
}

#[test]
fn memory_counts_over_the_whole_tree_and_wins_over_a_crash() {
    let lab = Lab::new();
    for orders in [
        "touch 128",
        "touch 128; abort",
        "fork 4 touch 32, sleep 5000; wait",
    ] {
        lab.probe(orders, "", "-m 64 -t 5")
            .verdicts("MLE")
            .says("memory limit of 64 MiB");
    }
    let runaway = lab.probe(&["touch 8"; 250].join("; "), "", "-m 64 -t 5");
    assert!(runaway.verdicts("MLE").figure("memory_kib") < 1024.0 * 1024.0);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn shared_pages_count_once() {
    Lab::new()
        .probe("touch 40; fork 4 sleep 300; wait", "", "-m 64")
        .verdicts("AC");
}

#[test]
fn a_small_program_is_reported_small_beside_large_cases() {
    let lab = Lab::new();
    lab.case("0", format!("drain\n{}", "x".repeat(100 << 20)), "");
    for case in lab.probe("", "", "-j1").verdicts("AC AC").cases() {
        assert!(
            case["memory_kib"].as_u64().unwrap() < if SANDBOXED { 4096 } else { 8192 },
            "{case}"
        );
    }
}

#[test]
fn reserving_recursing_and_threads_are_fine() {
    let lab = Lab::new();
    for orders in ["reserve 8; touch 10", "recurse 100", "threads 64"] {
        lab.probe(orders, "", "").verdicts("AC");
    }
    lab.probe("recurse 1000", "", "-m 64").verdicts("MLE");
}

#[test]
fn a_crash_is_told_in_a_learners_words() {
    let lab = Lab::new();
    lab.probe("warn last words; abort", "", "")
        .verdicts("RE")
        .says("SIGABRT")
        .says("assert")
        .says("│ last words");
    let buried = format!(
        "warn Exception in thread main; {}exit 1",
        "warn at a frame; ".repeat(50)
    );
    lab.probe(&buried, "", "")
        .says("earlier on stderr: Exception in thread main");
    lab.probe("null", "", "")
        .verdicts("RE")
        .says("SIGSEGV")
        .says("null pointer");
    lab.probe("raise 8", "", "")
        .verdicts("RE")
        .says("SIGFPE")
        .says("by zero");
}

#[test]
#[ignore = "needs GNU time"]
fn figures_agree_with_gnu_time() {
    let lab = Lab::new();
    for mib in [1, 50, 400] {
        let ours = lab.probe(&format!("touch {mib}; spin 1000"), "", "-t 10");
        let theirs = finish(&mut lab.shell("/usr/bin/time -f '%M %U %S' ./probe < cases/1.in"));
        let theirs: Vec<f64> = theirs
            .stderr
            .split_whitespace()
            .map(|word| word.parse().unwrap())
            .collect();
        let (memory, cpu) = (theirs[0], (theirs[1] + theirs[2]) * 1000.0);
        assert!(
            (ours.figure("memory_kib") - memory).abs() <= (memory / 10.0).max(2048.0),
            "{memory} KiB, {ours}"
        );
        assert!(
            (ours.figure("cpu_ms") - cpu).abs() <= cpu / 10.0,
            "{cpu} ms, {ours}"
        );
    }
}
