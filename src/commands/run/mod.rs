//! `harness run`.

mod diagnosis;
mod judging;
mod rerun_hint;
mod watch;

use std::collections::{BTreeSet, HashSet};
use std::io::IsTerminal;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};

use crate::commands::project::{PathsAndOptions, Project};
use crate::commands::shared::report_files::{ReportFiles, tell_github};
use crate::judge::Solver;
use crate::model::{FORMAT, Outcome, ProgramInfo, Report, Run};
use crate::process::interrupt;
use crate::report::{Page, summary};
use crate::resolve::Goal;
use crate::terminal::{Console, on_github, print_error};
use crate::text::units::as_millis;
use crate::text::{count, show_path};
use judging::PreparedRun;
use watch::Watcher;

/// What one run leaves for the next, under `--watch`.
#[derive(Default)]
struct LastRun {
    failed: HashSet<String>,
    watcher: Option<Watcher>,
}

pub fn main(args: &PathsAndOptions, repeatable: &str) -> Result<Outcome> {
    let project = Project::load(&args.options, &args.paths)?;
    if !project.options.watch {
        return once(&project, repeatable, &mut LastRun::default());
    }
    interrupt::catch()?;
    let mut last = LastRun {
        failed: HashSet::new(),
        watcher: Some(Watcher::new(project.languages.clone())?),
    };
    let (mut project, console) = (Ok(project), Console::default());
    loop {
        let outcome = project.and_then(|project| once(&project, repeatable, &mut last));
        if interrupt::requested() {
            return Ok(Outcome::Unjudged);
        }
        outcome.err().inspect(print_error);
        console.note("watching for changes; Ctrl-C stops");
        last.watcher.iter().try_for_each(Watcher::wait)?;
        if interrupt::requested() {
            return Ok(Outcome::Unjudged);
        }
        if std::io::stdout().is_terminal() {
            console.raw("\x1b[H\x1b[2J")?;
        }
        project = Project::load(&args.options, &args.paths);
    }
}

fn once(project: &Project, repeatable: &str, last: &mut LastRun) -> Result<Outcome> {
    let (started, options) = (Instant::now(), &project.options);
    last.watcher
        .iter_mut()
        .for_each(|watcher| watcher.add_project(project));
    let outputs = ReportFiles::prepare(options)?;
    options.keep.as_deref().map(try_folder).transpose()?;
    let console = Console::new(options, outputs.take_stdout());
    let collection = project.select(Goal::Judge, &console)?;
    last.watcher
        .iter_mut()
        .for_each(|watcher| watcher.add_cases(&collection));
    let (collection, judge, sandbox) =
        project.complete(collection, &console, crate::jury::Purpose::Judging)?;
    console.begin_progress("building", collection.suites.len());
    let solvers = judge.solvers(&collection.suites, || console.advance())?;
    let prepared = judge.prepare(&collection.suites);
    if let Some(watcher) = &mut last.watcher {
        let judges = prepared.iter().flat_map(|suite| &suite.builds);
        for build in solvers.iter().filter_map(Solver::build).chain(judges) {
            watcher.add_program(&build.plan);
        }
    }

    let session = PreparedRun {
        project,
        judge: &judge,
        collection: &collection,
        prepared: &prepared,
        solvers: &solvers,
        console: &console,
    };
    let cases = session.judge_all(&last.failed, outputs.is_empty() && !on_github());
    if options.watch {
        last.failed = cases
            .iter()
            .filter(|case| case.verdict.is_bad())
            .map(|case| case.id.clone())
            .collect();
    }
    let mut suites = collection.infos();
    if options.json.is_some() {
        for (info, prepared) in suites.iter_mut().zip(&prepared) {
            let cases = judge.case_fingerprints(prepared.suite);
            info.hash = Some(prepared.portable_fingerprint(&cases).to_string());
        }
    }
    let is_kept = options.json.is_some() || options.html.is_some();
    let programs: Vec<_> = solvers
        .iter()
        .zip(&collection.suites)
        .filter_map(|(solver, suite)| solver.info(suite, is_kept))
        .collect();
    let mut run = Run {
        name: name(project, &programs, &solvers),
        sandbox,
        programs,
        cases,
        ..Run::default()
    };
    run.rescore(&suites);
    let (complete, elapsed_ms) = (!judge.interrupted(), as_millis(started.elapsed()));
    session.find_lines(&mut run);
    run.diagnosis = session.diagnose(&run);
    run.suggestion = session.suggest(&run);
    session.shrink(&run)?;
    console.end_progress();
    judge
        .by_name
        .warning()
        .inspect(|warning| console.warn(warning));
    judge
        .conversions
        .notice()
        .inspect(|notice| console.note(notice));

    let (runs, mut files) = (vec![run], Default::default());
    if is_kept {
        files = crate::diagnose::files_of_failures(&judge, &collection, &runs, options.show_hidden);
    }
    let report = Report {
        format: FORMAT,
        complete,
        elapsed_ms,
        shard: options.shard(),
        class: None,
        choices: collection.choices(),
        suites,
        runs,
        files,
    };
    let (written, run) = (outputs.write(&report), &report.runs[0]);
    if let Err(error) = tell_github(&report, &console, |case| session.file_of(case)) {
        console.warn(&format!("{error:#}"));
    }
    let mut ending = Page::default();
    ending.gap().append(2, summary::page(&report, run));
    console.show(ending.append(2, session.next_steps(run, repeatable)));
    written.map(|()| report.outcome())
}

fn try_folder(folder: &Path) -> Result<()> {
    let tried = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    tried
        .map(drop)
        .with_context(|| format!("can't write in {}", show_path(folder)))
}

/// What was judged, so that an engine's pass is never taken for one's own.
fn name(project: &Project, programs: &[ProgramInfo], solvers: &[Solver]) -> String {
    let names = Vec::from_iter(
        programs
            .iter()
            .map(|program| program.name.as_str())
            .collect::<BTreeSet<_>>(),
    );
    let engine = |solver: &Solver| {
        if let Solver::Engine(engine) = solver {
            Some(engine.name())
        } else {
            None
        }
    };
    match (
        &names[..],
        solvers
            .iter()
            .filter_map(engine)
            .collect::<HashSet<_>>()
            .len(),
    ) {
        ([only], _) => only.to_string(),
        ([], _) => project
            .flags
            .solver
            .as_ref()
            .map_or("no solver".into(), |spec| crate::text::show(&spec.text)),
        (_, 0) => count(names.len(), "solver"),
        (_, engines) if names.len() == engines => "built-in engines".into(),
        (_, engines) => {
            format!(
                "{} and {}",
                count(names.len() - engines, "solver"),
                count(engines, "built-in engine")
            )
        }
    }
}
