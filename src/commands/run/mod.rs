//! `harness run`: judges a solver on the test cases. It is the default command.

mod diagnosis;
mod github;
mod judging;
mod reporting;
mod rerun_hint;
mod watch;

use std::collections::HashSet;
use std::io::IsTerminal;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};

use crate::commands::project::Project;
use crate::commands::shared::options::{OptionSet, PathsAndOptions, STRESS_ONLY};
use crate::commands::shared::report_files::ReportFiles;
use crate::jury::Purpose;
use crate::model::Outcome;
use crate::process::interrupt;
use crate::resolve::Goal;
use crate::terminal::{Console, on_github, print_error};
use crate::text::show_path;
use judging::PreparedRun;
use watch::Watcher;

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub const OPTIONS: OptionSet = OptionSet::AllExcept(&[STRESS_ONLY]);

pub fn main(args: &PathsAndOptions, rerun_options: &str) -> Result<Outcome> {
    let project = Project::load(&args.options, &args.paths)?;
    if project.options.watch {
        run_on_each_change(project, args, rerun_options)
    } else {
        run_once(&project, rerun_options, None)
    }
}

/// What one run leaves for the next, under `--watch`.
struct WatchState {
    watcher: Watcher,
    /// The ids of the cases that failed, which are judged first next time.
    failed: HashSet<String>,
}

fn run_on_each_change(
    first: Project,
    args: &PathsAndOptions,
    rerun_options: &str,
) -> Result<Outcome> {
    interrupt::catch()?;
    let console = Console::default();
    let mut state = WatchState {
        watcher: Watcher::new(first.languages.clone()),
        failed: HashSet::new(),
    };
    let mut project = Ok(first);
    loop {
        let outcome =
            project.and_then(|project| run_once(&project, rerun_options, Some(&mut state)));
        if interrupt::requested() {
            return Ok(Outcome::Unjudged);
        }
        if let Err(error) = outcome {
            print_error(&error);
        }
        console.note("watching for changes; Ctrl-C stops");
        state.watcher.wait();
        if interrupt::requested() {
            return Ok(Outcome::Unjudged);
        }
        if std::io::stdout().is_terminal() {
            console.raw(CLEAR_SCREEN)?;
        }
        project = Project::load(&args.options, &args.paths);
    }
}

/// Finds, builds, judges, diagnoses and reports. The watcher learns of each file as early as it can,
/// so that a step which fails is tried again when its files change.
fn run_once(
    project: &Project,
    rerun_options: &str,
    mut watch: Option<&mut WatchState>,
) -> Result<Outcome> {
    let started = Instant::now();
    let options = &project.options;
    if let Some(watch) = &mut watch {
        watch.watcher.add_project(project);
    }
    let report_files = ReportFiles::prepare(options)?;
    if let Some(folder) = &options.keep {
        check_writable(folder)?;
    }
    let console = Console::new(options, report_files.uses_stdout());

    let selection = project.select(Goal::Judge, &console)?;
    if let Some(watch) = &mut watch {
        watch.watcher.add_cases(&selection);
    }
    let (selection, judge, sandbox) = project.complete(selection, &console, Purpose::Judging)?;

    console.begin_progress("building", selection.suites.len());
    let solvers = judge.solvers(&selection.suites, || console.advance())?;
    let prepared = judge.prepare(&selection.suites);
    if let Some(watch) = &mut watch {
        watch.watcher.add_programs(&solvers, &prepared);
    }
    let ready = PreparedRun {
        project,
        judge: &judge,
        selection: &selection,
        prepared: &prepared,
        solvers: &solvers,
        console: &console,
    };

    let keep_details = !report_files.is_empty() || on_github();
    let cases = ready.judge_all(watch.as_ref().map(|watch| &watch.failed), keep_details);
    if let Some(watch) = &mut watch {
        let failed = cases.iter().filter(|case| case.verdict.is_bad());
        watch.failed = failed.map(|case| case.id.clone()).collect();
    }
    let mut report = ready.report(cases, sandbox, started);
    ready.explain_failures(&mut report.runs[0])?;
    ready.show_notices();
    ready.attach_failing_files(&mut report);

    // The summary is shown even if a report file can't be written.
    let written = report_files.write(&report);
    ready.show_summary(&report, rerun_options);
    written?;
    Ok(report.outcome())
}

fn check_writable(folder: &Path) -> Result<()> {
    let context = || format!("can't write in {}", show_path(folder));
    std::fs::create_dir_all(folder).with_context(context)?;
    tempfile::tempfile_in(folder).with_context(context)?;
    Ok(())
}
