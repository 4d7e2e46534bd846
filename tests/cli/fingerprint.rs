//! Every setting that can change a verdict has its cases judged again, and no other does.

use std::collections::BTreeSet;

use crate::support::*;

const SUITE: &str = "suite.echo";
const GROUP: &str = "suite.echo.group.all";
const LANGUAGE: &str = "language.sh";
const CHECKED: &str = "checker = 'check'\n";

/// A table, what it holds already, a line to add, and whether that can change a verdict.
#[rustfmt::skip]
const KEYS: &[(&str, &str, &str, bool)] = &[
    (SUITE, "", "input-file = 'input.txt'", true),
    (SUITE, "", "input-file = 'auto'", true),
    (SUITE, "", "input-file = '-'", false),
    (SUITE, "", "stack-limit = 1", true),
    (SUITE, "", "include = 'data'", true),
    (SUITE, "", "compare = 'json'", true),
    (SUITE, "", "compare = 'marks'", true),
    (SUITE, "", "output-file = 'output.txt'", true),
    (SUITE, "", "time-limit = 3", true),
    (SUITE, "", "memory-limit = 100", true),
    (SUITE, "", "output-limit = 100", true),
    (SUITE, "", "disk-limit = 100", true),
    (SUITE, "", "compare = 'tokens'", true),
    (SUITE, "", "compare = 'exact'", true),
    (SUITE, "compare = 'tokens'\n", "tolerance = 1e-6", true),
    (SUITE, "", "checker = 'check'", true),
    (SUITE, "", "interactor = 'check'", true),
    (SUITE, "", "protocol = 'icpc'", true),
    (SUITE, CHECKED, "protocol = 'oj'", true),
    (SUITE, "protocol = 'icpc'\n", "checker-args = 'case_sensitive'", true),
    (SUITE, CHECKED, "checker-args = 'x'", true),
    (SUITE, CHECKED, "checker-points = 2", true),
    (SUITE, CHECKED, "checker-time-limit = 9", true),
    (SUITE, CHECKED, "checker-memory-limit = 999", true),
    (SUITE, "", "raw = true", true),
    (SUITE, "", "compare = 'contains'", true),
    (SUITE, "compare = 'numbers'\n", "tolerance = 0.5", true),
    (SUITE, "", "ignore-case = true", true),
    (SUITE, "", "provide = 'data'", true),
    (SUITE, "", "run = 'sh kim.sh'", true),
    (SUITE, "run = 'sh kim.sh'\n", "build = 'true'", true),
    (SUITE, "", "case.more = { exit = 0 }", true),
    (SUITE, "run = 'true'\n", "setup = 'true'", true),
    (SUITE, "run = 'true'\n", "unit-tests = 'touch {junit}'\ntest-list = ['one']", true),
    (SUITE, "run = 'true'\nbuild = 'true'\n", "build-time-limit = 99", false),
    (SUITE, "", "allow-read = 'data'", true),
    (SUITE, "", "allow-write = 'data'", true),
    (SUITE, "", "allow-env = 'MODE=fast'", true),
    (SUITE, "", "problem = '17837'", true),
    (SUITE, "", "problem = ''", false),
    (SUITE, "", "compare = 'any-order'", true),
    (SUITE, "", "solver = 'cat'", false),
    (SUITE, "", "engine = 'new-game-2'", false),
    (SUITE, "", "input-pattern = '{name}.in'\nanswer-pattern = '{name}.out'", false),
    (SUITE, "", "submission = '*.sh'", false),
    (SUITE, "", "wrong.mute = { solver = 'true', note = 'It says nothing.' }", false),
    (SUITE, "", "dialect = 'strict'", true),
    (SUITE, "", "against = 'cat'\ngen = 'echo'\nvalidator = 'true'", false),
    (GROUP, "", "requires = ['all']", false),
    (GROUP, "", "time-limit = 3", true),
    (GROUP, "", "memory-limit = 100", true),
    (GROUP, "", "output-limit = 100", true),
    (GROUP, "", "points = 5", false),
    (GROUP, "", "scoring = 'all'", false),
    (GROUP, "", "hidden = true", false),
    (LANGUAGE, "", "compile = 'sh -n {source}'", true),
    (LANGUAGE, "", "env = ['MODE=fast']", true),
    (LANGUAGE, "", "version = \"-c 'echo 2'\"", true),
    (LANGUAGE, "", "time-multiplier = 2", true),
    (LANGUAGE, "", "extra-time = 1", true),
    (LANGUAGE, "", "extra-memory = 1", true),
    (LANGUAGE, "", "memory-multiplier = 2", true),
    (LANGUAGE, "", "dialects.other = 'ksh'", false),
    (LANGUAGE, "", "out-of-memory = ['no room']", true),
    (LANGUAGE, "", "install = 'ask for a shell'", false),
    (LANGUAGE, "", "sample = 'true'", false),
    (LANGUAGE, "", "compile-time-limit = 99", false),
    (LANGUAGE, "", "extensions = ['sh', 'ksh']", false),
    (LANGUAGE, "", "entry = 'main'", false),
    (LANGUAGE, "", "tools = ['ksh']\nlocate = '--where'", false),
    (LANGUAGE, "", "include-pattern = 'source (.+)'\ninclude-files = ['{name}']\nheaders = ['inc']", false),
];

