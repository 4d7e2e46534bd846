//! Sorts the commands and options in `--help` by who uses them.

use std::fmt::Write;

use clap::Command;

use super::shared::options::{OptionSet, SharedOptions};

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

/// clap has only one heading for commands, so its own list is hidden. Completions need it shown.
pub fn arrange_commands(harness: Command) -> Command {
    let header = harness.get_styles().get_header();
    let literal = harness.get_styles().get_literal();
    let mut list = String::new();
    for (title, names) in COMMANDS {
        _ = writeln!(list, "{header}{title}:{header:#}");
        for name in names {
            if let Some(command) = harness.find_subcommand(name) {
                let about = command.get_about().unwrap_or_default();
                _ = writeln!(list, "  {literal}{name:13}{literal:#}{about}");
            }
        }
        list.push('\n');
    }
    let template =
        format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{{all-args}}{{after-help}}");
    harness
        .help_template(template)
        .mut_subcommands(|command| command.hide(true))
}
