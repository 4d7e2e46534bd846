//! Joins reports into one, and refuses those that don't make a whole.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};

use crate::model::{Report, Run};
use crate::text::{natural, show};

/// Each report comes after the name of its file.
pub fn merge(mut parts: Vec<(String, Report)>) -> Result<Report> {
    parts.sort_by_key(|(_, report)| report.shard.map(|shard| shard.index));
    check(&parts)?;
    let mut parts = parts.into_iter();
    let (_, mut whole) = parts.next().context("there is no report to merge")?;
    let by_cases = whole.shard.take().is_some() && whole.class.is_none();
    let mut names: HashSet<_> = whole.runs.iter().map(|run| run.name.clone()).collect();
    for (name, part) in parts {
        whole.complete &= part.complete;
        whole.files.extend(part.files);
        whole.elapsed_ms = whole.elapsed_ms.max(part.elapsed_ms);
        for run in part.runs {
            if by_cases && let Some(known) = whole.runs.first_mut() {
                if !same_programs(known, &run) {
                    bail!(
                        "{name} judged another program than the other shards; run them all with the same one"
                    );
                }
                join(known, run);
            } else if names.insert(run.name.clone()) {
                whole.runs.push(run);
            } else {
                bail!(
                    "{name} repeats the results of {}; give each report once",
                    show(&run.name)
                );
            }
        }
    }
    whole.runs.sort_by(|a, b| natural(&a.name, &b.name));
    if by_cases && let Some(run) = whole.runs.first_mut() {
        let place = |suite: &str| whole.suites.iter().position(|info| info.name == suite);
        run.cases.sort_by(|a, b| natural(&a.id, &b.id));
        run.cases.sort_by_cached_key(|case| place(&case.suite));
        run.rescore(&whole.suites);
    }
    Ok(whole)
}

fn check(parts: &[(String, Report)]) -> Result<()> {
    let Some((first_name, first)) = parts.first() else {
        return Ok(());
    };
    let count = |report: &Report| report.shard.map(|shard| shard.count);
    for pair in parts.windows(2) {
        let ((before_name, before), (name, report)) = (&pair[0], &pair[1]);
        if count(report) != count(first) {
            bail!(
                "{first_name} and {name} are not shards of one run; give every shard the same N in --shard K/N"
            );
        }
        if report.suites != first.suites {
            bail!(
                "{first_name} and {name} come from different cases or settings; judge both again with the same ones"
            );
        }
        if report.class != first.class {
            bail!(
                "{first_name} and {name} come from different submissions, rosters or overrides; grade both again with the same ones"
            );
        }
        if let Some(shard) = report.shard
            && report.shard == before.shard
        {
            bail!(
                "{before_name} and {name} are both shard {}/{}; give each shard once",
                shard.index,
                shard.count
            );
        }
    }
    let held = |index| {
        parts
            .iter()
            .any(|(_, report)| report.shard.is_some_and(|shard| shard.index == index))
    };
    match count(first).and_then(|count| Some(((1..=count).find(|&index| !held(index))?, count))) {
        Some((index, count)) => {
            bail!("shard {index}/{count} is missing; run it, and give its report too")
        }
        None => Ok(()),
    }
}

fn same_programs(one: &Run, other: &Run) -> bool {
    let essence = |run: &Run| {
        let programs = run.programs.iter().map(|program| {
            let hashes: Vec<_> = program
                .sources
                .iter()
                .map(|source| source.blake3.clone())
                .collect();
            (
                program.suite.clone(),
                hashes.is_empty().then(|| program.name.clone()),
                hashes,
                program.compile_command.clone(),
            )
        });
        programs.collect::<Vec<_>>()
    };
    essence(one) == essence(other)
}

fn join(whole: &mut Run, part: Run) {
    whole
        .sandbox
        .retain(|protection| part.sandbox.contains(protection));
    whole.cases.extend(part.cases);
    // An edit is known to pass only the cases of the shards that found it.
    whole
        .suggestion
        .take_if(|own| Some(&*own) != part.suggestion.as_ref());
    for diagnosis in part.diagnosis {
        if whole
            .diagnosis
            .iter()
            .all(|known| (&known.suite, &known.mistake) != (&diagnosis.suite, &diagnosis.mistake))
        {
            whole.diagnosis.push(diagnosis);
        }
    }
}
