//! Finds the cases that only running a program can show.

use anyhow::{Context, Result, bail};

use super::generate::generate;
use super::timing::derive_time_limit;
use crate::judge::{Judge, PreparedSuite, Progress, Solver, Task, run_unit_tests};
use crate::model::Verdict;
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
    find_unit_tests(judge, selection, purpose)?;
    if purpose == Purpose::Listing {
        return Ok(());
    }
    for suite in &mut selection.suites {
        generate(judge, suite, progress)?;
        derive_time_limit(judge, suite, progress)?;
    }
    Ok(())
}

fn find_unit_tests(judge: &Judge, selection: &mut Selection, purpose: Purpose) -> Result<()> {
    if !selection.suites.iter().any(Suite::is_incomplete) {
        return Ok(());
    }
    for suite in selection
        .suites
        .iter_mut()
        .filter(|suite| suite.is_incomplete())
    {
        let name = show(&suite.name);
        add_unit_tests(judge, suite, purpose).with_context(|| format!("in the suite {name}"))?;
    }
    selection.select(&judge.options)
}

fn add_unit_tests(judge: &Judge, suite: &mut Suite, purpose: Purpose) -> Result<()> {
    let tests = match &suite.settings.assignment.test_list {
        Some(list) => list.iter().map(|id| (id.clone(), None)).collect(),
        None => list_unit_tests(judge, suite, purpose)?,
    };
    for (id, fault) in tests {
        suite.add_unit_test(&id, fault);
    }
    suite.settle_unit_tests();
    let has_whole_list = suite.settings.reference.is_some() && purpose != Purpose::Publishing;
    if has_whole_list {
        suite.refuse_unmatched_group()
    } else {
        Ok(())
    }
}

/// Each test, with why it can't be judged if it can't.
fn list_unit_tests(
    judge: &Judge,
    suite: &Suite,
    purpose: Purpose,
) -> Result<Vec<(String, Option<String>)>> {
    let settings = &suite.settings;
    // Where the reference is what is being judged, its failures are verdicts.
    let is_own = matches!(purpose, Purpose::Judging | Purpose::Listing)
        && (settings.reference.is_none() || settings.reference == settings.solver);
    let spec = if is_own {
        &settings.solver
    } else {
        &settings.reference
    };
    let (Some(spec), Some(case)) = (spec, &suite.unit_tests) else {
        bail!("`unit-tests` needs a right `solver` in harness.toml, which fixes the list of tests");
    };
    let solver = Solver::from(judge.build_solver(spec, suite));
    let prepared = PreparedSuite {
        suite,
        builds: Vec::new(),
        judges: Ok(Default::default()),
    };
    let task = Task {
        prepared: &prepared,
        solver: &solver,
        case,
        first: true,
    };
    let (whole, mut tests) = run_unit_tests(judge, &mut judge.pool.first(), task);
    tests.retain(|test| test.result.verdict != Verdict::Skip);
    let blame = |what: String| {
        (!is_own).then(|| format!("the reference {} fails too: {what}", show(&spec.text)))
    };
    if tests.is_empty()
        || whole.verdict.is_bad() && !matches!(whole.verdict, Verdict::Wa | Verdict::Pc)
    {
        let what = if whole.verdict.is_bad() {
            format!("{} {}", whole.verdict, whole.message)
        } else {
            "it reports no tests".into()
        };
        return Ok(vec![("unit-tests".into(), blame(what))]);
    }
    let listed = tests.into_iter().map(|test| {
        (
            test.id,
            test.result
                .verdict
                .is_bad()
                .then_some(test.result.message)
                .and_then(blame),
        )
    });
    Ok(listed.collect())
}
