//! `harness report`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::args::Common;
use super::class_outputs::ClassOutputs;
use super::console::Console;
use super::outputs::Outputs;
use crate::class::publish;
use crate::model::{Outcome, Report, Run};
use crate::report::{Listing, Page, Verbosity, class, json, merge, summary};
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
    common: Common,
}

pub fn main(args: &Arguments) -> Result<Outcome> {
    let read = |path: &PathBuf| {
        Ok((
            show_path(path),
            json::read(&if path.is_dir() { path.join(crate::class::REPORT) } else { path.clone() })?,
        ))
    };
    let report = merge(args.files.iter().map(read).collect::<Result<_>>()?)?;
    if args.class_outputs.gradescope.is_some() && report.runs.len() != 1 {
        bail!("--gradescope takes the report of one submission, and this one has {}", report.runs.len());
    }
    let (outputs, roster) = (Outputs::prepare(&args.common.run)?, args.class_outputs.prepare()?);
    let console = Console::new(&args.common.run, outputs.take_stdout());
    outputs.write(&report)?;
    if let Some(folder) = &args.out {
        publish(&report, folder)?;
    }
    match report.class {
        Some(_) => console.show(&class::page(&report, console.verbosity == Verbosity::Verbose).indented(2)),
        None => report.runs.iter().for_each(|run| show_run(&console, &report, run, console.verbosity)),
    }
    args.class_outputs.write(&report, roster.as_ref(), args.out.as_deref(), &console)?;
    Ok(report.outcome())
}

pub fn show_run(console: &Console, report: &Report, run: &Run, verbosity: Verbosity) {
    let mut listing = Listing::new(run.cases.iter().map(|case| case.id.as_str()), verbosity, console.columns);
    run.cases.iter().for_each(|case| console.show(&listing.add(case)));
    console.show(&listing.finish());
    console.show(Page::default().gap().append(2, summary::page(report, run)));
}
