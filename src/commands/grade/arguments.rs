//! The command line of `harness grade`.

use std::path::PathBuf;

use clap::Args;

use super::remembered::Remembered;
use crate::commands::shared::class_outputs::ClassOutputs;
use crate::commands::shared::options::SharedOptions;
use crate::config::{Factor, Penalty};
use crate::text::show_path;

#[derive(Args, Clone)]
pub struct Arguments {
    /// Name the folder or the zip with the students' submissions. [default: as last time]
    pub(super) submissions: Option<PathBuf>,
    /// Take the test cases from this folder or zip. [default: cases/]
    #[arg(long, value_name = "PATH")]
    pub(super) cases: Vec<PathBuf>,
    /// Write the gradebook, the reports and the feedback in this folder.
    ///
    /// The folder also keeps every result, so a second run judges only what has changed.
    #[arg(long, value_name = "DIR")]
    pub(super) out: PathBuf,
    /// Read your scores and notes from this CSV or .xlsx file. [default: DIR/overrides.csv]
    ///
    /// Later runs remember it.
    #[arg(long, value_name = "FILE")]
    pub(super) overrides: Option<PathBuf>,
    /// Scale the scores to this maximum. [default: the points of the cases]
    ///
    /// Later runs remember it.
    #[arg(long, value_name = "N")]
    pub(super) total: Option<Factor>,
    /// Take this much off for each day of lateness, as points or as 10%. [default: none]
    ///
    /// Later runs remember it.
    #[arg(long, value_name = "COST")]
    pub(super) late_penalty: Option<Penalty>,
    /// Judge one student again, by name or id, and show every result. [default: everyone]
    #[arg(long, value_name = "ID", conflicts_with = "shard")]
    pub(super) student: Option<String>,
    /// `harness review` starts this command, and writes a `Request` to its stdin.
    #[arg(long, hide = true)]
    pub(super) for_review: bool,
    #[command(flatten)]
    pub(super) class_outputs: ClassOutputs,
    #[command(flatten)]
    pub(super) options: SharedOptions,
}

impl Arguments {
    /// With no SUBMISSIONS, the paths that are left out come from the last grading.
    pub(super) fn or_remembered(&self, last: &Remembered) -> Self {
        let mut args = self.clone();
        if args.submissions.is_none() {
            args.submissions.clone_from(&last.submissions);
            args.class_outputs.roster = args.class_outputs.roster.or(last.roster.clone());
            args.options.config = args.options.config.or(last.config.clone());
            if args.cases.is_empty() {
                args.cases.clone_from(&last.cases);
            }
        }
        args
    }

    /// Names the paths that `given` left out.
    pub(super) fn remembered_paths(&self, given: &Self) -> String {
        let mut paths = Vec::new();
        let mut add = |what: &str, path: Option<&PathBuf>, is_given: bool| {
            if let Some(path) = path.filter(|_| !is_given) {
                paths.push(format!("{what} {}", show_path(path)));
            }
        };
        add("submissions", self.submissions.as_ref(), false);
        let roster = self.class_outputs.roster.as_ref();
        add("roster", roster, given.class_outputs.roster.is_some());
        add(
            "settings",
            self.options.config.as_ref(),
            given.options.config.is_some(),
        );
        for path in &self.cases {
            add("cases", Some(path), !given.cases.is_empty());
        }
        format!("remembered from the last grading: {}", paths.join(", "))
    }
}
