//! `harness run`.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

use super::args::Selection;
use super::console::{Console, on_github};
use super::outputs::{Outputs, tell_github};
use super::project::{Project, check_sandbox, runs_programs};
use super::session::Session;
use super::watch;
use crate::class::Progress;
use crate::judge::Solver;
use crate::model::{FORMAT, Outcome, ProgramInfo, Report, Run};
use crate::report::{Page, summary};
use crate::text::units::as_millis;
use crate::text::{count, show_path};

/// What one run leaves for the next, under `--watch`.
#[derive(Default)]
pub struct LastRun {
    pub failed: HashSet<String>,
    pub watched: BTreeSet<PathBuf>,
}

pub fn main(args: &Selection, repeatable: &str) -> Result<Outcome> {
    let project = Project::load(&args.common, &args.paths)?;
    match project.options.watch {
        true => watch::main(args, project, |project, last| once(project, repeatable, last)),
        false => once(&project, repeatable, &mut LastRun::default()),
    }
}

fn once(project: &Project, repeatable: &str, last: &mut LastRun) -> Result<Outcome> {
    let (started, options) = (Instant::now(), &project.options);
    let outputs = Outputs::prepare(options)?;
    if let Some(folder) = &options.keep {
        std::fs::create_dir_all(folder)
            .and_then(|()| tempfile::tempfile_in(folder))
            .with_context(|| format!("can't write in {}", show_path(folder)))?;
    }
    let console = Console::new(options, outputs.take_stdout());
    let collection = project.discover(&console)?;
    last.watched.extend(collection.watched.iter().cloned());
    let judge = project.judge(&collection)?;
    let sandbox = check_sandbox(&judge, &console, runs_programs(&collection))?;
    console.begin_progress("building", collection.suites.len());
    let solvers = judge.solvers(&collection.suites, || console.advance())?;
    let prepared = judge.prepare(&collection.suites);
    let builds =
        solvers.iter().filter_map(Solver::build).chain(prepared.iter().flat_map(|prepared| &prepared.builds));
    last.watched.extend(builds.flat_map(|build| build.files.iter().cloned()));

    let programs: Vec<_> =
        solvers.iter().zip(&collection.suites).filter_map(|(solver, suite)| solver.info(suite)).collect();
    let brief = outputs.is_empty() && !on_github();
    let session = Session {
        project,
        judge: &judge,
        collection: &collection,
        prepared: &prepared,
        solvers: &solvers,
        console: &console,
    };
    let cases = session.judge_all(&last.failed, brief);
    last.failed = cases
        .iter()
        .filter(|case| case.verdict.is_bad() && options.watch)
        .map(|case| case.id.clone())
        .collect();
    let mut suites = collection.infos();
    for (info, prepared) in suites.iter_mut().zip(&prepared).filter(|_| options.json.is_some()) {
        info.hash = Some(judge.identities(prepared).1);
    }
    let mut run =
        Run { name: name(project, &programs, &solvers), sandbox, programs, cases, ..Run::default() };
    run.rescore(&suites);
    let complete = !judge.interrupted();
    let elapsed_ms = as_millis(started.elapsed());
    run.diagnosis = session.diagnose(&run);
    session.shrink(&run)?;
    console.end_progress();
    judge.conversions.notice().inspect(|notice| console.note(notice));

    let report = Report {
        format: FORMAT,
        complete,
        elapsed_ms,
        shard: options.shard(),
        class: None,
        suites,
        runs: vec![run],
    };
    let (written, run) = (outputs.write(&report), &report.runs[0]);
    if let Err(error) = tell_github(&report, &console, |case| session.file_of(case)) {
        console.warn(&format!("{error:#}"));
    }
    console.show(
        Page::default()
            .gap()
            .append(2, summary::page(&report, run))
            .append(2, session.next_steps(run, repeatable)),
    );
    written.map(|()| report.outcome())
}

/// What was judged, so that an engine's pass is never taken for one's own.
fn name(project: &Project, programs: &[ProgramInfo], solvers: &[Solver]) -> String {
    let names = Vec::from_iter(programs.iter().map(|program| program.name.as_str()).collect::<BTreeSet<_>>());
    let engine =
        |solver: &Solver| if let Solver::Engine(engine) = solver { Some(engine.name()) } else { None };
    match (&names[..], solvers.iter().filter_map(engine).collect::<HashSet<_>>().len()) {
        ([only], _) => only.to_string(),
        ([], _) => {
            project.flags.solver.as_ref().map_or("no solver".into(), |spec| crate::text::show(&spec.text))
        }
        (_, 0) => count(names.len(), "solver"),
        (_, engines) if names.len() == engines => "built-in engines".into(),
        (_, engines) => {
            format!("{} and {}", count(names.len() - engines, "solver"), count(engines, "built-in engine"))
        }
    }
}
