//! Derives a time limit from a package's accepted solutions.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::config::Rules;
use crate::fingerprint::Fingerprint;
use crate::judge::{Judge, Plans, Progress, Task};
use crate::model::{Limits, Outcome, Verdict};
use crate::suite::{Suite, Timing};
use crate::text::{show, units};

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
        Some((name, ms)) => {
            let steps = (ms * timing.multiplier / units::as_millis(timing.step))
                .ceil()
                .max(1.0);
            let how = format!(
                "{} times the {} that {} takes here, rounded up",
                timing.multiplier,
                units::millis(ms),
                show(name)
            );
            (
                timing.step.mul_f64(steps).min(Duration::from_secs(3600)),
                how,
            )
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

/// The slowest accepted solution, and its time in ms. It is measured once, so that the limit stays.
fn slowest(
    judge: &Judge,
    suite: &Suite,
    timing: &Timing,
    progress: &impl Progress,
) -> Result<Option<(String, f64)>> {
    let (cache, hashes) = (judge.builder.cache()?, &judge.builder.hashes);
    let accepted: Vec<_> = suite
        .jury
        .solutions
        .iter()
        .filter(|solution| solution.is_accepted())
        .collect();
    let (mut key, mut planning) = (
        Fingerprint::of("slowest solution"),
        Plans::new(&judge.builder.planner),
    );
    // A user's choice of dialect is for their own solver.
    let mut settings = suite.settings.clone();
    settings.build_options.dialects.clear();
    let suite = Suite::empty(suite.name.clone(), suite.folder.clone(), settings);
    for plan in accepted
        .iter()
        .filter_map(|solution| planning.of_solver(Some(&solution.program), &suite)?.ok())
    {
        key.add("solution", plan.fingerprint(hashes));
    }
    timing
        .cases
        .iter()
        .for_each(|case| _ = key.add("case", case.fingerprint(hashes)));
    if let Some(entry) = cache.find(key.finish()) {
        return Ok(serde_json::from_slice(&std::fs::read(entry.join(FILE))?)?);
    }

    progress.begin("timing the accepted solutions", accepted.len());
    let solvers = judge.build_solvers(accepted.iter().map(|solution| &solution.program), &suite);
    let prepared = judge.prepare(std::slice::from_ref(&suite)).remove(0);
    let (mut slowest, mut is_sure) = (None::<(String, f64)>, true);
    for (solution, solver) in accepted
        .iter()
        .zip(&solvers)
        .filter(|(_, solver)| solver.build().is_some())
    {
        let tasks: Vec<_> = timing
            .cases
            .iter()
            .map(|case| Task {
                prepared: &prepared,
                solver,
                case,
                first: false,
            })
            .collect();
        for result in judge.results(&tasks) {
            is_sure &= result.verdict.outcome() != Outcome::Unjudged;
            if let (Verdict::Ac | Verdict::Pc, Some(ms)) = (result.verdict, result.cpu_ms)
                && slowest.as_ref().is_none_or(|(_, most)| ms > *most)
            {
                slowest = Some((solution.name.clone(), ms));
            }
        }
        progress.advance();
    }
    if slowest.is_some() && is_sure && !judge.interrupted() {
        _ = cache.store(key.finish(), |entry| {
            std::fs::write(entry.join(FILE), serde_json::to_vec(&slowest)?)
        });
    }
    Ok(slowest)
}
