//! Many cases in `harness.toml`, and the rules that each of them gets.

use crate::support::*;

/// Ten cases to a group, each with a key of its own.
fn many(count: usize) -> Lab {
    let mut settings = String::new();
    for nth in 0..count {
        let group = nth / 10;
        settings += &format!(
            "[case.'g{group}/{nth}']\nstdin = '{nth}'\nstdout = '{nth}'\ntime-limit = 3\n"
        );
        if nth % 10 == 0 {
            settings += &format!("[group.g{group}]\npoints = 1\n");
        }
    }
    let lab = Lab::new();
    lab.write("harness.toml", settings);
    lab
}

#[test]
fn twenty_thousand_cases_are_listed() {
    let ran = many(20_000).run("list");
    assert_eq!(ran.exits(0).stdout.lines().count(), 20_000);
}

#[test]
fn a_flag_beats_a_case_which_beats_its_innermost_group() {
    let lab = Lab::new();
    let settings = "
        time-limit = 1
        group.a.time-limit = 2
        group.'a/b/'.time-limit = 3
        case.'a/1'.exit = 0
        case.'a/b/1'.exit = 0
        case.'a/b/2' = { exit = 0, time-limit = 4 }
        case.'a/c/1'.exit = 0
        case.'ab/1'.exit = 0";
    lab.write("harness.toml", settings);
    for (flag, seconds) in [("", [2, 3, 4, 2, 1]), ("-t 5", [5; 5])] {
        let ran = lab.judge(&format!("-s true {flag}"));
        let limits = ran
            .cases()
            .iter()
            .map(|case| case["time_limit_ms"].as_u64());
        assert_eq!(
            Vec::from_iter(limits),
            seconds.map(|limit| Some(1000 * limit))
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn sigterm_ends_the_loading_of_many_cases() {
    let lab = many(150_000);
    let mut list = Running::piped(&mut lab.command("list"));
    let status = format!("/proc/{}/status", list.child().id());
    // Until then, the signal would end the process without our help.
    eventually_within(120, "SIGTERM is caught", || {
        let status = std::fs::read_to_string(&status).unwrap();
        let caught = status
            .lines()
            .find_map(|line| line.strip_prefix("SigCgt:\t"));
        u64::from_str_radix(caught.unwrap(), 16).unwrap() & 1 << (libc::SIGTERM - 1) != 0
    });
    let ran = list.signal(rustix::process::Signal::TERM);
    assert_eq!(ran.exits(143).stdout.len(), 0);
}
