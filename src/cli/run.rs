//! `harness run`.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

use super::advice::Advisor;
use super::args::Selection;
use super::console::{Console, on_github};
use super::outputs::{Outputs, tell_github};
use super::project::{Project, check_sandbox, runs_programs};
use super::watch;
use crate::class::Progress;
use crate::judge::{Bench, Entrant, Judge, Task};
use crate::model::{CaseResult, FORMAT, Outcome, ProgramInfo, Report, Run};
use crate::report::{Listing, Page, summary};
use crate::suite::Collection;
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
    let cases = judge_all(project, &judge, &collection, &benches, &entrants, &console, &memory.failed, brief);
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
    let advisor = Advisor {
        project,
        judge: &judge,
        collection: &collection,
        benches: &benches,
        entrants: &entrants,
        console: &console,
        repeatable,
    };
    let elapsed_ms = started.elapsed().as_micros() as f64 / 1000.0;
    run.diagnosis = advisor.diagnose(&run);
    advisor.shrink(&run)?;
    console.end_progress();
    judge.conversions.notice().inspect(|notice| console.note(notice));

    let report = Report {
        format: FORMAT,
        complete,
        elapsed_ms,
        shard: options.shard.as_ref().map(|part| part.0),
        class: None,
        suites,
        runs: vec![run],
    };
    let (written, run) = (outputs.write(&report), &report.runs[0]);
    if let Err(error) = tell_github(&report, &console, |case| advisor.file_of(case)) {
        console.warn(&format!("{error:#}"));
    }
    console.show(
        Page::default().gap().append(2, summary::page(&report, run)).append(2, advisor.next_steps(run)),
    );
    written.map(|()| report.outcome())
}

/// Lists the results as they come, and gives them in case order. `brief` drops what no report will need.
#[expect(clippy::too_many_arguments)]
fn judge_all(
    project: &Project,
    judge: &Judge,
    collection: &Collection,
    benches: &[Bench],
    entrants: &[Entrant],
    console: &Console,
    failed: &HashSet<String>,
    brief: bool,
) -> Vec<CaseResult> {
    let options = &project.options;
    let own = collection
        .cases()
        .filter(|(_, case)| options.shard.as_ref().is_none_or(|part| part.0.holds(&case.id)));
    let mut order: Vec<_> = own
        .map(|(suite, case)| Task { bench: &benches[suite], entrant: &entrants[suite], case })
        .enumerate()
        .collect();
    order.sort_by_key(|(_, task)| !failed.contains(&task.case.id));
    let (places, tasks): (Vec<_>, Vec<_>) = order.into_iter().unzip();
    let mut listing =
        Listing::new(tasks.iter().map(|task| task.case.id.as_str()), console.verbosity, console.columns);
    let mut results = vec![CaseResult::default(); tasks.len()];
    console.begin_progress("judging", tasks.len());
    judge.run(
        &tasks,
        || console.advance(),
        |nth, mut result| {
            if tasks[nth].bench.suite.is_hidden(tasks[nth].case) && !options.show_hidden {
                result = result.concealed();
            }
            console.show(&listing.add(&result));
            result.detail.take_if(|_| brief);
            results[places[nth]] = result;
        },
    );
    console.show(&listing.finish());
    results
}

/// What was judged, so that an engine's pass is never taken for one's own.
fn name(project: &Project, programs: &[ProgramInfo], entrants: &[Entrant]) -> String {
    let is_engine = |entrant: &&Entrant| matches!(entrant, Entrant::Engine(_));
    let names: BTreeSet<_> = programs.iter().map(|program| program.name.as_str()).collect();
    let engines = names.iter().filter(|name| name.starts_with("built-in engine ")).count();
    match (Vec::from_iter(names).as_slice(), entrants.iter().filter(is_engine).count()) {
        ([only], _) => only.to_string(),
        ([], _) => {
            project.flags.solver.as_ref().map_or("no solver".into(), |spec| crate::text::show(&spec.text))
        }
        (names, 0) => count(names.len(), "solver"),
        (names, _) if names.len() == engines => "built-in engines".into(),
        (names, _) => {
            format!("{} and {}", count(names.len() - engines, "solver"), count(engines, "built-in engine"))
        }
    }
}
