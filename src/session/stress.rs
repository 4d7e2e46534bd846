//! `harness stress`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::project::{Common, Project, as_word, check_sandbox};
use crate::config::{Settings, Spec};
use crate::explain::Subject;
use crate::explain::stress::Stress;
use crate::judge::{Judge, Solver};
use crate::model::Outcome;
use crate::process::interrupt;
use crate::program::Build;
use crate::report::{Page, Tone, evidence};
use crate::suite::{Collection, Suite, next_pair, write_new};
use crate::terminal::Console;
use crate::text::units::time;
use crate::text::{count, show_path};

#[derive(Args)]
pub struct Arguments {
    /// The solver's source file, in place of -s
    source: Option<PathBuf>,
    /// A solver that is trusted to be right, given as for --solver
    #[arg(long, value_name = "X")]
    against: Option<Spec>,
    /// A program that prints an input, given a seed as its last argument
    #[arg(long = "gen", value_name = "X")]
    generator: Option<Spec>,
    /// A program that exits with 0 or 42 for a valid input on stdin; it lets a generator's input be shrunk
    #[arg(long, value_name = "X")]
    validator: Option<Spec>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Save the failing input and its answer as the next case in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

pub fn main(args: &Arguments, repeatable: &str) -> Result<Outcome> {
    let (project, started) = (
        Project::load(&args.common, args.source.as_slice())?,
        Instant::now(),
    );
    let console = Console::new(&project.options, false);
    interrupt::catch()?;
    let mut collection = Collection {
        suites: vec![suite(&project)?],
        ..Collection::default()
    };
    collection.guarded.extend(
        [project.config.cases_folder()]
            .iter()
            .chain(&args.save)
            .filter_map(|path| path.canonicalize().ok()),
    );
    let settings = &collection.suites[0].settings;
    let solver = settings
        .solver
        .as_ref()
        .context("there is no solver to stress; give one with -s")?;
    let has_judge_program = settings.checker.is_some() || settings.interactor.is_some();
    if settings.engine.is_none()
        && (args.generator.is_none() || args.against.is_none() && !has_judge_program)
    {
        bail!(
            "stress needs inputs and their answers; give --engine NAME, or --against SOLVER with --gen CMD"
        );
    }

    let judge = project.judge(&collection)?;
    check_sandbox(&judge, &console, true)?;
    let suite = &collection.suites[0];
    let solver = judge.build_solver(solver, suite)?;
    if let Err(error) = &solver.outcome {
        console.show(
            Page::of(Tone::Bad, "  CE ")
                .put(Tone::Plain, &error.message)
                .append(2, evidence::quoted("compiler", &error.log)),
        );
        return Ok(Outcome::Failed);
    }
    let helper = |role, spec: &Option<Spec>| {
        spec.as_ref()
            .map(|spec| helper(&judge, role, spec, suite))
            .transpose()
    };
    let (generator, validator) = (
        helper("generator", &args.generator)?,
        helper("validator", &args.validator)?,
    );
    let reference = helper("reference", &args.against)?
        .map(Solver::Program)
        .or(settings.engine.map(Solver::Engine));
    let prepared = judge.prepare(&collection.suites);
    if let Err(fault) = &prepared[0].judges {
        bail!("{}", fault.message);
    }
    let stress = Stress {
        subject: Subject {
            judge: &judge,
            prepared: &prepared[0],
            solver: &Solver::Program(solver.clone()),
            rules: &settings.rules,
        },
        engine: settings.engine,
        generator: generator
            .as_ref()
            .and_then(|build| build.outcome.as_ref().ok()),
        reference: reference.as_ref(),
        validator: validator
            .as_ref()
            .and_then(|build| build.outcome.as_ref().ok()),
        seed: args.seed,
        runs: args.runs as usize,
        with_diagnosis: !project.options.no_diagnosis,
    };
    console.begin_progress("trying", stress.runs);
    let mut tried = 0usize;
    let found = stress.run(|| {
        tried += 1;
        console.advance();
    })?;
    console.end_progress();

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
            format!(" from seed {}, in {}", args.seed, time(started.elapsed())),
        );
        console.show(&page.indented(2));
        return Ok(Outcome::Passed);
    };
    page.put(
        Tone::Bad,
        format!("fails input {} of seed {}", round + 1, args.seed),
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

/// A suite with no cases, and the settings of the engine's suite or of the current folder's.
fn suite(project: &Project) -> Result<Suite> {
    let (config, scale) = (&project.config, project.options.time_scale());
    if let [path] = &project.paths[..] {
        if path.is_file() {
            bail!("{} is not a source file; give it with -s", show_path(path));
        }
        let mut found =
            crate::suite::discover(&project.paths, config, &project.flags, &project.options)?;
        let own = found.suites.swap_remove(0);
        return Ok(Suite {
            cases: Vec::new(),
            ..own
        });
    }
    let engine = project.flags.engine.as_ref().or(config.top.engine.as_ref());
    let name = engine.map_or("stress", |engine| engine.0.name());
    let below = config
        .layout
        .suite
        .get(name)
        .cloned()
        .unwrap_or_default()
        .over(&config.top);
    let settings = Settings {
        skip: None,
        ..Settings::resolve(name, &project.flags, &below, scale)?
    };
    Ok(Suite::empty(name.into(), config.folder.clone(), settings))
}

fn helper(judge: &Judge, role: &str, spec: &Spec, suite: &Suite) -> Result<Arc<Build>> {
    let build = judge
        .build(spec, suite)
        .with_context(|| format!("the {role} can't be used"))?;
    if let Err(error) = &build.outcome {
        bail!(
            "the {role} {} does not compile: {}",
            build.info.name,
            error.message
        );
    }
    Ok(build)
}
