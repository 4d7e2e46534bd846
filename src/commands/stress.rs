//! `harness stress`: finds a failing input, and shrinks it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::project::{Project, as_word};
use super::shared::options::{
    FILE_PATTERNS, FILTERS, OptionSet, REPORT_FILES, RUN_ONLY, SharedOptions, group,
};
use crate::diagnose::Counterexample;
use crate::diagnose::stress::Stress;
use crate::judge::Solver;
use crate::jury::Purpose;
use crate::jury::subject::{Subject, Tried};
use crate::model::{Outcome, Reason};
use crate::report::{Page, Tone, evidence};
use crate::resolve::Goal;
use crate::suite::{Suite, is_package, next_pair, write_new};
use crate::terminal::Console;
use crate::text::units::time;
use crate::text::{RealPath, count, show_path};

pub const OPTIONS: OptionSet = OptionSet::AllExcept(&[
    RUN_ONLY,
    REPORT_FILES,
    FILTERS,
    FILE_PATTERNS,
    group![
        suite.raw,
        run.shard,
        run.side_by_side,
        run.count,
        run.suggest
    ],
]);

/// A saved case is already made, so the command that reruns it leaves these options out.
pub const MAKING_CASES: OptionSet = OptionSet::Only(&[group![
    suite.generator,
    suite.against,
    suite.validator,
    run.seed
]]);

#[derive(Args)]
pub struct Arguments {
    /// Name the solver's source file, or a problem's folder. [default: the only program here]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Try this many inputs.
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Save the failing input and its expected output as a new case in this folder. [default: not saved]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    options: SharedOptions,
}

pub fn main(args: &Arguments, rerun_options: &str) -> Result<Outcome> {
    let project = Project::load(&args.options, &args.paths)?;
    let started = Instant::now();
    let console = Console::new(&project.options, false);
    let mut selection = project.select(Goal::Stress, &console)?;
    let validator_args = selection.suites[0]
        .cases
        .pop()
        .map(|case| case.about.validator_args)
        .unwrap_or_default();
    selection.suites[0].cases.clear();
    selection.guarded.extend(
        [project.config.cases_folder()]
            .iter()
            .chain(&args.save)
            .filter_map(|path| path.real_path().ok()),
    );
    let Suite {
        settings,
        jury,
        choices,
        ..
    } = &selection.suites[0];
    for choice in choices.iter().filter(|it| it.reason == Reason::HelperName) {
        console.note(&choice.to_string());
    }
    let solver = settings
        .solver
        .as_ref()
        .context("there is no solver to stress; give one with -s")?;
    if settings.engine.is_none() && jury.generators.is_empty() {
        bail!(
            "stress needs inputs; put gen.py and brute.py beside the solver, or give --gen CMD and --against SOLVER, or --engine NAME"
        );
    }
    let has_judge_program = settings.checker.is_some() || settings.interactor.is_some();
    if settings.engine.is_none() && jury.reference.is_none() && !has_judge_program {
        console
            .note("with no --against, only a crash or a limit can be found, and no wrong answer; to find one, put brute.py beside the solver");
    }
    let solver = solver.clone();
    let (selection, judge, _) = project.complete(selection, &console, Purpose::Judging)?;
    let suite = &selection.suites[0];
    let solver = judge.build_solver(&solver, suite)?;
    if let Err(error) = &solver.outcome {
        console.show(&evidence::of_compile_error(&error.message, &error.log));
        return Ok(Outcome::Failed);
    }
    let helpers = crate::jury::Helpers::build(&judge, suite, &suite.jury.generators);
    helpers.check()?;
    let prepared = judge.prepare(&selection.suites);
    if let Err(fault) = &prepared[0].judges {
        bail!("{}", fault.message);
    }
    let stress = Stress {
        subject: Subject {
            judge: &judge,
            prepared: &prepared[0],
            solver: &Solver::Program(solver.clone()),
            rules: &suite.settings.rules,
        },
        helpers: &helpers,
        validator_args: &validator_args,
        seed: project.options.seed(),
        runs: args.runs as usize,
        with_diagnosis: !project.options.no_diagnosis,
    };
    if let Some(doubt) = stress.doubt_of_seeds() {
        console.warn(&doubt);
    }
    console.begin_progress("trying", stress.runs);
    let mut tried = 0usize;
    let found = stress.find(|| {
        tried += 1;
        console.advance();
    })?;
    console.end_progress();
    if let Some(warning) = judge.by_name.warning() {
        console.warn(&warning);
    }

    let seed = stress.seed;
    let mut page = Page::of(Tone::Strong, format!("{}: ", solver.info.name));
    let Some((round, failure)) = found else {
        let no_failure = format!("no failure on {}", count(tried, "input"));
        if judge.interrupted() {
            page.put(Tone::Warning, format!("{no_failure}, then interrupted"));
        } else {
            page.put(Tone::Good, no_failure);
        }
        let elapsed = time(started.elapsed());
        page.put(Tone::Plain, format!(" from seed {seed}, in {elapsed}"));
        console.show(&page.indented(2));
        return Ok(Outcome::Passed);
    };
    page.put(
        Tone::Bad,
        format!("fails input {} of seed {seed}", round + 1),
    );
    console.show(&page.indented(2));
    let failure = look_into(&stress, round, failure, &console)?;

    let ending = match &args.save {
        Some(folder) => {
            let input = save_case(&failure, folder)?;
            saved_page(&input, suite, &project, rerun_options)
        }
        None => Page::of(Tone::Plain, "add --save DIR to keep this input as a case"),
    };
    console.show(Page::default().gap().append(2, ending));
    Ok(Outcome::Failed)
}

