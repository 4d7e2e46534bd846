//! Parses the command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::project::{PathsAndOptions, SharedOptions};
use super::{add, r#gen, help, init, listen, report, solve};
use super::{bless, grade, stress, r#try};
use crate::text::quote;

/// A local judge: runs a solver on a folder of test cases, in a sandbox, and says what is wrong
#[derive(Parser)]
#[command(name = "harness", version, args_conflicts_with_subcommands = true, max_term_width = 110, after_help = AFTER_HELP)]
#[command(override_usage = "harness [run] [PATH]... [OPTIONS]\n       harness <COMMAND> ...")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: PathsAndOptions,
}

const AFTER_HELP: &str = "\
Exit codes: 0 all passed, 1 the solver failed a case, 2 no true result can be given, 130 or 143 interrupted.

Examples:
  harness                               judge the source here on the cases here
  harness main.cpp                      judge main.cpp
  harness tests.zip -s main.py -t 1s    judge main.py on a downloaded archive
  harness grade class.zip --out grades  grade a class
  harness -q --junit harness.xml        judge in a CI job";

#[derive(Subcommand)]
pub enum Command {
    /// Judge the cases (the default)
    Run(PathsAndOptions),
    /// Print the cases' ids
    List(PathsAndOptions),
    /// Answer one input with a built-in engine, or draw its run
    Solve(solve::Arguments),
    /// Judge a whole class, and write a gradebook and feedback
    Grade(grade::Arguments),
    /// Write what students need to check their own work
    Kit(super::kit::Arguments),
    /// Find a failing input, and shrink it
    Stress(stress::Arguments),
    /// Write seeded cases for a built-in engine
    Gen(r#gen::Arguments),
    /// Check a problem's inputs and solutions, and which known mistakes its cases miss
    Audit(PathsAndOptions),
    /// Write the missing answers, from an engine or a solver
    Bless(bless::Arguments),
    /// Merge JSON reports, and render them again
    Report(report::Arguments),
    /// Start a problem
    Init(init::Arguments),
    /// Save a pasted input and answer as the next case
    Add(add::Arguments),
    /// Save the problems that the browser extension Competitive Companion sends
    Listen(listen::Arguments),
    /// Build a solver and run it once, showing all that it prints
    Try(r#try::Arguments),
    /// Say what this machine enforces, and which languages it has
    Doctor(SharedOptions),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, for `man -l -`
    Man,
}

const FINDING: &[&str] = &["filter", "exclude", "input_pattern", "answer_pattern"];
const REPORTS: &[&str] = &["junit", "json", "html"];
const DISPLAY: &[&str] = &["color", "quiet", "verbose", "side_by_side"];
const RUN_ONLY: &[&str] = &["watch", "keep", "shrink", "fail_fast", "show_hidden"];

#[rustfmt::skip]
const RUNNING: &[&str] = &[
    "solver", "dialect", "encoding", "function", "include", "input_file", "output_file", "provide", "build", "build_time_limit", "run",
    "time_limit", "memory_limit", "stack_limit", "output_limit", "disk_limit", "time_scale",
    "sandbox", "allow_read", "allow_write", "allow_env",
];
const PROBLEM: &[&str] = &["problem", "archive", "count", "seed"];

fn applies(command: &str, option: &str) -> bool {
    let among = |lists: &[&[&str]]| lists.iter().any(|list| list.contains(&option));
    match command {
        "run" | "grade" | "bless" | "audit" if option == "generator" => false,
        "list" | "report" if option == "encoding" => true,
        "list" => among(&[FINDING, PROBLEM, &["config", "shard", "color", "engine"]]),
        "try" => among(&[RUNNING, &["config", "color", "quiet"]]),
        "doctor" | "add" | "listen" => among(&[&["config", "color"]]),
        "kit" => among(&[&["config", "color", "provide", "sandbox"]]),
        "report" => among(&[REPORTS, DISPLAY]),
        "grade" => !among(&[RUN_ONLY, &["solver"]]),
        "stress" => !among(&[
            RUN_ONLY,
            REPORTS,
            FINDING,
            &["shard", "raw", "side_by_side", "count", "suggest"],
        ]),
        "bless" | "audit" => !among(&[
            RUN_ONLY,
            REPORTS,
            &["shard", "no_diagnosis", "suggest", "side_by_side"],
        ]),
        _ => true,
    }
}

pub fn common_options() -> Vec<clap::Arg> {
    SharedOptions::augment_args(clap::Command::new(""))
        .get_arguments()
        .cloned()
        .collect()
}

/// With each command's help cut to the options that it takes.
pub fn command() -> clap::Command {
    let common = common_options();
    help::group_options(Cli::command())
        .mut_arg("generator", |option| option.hide(true))
        .mut_subcommands(|command| {
            let name = command.get_name().to_string();
            help::group_options(command).mut_args(|option| {
                let foreign = common.iter().any(|one| one.get_id() == option.get_id())
                    && !applies(&name, option.get_id().as_str());
                option.hide(foreign)
            })
        })
}

pub struct CommandLine {
    pub command: Command,
    /// The options that were given and that bear on a verdict, each with a space before it.
    pub repeatable: String,
}

pub fn parse() -> CommandLine {
    let mut words: Vec<_> = std::env::args_os().collect();
    let mut matches = help::group_commands(command()).get_matches_from(&words);
    if let Some(at) = late_command(&matches, &words) {
        words[1..=at].rotate_right(1);
        matches = command().get_matches_from(&words);
    }
    let (name, own) = matches.subcommand().unwrap_or(("run", &matches));
    let given: Vec<_> = common_options()
        .into_iter()
        .filter(|option| was_given(own, option))
        .collect();
    if let Some(option) = given
        .iter()
        .find(|option| !applies(name, option.get_id().as_str()))
    {
        let problem = format!(
            "--{} has no meaning for `harness {name}`; leave it out",
            option.get_long().unwrap_or_default()
        );
        command().error(ErrorKind::ArgumentConflict, problem).exit();
    }
    let passing = [
        REPORTS,
        DISPLAY,
        RUN_ONLY,
        &["filter", "exclude", "shard", "jobs", "suggest"],
    ]
    .concat();
    // A case that `stress` has saved needs nothing to make it.
    let making: &[&str] = if name == "stress" {
        &["generator", "against", "validator", "seed"]
    } else {
        &[]
    };
    let lasting = given
        .iter()
        .filter(|option| !making.contains(&option.get_id().as_str()))
        .filter(|option| {
            !passing.contains(&option.get_id().as_str()) || option.get_id() == "show_hidden"
        });
    let repeatable = lasting.map(|option| spell(own, option)).collect();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    CommandLine {
        command: cli.command.unwrap_or(Command::Run(cli.run)),
        repeatable,
    }
}

/// The place of a command that follows options, as in `harness -q list`, and was taken for a PATH.
fn late_command(matches: &ArgMatches, words: &[OsString]) -> Option<usize> {
    let first = matches
        .get_one::<PathBuf>("paths")
        .filter(|path| !path.exists())?;
    command().find_subcommand(first)?;
    words.iter().rposition(|word| word == first)
}

fn was_given(matches: &ArgMatches, option: &clap::Arg) -> bool {
    matches.ids().any(|id| id == option.get_id())
        && matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
}

fn spell(matches: &ArgMatches, option: &clap::Arg) -> String {
    let flag = option.get_short().map_or_else(
        || format!("--{}", option.get_long().unwrap_or_default()),
        |short| format!("-{short}"),
    );
    if !option.get_action().takes_values()
        || option
            .get_num_args()
            .is_some_and(|count| !count.takes_values())
    {
        return format!(" {flag}");
    }
    let values = matches
        .get_raw(option.get_id().as_str())
        .into_iter()
        .flatten();
    values
        .map(|value| format!(" {flag} {}", quote(&value.to_string_lossy())))
        .collect()
}
