//! `harness bless`.

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;

use super::args::Selection;
use super::console::Console;
use super::project::{Project, check_sandbox, runs_programs};
use crate::class::Progress;
use crate::judge::Worker;
use crate::model::Outcome;
use crate::report::{Destination, Page, Tone};
use crate::suite::{Case, write_new};
use crate::text::{count, show, show_path};

#[derive(Args)]
pub struct Arguments {
    /// Replace the answers that exist too
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    selection: Selection,
}

pub fn main(args: &Arguments) -> Result<Outcome> {
    let project = Project::load(&args.selection.common, &args.selection.paths)?;
    let console = Console::new(&project.options, false);
    let collection = project.discover(&console)?;
    if let Some((zip, _)) = collection.unpacked.first() {
        bail!("answers can't be written into {}; unpack it first", show_path(zip));
    }
    let judge = project.judge(&collection)?;
    check_sandbox(&judge, &console, runs_programs(&collection))?;
    let solvers = judge.solvers(&collection.suites, || {})?;
    let (wanted, kept): (Vec<_>, Vec<_>) = collection
        .cases()
        .filter(|(suite, _)| collection.suites[*suite].settings.skip.is_none())
        .partition(|(_, case)| args.force || case.answer.is_none());

    // The file written, unless it was right already; or whose fault it is that none was.
    let bless = |worker: &mut Worker, &(nth, case): &(usize, &Case)| {
        let (suite, ours) = (&collection.suites[nth], |error| (Outcome::Unjudged, error));
        if suite.settings.interactor.is_some() {
            return Err(ours(anyhow!("an interactive problem has no answer to write")));
        }
        let data = case.load(suite.settings.raw, &judge.conversions).map_err(ours)?;
        let answer = judge.answer(worker, &solvers[nth], suite, &case.rules, &data.input);
        let answer = answer
            .map_err(|result| (result.verdict.outcome(), anyhow!("{} {}", result.verdict, result.message)))?;
        let write = || match (&case.answer, &data.answer) {
            (_, Some(old))
                if crate::check::agrees(crate::config::Comparison::Exact, old, &answer.clone().into())? =>
            {
                Ok(None)
            }
            (Some(path), _) => Destination::prepare(path)?
                .write(|mut out| answer.write_to(&mut out))
                .map(|()| Some(path.clone())),
            (None, _) => {
                let path = suite
                    .answer_path(case)
                    .context("its answer's name is not known; set `answer-pattern`")?;
                write_new(&path, &answer).map(|()| Some(path))
            }
        };
        write().map_err(ours)
    };
    console.begin_progress("solving", wanted.len());
    let results = judge.pool.map(&wanted, |worker, case| (bless(worker, case), console.advance()).0);
    console.end_progress();
    let (mut outcome, mut written) = (Outcome::Passed, 0);
    for ((_, case), result) in wanted.iter().zip(results) {
        match result {
            Ok(None) => {}
            Ok(Some(path)) => {
                written += 1;
                console.say(format!(
                    "  {} {}",
                    if case.answer.is_some() { "replaced" } else { "wrote" },
                    show_path(&path)
                ));
            }
            Err((fault, error)) => {
                outcome = outcome.max(fault);
                console.show(
                    Page::of(Tone::Bad, format!("  no answer for {}: ", show(&case.id)))
                        .put(Tone::Plain, format!("{error:#}")),
                );
            }
        }
    }
    let kept = if kept.is_empty() {
        String::new()
    } else {
        format!("; kept {}, which --force would replace", kept.len())
    };
    console.say(format!("wrote {}{kept}", count(written, "answer")));
    Ok(outcome)
}