/// Shows the failure at once, and then all that the slower searches add.
fn look_into(
    stress: &Stress,
    round: usize,
    failure: Tried,
    console: &Console,
) -> Result<Counterexample> {
    let find_line = |failure: &mut Counterexample| {
        console.begin_search("looking for the line");
        stress
            .with_diagnosis
            .then(|| failure.find_line(stress.subject))
            .flatten()
    };
    let mut first = Counterexample::plain(failure.clone());
    console.show(Page::default().gap().append(2, first.input_page()?));
    let mut missing_tool = None;
    if first.is_crash() {
        missing_tool = find_line(&mut first);
        console.show(&first.findings().indented(2));
    }
    console.begin_search("looking for a smaller input");
    let mut smallest = stress.smallest(round, failure)?;
    let is_same = crate::compare::digest(&smallest.data.input())?
        == crate::compare::digest(&first.data.input())?;
    if !is_same || !first.is_crash() {
        missing_tool = find_line(&mut smallest);
    }
    console.end_progress();
    let mut page = Page::default();
    if !is_same {
        page.gap()
            .line(Tone::Strong, "shrunk:")
            .append(0, smallest.input_page()?);
    } else if !first.is_crash() {
        page.append(0, smallest.findings());
    }
    page.append(0, smallest.explanation());
    console.show(&page.indented(2));
    missing_tool.inspect(|advice| console.note(advice));
    if stress.subject.judge.interrupted() {
        console.note("interrupted, so there may be a smaller input");
    }
    Ok(smallest)
}

/// Writes the folder's next case, and returns the path of its input.
fn save_case(failure: &Counterexample, folder: &Path) -> Result<PathBuf> {
    let (input_path, answer_path) = next_pair(folder);
    write_new(&input_path, &failure.data.input())?;
    if let Some(answer) = failure.data.answer() {
        write_new(&answer_path, answer)?;
    }
    Ok(input_path)
}

fn saved_page(input: &Path, suite: &Suite, project: &Project, rerun_options: &str) -> Page {
    // A rerun would judge it without the package's checker and limits.
    if is_package(&suite.folder) {
        return Page::of(Tone::Plain, format!("saved as {}", show_path(input)));
    }
    let solver = project.solver_option();
    let mut page = Page::of(Tone::Plain, "saved; rerun: ");
    page.put(
        Tone::Strong,
        format!("harness{}{solver}{rerun_options}", as_word(input)),
    );
    page
}