fn graded(settings: &str) -> Lab {
    let lab = Lab::new();
    lab.case("echo/all/1", "1\n", "1\n")
        .write("in/kim.sh", "true")
        .write("data/x", "")
        .script("check", "true");
    lab.write("harness.toml", settings)
        .run("grade in --out out")
        .exits(0)
        .says("judged 1 case now");
    lab
}

fn settings(table: &str, lines: &str) -> String {
    let language = if table == LANGUAGE {
        ""
    } else {
        &format!("[{table}]\n")
    };
    format!("[language.sh]\nrun = 'sh {{source}}'\ndialects.strict = 'bash'\n{language}{lines}\n")
}

#[test]
fn each_key_that_can_change_a_verdict_changes_the_fingerprint_and_advice_does_not() {
    for (table, before, added, matters) in KEYS {
        let lab = graded(&settings(table, before));
        let ran = lab
            .write("harness.toml", settings(table, &format!("{before}{added}")))
            .run("grade in --out out");
        assert_eq!(
            !ran.after("judged ").starts_with('0'),
            *matters,
            "{added}: {ran}"
        );
    }
    for (options, settings) in [
        ("--time-scale 2", "sh"),
        ("--sandbox off", "sh"),
        ("", "sh -e"),
    ] {
        let lab = graded("language.sh.run = 'sh {source}'");
        lab.write(
            "harness.toml",
            format!("language.sh.run = '{settings} {{source}}'"),
        );
        let judged = usize::from(SANDBOXED || !options.contains("sandbox"));
        lab.run(&format!("grade in --out out {options}"))
            .says(&format!("judged {judged} case"));
    }
}

/// The harness lists the keys that it knows, so that a new one can't be forgotten here.
#[test]
fn the_table_above_has_every_key() {
    let lab = Lab::new();
    for (table, elsewhere) in [
        (SUITE, ["skip", "group", "function"]),
        (GROUP, ["checker-args"; 3]),
        (LANGUAGE, ["run"; 3]),
    ] {
        let ran = lab
            .write("harness.toml", format!("[{table}]\nzzz = 1"))
            .run("list");
        let known = ran
            .stderr
            .split_once("the keys here are ")
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap();
        let lines = KEYS
            .iter()
            .filter(|row| row.0 == table)
            .flat_map(|row| row.2.lines());
        let tried: BTreeSet<_> = lines
            .map(|line| line.split([' ', '.']).next().unwrap())
            .chain(elsewhere)
            .collect();
        assert_eq!(known.split(", ").collect::<BTreeSet<_>>(), tried);
    }
}
