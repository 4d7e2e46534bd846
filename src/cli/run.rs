//! `harness run`.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

use super::args::Selection;
use super::console::{Console, on_github};
use super::outputs::{Outputs, tell_github};
use super::project::{Project, check_sandbox, runs_programs};
use super::sitting::Sitting;
use super::watch;
use crate::class::Progress;
use crate::judge::Entrant;
use crate::model::{FORMAT, Outcome, ProgramInfo, Report, Run};
use crate::report::{Page, summary};
use crate::text::units::as_millis;
use crate::text::{count, show_path};

/// What one run leaves for the next, under `--watch`.
#[derive(Default)]
pub struct Memory {
    pub failed: HashSet<String>,
    pub watched: BTreeSet<PathBuf>,
}

pub fn main(args: &Selection, repeatable: &str) -> Result<Outcome> {
    let project = Project::load(&args.common, &args.paths)?;
    match project.options.watch {
        true => watch::main(args, project, |project, memory| once(project, repeatable, memory)),
        false => once(&project, repeatable, &mut Memory::default()),
    }
}

fn once(project: &Project, repeatable: &str, memory: &mut Memory) -> Result<Outcome> {
    let (started, options) = (Instant::now(), &project.options);
    let outputs = Outputs::prepare(options)?;
    if let Some(folder) = &options.keep {
        std::fs::create_dir_all(folder)
            .and_then(|()| tempfile::tempfile_in(folder))
            .with_context(|| format!("can't write in {}", show_path(folder)))?;
    }
    let console = Console::new(options, outputs.take_stdout());
    let collection = project.discover(&console)?;
    memory.watched.extend(collection.watched.iter().cloned());
    let judge = project.judge(&collection)?;
    let sandbox = check_sandbox(&judge, &console, runs_programs(&collection))?;
    console.begin_progress("building", collection.suites.len());
    let entrants = judge.entrants(&collection.suites, || console.advance())?;
    let benches = judge.benches(&collection.suites);
    let builds =
        entrants.iter().filter_map(Entrant::build).chain(benches.iter().flat_map(|bench| &bench.builds));
    memory.watched.extend(builds.flat_map(|build| build.files.iter().cloned()));

    let programs: Vec<_> =
        entrants.iter().zip(&collection.suites).filter_map(|(entrant, suite)| entrant.info(suite)).collect();
    let brief = outputs.is_empty() && !on_github();
    let sitting = Sitting {
        project,
        judge: &judge,
        collection: &collection,
        benches: &benches,
        entrants: &entrants,
        console: &console,
    };
    let cases = sitting.judge_all(&memory.failed, brief);
    memory.failed = cases
        .iter()
        .filter(|case| case.verdict.is_bad() && options.watch)
        .map(|case| case.id.clone())
        .collect();
    let mut suites = collection.infos();
    for (info, bench) in suites.iter_mut().zip(&benches).filter(|_| options.json.is_some()) {
        info.hash = Some(judge.identities(bench).1);
    }
    let mut run =
        Run { name: name(project, &programs, &entrants), sandbox, programs, cases, ..Run::default() };
    run.rescore(&suites);
    let complete = !judge.interrupted();
    let elapsed_ms = as_millis(started.elapsed());
    run.diagnosis = sitting.diagnose(&run);
    sitting.shrink(&run)?;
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
    if let Err(error) = tell_github(&report, &console, |case| sitting.file_of(case)) {
        console.warn(&format!("{error:#}"));
    }
    console.show(
        Page::default()
            .gap()
            .append(2, summary::page(&report, run))
            .append(2, sitting.next_steps(run, repeatable)),
    );
    written.map(|()| report.outcome())
}

/// What was judged, so that an engine's pass is never taken for one's own.
fn name(project: &Project, programs: &[ProgramInfo], entrants: &[Entrant]) -> String {
    let names = Vec::from_iter(programs.iter().map(|program| program.name.as_str()).collect::<BTreeSet<_>>());
    let engine =
        |entrant: &Entrant| if let Entrant::Engine(engine) = entrant { Some(engine.name()) } else { None };
    match (&names[..], entrants.iter().filter_map(engine).collect::<HashSet<_>>().len()) {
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
