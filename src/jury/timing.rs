//! Derives a time limit from the solutions that a package says must not time out.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::config::Rules;
use crate::fingerprint::Fingerprint;
use crate::judge::{Judge, Plans, Progress, Task};
use crate::model::{CaseResult, Limits, Outcome};
use crate::suite::{Case, Solution, Suite, Timing};
use crate::text::{name_below, show, units};

const FILE: &str = "slowest.json";

pub(super) fn derive_time_limit(
    judge: &Judge,
    suite: &mut Suite,
    progress: &impl Progress,
) -> Result<()> {
    let Some(timing) = suite
        .jury
        .timing
        .take()
        .filter(|_| suite.settings.skip.is_none())
    else {
        return Ok(());
    };
    let (time, note) = match slowest(judge, suite, &timing, progress)? {
        Some(run) => {
            let mut how = format!(
                "{} times the {} that {} takes here, rounded up",
                timing.multiplier,
                units::millis(run.ms),
                show(&run.solution)
            );
            if !run.is_settled {
                how += "; the machine seemed busy, so the next run measures it again";
            }
            let time = timing.step.mul_f64(timing.steps(run.ms));
            (time.min(Duration::from_secs(3600)), how)
        }
        None => (
            Limits::default().time,
            "a guess, since no accepted solution passes here".into(),
        ),
    };
    suite.notes.push(format!(
        "the package gives no time limit; {} is {note}",
        units::time(time)
    ));
    let provisional = suite.settings.rules.limits.time;
    let groups = suite.settings.groups.iter_mut().map(|(_, rules)| rules);
    let all = suite
        .cases
        .iter_mut()
        .map(|case| &mut case.rules)
        .chain(groups)
        .chain([&mut suite.settings.rules]);
    for rules in all.filter(|rules| rules.limits.time == provisional) {
        *rules = Arc::new(Rules {
            limits: Limits {
                time,
                ..rules.limits
            },
            ..Rules::clone(rules)
        });
    }
    Ok(())
}

/// The run that sets the limit.
#[derive(Deserialize, Serialize)]
struct SlowestRun {
    solution: String,
    ms: f64,
    /// A quieter machine would give the same limit.
    is_settled: bool,
}

/// It is kept once it is settled, so that the limit stays.
fn slowest(
    judge: &Judge,
    suite: &Suite,
    timing: &Timing,
    progress: &impl Progress,
) -> Result<Option<SlowestRun>> {
    let mut timed = Vec::new();
    for solution in &suite.jury.solutions {
        let is_bound = |case: &&Case| solution.lower_bounds().any(|it| it.is_about(&case.id));
        let cases: Vec<_> = timing.cases.iter().filter(is_bound).collect();
        if !cases.is_empty() {
            timed.push((solution, cases));
        }
    }
    // A user's choice of dialect is for their own solver.
    let mut settings = suite.settings.clone();
    settings.build_options.dialects.clear();
    let suite = Suite::empty(suite.name.clone(), suite.folder.clone(), settings);
    let cache = judge.builder.cache()?;
    let key = key(judge, &suite, timing, &timed);
    if let Some(entry) = cache.find(key) {
        return Ok(serde_json::from_slice(&std::fs::read(entry.join(FILE))?)?);
    }
    let (slowest, is_complete) = measure(judge, &suite, timing, &timed, progress);
    let is_settled = slowest.as_ref().is_some_and(|run| run.is_settled);
    if is_settled && is_complete && !judge.interrupted() {
        _ = cache.store(key, |entry| {
            std::fs::write(entry.join(FILE), serde_json::to_vec(&slowest)?)
        });
    }
    Ok(slowest)
}

/// A solution, and the cases that it is timed on.
type Timed<'a> = (&'a Solution, Vec<&'a Case>);

fn key(judge: &Judge, suite: &Suite, timing: &Timing, timed: &[Timed]) -> Fingerprint {
    let hashes = &judge.builder.hashes;
    let mut planning = Plans::new(&judge.builder.planner);
    let mut key = Fingerprint::of("slowest run");
    key.add("rounding", (timing.multiplier, timing.step.as_micros()));
    for (solution, cases) in timed {
        if let Some(Ok(plan)) = planning.of_solver(Some(&solution.program), suite) {
            key.add("solution", plan.fingerprint(hashes));
            let paths = cases
                .iter()
                .map(|case| name_below(&suite.folder, &case.path));
            key.add("timed", paths.collect::<Vec<_>>());
        }
    }
    for case in &timing.cases {
        key.add("case", case.fingerprint(hashes));
    }
    key.finish()
}

