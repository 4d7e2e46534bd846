//! Lists an assignment's unit tests, by running them on the teacher's solution or template.

use std::collections::HashMap;

use anyhow::{Result, bail};

use crate::config::Spec;
use crate::judge::{Judge, PreparedSuite, Solver, Task, TestResults, run_unit_tests};
use crate::model::{CaseResult, Points, Verdict};
use crate::suite::{Breakdown, ListedTest, Suite, UNLISTED};
use crate::text::{count, show};

/// The program whose run shows which tests there are.
#[derive(Clone)]
pub enum Lister {
    /// A test that it fails can't be judged.
    Reference(Spec),
    /// The teacher's stubs, which may fail any test.
    Template(Spec),
    /// The work that is being judged, whose failures are verdicts.
    Own(Spec),
}

impl Lister {
    pub fn spec(&self) -> &Spec {
        let (Self::Reference(spec) | Self::Template(spec) | Self::Own(spec)) = self;
        spec
    }
}

/// The suite, ready to judge a program that needs no checker.
pub fn bare(suite: &Suite) -> PreparedSuite<'_> {
    PreparedSuite {
        suite,
        builds: Vec::new(),
        judges: Ok(Default::default()),
    }
}

/// Adds the tests to `suite`, and gives the lister's result on each, by its id.
pub fn add_unit_tests(
    judge: &Judge,
    suite: &mut Suite,
    lister: Option<&Lister>,
) -> Result<HashMap<String, CaseResult>> {
    let chosen = suite.settings.assignment.test_list.clone();
    let listing = match (lister, &chosen) {
        _ if suite.teacher.breakdown.is_some() => TestResults::default(),
        (Some(Lister::Own(_)), Some(_)) if suite.settings.reference.is_none() => {
            TestResults::default()
        }
        (Some(lister), _) => run_all(judge, suite, lister),
        (None, Some(_)) => TestResults::default(),
        (None, None) => bail!(
            "`unit-tests` needs a right `solver` in harness.toml, which fixes the list of tests"
        ),
    };
    if judge.interrupted() {
        bail!("interrupted");
    }
    let mut tests = listed(&listing, lister);
    let is_whole = listing.fault.is_none() && !tests.is_empty();
    if let Some(ids) = chosen {
        let mut by_id: HashMap<_, _> = tests.into_iter().map(|it| (it.id.clone(), it)).collect();
        suite.teacher.known_tests.extend(by_id.keys().cloned());
        let find = |id: String| {
            by_id.remove(&id).unwrap_or(ListedTest {
                id,
                ..ListedTest::default()
            })
        };
        tests = ids.into_iter().map(find).collect();
    } else if !is_whole {
        if suite.teacher.breakdown.is_none() {
            suite.teacher.breakdown = unlisted(&listing, lister)?;
        }
        if suite.teacher.breakdown.is_some() {
            tests.clear();
        }
        tests.push(ListedTest {
            id: UNLISTED.into(),
            ..ListedTest::default()
        });
    }
    let skipped = listing.tests.iter().filter(|it| it.is_skipped()).count();
    if let (1.., Some(Lister::Template(_))) = (skipped, lister) {
        suite.notes.push(format!(
            "the template skips {}, so no student is judged on them; to count them, name a right `solver`",
            count(skipped, "test")
        ));
    }
    let mut shares = listing
        .tests
        .iter()
        .map(|it| (&it.told.id, it.verdict(it.told.points)));
    let partial = shares.find(|(_, result)| result.verdict == Verdict::Pc);
    if let (Some((id, result)), Some(Lister::Reference(_))) = (partial, lister) {
        suite.notes.push(format!(
            "the reference does not earn all of {} ({}), so perhaps nobody can",
            show(id),
            result.message
        ));
    }
    let ids = tests.iter().map(|test| test.id.clone());
    suite.teacher.known_tests.extend(ids);
    suite.add_unit_tests(tests);
    let tests = listing.tests.iter();
    let results = tests.map(|it| (it.told.id.clone(), it.verdict(it.told.points)));
    Ok(results.collect())
}

fn run_all(judge: &Judge, suite: &Suite, lister: &Lister) -> TestResults {
    let Some(case) = &suite.unit_tests else {
        return TestResults::default();
    };
    let task = Task {
        prepared: &bare(suite),
        solver: &Solver::from(judge.build_solver(lister.spec(), suite)),
        case,
        first: true,
    };
    run_unit_tests(judge, &mut judge.pool.first(), task, None)
}

fn listed(listing: &TestResults, lister: Option<&Lister>) -> Vec<ListedTest> {
    let tests = listing.tests.iter().filter(|test| !test.is_skipped());
    // As on Gradescope, where any test has points, one with none is worth nothing.
    let has_points = tests.clone().any(|test| test.told.points.is_some());
    let mut listed = Vec::new();
    for test in tests {
        let result = test.verdict(test.told.points);
        let points = Points::try_from(test.told.points.unwrap_or(0.0));
        let fault = match (lister, points) {
            // It can cost nobody a point, so it must not keep anybody from a score.
            (Some(Lister::Reference(_)), _)
                if test.told.points == Some(0.0) && result.verdict.is_bad() =>
            {
                continue;
            }
            (_, Err(fault)) => Some(format!("the test's {fault}")),
            (Some(Lister::Reference(spec)), _)
                if !matches!(result.verdict, Verdict::Ac | Verdict::Pc) =>
            {
                Some(fails_too(spec, &result.message))
            }
            _ => None,
        };
        listed.push(ListedTest {
            id: test.told.id.clone(),
            points: points.ok().filter(|_| has_points),
            is_hidden: test.told.hidden,
            fault,
        });
    }
    listed
}

fn fails_too(reference: &Spec, what: &str) -> String {
    format!("the reference {} fails too: {what}", show(&reference.text))
}

/// Why nobody can be judged on tests that could not all be listed. It is nothing if that is the work's own fault.
fn unlisted(listing: &TestResults, lister: Option<&Lister>) -> Result<Option<Breakdown>> {
    let details = listing.fault.iter().flat_map(|fault| &fault.detail);
    let log = details.flat_map(|detail| &detail.excerpts).last();
    let log = log.map(|(_, it)| it.clone()).unwrap_or_default();
    let what = match &listing.fault {
        Some(fault) if fault.verdict == Verdict::Je => {
            let message = fault.message.clone();
            return Ok(Some(Breakdown { message, log }));
        }
        Some(fault) => format!("{} {}", fault.verdict, fault.message),
        None => "it reports no tests".into(),
    };
    match lister {
        Some(Lister::Reference(spec)) => {
            let message = fails_too(spec, &what);
            Ok(Some(Breakdown { message, log }))
        }
        Some(Lister::Template(_)) => bail!(
            "the tests can't be listed by running them on the template ({what}); \
             `unit-tests` needs a right `solver` in harness.toml, or a `test-list`"
        ),
        Some(Lister::Own(_)) | None => Ok(None),
    }
}
