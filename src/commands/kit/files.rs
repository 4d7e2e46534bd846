//! The files of a kit: only those that a setting or an import shows the public cases to need.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use crate::build::{Role, files_named_by};
use crate::config::Spec;
use crate::judge::Judge;
use crate::resolve::{files_for_setup, imported_files};
use crate::suite::{Case, Hiding, Part, Suite, is_companion};
use crate::text::{Blob, RealPath, show, show_path};

pub fn public(suite: &Suite) -> impl Iterator<Item = &Case> {
    let cases = suite.cases.iter();
    cases.filter(|case| !suite.keeps_from_students(case))
}

/// The content of each, by its path in the kit. `root` is the project's folder.
pub fn public_files(suite: &Suite, judge: &Judge, root: &Path) -> Result<BTreeMap<PathBuf, Blob>> {
    refuse_hidden(suite)?;
    let mut paths = case_files(suite)?;
    paths.extend(suite.descriptions.iter().filter(|it| it.is_file()).cloned());
    paths.extend(judging_programs(suite, judge)?);
    let mut files = BTreeMap::new();
    let content = |name: &str, path: &Path| match suite.teacher.hidden.get(name) {
        None => Blob::open(path).map(Some),
        Some(Hiding::Emptied) => Ok(Some(Blob::default())),
        Some(Hiding::Absent) => Ok(None),
    };
    let mut provided = BTreeSet::new();
    for folder in &suite.settings.assignment.provide {
        for (name, path) in files_named_by(folder)? {
            let place = if folder.is_dir() {
                folder.join(&name)
            } else {
                folder.clone()
            };
            if let Some(bytes) = content(&name, &path)? {
                files.insert(path_in_kit(&std::path::absolute(place)?, root)?, bytes);
                provided.insert(path);
            }
        }
    }
    refuse_solvers(suite, paths.iter().chain(&provided))?;
    for path in paths {
        let path = std::path::absolute(path)?;
        files.insert(path_in_kit(&path, root)?, Blob::open(&path)?);
    }
    let mut at_top = suite.teacher.from_template.clone();
    if let Some(command) = &suite.settings.assignment.setup {
        let given = files_for_setup(&judge.builder.planner, suite, command)?;
        let is_named = |name: &str| crate::text::has_word(command, name);
        let given = given
            .into_iter()
            .filter(|(_, path)| !provided.contains(path));
        at_top.extend(given.filter(|(name, _)| is_named(name)));
    }
    for (name, path) in at_top {
        files.extend(content(&name, &path)?.map(|bytes| (name.into(), bytes)));
    }
    Ok(files)
}

fn path_in_kit(path: &Path, root: &Path) -> Result<PathBuf> {
    match path.strip_prefix(root) {
        Ok(name) if !name.iter().any(|part| part == "..") => Ok(name.into()),
        _ => bail!(
            "{} is outside the project; move it into {}",
            show_path(path),
            show_path(root)
        ),
    }
}

fn case_files(suite: &Suite) -> Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    let mut stems = BTreeMap::<_, HashSet<_>>::new();
    for case in public(suite) {
        let data = case.files.as_ref();
        let data = data.map_err(|fault| anyhow!("{}: {fault}", show(&case.id)))?;
        let shared = data.invocation.shared.iter().map(|(_, content)| content);
        let contents = data.inputs().chain(data.answers()).chain(shared);
        files.extend(contents.filter_map(|it| it.path()).map(PathBuf::from));
        if case.part.is_none() {
            let folder = case.path.parent().unwrap_or(&case.path);
            let stem = case.path.with_extension("");
            stems.entry(folder).or_default().insert(stem);
        }
        if case.answer_path() == Some(&case.path.join("output")) {
            let own = ["run.sh", "settings.yml"].map(|name| case.path.join(name));
            files.extend(own.into_iter().filter(|path| path.is_file()));
        }
    }
    for (folder, stems) in stems {
        for path in folder.read_dir()?.flatten().map(|entry| entry.path()) {
            let is_yaml = path.extension().is_some_and(|ending| ending == "yaml");
            let belongs = is_companion(&path.to_string_lossy()) || is_yaml;
            if belongs && stems.contains(&path.with_extension("")) && path.is_file() {
                files.insert(path);
            }
        }
    }
    Ok(files)
}

/// The checker and the interactor, with the modules that they import.
fn judging_programs(suite: &Suite, judge: &Judge) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for plan in judge.plans_of(suite) {
        let plan = plan.as_ref().map_err(|reason| anyhow!("{reason}"))?;
        let own: Vec<_> = plan.own_files().map(PathBuf::from).collect();
        let modules = plan.with_role(&[Role::Module]).filter(|it| it.is_file());
        let modules = modules.map(PathBuf::from).collect();
        files.extend(imported_files(
            &own,
            modules,
            &judge.builder.planner.languages,
        ));
        files.extend(own);
    }
    Ok(files)
}

fn refuse_solvers<'a>(suite: &Suite, files: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let settings = &suite.settings;
    let wrong = settings.wrong.values().map(|wrong| &wrong.solver);
    let solvers = settings
        .reference
        .iter()
        .chain(&suite.jury.reference)
        .chain(wrong);
    let solvers = solvers.filter(|spec| spec.text != ".");
    let solvers: Vec<_> = solvers.flat_map(Spec::paths).collect();
    for path in files.flat_map(|path| path.real_path()) {
        if solvers.iter().any(|solver| path.starts_with(solver)) {
            bail!(
                "{} is part of a solver, and students would get it; move one of the two",
                show_path(&path)
            );
        }
    }
    Ok(())
}

fn refuse_hidden(suite: &Suite) -> Result<()> {
    let cases = suite.cases.iter();
    let hidden: Vec<_> = cases.filter(|it| suite.keeps_from_students(it)).collect();
    if let Some(case) = hidden
        .iter()
        .find(|case| matches!(case.part, Some(Part::Step(_))))
    {
        bail!(
            "{} holds a test that students may not see; give them a list without it",
            show_path(&case.path)
        );
    }
    let shares_points = |case: &&&Case| {
        case.group.is_some_and(|group| {
            suite.settings.groups[group].0.points.is_some()
                && public(suite).any(|other| other.group == case.group)
        })
    };
    if let Some(case) = hidden.iter().find(shares_points) {
        bail!(
            "the hidden case {} shares its group's points with public ones; give it a group of its own",
            show(&case.id)
        );
    }
    Ok(())
}
