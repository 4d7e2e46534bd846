//! Sorts the commands and options in `--help` by who uses them, and cuts `-h` down to one screen.

use std::fmt::Write;

use clap::Command;

use super::shared::options::{OptionSet, SharedOptions, group};

const COMMANDS: [(&str, &[&str]); 4] = [
    (
        "Commands for learners",
        &["run", "try", "add", "listen", "init", "stress", "solve"],
    ),
    (
        "Commands for teachers and problem setters",
        &["grade", "review", "kit", "bless", "gen", "audit"],
    ),
    ("Commands for CI", &["list", "report"]),
    ("Commands for setting up", &["doctor", "completions", "man"]),
];

/// An option's own heading, and the title that is shown for it, in order.
const HEADINGS: [(&str, &str); 9] = [
    ("Solver", "For learners: the solver"),
    ("Limits", "For learners: limits"),
    ("Cases", "For learners: the cases"),
    ("Output", "For learners: what a failure shows"),
    ("Assignments", "For teachers: assignments"),
    ("Sandbox", "For teachers: the sandbox"),
    ("Checking", "For problem setters: checking"),
    ("Making cases", "For problem setters: making cases"),
    ("CI", "For CI"),
];

/// Hides the shared options that are not `accepted`, and sorts the rest under their titles.
pub fn arrange_options(mut command: Command, accepted: OptionSet) -> Command {
    let shared = SharedOptions::definitions();
    // clap shows headings in the order of their first options, and puts a changed option last.
    for (heading, title) in HEADINGS {
        for option in &shared {
            if option.get_help_heading() == Some(heading) {
                command = command.mut_arg(option.get_id(), |option| option.help_heading(title));
            }
        }
    }
    command.mut_args(|option| {
        let is_shared = shared.iter().any(|one| one.get_id() == option.get_id());
        let is_refused = is_shared && !accepted.contains(&option);
        if is_refused {
            option.hide(true)
        } else {
            option
        }
    })
}

/// The shared options that `-h` shows for a command.
fn common_options(command: &str) -> OptionSet {
    match command {
        "harness" => OptionSet::Only(&[group![suite.time_limit, run.suggest]]),
        "run" => OptionSet::Only(&[
            group![
                suite.solver,
                suite.time_limit,
                suite.memory_limit,
                suite.compare,
                suite.tolerance,
                suite.checker
            ],
            group![
                suite.problem,
                run.filter,
                run.watch,
                run.suggest,
                run.shrink,
                run.junit,
                run.quiet,
                run.verbose
            ],
        ]),
        "stress" => OptionSet::Only(&[group![
            suite.generator,
            suite.against,
            suite.validator,
            suite.engine,
            run.seed
        ]]),
        "try" | "bless" | "audit" => OptionSet::Only(&[group![suite.solver, suite.time_limit]]),
        "report" => OptionSet::Only(&[group![run.junit, run.json, run.html]]),
        "list" => OptionSet::Only(&[group![run.filter, run.exclude]]),
        _ => OptionSet::Only(&[]),
    }
}

/// For `-h`: a command's own options and the commonest shared ones, under one heading.
pub fn shortened(command: Command) -> Command {
    let shared = SharedOptions::definitions();
    let name = command.get_name().to_string();
    let common = common_options(&name);
    let typed = if name == "harness" {
        String::new()
    } else {
        format!(" {name}")
    };
    let has_shared = SharedOptions::are_in(&command);
    let command = command.mut_args(|option| {
        let is_shared = has_shared && shared.iter().any(|one| one.get_id() == option.get_id());
        let is_hidden = option.is_hide_set() || is_shared && !common.contains(&option);
        option.hide(is_hidden).help_heading(None)
    });
    command
        .after_help(format!("`harness{typed} --help` explains every option."))
        .mut_subcommands(shortened)
}

/// clap has only one heading for commands, so its own list is hidden. Completions need it shown.
pub fn arrange_commands(harness: Command, is_short: bool) -> Command {
    let header = harness.get_styles().get_header();
    let literal = harness.get_styles().get_literal();
    let mut list = String::new();
    for (title, names) in COMMANDS {
        if !is_short {
            _ = writeln!(list, "{header}{title}:{header:#}");
        } else if list.is_empty() {
            _ = writeln!(list, "{header}Commands:{header:#}");
        }
        for name in names {
            if let Some(command) = harness.find_subcommand(name) {
                let about = command.get_about().unwrap_or_default();
                _ = writeln!(list, "  {literal}{name:13}{literal:#}{about}");
            }
        }
        list += if is_short { "" } else { "\n" };
    }
    list = list.trim_end().to_string() + "\n\n";
    let template =
        format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{{all-args}}{{after-help}}");
    harness
        .help_template(template)
        .mut_subcommands(|command| command.hide(true))
}
