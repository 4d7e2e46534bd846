//! Sorts the commands and options in `--help` by who uses them.

use std::fmt::Write;

use clap::Command;

const COMMANDS: [(&str, &[&str]); 4] = [
    (
        "Commands for learners",
        &["run", "try", "add", "listen", "init", "stress", "solve"],
    ),
    (
        "Commands for teachers and problem setters",
        &["grade", "kit", "bless", "gen", "audit"],
    ),
    ("Commands for CI", &["list", "report"]),
    ("Commands for setting up", &["doctor", "completions", "man"]),
];

/// An option's own heading, and the title that is shown for it, in order.
const OPTIONS: [(&str, &str); 9] = [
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

/// clap shows headings in the order of their first options, and puts a changed option last.
pub fn group_options(mut command: Command) -> Command {
    for (heading, title) in OPTIONS {
        let own = command
            .get_arguments()
            .filter(|option| option.get_help_heading() == Some(heading));
        for id in Vec::from_iter(own.map(|option| option.get_id().clone())) {
            command = command.mut_arg(id, |option| option.help_heading(title));
        }
    }
    command
}

/// clap has only one heading for commands, so its own list is hidden. Completions need it shown.
pub fn group_commands(command: Command) -> Command {
    let (mut list, styles) = (String::new(), command.get_styles());
    let (header, literal) = (styles.get_header(), styles.get_literal());
    for (title, names) in COMMANDS {
        _ = writeln!(list, "{header}{title}:{header:#}");
        for own in names
            .iter()
            .filter_map(|name| command.find_subcommand(name))
        {
            let about = own.get_about().unwrap_or_default();
            _ = writeln!(list, "  {literal}{:13}{literal:#}{about}", own.get_name());
        }
        list.push('\n');
    }
    command
        .help_template(format!(
            "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{{all-args}}{{after-help}}"
        ))
        .mut_subcommands(|own| own.hide(true))
}
