//! Finds the rest of a program that was named by one of its files.
//!
//! A learner's folder holds many programs. So a neighbour joins only if the compiler shows that the program
//! is not whole without it, and only if no other neighbour would do. Each step is a new plan.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use regex::Regex;

use super::ambiguity::{Ambiguity, OpenChoice};
use super::candidates::{needs_driver, programs};
use super::plan::with_files;
use super::source::{Source, has_helper_name};
use crate::build::{Build, BuildPlan, Builder, CompileError, Planner};
use crate::model::{Choice, Reason, Topic};
use crate::process::Runner;
use crate::text::show_path;

/// Builds the program of `plan`, with the neighbours that it turns out to need.
pub fn build(builder: &Builder, plan: Arc<BuildPlan>, runner: &mut Runner) -> Result<Build> {
    let planner = &builder.planner;
    let mut fails_alone =
        |driver: BuildPlan| Ok(builder.build(driver.into(), runner)?.outcome.is_err());
    let plan = match with_driver(planner, &plan, &mut fails_alone)? {
        Some(driven) => Arc::new(driven),
        None => plan,
    };
    let mut build = builder.build(plan, runner)?;
    while let (Err(error), Some(_)) = (&build.outcome, &build.plan.named) {
        if let Some(package) = builder.cargo_package(&build.plan)? {
            let mut plan = package.plan(planner, &build.plan)?;
            let choice = Choice::new(Topic::Source, "Cargo.toml", Reason::CargoPackage);
            plan.choices.push(choice);
            build = builder.build(plan.into(), runner)?;
            if let Err(error) = &build.outcome {
                package.check(error)?;
            }
            break;
        }
        let Some(wider) = with_missing(planner, &build.plan, error)? else {
            break;
        };
        build = builder.build(wider.into(), runner)?;
    }
    log_choices(&build.plan);
    Ok(build)
}

pub(super) fn log_choices(plan: &BuildPlan) {
    for choice in &plan.choices {
        log::debug!("{}: {choice}", plan.name);
    }
}

/// The named file, if the plan is of one.
fn named_source(planner: &Planner, plan: &BuildPlan) -> Option<Source> {
    plan.named.as_ref()?;
    Source::read(&plan.sources()?.files[0].path, &planner.languages)
}

fn open_neighbours(planner: &Planner, source: &Source) -> Vec<Source> {
    let mut neighbours = source.neighbours(&planner.languages);
    neighbours.retain(|neighbour| !planner.is_guarded(&neighbour.path));
    neighbours
}

/// For a source that no program starts in: the plan of the one program that uses it.
pub(super) fn with_driver(
    planner: &Planner,
    plan: &BuildPlan,
    fails_alone: &mut dyn FnMut(BuildPlan) -> Result<bool>,
) -> Result<Option<BuildPlan>> {
    if plan.named.as_ref().is_some_and(|it| it.function.is_some()) {
        return Ok(None);
    }
    let Some(part) = named_source(planner, plan).filter(needs_driver) else {
        return Ok(None);
    };
    let neighbours = open_neighbours(planner, &part);
    let mut programs = programs(&neighbours);
    programs.retain(|program| !has_helper_name(program));
    let mut drivers = Vec::new();
    for program in neighbours.iter().filter(|one| programs.contains(&one.path)) {
        // A shared name may be chance. It is a link only if the program is not whole without it.
        if program.imports().contains(&part.stem())
            || program.uses(&part)
                && fails_alone(with_files(
                    planner,
                    plan,
                    std::slice::from_ref(&program.path),
                )?)?
        {
            drivers.push(program.path.clone());
        }
    }
    let Some(driver) = Ambiguity::check(OpenChoice::Driver(part.path.clone()), drivers)? else {
        return Ok(None);
    };
    let shown = show_path(&driver);
    let mut driven = with_files(planner, plan, &[driver, part.path])?;
    driven.name = format!("{} (run by {shown})", plan.name);
    let choice = Choice::new(Topic::Entry, shown, Reason::Driver);
    driven.choices.push(choice);
    Ok(Some(driven))
}

/// The plan with the neighbours that define what `error` says is missing.
fn with_missing(
    planner: &Planner,
    plan: &BuildPlan,
    error: &CompileError,
) -> Result<Option<BuildPlan>> {
    let missing = missing_names(&error.log.lines);
    let (Some(sources), Some(entry), [_, ..]) =
        (plan.sources(), named_source(planner, plan), &missing[..])
    else {
        return Ok(None);
    };
    let mut parts = open_neighbours(planner, &entry);
    let programs = programs(&parts);
    // A Java class may be used by its name and still have a `main` of its own.
    let modules = crate::language::of(&entry.language).modules_used(&entry.tokens());
    parts.retain(|part| !programs.contains(&part.path) || modules.contains(&part.stem()));
    let definitions: Vec<_> = parts.iter().map(Source::definitions).collect();
    let listed = sources.own().filter(|file| file.listed);
    let mut files: Vec<PathBuf> = listed.map(|file| file.path.clone()).collect();
    let mut joined = Vec::new();
    let mut ambiguity = None;
    for name in missing {
        let owners = parts.iter().zip(&definitions);
        let owners = owners.filter(|(_, defined)| defined.contains(name));
        let owners: Vec<_> = owners.map(|(part, _)| part.path.clone()).collect();
        if owners.iter().any(|owner| files.contains(owner)) {
            continue;
        }
        match Ambiguity::check(OpenChoice::Definition(name.into()), owners) {
            Ok(None) => {}
            Ok(Some(owner)) => {
                joined.push(Choice::new(
                    Topic::Source,
                    show_path(&owner),
                    Reason::Linked,
                ));
                files.push(owner);
            }
            Err(rivals) => ambiguity = Some(rivals),
        }
    }
    if let Some(ambiguity) = ambiguity {
        return Err(ambiguity.into());
    }
    if joined.is_empty() {
        return Ok(None);
    }
    let mut wider = with_files(planner, plan, &files)?;
    wider.choices.extend(joined);
    Ok(Some(wider))
}

/// The names that GNU ld, Apple's ld, javac, Go or kotlinc could not find.
fn missing_names(log: &[String]) -> Vec<&str> {
    static MISSING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?:undefined reference to [`‘]|^ +"_?|symbol: +(?:class|variable) |undefined: |[Uu]nresolved reference:? '?)(?:\w+::)*(\w+)"#)
            .expect("a valid pattern")
    });
    let found = log.iter().filter_map(|line| MISSING.captures(line)?.get(1));
    found.map(|name| name.as_str()).collect()
}
