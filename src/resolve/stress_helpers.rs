//! Where `stress` gets its inputs and answers, if the user names no generator or reference.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::archive::Archive;
use super::linked_folders::problem_of;
use super::project::Project;
use super::source::{GENERATORS, REFERENCES, has_stem_among, paths_in};
use crate::config::{ProblemId, Spec};
use crate::model::{Choice, Reason, Topic};
use crate::suite::{Generation, Suite};
use crate::text::{RealPath, as_word, show_path};

fn helpers_in(project: &Project, folder: &Path, stems: &[&str]) -> Vec<PathBuf> {
    let mut paths = paths_in(folder, &project.languages);
    paths.retain(|path| has_stem_among(path, stems));
    paths
}

/// The problem of `--problem`. Or else the one that this folder is linked to, if that has a generator to offer.
pub fn problem_to_stress(project: &Project) -> Result<Option<ProblemId>> {
    if project.flags.problem.is_some() {
        return Ok(project.problem().cloned());
    }
    let source = project.named_source();
    let folder = source
        .as_deref()
        .and_then(Path::parent)
        .unwrap_or(&project.here);
    let linked = match project.problem() {
        Some(named) => Some(named.clone()),
        None => problem_of(folder)?.map(|(id, _)| id),
    };
    let Some(linked) = linked.filter(|_| project.paths.is_empty()) else {
        return Ok(None);
    };
    let has_own = project.top_options().generator.is_some()
        || !helpers_in(project, folder, GENERATORS).is_empty();
    let is_archived = || anyhow::Ok(Archive::new(&project.options).find(&linked)?.is_some());
    let is_used =
        linked.engine().is_some() || linked.is_for_archive() && (!has_own || is_archived()?);
    Ok(is_used.then_some(linked))
}

/// Takes `gen.py` and `brute.py` from beside the solver. An engine or a package has its own.
pub fn choose(project: &Project, suite: &mut Suite) -> Result<()> {
    let Some(solver) = suite
        .settings
        .solver
        .as_ref()
        .filter(|_| suite.settings.engine.is_none())
    else {
        return Ok(());
    };
    let source = project
        .here
        .join(&solver.base)
        .join(&solver.text)
        .real_path()
        .ok();
    let folder = source
        .as_deref()
        .and_then(Path::parent)
        .unwrap_or(&project.here);
    let mut find = |stems, topic, option| {
        let mut found = helpers_in(project, folder, stems);
        found.retain(|path| Some(path) != source.as_ref());
        match &found[..] {
            [] => Ok(None),
            [only] => {
                suite
                    .choices
                    .push(Choice::new(topic, show_path(only), Reason::HelperName));
                Ok(Some(Spec::of_file(only)))
            }
            [one, other, ..] => bail!(
                "both {} and {} could be meant; name one, as in {option}{}",
                show_path(one),
                show_path(other),
                as_word(one)
            ),
        }
    };
    if suite.jury.generators.is_empty() {
        let generator = find(GENERATORS, Topic::Generator, "--gen")?;
        suite
            .jury
            .generators
            .extend(generator.map(|it| Generation::new(it, Vec::new())));
    }
    if suite.jury.reference.is_none() {
        suite.jury.reference = find(REFERENCES, Topic::Reference, "--against")?;
    }
    Ok(())
}
