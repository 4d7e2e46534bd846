//! `harness report`: merges JSON reports, and renders them again.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::shared::class_outputs::{ClassOutputs, note_changes, open_journal};
use super::shared::options::{DISPLAY, OptionSet, REPORT_FILES, SharedOptions, group};
use super::shared::report_files::ReportFiles;
use crate::grade::{MARKING, Marking, REPORT};
use crate::model::{Outcome, Report};
use crate::report::{Page, Verbosity, class, json, merge};
use crate::terminal::Console;
use crate::text::show_path;

pub const OPTIONS: OptionSet = OptionSet::Only(&[REPORT_FILES, DISPLAY, group![run.encoding]]);

#[derive(Args)]
pub struct Arguments {
    /// Name the reports that --json or `grade` wrote.
    ///
    /// If the run was split with --shard, give each part exactly once.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write the gradebook, the reports and the feedback pages in this folder. [default: none]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    class_outputs: ClassOutputs,
    #[command(flatten)]
    options: SharedOptions,
}

pub fn main(args: &Arguments) -> Result<Outcome> {
    let mut report = read_and_merge(&args.files)?;
    if let Some(out) = &args.out {
        apply_marks(&mut report, out)?;
    }
    if args.class_outputs.for_service().is_some() && report.runs.len() != 1 {
        bail!(
            "--gradescope and --classroom50 take the report of one submission, and this one has {}; grade each submission by itself",
            report.runs.len()
        );
    }
    crate::text::set_encoding(args.options.run.encoding());
    let report_files = ReportFiles::prepare(&args.options.run)?;
    args.class_outputs.prepare()?;
    let console = Console::new(&args.options.run, report_files.uses_stdout());
    report_files.write(&report)?;

    let mut summary = Page::default();
    if report.class.is_some() {
        summary = class::page(&report, console.verbosity == Verbosity::Verbose);
    } else {
        for run in &report.runs {
            console.show_run(&report, run, console.verbosity);
        }
    }
    let mut journal = None;
    if let Some(out) = &args.out {
        let opened = open_journal(out, &console)?;
        note_changes(&mut report, &opened);
        journal = Some(opened);
    }
    let out = journal.as_mut().zip(args.out.as_deref());
    args.class_outputs
        .deliver(&report, out, summary, Page::default(), &console)?;
    Ok(report.outcome())
}

/// Each path is a JSON report, or a grading folder that holds one.
fn read_and_merge(paths: &[PathBuf]) -> Result<Report> {
    let mut reports = Vec::new();
    for path in paths {
        let file = if path.is_dir() {
            path.join(REPORT)
        } else {
            path.clone()
        };
        let mut report = json::read(&file)?;
        if let Some(folder) = file.parent().filter(|_| file.ends_with(REPORT)) {
            apply_marks(&mut report, folder)?;
        }
        reports.push((show_path(path), report));
    }
    merge(reports)
}

/// A folder's marks may be newer than its report.
fn apply_marks(report: &mut Report, folder: &Path) -> Result<()> {
    if folder.join(MARKING).exists() {
        Marking::read(folder)?.apply(report);
    }
    Ok(())
}
