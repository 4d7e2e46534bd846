//! One run of unit tests, which judges several cases.

use std::collections::HashMap;

use super::context::Judge;
use super::one_case::judge_case;
use super::pool::Worker;
use super::task::Task;
use super::trial::Judgement;
use crate::compare::junit::{self, UnitTest};
use crate::model::{CaseResult, Verdict};
use crate::suite::{Case, Part};

/// The whole run, and the tests that it reported.
pub fn run_unit_tests(
    judge: &Judge,
    worker: &mut Worker,
    task: Task,
) -> (CaseResult, Vec<UnitTest>) {
    let Judgement { result, output, .. } = judge_case(judge, worker, task, false);
    (result, junit::read(&output))
}

/// Runs them all. The function returned gives each test's judgement.
pub fn judge_unit_tests(
    judge: &Judge,
    worker: &mut Worker,
    task: Task,
) -> impl FnMut(&Case) -> Judgement + use<> {
    let suite = task.prepared.suite;
    let (whole, tests) = run_unit_tests(judge, worker, task);
    let is_ours = |test: &UnitTest| {
        suite
            .cases
            .iter()
            .any(|case| case.part == Some(Part::UnitTest(test.id.clone())))
    };
    let stray = tests
        .iter()
        .find(|test| test.result.verdict == Verdict::Re && !is_ours(test));
    let mut unreported = unreported(whole.clone(), stray);
    if suite.settings.groups.iter().any(|(group, _)| group.hidden) {
        // All that the run printed may be about a hidden test.
        let detail = unreported.detail_mut();
        detail.for_grader = std::mem::take(&mut detail.excerpts)
            .pop()
            .map(|(_, excerpt)| excerpt);
        detail.student_hints.clear();
    }
    let mut tests: HashMap<_, _> = tests
        .into_iter()
        .map(|test| (test.id, test.result))
        .collect();
    move |case| {
        let own = if let Some(Part::UnitTest(id)) = &case.part {
            tests.remove(id)
        } else {
            None
        };
        let result = match own {
            _ if matches!(whole.verdict, Verdict::Je | Verdict::Skip) => whole.clone(),
            Some(own) if own.verdict == Verdict::Skip => {
                CaseResult::new(Verdict::Wa, "the test was skipped")
            }
            Some(own) => CaseResult {
                attempts: whole.attempts.clone(),
                ..own
            },
            None => unreported.clone(),
        };
        result.into()
    }
}

/// The result of a test that the report does not have. `stray` is an error outside any test.
fn unreported(mut whole: CaseResult, stray: Option<&UnitTest>) -> CaseResult {
    if matches!(whole.verdict, Verdict::Ac | Verdict::Wa | Verdict::Pc) {
        whole = CaseResult::new(Verdict::Re, "the test did not run");
        whole.detail = stray.and_then(|stray| stray.result.detail.clone());
    }
    let lines = whole
        .detail
        .iter()
        .flat_map(|detail| &detail.excerpts)
        .flat_map(|(_, excerpt)| &excerpt.lines);
    let errors: Vec<_> = lines
        .map(|line| line.trim_start_matches(['E', ' ']))
        .collect();
    let last = |kinds: &[&str]| {
        errors
            .iter()
            .rfind(|line| kinds.iter().any(|kind| line.starts_with(kind)))
    };
    if let Some(line) = last(&["SyntaxError: ", "IndentationError: ", "TabError: "]) {
        (whole.message, whole.verdict) = (line.to_string(), Verdict::Ce);
    } else if let Some(line) = last(&["ImportError: ", "ModuleNotFoundError: ", "NameError: "]) {
        whole.message = format!("{}: {line}", whole.message);
    }
    CaseResult {
        cpu_ms: None,
        wall_ms: None,
        memory_kib: None,
        ..whole
    }
}
