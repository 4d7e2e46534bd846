//! `--filter` and `--exclude`.

use anyhow::{Context, Result, bail};

use super::Suite;
use super::selection::Selection;
use crate::config::{Glob, RunOptions};
use crate::text::show;

impl Selection {
    pub fn select(&mut self, run: &RunOptions) -> Result<()> {
        by_globs(&mut self.suites, run)
            .with_context(|| format!("no case in {} is selected", self.places))
    }
}

fn by_globs(suites: &mut Vec<Suite>, run: &RunOptions) -> Result<()> {
    let example = show(&suites[0].cases[0].id);
    let refusal = suites.iter().find_map(Suite::refusal).cloned();
    for suite in suites.iter_mut() {
        suite.cases.retain(|case| {
            let any = |globs: &[Glob]| {
                globs
                    .iter()
                    .any(|glob| matches(glob, &case.id) || glob.0.is_match(&suite.name))
            };
            (run.filter.is_empty() || any(&run.filter)) && !any(&run.exclude)
        });
    }
    suites.retain(|suite| !suite.cases.is_empty());
    if suites.is_empty() {
        if let Some(refusal) = refusal {
            bail!("{refusal}");
        }
        let list = |flag: &str, globs: &[Glob]| {
            globs
                .iter()
                .map(|glob| format!("{flag} {}", show(glob.0.glob().glob())))
                .collect::<Vec<_>>()
        };
        let given = [
            list("--filter", &run.filter),
            list("--exclude", &run.exclude),
        ]
        .concat()
        .join(" ");
        bail!("{given} leaves none; ids look like {example}, and `harness list` shows them all");
    }
    Ok(())
}

/// A glob may match the id, a folder that it starts with, or its last part. A leading `/` rules out the last.
fn matches(Glob(glob): &Glob, id: &str) -> bool {
    if glob.glob().glob().starts_with('/') {
        return glob.is_match(format!("/{id}"));
    }
    let mut folders = id
        .match_indices('/')
        .flat_map(|(at, _)| [&id[..at], &id[..=at]]);
    glob.is_match(id)
        || folders.any(|folder| glob.is_match(folder))
        || id
            .rsplit('/')
            .next()
            .is_some_and(|name| glob.is_match(name))
}
