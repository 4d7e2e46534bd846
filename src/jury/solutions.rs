//! A setter's check of a package: its inputs against its validators, and its solutions against what it states.

use anyhow::{Result, bail};

use super::Helpers;
use crate::config::Matching;
use crate::judge::{Judge, PreparedSuite, Progress, Solver, Task};
use crate::model::{Outcome, Run, Verdict};
use crate::suite::{Solution, Suite};
use crate::text::show;

pub struct SolutionRun<'a> {
    pub solution: &'a Solution,
    /// Or why it can't be run on this machine.
    pub run: Result<Run, String>,
    /// How it goes against what is stated.
    pub breach: Option<String>,
}

/// Each case that can't be read or has no answer, with why. It runs nothing.
pub fn unusable_cases(judge: &Judge, suite: &Suite) -> Vec<String> {
    let settings = &suite.settings;
    let has_judge = settings.checker.is_some() || settings.interactor.is_some();
    let found = judge.pool.map(&suite.cases, |_, case| {
        let needs_answer = !has_judge && case.rules.matching != Matching::Marks;
        let why = match case.load(settings.raw, &judge.conversions) {
            Err(error) => show(format!("{error:#}")),
            Ok(data) if needs_answer && data.is_pair(settings) && data.answer().is_none() => {
                "it has no expected output; write one with `harness bless -s`".into()
            }
            Ok(_) => return None,
        };
        Some(format!("{}: {why}", show(&case.id)))
    });
    found.into_iter().flatten().collect()
}

/// Each case that is not valid, with why.
pub fn invalid_inputs(
    judge: &Judge,
    suite: &Suite,
    progress: &impl Progress,
) -> Result<Vec<String>> {
    progress.begin("checking the inputs", suite.cases.len());
    let validators = Helpers::validators(judge, suite);
    validators.check()?;
    let found = judge.pool.map(&suite.cases, |worker, case| {
        let objection = case
            .load(suite.settings.raw, &judge.conversions)
            .and_then(|data| validators.objection(worker, &data, &case.about.validator_args));
        let objection = objection.unwrap_or_else(|error| Some(show(format!("{error:#}"))));
        progress.advance();
        objection.map(|why| format!("{}: {why}", show(&case.id)))
    });
    Ok(found.into_iter().flatten().collect())
}

pub fn try_all<'a>(
    judge: &Judge,
    prepared: &PreparedSuite<'a>,
    progress: &impl Progress,
) -> Result<Vec<SolutionRun<'a>>> {
    let (suite, solutions) = (prepared.suite, &prepared.suite.jury.solutions);
    if let Err(fault) = &prepared.judges {
        bail!("{}", fault.message);
    }
    if solutions.is_empty() {
        return Ok(Vec::new());
    }
    let cases: Vec<_> = suite
        .cases
        .iter()
        .filter(|case| case.files.is_ok())
        .collect();
    progress.begin("trying the solutions", solutions.len() * cases.len());
    let solvers = judge.build_solvers(solutions.iter().map(|solution| &solution.program), suite);
    let mut trials = Vec::new();
    for (solution, solver) in solutions.iter().zip(&solvers) {
        if let Solver::Unavailable(fault) = solver {
            cases.iter().for_each(|_| progress.advance());
            let reason = if fault.is_unknown_language {
                "its language is not known".into()
            } else {
                fault.message.clone()
            };
            trials.push(SolutionRun {
                solution,
                run: Err(reason),
                breach: None,
            });
            continue;
        }
        let tasks: Vec<_> = cases
            .iter()
            .map(|case| Task {
                prepared,
                solver,
                case,
                first: false,
            })
            .collect();
        let mut run = Run {
            cases: judge.results_with(&tasks, || progress.advance()),
            ..Run::default()
        };
        run.rescore(&[suite.info()]);
        if let Some(case) = run
            .cases
            .iter()
            .find(|case| case.verdict.outcome() == Outcome::Unjudged)
        {
            bail!(
                "{} could not be judged on {}: {}",
                show(&solution.name),
                show(&case.id),
                case.message
            );
        }
        let uncompiled = run
            .cases
            .iter()
            .find(|case| case.verdict == Verdict::Ce && !solution.claims.is_empty());
        let breach = uncompiled.map(|case| format!("it does not compile: {}", case.message));
        let breach = breach.or_else(|| {
            solution
                .claims
                .iter()
                .find_map(|claim| claim.breach(&run.cases, run.score.unwrap_or_default()))
        });
        trials.push(SolutionRun {
            solution,
            run: Ok(run),
            breach,
        });
    }
    Ok(trials)
}
