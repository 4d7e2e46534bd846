//! The list of commands, and the parsing of the command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::shared::options::{
    JUDGING, OptionSet, PathsAndOptions, REPEATED_IN_RERUN, SharedOptions, TypedOptions,
};
use super::{add, audit, bless, completions, doctor, r#gen, grade, help, init, kit};
use super::{list, listen, report, review, run, solve, stress, r#try};
use crate::text::{quote, show};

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
    /// Judge a solution on the test cases (the default)
    Run(PathsAndOptions),
    /// List the test cases
    List(PathsAndOptions),
    /// Solve one input of a built-in problem, and draw its steps
    Solve(solve::Arguments),
    /// Judge a whole class, and write a gradebook and feedback
    Grade(grade::Arguments),
    /// Mark, comment and settle a graded class in the browser
    Review(review::Arguments),
    /// Write what students need to check their own solutions
    Kit(kit::Arguments),
    /// Find a failing input, and shrink it
    Stress(stress::Arguments),
    /// Write random test cases for a built-in problem
    Gen(r#gen::Arguments),
    /// Check a problem's inputs and solutions, and which known mistakes its cases miss
    Audit(PathsAndOptions),
    /// Write the missing expected outputs with a solution that you trust
    Bless(bless::Arguments),
    /// Merge JSON reports, and write them in other formats
    Report(report::Arguments),
    /// Start a folder for a problem
    Init(init::Arguments),
    /// Save a pasted input and expected output as a test case
    Add(add::Arguments),
    /// Save the problems that the browser extension Competitive Companion sends
    Listen(listen::Arguments),
    /// Build a solver and run it once, showing all that it prints
    Try(r#try::Arguments),
    /// Check the sandbox and the languages on this machine
    Doctor(SharedOptions),
    /// Print a shell's completion script
    Completions(completions::Arguments),
    /// Print the manual page, for `man -l -`
    Man,
}

/// The shared options that a command accepts, or `None` if it has only options of its own.
fn accepted_options(command: &str) -> Option<OptionSet> {
    Some(match command {
        "add" => add::OPTIONS,
        "audit" => audit::OPTIONS,
        "bless" => bless::OPTIONS,
        "doctor" => doctor::OPTIONS,
        "grade" => grade::OPTIONS,
        "kit" => kit::OPTIONS,
        "list" => list::OPTIONS,
        "listen" => listen::OPTIONS,
        "report" => report::OPTIONS,
        "run" => run::OPTIONS,
        "stress" => stress::OPTIONS,
        "try" => r#try::OPTIONS,
        _ => return None,
    })
}

/// The commands as users see them: options under their headings, and refused options hidden.
pub fn documented() -> clap::Command {
    let harness = help::arrange_options(Cli::command(), run::OPTIONS);
    harness.mut_subcommands(|command| match accepted_options(command.get_name()) {
        Some(accepted) => help::arrange_options(command, accepted),
        None => command,
    })
}

/// A parsed command line.
pub struct CommandLine {
    pub command: Command,
    pub typed: TypedOptions,
}

/// Exits after printing the help or a usage error.
pub fn parse() -> CommandLine {
    let mut words: Vec<_> = std::env::args_os().collect();
    let mut matches = match_words(&words);
    if let Some(place) = late_command(&matches, &words) {
        words[1..=place].rotate_right(1);
        matches = match_words(&words);
    }
    refuse_unknown_command(&matches);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let command = cli.command.unwrap_or(Command::Run(cli.run));

    let (name, matches) = matches.subcommand().unwrap_or(("run", &matches));
    let mut typed = TypedOptions::default();
    if let Some(accepted) = accepted_options(name) {
        for option in given_options(matches) {
            if !accepted.contains(&option) {
                refuse(&option, name);
            }
            if is_repeated(&option, &command) {
                typed.rerun += &as_typed(&option, matches);
            }
            if JUDGING.contains(&option) {
                typed.judging.extend(as_arguments(&option, matches));
            }
        }
    }
    CommandLine { command, typed }
}

/// Arranging the help takes time, so it is done only when clap has something to print.
fn match_words(words: &[OsString]) -> ArgMatches {
    match Cli::command().try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(_) if words.iter().any(|word| word == "-h") => {
            help::arrange_commands(help::shortened(documented()), true).get_matches_from(words)
        }
        Err(_) => help::arrange_commands(documented(), false).get_matches_from(words),
    }
}

/// The place of a command that follows options, as in `harness -q list`, and was taken for a PATH.
fn late_command(matches: &ArgMatches, words: &[OsString]) -> Option<usize> {
    let first_path = matches.get_one::<PathBuf>("paths")?;
    let is_command = first_path.to_str().is_some_and(Command::has_subcommand);
    if !is_command || first_path.exists() {
        return None;
    }
    words.iter().rposition(|word| word == first_path)
}

/// Other tools' commands, and what does their job here.
const NEAREST_COMMANDS: &[(&str, &str)] = &[
    ("test", "`harness` alone judges your solution"),
    ("judge", "`harness` alone judges your solution"),
    ("check", "`harness` alone judges your solution"),
    (
        "submit",
        "it submits nothing, and `harness` alone judges your solution here",
    ),
    (
        "download",
        "`harness listen` takes a problem from the browser, and `harness init boj/1000` links to one",
    ),
    ("new", "`harness init` starts a problem"),
];

/// A plain word that is no file is more likely a command than a PATH.
fn refuse_unknown_command(matches: &ArgMatches) {
    let first_path = matches.get_one::<PathBuf>("paths");
    let Some(word) = first_path
        .filter(|path| path.symlink_metadata().is_err())
        .and_then(|it| it.to_str())
    else {
        return;
    };
    let known = NEAREST_COMMANDS.iter().find(|(name, _)| *name == word);
    let misspelt = || {
        let command = Cli::command();
        let mut names = command.get_subcommands().map(clap::Command::get_name);
        let near =
            names.find(|name| word.len() > 2 && strsim::damerau_levenshtein(name, word) == 1)?;
        Some(format!("did you mean `harness {near}`?"))
    };
    if let Some(advice) = known
        .map(|(_, advice)| advice.to_string())
        .or_else(misspelt)
    {
        let problem = format!(
            "there is no command, file or folder called {}; {advice}",
            show(word)
        );
        documented()
            .error(ErrorKind::InvalidSubcommand, problem)
            .exit()
    }
}

/// The shared options that the user typed.
fn given_options(matches: &ArgMatches) -> Vec<Arg> {
    let mut options = SharedOptions::definitions();
    options.retain(|option| {
        matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
    });
    options
}

fn refuse(option: &Arg, command: &str) -> ! {
    let long = option.get_long().unwrap_or_default();
    let advice = match (command, long) {
        ("stress", "count") => "--runs sets how many inputs it tries",
        _ => "leave it out",
    };
    let problem = format!("--{long} has no meaning for `harness {command}`; {advice}");
    documented()
        .error(ErrorKind::ArgumentConflict, problem)
        .exit()
}

fn is_repeated(option: &Arg, command: &Command) -> bool {
    if matches!(command, Command::Stress(_)) && stress::MAKING_CASES.contains(option) {
        return false;
    }
    REPEATED_IN_RERUN.contains(option)
}

/// The option and its values as words of a command, each with a space before it.
fn as_typed(option: &Arg, matches: &ArgMatches) -> String {
    let flag = match option.get_short() {
        Some(short) => format!("-{short}"),
        None => format!("--{}", option.get_long().unwrap_or_default()),
    };
    match values_of(option, matches) {
        Some(values) => values
            .iter()
            .map(|value| format!(" {flag} {}", quote(value)))
            .collect(),
        None => format!(" {flag}"),
    }
}

/// With `=`, so that a value may start with `-`.
fn as_arguments(option: &Arg, matches: &ArgMatches) -> Vec<String> {
    let flag = format!("--{}", option.get_long().unwrap_or_default());
    match values_of(option, matches) {
        Some(values) => values
            .iter()
            .map(|value| format!("{flag}={value}"))
            .collect(),
        None => vec![flag],
    }
}

/// `None` for a switch.
fn values_of(option: &Arg, matches: &ArgMatches) -> Option<Vec<String>> {
    let allows_values = option
        .get_num_args()
        .is_none_or(|count| count.takes_values());
    if !option.get_action().takes_values() || !allows_values {
        return None;
    }
    let values = matches.get_raw(option.get_id().as_str())?;
    Some(values.map(|value| value.to_string_lossy().into()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_that_parses_the_shared_options_says_which_it_accepts() {
        for command in Cli::command().get_subcommands() {
            let name = command.get_name();
            let mut options = command.get_arguments();
            let parses_them = options.any(|option| option.get_id() == "config");
            assert_eq!(accepted_options(name).is_some(), parses_them, "{name}");
        }
    }

    #[test]
    fn a_new_option_reaches_each_command_that_runs_a_solver() {
        let new_option = Arg::new("new_option");
        for name in ["run", "grade", "stress", "bless", "audit", "try"] {
            let accepted = accepted_options(name).unwrap();
            assert!(accepted.contains(&new_option), "{name}");
        }
        assert!(!add::OPTIONS.contains(&new_option));
    }
}
