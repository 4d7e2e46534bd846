//! From a program as the user named it to a plan for building it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::ambiguity::{Ambiguity, OpenChoice};
use super::source::stem;
use super::{candidates, named_files};
use crate::build::{BuildPlan, FOREIGN, MOST_FILES, Planner, UnknownLanguage};
use crate::config::Spec;
use crate::model::{Choice, Reason, Topic};
use crate::suite::{Suite, is_package};
use crate::text::{RealPath, show, show_path};

/// The plan of a file, a folder of sources or a command line.
pub fn plan_program(planner: &Planner, spec: &Spec, suite: &Suite) -> Result<BuildPlan> {
    let allowed = &suite.settings.allowed;
    let Some(folder) = Planner::folder_named_by(spec)? else {
        return Ok(named_files::choose(
            planner.plan(spec, allowed)?,
            &spec.options,
        ));
    };
    let paths = sources_under(planner, &folder);
    let function = spec.options.function.as_deref();
    let programs = candidates::solvers(&paths, function, &planner.languages);
    let mut starts = programs.clone();
    let mut reason = Reason::OnlyCandidate;
    // ICPC's format says that a jury's program of several files starts in `main`.
    let is_main = |path: &PathBuf| stem(path).trim_matches('_').eq_ignore_ascii_case("main");
    if starts.iter().any(is_main) && folder.ancestors().any(is_package) {
        starts.retain(is_main);
        reason = Reason::Format;
    }
    let Some(entry) = Ambiguity::check(OpenChoice::Entry, starts)? else {
        bail!(UnknownLanguage(format!(
            "{} holds no source file in a known language; `harness doctor` lists them",
            show_path(&folder)
        )));
    };
    let files = candidates::with_parts(&entry, &paths, &programs, &planner.languages);
    let root = folder.real_path()?;
    let mut plan = planner.plan_files(&files, Some(&root), folder, &spec.options, allowed)?;
    plan.name = show(&spec.text);
    plan.choices
        .push(Choice::new(Topic::Entry, show_path(&entry), reason));
    Ok(named_files::choose(plan, &spec.options))
}

/// A new plan for the named source of `plan`, which starts in the first of `files`.
pub fn with_files(planner: &Planner, plan: &BuildPlan, files: &[PathBuf]) -> Result<BuildPlan> {
    let options = plan.named.clone().unwrap_or_default();
    let mut choices = plan.choices.clone();
    choices.retain(|choice| !matches!(choice.topic, Topic::InputFile | Topic::OutputFile));
    let wider = BuildPlan {
        name: plan.name.clone(),
        args: plan.args.clone(),
        written_args: plan.written_args.clone(),
        named: plan.named.clone(),
        choices,
        ..planner.plan_files(files, None, plan.path.clone(), &options, &plan.allowed)?
    };
    Ok(named_files::choose(wider, &options))
}

/// The source files in and below `folder`.
fn sources_under(planner: &Planner, folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(12);
    let own = walk.sort_by_file_name().into_iter().filter_entry(|entry| {
        !entry.is_hidden()
            && !planner.is_guarded(entry.path())
            && !FOREIGN.iter().any(|name| entry.file_name() == *name)
    });
    own.flatten()
        .map(|entry| entry.into_path())
        .filter(|path| planner.languages.of(path).is_some() && path.is_file())
        .take(MOST_FILES + 1)
        .collect()
}
