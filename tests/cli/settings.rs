//! `harness.toml`.

use crate::support::*;

fn limit_with(settings: impl AsRef<[u8]>, options: &str) -> f64 {
    let lab = Lab::new();
    lab.case("a/big/1", "1", "1")
        .write("harness.toml", settings);
    lab.judge(&format!("-s cat {options}"))
        .exits(0)
        .figure("time_limit_ms")
}

#[test]
fn a_flag_beats_a_group_which_beats_a_suite_which_beats_the_top() {
    let (top, suite) = ("time-limit = 3\n", "[suite.a]\ntime-limit = '4 sec'\n");
    let group = "[suite.a.group.big]\ntime-limit = '5000ms'\n";
    assert_eq!(limit_with("", ""), 2000.0);
    assert_eq!(limit_with(top, ""), 3000.0);
    assert_eq!(limit_with([top, suite].concat(), ""), 4000.0);
    assert_eq!(limit_with([top, suite, group].concat(), ""), 5000.0);
    assert_eq!(limit_with([top, suite, group].concat(), "-t 1.5"), 1500.0);
    assert_eq!(
        limit_with([top, suite].concat(), "--time-scale 2.5"),
        10_000.0
    );
}

#[test]
fn the_file_is_read_however_it_was_saved() {
    let text = "# 제한\n[suite.a]\ntime-limit = '3s'\n";
    let korean = encoding_rs::EUC_KR.encode(text).0.into_owned();
    for bytes in [
        utf16(text),
        korean,
        format!("\u{FEFF}{}", text.trim().replace('\n', "\r\n")).into(),
    ] {
        assert_eq!(limit_with(bytes, ""), 3000.0);
    }
}

#[test]
fn a_mistake_points_at_its_line_and_gives_the_fix() {
    let lab = Lab::new();
    lab.case("a/1", "1", "1");
    for (line, fix) in [
        ("time_limit = '2s'", "did you mean `time-limit`"),
        ("timelimit = 2", "did you mean `time-limit`"),
        ("time-limit = '2 fortnights'", "such as 2s"),
        ("memory-limit = -1", "such as 256MiB"),
        ("compare = 'token'", "`tokens`"),
        ("engine = 'forest'", "magical-forest"),
        ("jobs = 2", "move it to the top"),
        ("solver = “cat”", "straight quotation marks"),
        (r#"solver = "C:\Users\x.py""#, "write paths with /"),
    ] {
        lab.write("harness.toml", format!("# settings\n[suite.a]\n{line}\n"));
        lab.run("-s cat")
            .exits(2)
            .warns("harness.toml:3:")
            .warns(line)
            .warns(fix);
    }
}

#[test]
fn the_nearest_file_is_found_and_its_paths_start_beside_it() {
    let lab = Lab::new();
    lab.write("data/1.in", "1")
        .write("data/1.out", "1")
        .script("bin/solve", "cat")
        .write("deep/er/x", "");
    lab.write(
        "harness.toml",
        "cases = 'data'\nsolver = 'bin/solve'\njunit = 'r.xml'",
    );
    finish(lab.command("").current_dir(lab.path("deep/er")))
        .exits(0)
        .says("1 of 1 passed");
    assert!(lab.path("r.xml").exists());
    finish(
        lab.command("--config project/harness.toml")
            .current_dir(lab.path("..")),
    )
    .exits(0);
}

#[test]
fn settings_that_would_be_passed_over_are_named() {
    let lab = Lab::new();
    lab.case("a/1", "1", "1")
        .write("harness.toml.txt", "")
        .run("-s cat")
        .exits(2)
        .warns("rename it");
    lab.write("harness.toml", "[suite.typo]\ntime-limit = 1")
        .run("-s cat")
        .exits(0)
        .warns("[suite.typo]");
    lab.write("harness.toml", "[suite.a.group.typo]")
        .run("-s cat")
        .exits(2)
        .warns("the group typo has no cases");
}

#[test]
fn a_suite_can_turn_raw_off() {
    let lab = Lab::new();
    lab.case("a/1", "1\r\n", "2").case("b/1", "1\r\n", "3");
    lab.write("harness.toml", "raw = true\nsuite.a.raw = false")
        .judge("-s 'wc -c' --compare tokens")
        .verdicts("AC AC");
}

#[test]
fn a_references_time_limit_is_scaled_once() {
    let lab = Lab::new();
    lab.install("probe").script("gen", "echo spin 3000");
    lab.run("stress -s cat --against probe --gen gen --checker-time-limit 100ms --time-scale 2 --runs 1")
        .exits(2)
        .warns("time limit of 200 ms");
}
