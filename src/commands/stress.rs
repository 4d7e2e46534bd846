//! `harness stress`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::project::{Project, SharedOptions, as_word};
use crate::diagnose::stress::Stress;
use crate::judge::Solver;
use crate::jury::Purpose;
use crate::jury::subject::Subject;
use crate::model::Outcome;
use crate::report::{Page, Tone, evidence};
use crate::resolve::Goal;
use crate::suite::{Suite, is_package, next_pair, write_new};
use crate::terminal::Console;
use crate::text::units::time;
use crate::text::{RealPath, count, show_path};

#[derive(Args)]
pub struct Arguments {
    /// A problem's folder, and the solver's source file in place of -s
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Save the failing input and its answer as the next case in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    options: SharedOptions,
}

pub fn main(args: &Arguments, repeatable: &str) -> Result<Outcome> {
    let (project, started) = (Project::load(&args.options, &args.paths)?, Instant::now());
    let console = Console::new(&project.options, false);
    let mut collection = project.select(Goal::Stress, &console)?;
    let validator_args = collection.suites[0]
        .cases
        .pop()
        .map(|case| case.about.validator_args)
        .unwrap_or_default();
    collection.suites[0].cases.clear();
    collection.guarded.extend(
        [project.config.cases_folder()]
            .iter()
            .chain(&args.save)
            .filter_map(|path| path.real_path().ok()),
    );
    let Suite { settings, jury, .. } = &collection.suites[0];
    let solver = settings
        .solver
        .as_ref()
        .context("there is no solver to stress; give one with -s")?;
    if settings.engine.is_none() && jury.generators.is_empty() {
        bail!(
            "stress needs inputs; give --gen CMD, and --against SOLVER for their answers, or --engine NAME"
        );
    }
    let has_judge_program = settings.checker.is_some() || settings.interactor.is_some();
    if settings.engine.is_none() && jury.reference.is_none() && !has_judge_program {
        console
            .note("with no --against, only a crash or a limit can be found, and no wrong answer");
    }
    let solver = solver.clone();
    let (collection, judge, _) = project.complete(collection, &console, Purpose::Judging)?;
    let suite = &collection.suites[0];
    let solver = judge.build_solver(&solver, suite)?;
    if let Err(error) = &solver.outcome {
        console.show(&evidence::of_compile_error(&error.message, &error.log));
        return Ok(Outcome::Failed);
    }
    let helpers = crate::jury::Helpers::build(&judge, suite, &suite.jury.generators);
    helpers.check()?;
    let prepared = judge.prepare(&collection.suites);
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
    stress.doubt_of_seeds().inspect(|doubt| console.warn(doubt));
    console.begin_progress("trying", stress.runs);
    let mut tried = 0usize;
    let mut found = stress.run(|| {
        tried += 1;
        console.advance();
    })?;
    if let Some((_, failure)) = found.as_mut().filter(|_| stress.with_diagnosis) {
        failure
            .find_line(stress.subject)
            .inspect(|lack| console.note(lack));
    }
    console.end_progress();
    judge
        .by_name
        .warning()
        .inspect(|warning| console.warn(warning));

    let mut page = Page::of(Tone::Strong, format!("{}: ", solver.info.name));
    let Some((round, failure)) = found else {
        let (tone, end) = if judge.interrupted() {
            (Tone::Warning, ", then interrupted")
        } else {
            (Tone::Good, "")
        };
        page.put(
            tone,
            format!("no failure on {}{end}", count(tried, "input")),
        )
        .put(
            Tone::Plain,
            format!(" from seed {}, in {}", stress.seed, time(started.elapsed())),
        );
        console.show(&page.indented(2));
        return Ok(Outcome::Passed);
    };
    page.put(
        Tone::Bad,
        format!("fails input {} of seed {}", round + 1, stress.seed),
    )
    .gap()
    .append(0, failure.page()?);
    console.show(&page.indented(2));
    let Some(folder) = &args.save else {
        console.show(
            Page::default()
                .gap()
                .line(Tone::Plain, "  --save DIR keeps it as a case"),
        );
        return Ok(Outcome::Failed);
    };
    let (input, answer) = next_pair(folder);
    write_new(&input, &failure.data.input())?;
    failure
        .data
        .answer()
        .map(|bytes| write_new(&answer, bytes))
        .transpose()?;
    // Elsewhere it would be judged without the package's checker and limits.
    if is_package(&suite.folder) {
        console.show(
            Page::default()
                .gap()
                .line(Tone::Plain, format!("  saved as {}", show_path(&input))),
        );
        return Ok(Outcome::Failed);
    }
    let rerun = format!(
        "harness{}{}{repeatable}",
        as_word(&input),
        project.solver_option()
    );
    console.show(
        Page::default()
            .gap()
            .line(Tone::Plain, "  saved; rerun: ")
            .put(Tone::Strong, rerun),
    );
    Ok(Outcome::Failed)
}