/// Also says whether every run could be judged.
fn measure(
    judge: &Judge,
    suite: &Suite,
    timing: &Timing,
    timed: &[Timed],
    progress: &impl Progress,
) -> (Option<SlowestRun>, bool) {
    let runs = timed.iter().map(|(_, cases)| cases.len()).sum();
    progress.begin("timing the jury's solutions", runs);
    let solvers = judge.build_solvers(timed.iter().map(|(it, _)| &it.program), suite);
    let prepared = judge.prepare(std::slice::from_ref(suite)).remove(0);
    let mut tasks = Vec::new();
    let mut solutions = Vec::new();
    for ((solution, cases), solver) in timed.iter().zip(&solvers) {
        if solver.build().is_none() {
            continue;
        }
        for case in cases {
            solutions.push(solution);
            tasks.push(Task {
                prepared: &prepared,
                solver,
                case,
                first: false,
            });
        }
    }
    let results = judge.results_with(&tasks, || progress.advance());
    let is_judged = |result: &CaseResult| result.verdict.outcome() != Outcome::Unjudged;
    let mut times = Vec::new();
    for (nth, result) in results.iter().enumerate() {
        let mut bounds = solutions[nth].lower_bounds();
        if bounds.any(|claim| claim.permitted.contains(&result.verdict))
            && let Some(ms) = result.cpu_ms
        {
            times.push((nth, ms));
        }
    }
    let run_alone = |nth: usize| {
        let result = judge.results(&tasks[nth..=nth]).pop()?;
        if result.verdict != results[nth].verdict {
            return None;
        }
        let cpu = result.cpu_ms?;
        // A solver that talks with an interactor waits in any case.
        let waited = suite.settings.interactor.is_none() && result.wall_ms? > cpu * 1.25 + 50.0;
        Some((cpu, waited))
    };
    let slowest = settle(times, |ms| timing.steps(ms), run_alone);
    let slowest = slowest.map(|(nth, ms, is_settled)| SlowestRun {
        solution: solutions[nth].name.clone(),
        ms,
        is_settled,
    });
    (slowest, results.iter().all(is_judged))
}

/// Runs that share a machine use more CPU time, so each run that would set the limit is timed again by itself,
/// and its better time counts. `run_alone` gives that time, and whether the run still had to wait for a core.
///
/// Gives the slowest run, its time, and whether no run that had to wait has raised the limit.
fn settle(
    mut times: Vec<(usize, f64)>,
    steps: impl Fn(f64) -> f64,
    mut run_alone: impl FnMut(usize) -> Option<(f64, bool)>,
) -> Option<(usize, f64, bool)> {
    times.sort_by(|a, b| b.1.total_cmp(&a.1));
    // The limit in steps by the runs that were timed again, and by those of them that did not wait.
    let (mut needed, mut proven) = (1.0, 1.0);
    for (nth, ms) in &mut times {
        if steps(*ms) <= needed {
            break;
        }
        let (again, waited) = run_alone(*nth).unwrap_or((*ms, true));
        *ms = ms.min(again);
        needed = steps(*ms).max(needed);
        if !waited {
            proven = steps(*ms).max(proven);
        }
    }
    let (nth, ms) = times.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((nth, ms, proven == needed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_run_that_had_the_machine_to_itself_settles_the_limit() {
        // Each run's first time, its time alone and whether it waited then; the runs that are
        // repeated; and the outcome. A step is 1,000 ms.
        #[rustfmt::skip]
        let table = [
            (vec![(900.0, 0.0, true)], vec![], (0, 900.0, true)),
            (vec![(2500.0, 1500.0, false)], vec![0], (0, 1500.0, true)),
            (vec![(1500.0, 2500.0, false)], vec![0], (0, 1500.0, true)),
            (vec![(2500.0, 2400.0, true)], vec![0], (0, 2400.0, false)),
            (vec![(2500.0, 800.0, true)], vec![0], (0, 800.0, true)),
            (vec![(1900.0, 1800.0, false), (3500.0, 700.0, false), (1700.0, 0.0, true)], vec![1, 0], (0, 1800.0, true)),
        ];
        for (runs, repeats, wanted) in table {
            let times = runs.iter().map(|run| run.0).enumerate().collect();
            let mut repeated = Vec::new();
            let run_alone = |nth: usize| {
                repeated.push(nth);
                Some((runs[nth].1, runs[nth].2))
            };
            let found = settle(times, |ms| (ms / 1000.0).ceil(), run_alone);
            assert_eq!((found, repeated), (Some(wanted), repeats), "{runs:?}");
        }
    }
}
