//! The pages of commands and of options are made from their definitions. `HARNESS_ACCEPT=1` writes them.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use regex::Regex;

use crate::support::*;

/// Each struct in `config/options/`, its heading, where its keys go, and a table to try them in.
#[rustfmt::skip]
const SECTIONS: [(&str, &str, &str, &str); 4] = [
    ("SuiteOptions", "For a suite", "These go at the top of the file, or in `[suite.NAME]` for one suite.", "[suite.a]"),
    ("RunOptions", "For a run", "These go at the top of the file.", ""),
    ("Layout", "For a project", "These go at the top of the file.", ""),
    ("GroupOptions", "For a group", "A group is a folder of cases in a suite. These go in `[suite.NAME.group.NAME]`.", "[suite.a.group.b]"),
];
/// The first of these that a field's type contains gives its name in the manual.
#[rustfmt::skip]
const TYPES: &[(&str, &str)] = &[
    ("BTreeMap", "a table"), ("Vec<PathBuf", "a list of paths"), ("Vec<", "a list of strings"), ("bool", "true or false"),
    ("<Time>", "a time"), ("<Size>", "a size"), ("PathBuf", "a path"), ("Spec", "a path or a command"), ("<u", "a whole number"),
    ("Jobs", "a whole number"), ("Factor", "a number"), ("Tolerance", "a number"), ("Points", "a number"), ("", "a string"),
];
const SCREEN_LINES: usize = 36;

struct Key {
    name: String,
    flags: String,
    kind: &'static str,
    default: String,
    description: String,
    example: String,
}

fn keys_of(name: &str) -> Vec<Key> {
    let paths = files(&Path::new(REPO).join("src/config/options"));
    let source = String::from_iter(paths.iter().map(|path| fs::read_to_string(path).unwrap()));
    let body = source
        .split_once(&format!("pub struct {name} {{\n"))
        .unwrap()
        .1;
    let body = body.split_once("\n}\n").unwrap().0;
    let field = Regex::new(r"(?s)(.*?)    pub (\w+): ([^\n]+)").unwrap();
    let comment =
        Regex::new(r"^(.+?) \[default: (.+?)\](.*) In harness.toml: `((\S+?)[ .].+)`$").unwrap();
    let mut keys = Vec::new();
    for found in field
        .captures_iter(body)
        .filter(|found| !found[1].contains("serde(skip)"))
    {
        let lines = found[1]
            .lines()
            .filter_map(|line| line.trim().strip_prefix("/// "));
        let text = Vec::from_iter(lines).join(" ");
        let parts = comment
            .captures(&text)
            .unwrap_or_else(|| panic!("{} lacks a default or an example", &found[2]));
        let name = parts[5].to_string();
        let flags = match (
            found[1].contains("short,"),
            found[1].contains("help_heading"),
        ) {
            (true, _) => format!("`-{}`, `--{name}`", &name[..1]),
            (false, true) => format!("`--{name}`"),
            (false, false) => "none".into(),
        };
        keys.push(Key {
            kind: TYPES
                .iter()
                .find(|(part, _)| found[3].contains(part))
                .unwrap()
                .1,
            default: parts[2].into(),
            description: format!("{}{}", &parts[1], &parts[3]),
            example: parts[4].into(),
            name,
            flags,
        });
    }
    keys
}

#[test]
fn the_page_of_options_is_current() {
    let mut page = String::from(
        "# Options and keys\n\n<!-- Generated from src/config/options/ by tests/cli/generated_pages.rs. -->\n\n\
         Each of these is a key of `harness.toml`, and most are also a flag. A suite is one problem, with its test cases.\n\
         A solver is the program that is judged. [The reference](reference.md) says which setting wins.\n",
    );
    for (name, heading, place, _) in SECTIONS {
        _ = write!(page, "\n## {heading}\n\n{place}\n");
        for Key {
            name,
            flags,
            kind,
            default,
            description,
            example,
        } in keys_of(name)
        {
            _ = write!(
                page,
                "\n### `{name}`\n\n{description}\n\n- Flag: {flags}\n- Type: {kind}\n- Default: {default}\n- Example: `{example}`\n"
            );
        }
    }
    assert_current("docs/options.md", &page);
}

#[test]
fn each_keys_example_is_read() {
    let lab = Lab::new();
    let is_read = |table: &str, line: &str| {
        let ran = lab
            .write("harness.toml", format!("{table}\n{line}"))
            .run("list nothing-here");
        !ran.stderr.contains("harness.toml:")
    };
    for (name, _, _, table) in SECTIONS {
        assert!(!is_read(table, "time-limit = true") && !is_read(table, "zzz = 1"));
        for key in keys_of(name) {
            assert!(is_read(table, &key.example), "{}", key.example);
        }
    }
}

#[test]
fn each_short_help_fits_a_screen_and_the_page_of_commands_is_current() {
    let lab = Lab::new();
    let help = |args: &str| {
        finish(lab.command(args).env("COLUMNS", "110"))
            .exits(0)
            .stdout
            .clone()
    };
    let overview = help("-h");
    let listed = overview.split_once("Commands:\n").unwrap().1.lines();
    let names = listed.map_while(|line| line.split_whitespace().next());
    let mut page = String::from(
        "# Commands\n\n<!-- Generated from each command's -h by tests/cli/generated_pages.rs. -->\n\n\
         Each command is shown with its own options and the commonest shared ones. [Options and keys](options.md) has the rest.\n",
    );
    let undescribed = Regex::new(r"(?m)^ +(-\w, )?[-<\[]\S+( <\S+>)?( +\[default.*)? *$").unwrap();
    for command in ["harness".to_string()]
        .into_iter()
        .chain(names.map(|name| format!("harness {name}")))
    {
        let text = help(&format!("{} -h", &command["harness".len()..]));
        assert!(text.lines().count() <= SCREEN_LINES, "{text}");
        assert!(!undescribed.is_match(&text), "{text}");
        _ = write!(page, "\n## `{command}`\n\n```text\n{text}```\n");
    }
    assert_current("docs/commands.md", &page);
}

#[test]
fn a_commands_own_option_is_shown_though_a_shared_one_has_its_name() {
    let lab = Lab::new();
    lab.run("solve -h").says("  <ENGINE>  ");
    lab.run("gen -h").says("--count").says("--seed");
    lab.run("init -h").says("--engine").says("--generator");
    lab.run("man").says("Write this many cases");
}
