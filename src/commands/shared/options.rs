//! The options that commands share, and how a command says which of them it accepts.
//!
//! Each command's file has a constant `OPTIONS`. A command that runs a solver lists the options
//! that it refuses, so a new field of `SuiteOptions` or `RunOptions` reaches it with no edit.

use std::path::PathBuf;

use clap::{Arg, Args};

use crate::config::{RunOptions, SuiteOptions};

/// The arguments of a command that works on test cases.
#[derive(Args)]
pub struct PathsAndOptions {
    /// Name the test cases, and the solver's source file. [default: the ones here]
    ///
    /// The cases may be folders, zips or input files.
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub options: SharedOptions,
}

/// Every shared option. Commands parse them all, so that one which is refused gets a clear message.
#[derive(Args, Clone, Default)]
pub struct SharedOptions {
    /// Read the settings from this file. [default: the nearest harness.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub suite: SuiteOptions,
    #[command(flatten)]
    pub run: RunOptions,
}

impl SharedOptions {
    /// clap's definition of each option.
    pub fn definitions() -> Vec<Arg> {
        let command = Self::augment_args(clap::Command::new(""));
        command.get_arguments().cloned().collect()
    }

    /// Whether `command` takes them. One that does not may have options of its own with their names.
    pub fn are_in(command: &clap::Command) -> bool {
        command.get_arguments().any(|it| it.get_id() == "config")
    }
}

/// Some of the shared options. Make one with `group!`.
#[derive(Clone, Copy)]
pub struct OptionGroup {
    /// The names of the fields, which clap uses as ids.
    pub ids: &'static [&'static str],
}

/// An `OptionGroup` of fields of `SharedOptions`, as in `group![config, run.color]`.
/// A field that does not exist is a compile error.
macro_rules! group {
    ($($($name:ident).+),+ $(,)?) => {
        const {
            use $crate::commands::shared::options::{OptionGroup, SharedOptions};
            $(_ = std::mem::offset_of!(SharedOptions, $($name).+);)+
            OptionGroup {
                ids: &[$(*[$(stringify!($name)),+].last().unwrap()),+],
            }
        }
    };
}
pub(crate) use group;

pub const BASIC: OptionGroup = group![config, run.color, run.debug];
pub const FILTERS: OptionGroup = group![run.filter, run.exclude];
pub const FILE_PATTERNS: OptionGroup = group![suite.input_pattern, suite.answer_pattern];
pub const PROBLEM: OptionGroup = group![suite.problem, run.archive, run.count, run.seed];
pub const REPORT_FILES: OptionGroup = group![run.junit, run.json, run.html];
pub const DISPLAY: OptionGroup = group![run.color, run.quiet, run.verbose, run.side_by_side];
pub const DIAGNOSIS: OptionGroup = group![run.no_diagnosis, run.suggest];
pub const STRESS_ONLY: OptionGroup = group![suite.generator];
pub const RUN_ONLY: OptionGroup = group![
    run.watch,
    run.keep,
    run.shrink,
    run.fail_fast,
    run.show_hidden
];
pub const CHECKING: OptionGroup = group![
    suite.compare,
    suite.tolerance,
    suite.ignore_case,
    suite.checker,
    suite.interactor,
    suite.protocol,
    suite.checker_args,
    suite.checker_points,
    suite.checker_time_limit,
    suite.checker_memory_limit,
];

/// A choice among the shared options, such as the ones that a command accepts.
#[derive(Clone, Copy)]
pub enum OptionSet {
    Only(&'static [OptionGroup]),
    AllExcept(&'static [OptionGroup]),
}

impl OptionSet {
    pub fn contains(self, option: &Arg) -> bool {
        let id = option.get_id().as_str();
        let lists_it = |group: &OptionGroup| group.ids.contains(&id);
        match self {
            Self::Only(groups) => groups.iter().any(lists_it),
            Self::AllExcept(groups) => !groups.iter().any(lists_it),
        }
    }
}

/// The shared options that the user typed, as other commands need them.
#[derive(Default)]
pub struct TypedOptions {
    /// Those of `REPEATED_IN_RERUN` as a shell would take them, each with a space before it.
    pub rerun: String,
    /// Those of `JUDGING`, one argument each.
    pub judging: Vec<String>,
}

/// The options that `harness review` grades with again.
pub const JUDGING: OptionSet = OptionSet::AllExcept(&[REPORT_FILES, DISPLAY, BASIC]);

/// The options that a printed rerun command repeats, since they can change a case's result.
pub const REPEATED_IN_RERUN: OptionSet = OptionSet::AllExcept(&[
    REPORT_FILES,
    DISPLAY,
    FILTERS,
    group![run.watch, run.keep, run.shrink, run.fail_fast],
    group![run.shard, run.jobs, run.suggest, run.debug],
]);
