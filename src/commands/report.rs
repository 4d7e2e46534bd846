//! `harness report`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::project::SharedOptions;
use super::shared::class_outputs::{ClassOutputs, note_changes, open_journal};
use super::shared::report_files::ReportFiles;
use crate::model::Outcome;
use crate::report::{Page, Verbosity, class, json, merge};
use crate::terminal::Console;
use crate::text::show_path;

#[derive(Args)]
pub struct Arguments {
    /// Reports that --json or `grade` wrote. Shards must all be there, once each
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write the gradebook, both reports and the feedback pages in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    class_outputs: ClassOutputs,
    #[command(flatten)]
    options: SharedOptions,
}

pub fn main(args: &Arguments) -> Result<Outcome> {
    let read = |path: &PathBuf| {
        let file = if path.is_dir() {
            path.join(crate::grade::REPORT)
        } else {
            path.clone()
        };
        Ok((show_path(path), json::read(&file)?))
    };
    let mut report = merge(args.files.iter().map(read).collect::<Result<_>>()?)?;
    if args.class_outputs.for_service().is_some() && report.runs.len() != 1 {
        bail!(
            "--gradescope and --classroom50 take the report of one submission, and this one has {}",
            report.runs.len()
        );
    }
    crate::text::set_encoding(args.options.run.encoding());
    let outputs = ReportFiles::prepare(&args.options.run)?;
    args.class_outputs.prepare()?;
    let console = Console::new(&args.options.run, outputs.take_stdout());
    outputs.write(&report)?;
    let mut summary = Page::default();
    match report.class {
        Some(_) => summary = class::page(&report, console.verbosity == Verbosity::Verbose),
        None => report
            .runs
            .iter()
            .for_each(|run| console.show_run(&report, run, console.verbosity)),
    }
    let mut journal = args
        .out
        .as_deref()
        .map(|out| open_journal(out, &console))
        .transpose()?;
    if let Some(journal) = &journal {
        note_changes(&mut report, journal);
    }
    let out = journal.as_mut().zip(args.out.as_deref());
    args.class_outputs
        .deliver(&report, out, summary, Page::default(), &console)?;
    Ok(report.outcome())
}
