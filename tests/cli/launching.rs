//! The ways of naming a solver, and those that can't work.

use crate::support::*;

#[test]
fn a_solver_is_a_path_taken_whole_or_a_command_line() {
    let lab = Lab::new();
    lab.case("1", "a $HOME\n", "a $HOME\n")
        .script("내 풀이/my sol", "cat")
        .script("sol", "cat /dev/stdin > /dev/stdout");
    for solver in [
        "내 풀이/my sol",
        "sol",
        "sh sol",
        "sh '내 풀이/my sol'",
        "echo 'a' $HOME",
        "sh -c './sol | cat'",
    ] {
        finish(lab.command("-s").arg(solver)).exits(0);
    }
    lab.run("-s 'echo a | cat'").exits(1).says("sh -c");
}

#[test]
fn a_solver_that_cannot_start_is_one_error() {
    let lab = Lab::new();
    lab.case("1", "", "")
        .case("2", "", "")
        .write("plain", "#!/bin/sh\n")
        .executable("sol.exe", "MZ\0");
    lab.executable("dos", "#!/bin/sh\r\ncat\r\n")
        .executable("lost", "#!/usr/bin/no-such-shell\n");
    for (solver, said) in [
        ("absent", "can't find `absent`"),
        ("'sh typo.sh x'", "can't find typo.sh"),
        ("'python3 -u typo.py'", "can't find typo.py"),
        ("plain", "chmod +x plain"),
        ("sol.exe", "Windows program"),
        ("dos", "CRLF"),
        ("lost", "no-such-shell"),
        ("\"cat 'x\"", "not closed"),
    ] {
        let ran = lab.run(&format!("-s {solver}"));
        assert!(ran.exits(2).warns(said).stdout.is_empty());
    }
    lab.executable("damaged", b"\x7FELF, but no more")
        .run("-s damaged")
        .exits(2)
        .never("RE ");
}

#[test]
fn named_files_work_by_a_setting_and_are_suggested_without_it() {
    let lab = Lab::new();
    lab.case("1", "1\n", "1\n")
        .case("2", "2\n", "2\n")
        .write("input.txt", "1\n");
    lab.script("reads", "cat input.txt")
        .script("both", "cat input.txt > output.txt; echo noise");
    lab.judge("-s reads")
        .verdicts("RE RE")
        .says("--input-file input.txt");
    lab.judge("-s reads --input-file input.txt")
        .verdicts("AC AC");
    lab.judge("-s both --input-file input.txt --output-file output.txt")
        .verdicts("AC AC");
    lab.judge("-s cat --output-file output.txt")
        .verdicts("WA WA")
        .says("left missing or empty");
    lab.script(
        "links",
        &format!("ln -s {} output.txt", lab.path("cases/1.out").display()),
    );
    lab.judge("-s links --output-file output.txt")
        .verdicts("WA WA");
}

#[test]
fn a_source_is_built_once_and_again_at_each_edit() {
    let lab = Lab::new();
    lab.case("1", "", "1\n").write(
        "main.rs",
        "mod value; fn main() { println!(\"{}\", value::N) }",
    );
    let judge = || lab.judge_with(&mut lab.with_own_cache("main.rs --no-diagnosis"));
    let stamp = std::time::SystemTime::now();
    for (value, verdict) in [(1, "AC"), (2, "WA"), (1, "AC")] {
        lab.write("value.rs", format!("pub const N: u8 = {value};"));
        std::fs::File::open(lab.path("value.rs"))
            .unwrap()
            .set_modified(stamp)
            .unwrap();
        judge().verdicts(verdict);
    }
    let built = files(&lab.path("../cache/builds"));
    assert_eq!(
        built
            .iter()
            .filter(|path| path.ends_with("harness-output"))
            .count(),
        2
    );
}

#[test]
fn harnesses_can_share_a_cache() {
    let lab = Lab::new();
    lab.case("1", "", "").write("main.rs", "fn main() {}");
    let start = |_| Running::piped(&mut lab.with_own_cache("main.rs"));
    [1, 2, 3]
        .map(start)
        .into_iter()
        .for_each(|running| _ = running.finish().exits(0));
}

#[test]
fn a_failed_build_is_the_solvers_and_a_missing_compiler_is_not() {
    let lab = Lab::new();
    lab.case("1", "", "")
        .case("2", "", "")
        .write("main.rs", "fn main() { undefined_name }");
    lab.judge("main.rs")
        .exits(1)
        .verdicts("CE CE")
        .says("undefined_name")
        .says("main.rs:1");
    lab.write("main.c", "int main() {}");
    finish(lab.command("main.c").env("PATH", lab.path("cases")))
        .exits(2)
        .warns("apt install gcc");
    lab.write(
        "harness.toml",
        "language.rust.compile = 'rustc --no-such-flag -o {output} {source}'",
    );
    lab.run("main.rs")
        .exits(2)
        .warns("fails even on an empty program");
}

#[test]
fn a_language_can_be_added_and_given_more_time() {
    let lab = Lab::new();
    lab.case("1", "", "hi\n").write("main.sh", "echo hi");
    lab.write(
        "harness.toml",
        format!("{SH}time-multiplier = 3\nextra-time = '2s'"),
    );
    assert_eq!(
        lab.judge("main.sh -t 1")
            .verdicts("AC")
            .says("of 5 s")
            .figure("time_limit_ms"),
        5000.0
    );
}

#[test]
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
fn the_portable_back_end_admits_that_it_has_no_sandbox() {
    let lab = Lab::new();
    let ran = lab.case("1", "1", "1").judge("-s cat");
    assert_eq!(
        ran.exits(0)
            .warns("can't protect files, network, processes")
            .report["runs"][0]["sandbox"],
        serde_json::json!([])
    );
    lab.run("-s cat --sandbox required")
        .exits(2)
        .warns("the sandbox is required");
    lab.run("doctor").exits(0).says("no sandbox here");
}
