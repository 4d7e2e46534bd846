//! Joins reports into one, and refuses those that don't make a whole.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};

use crate::model::{ProgramInfo, Report, Run};
use crate::text::{natural, show};

/// Each report comes after the name of its file.
pub fn merge(mut parts: Vec<(String, Report)>) -> Result<Report> {
    parts.sort_by_key(|(_, report)| report.shard.map(|shard| shard.index));
    check(&parts)?;
    let mut parts = parts.into_iter();
    let (_, mut whole) = parts
        .next()
        .context("there is no report to merge; name the files that --json wrote")?;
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
        let (before_name, before) = &pair[0];
        let (name, report) = &pair[1];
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
    let shard_count = count(first).unwrap_or(0);
    for index in 1..=shard_count {
        let mut shards = parts.iter().filter_map(|(_, report)| report.shard);
        if !shards.any(|shard| shard.index == index) {
            bail!("shard {index}/{shard_count} is missing; run it, and give its report too");
        }
    }
    Ok(())
}

fn same_programs(one: &Run, other: &Run) -> bool {
    let mut pairs = one.programs.iter().zip(&other.programs);
    one.programs.len() == other.programs.len() && pairs.all(|(a, b)| same_program(a, b))
}

/// A program is known by its sources, or by its name if it has none.
fn same_program(one: &ProgramInfo, other: &ProgramInfo) -> bool {
    let own_hashes = one.sources.iter().map(|source| &source.blake3);
    let other_hashes = other.sources.iter().map(|source| &source.blake3);
    one.suite == other.suite
        && one.compile_command == other.compile_command
        && own_hashes.eq(other_hashes)
        && (!one.sources.is_empty() || one.name == other.name)
}

fn join(whole: &mut Run, part: Run) {
    whole
        .sandbox
        .retain(|protection| part.sandbox.contains(protection));
    whole.cases.extend(part.cases);
    // An edit is known to pass only the cases of the shards that found it.
    if whole.suggestion != part.suggestion {
        whole.suggestion = None;
    }
    for new in part.diagnosis {
        let mut known = whole.diagnosis.iter();
        if !known.any(|old| old.suite == new.suite && old.mistake == new.mistake) {
            whole.diagnosis.push(new);
        }
    }
}
