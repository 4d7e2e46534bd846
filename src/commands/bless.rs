//! `harness bless`: writes the missing answers, from an engine or a solver.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;

use super::project::Project;
use super::shared::options::{
    DIAGNOSIS, OptionSet, PathsAndOptions, REPORT_FILES, RUN_ONLY, STRESS_ONLY, group,
};
use crate::compare;
use crate::config::{Equality, Matching};
use crate::judge::{Judge, Solver, Worker};
use crate::model::Outcome;
use crate::report::{Destination, Page, Tone};
use crate::resolve::Goal;
use crate::suite::{Case, Suite, write_new};
use crate::terminal::Console;
use crate::text::{Blob, count, show, show_path};

pub const OPTIONS: OptionSet = OptionSet::AllExcept(&[
    RUN_ONLY,
    STRESS_ONLY,
    REPORT_FILES,
    DIAGNOSIS,
    group![run.shard, run.side_by_side],
]);

#[derive(Args)]
pub struct Arguments {
    /// Also replace the expected outputs that exist already.
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    target: PathsAndOptions,
}

pub fn main(args: &Arguments) -> Result<Outcome> {
    let project = Project::load(&args.target.options, &args.target.paths)?;
    let console = Console::new(&project.options, false);
    let selection = project.select(Goal::Cases, &console)?;
    let (selection, judge, _) =
        project.complete(selection, &console, crate::jury::Purpose::Judging)?;
    if let Some((zip, _)) = selection.unpacked.first() {
        bail!(
            "expected outputs can't be written into {}; unpack it first",
            show_path(zip)
        );
    }

    let solvers = judge.solvers(&selection.suites, || {})?;
    let mut wanted = Vec::new();
    let mut kept = 0;
    for (suite, case) in selection.cases() {
        if selection.suites[suite].settings.skip.is_some() || case.part.is_some() {
            continue;
        }
        if lacks_answer(case) || (args.force && case.answer_path().is_some()) {
            wanted.push((suite, case));
        } else {
            kept += 1;
        }
    }

    console.begin_progress("solving", wanted.len());
    let results = judge.pool.map(&wanted, |worker, &(nth, case)| {
        let written = bless(&judge, worker, &solvers[nth], &selection.suites[nth], case);
        console.advance();
        written
    });
    console.end_progress();
    let mut outcome = Outcome::Passed;
    let mut written = 0;
    for ((_, case), result) in wanted.iter().zip(results) {
        match result {
            Ok(None) => {}
            Ok(Some(path)) => {
                written += 1;
                let verb = match case.answer_path() {
                    Some(_) => "replaced",
                    None => "wrote",
                };
                console.say(format!("  {verb} {}", show_path(&path)));
            }
            Err((fault, error)) => {
                outcome = outcome.max(fault);
                let mut page = Page::of(Tone::Bad, format!("  no answer for {}: ", show(&case.id)));
                console.show(page.put(Tone::Plain, format!("{error:#}")));
            }
        }
    }
    let mut summary = format!("wrote {}", count(written, "answer"));
    if kept > 0 {
        summary += &format!("; kept {kept}, which --force would replace");
    }
    console.say(summary);
    Ok(outcome)
}

/// A case that can't be read counts too, so that its error is shown.
fn lacks_answer(case: &Case) -> bool {
    match &case.files {
        Ok(data) => matches!(data.expectation.outputs[..], [(_, None), ..]),
        Err(_) => true,
    }
}

/// The file written, unless it was right already; or whose fault it is that none was.
fn bless(
    judge: &Judge,
    worker: &mut Worker,
    solver: &Solver,
    suite: &Suite,
    case: &Case,
) -> Result<Option<PathBuf>, (Outcome, anyhow::Error)> {
    let ours = |error| (Outcome::Unjudged, error);
    if suite.settings.interactor.is_some() {
        return Err(ours(anyhow!(
            "an interactive problem has no expected output to write"
        )));
    }
    let data = case
        .load(suite.settings.raw, &judge.conversions)
        .map_err(ours)?;
    if case.rules.matching == Matching::Marks {
        return Err(ours(anyhow!(
            "it is judged by its `#k MARK` lines, and a saved output would let `#1 0` pass"
        )));
    }
    match crate::jury::answer_of(judge, worker, solver, suite, &case.rules, data.clone()) {
        Ok(answer) => write(suite, case, data.answer(), &answer).map_err(ours),
        Err(result) => Err((
            result.verdict.outcome(),
            anyhow!("{} {}", result.verdict, result.message),
        )),
    }
}

fn write(suite: &Suite, case: &Case, old: Option<&Blob>, answer: &Blob) -> Result<Option<PathBuf>> {
    let Some((path, old)) = case.answer_path().zip(old) else {
        let path = suite
            .answer_path(case)
            .context("the name for its expected output is not known; set `answer-pattern`")?;
        return write_new(&path, answer).map(|()| Some(path));
    };
    if compare::agrees(Equality::Exact, old, &answer.clone().into())? {
        return Ok(None);
    }
    Destination::prepare(path)?.write(|mut out| answer.write_to(&mut out))?;
    Ok(Some(path.into()))
}
