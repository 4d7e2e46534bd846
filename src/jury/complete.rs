//! Finds the cases that only running a program can show.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};

use super::generate::{Unmade, generate};
use super::hiding::hide_files;
use super::timing::derive_time_limit;
use super::unit_tests::{Lister, add_unit_tests};
use crate::build::provided_files;
use crate::judge::{Judge, Progress};
use crate::resolve;
use crate::suite::{Selection, Suite};
use crate::text::show;

/// What the cases are wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Judging,
    /// No student's own work may decide which tests there are.
    Grading,
    /// Hidden tests may be left out.
    Publishing,
    /// Only their ids.
    Listing,
}

pub fn complete(
    judge: &Judge,
    selection: &mut Selection,
    purpose: Purpose,
    progress: &impl Progress,
) -> Result<()> {
    let has_new_cases = selection.suites.iter().any(Suite::is_incomplete);
    for suite in &mut selection.suites {
        let is_judged = suite.settings.skip.is_none() && !suite.is_refused;
        let is_wanted = purpose != Purpose::Listing || suite.is_incomplete();
        if suite.is_project() && is_judged && is_wanted {
            let name = show(&suite.name);
            complete_assignment(judge, suite, purpose, progress)
                .with_context(|| format!("in the suite {name}"))?;
        }
    }
    if has_new_cases {
        selection.select(&judge.options)?;
    }
    if purpose == Purpose::Listing {
        return Ok(());
    }
    announce_generating(judge, &selection.suites, progress)?;
    for suite in &mut selection.suites {
        if let Some(unmade) = Unmade::of(judge, suite) {
            generate(judge, suite, unmade, progress)?;
        }
        derive_time_limit(judge, suite, progress)?;
    }
    Ok(())
}

/// A repository's first run may take an hour. The plans are made again later, since each holds a copy of testlib.
fn announce_generating(judge: &Judge, suites: &[Suite], progress: &impl Progress) -> Result<()> {
    let mut problems = HashSet::new();
    for suite in suites.iter().filter(|_| suites.len() > 1) {
        if let Some(unmade) = Unmade::of(judge, suite) {
            problems.extend(unmade.first_missing(judge.builder.cache()?));
        }
    }
    if problems.len() > 1 {
        progress.note(&format!(
            "generating cases for {} problems, which takes some seconds for each. Ctrl-C stops, and keeps what is made",
            problems.len()
        ));
    }
    Ok(())
}

/// Settles the teacher's files, what `setup` fetches, the unit tests, and what is hidden.
fn complete_assignment(
    judge: &Judge,
    suite: &mut Suite,
    purpose: Purpose,
    progress: &impl Progress,
) -> Result<()> {
    let planner = &judge.builder.planner;
    resolve::choose_teacher_files(planner, suite)?;
    if let Some(command) = &suite.settings.assignment.setup {
        let files = resolve::files_for_setup(planner, suite, command)?;
        let allowed = &suite.settings.allowed;
        let on_start = || progress.begin("running the setup", 1);
        match judge
            .builder
            .run_setup(command, &files, allowed, on_start)?
        {
            Ok(fetched) => suite.teacher.fetched = Some(fetched),
            Err(breakdown) => suite.teacher.breakdown = Some(breakdown),
        }
    }
    let lister = lister(suite, purpose);
    let mut listed = Default::default();
    if suite.is_incomplete() {
        refuse_students_own_tests(suite, purpose)?;
        listed = add_unit_tests(judge, suite, lister.as_ref())?;
        if suite.settings.reference.is_some() && purpose != Purpose::Publishing
            || matches!(lister, Some(Lister::Template(_))) && purpose == Purpose::Grading
        {
            suite.refuse_unmatched_group()?;
        }
    }
    if purpose != Purpose::Listing && suite.teacher.breakdown.is_none() {
        hide_files(judge, suite, lister.as_ref(), &listed)?;
    }
    Ok(())
}

fn lister(suite: &Suite, purpose: Purpose) -> Option<Lister> {
    let settings = &suite.settings;
    let is_judging = matches!(purpose, Purpose::Judging | Purpose::Listing);
    match (&settings.reference, &settings.solver) {
        (Some(reference), solver) if !is_judging || solver.as_ref() != Some(reference) => {
            Some(Lister::Reference(reference.clone()))
        }
        (_, Some(solver)) if is_judging => Some(Lister::Own(solver.clone())),
        // Only a runner that we know gets past a stub's crash to the other tests.
        (_, Some(template)) if suite.teacher.framework.is_some() => {
            Some(Lister::Template(template.clone()))
        }
        _ => None,
    }
}

/// With no test file of the teacher's, a runner that is given by name would have nothing to run.
fn refuse_students_own_tests(suite: &Suite, purpose: Purpose) -> Result<()> {
    let setting = suite.settings.assignment.unit_tests.as_deref();
    let Some(framework) = setting.and_then(crate::frameworks::named) else {
        return Ok(());
    };
    let files = provided_files(suite, &[])?;
    if purpose == Purpose::Grading && !files.keys().any(|name| framework.has_test_name(name)) {
        bail!(
            "none of your files has the name of a {} test file; put the tests in a folder under `provide`, or give a command",
            framework.name()
        );
    }
    Ok(())
}
