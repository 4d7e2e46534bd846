//! One job that judges several cases: a course site's list of tests, or a run of unit tests.

use std::collections::HashMap;

use super::context::Judge;
use super::pool::Worker;
use super::task::Task;
use super::trial::Judgement;
use crate::compare::junit::{self, UnitTest};
use crate::model::{CaseResult, Outcome, Verdict};
use crate::suite::{Case, Part};

impl Judge {
    /// `tasks` are one job, as [`Task::jobs`] gives them.
    pub fn job(&self, worker: &mut Worker, tasks: &[Task]) -> Vec<Judgement> {
        let known: Vec<_> = tasks.iter().map(Task::known_result).collect();
        let Some(task) = tasks
            .iter()
            .zip(&known)
            .rfind(|(_, known)| known.is_none())
            .map(|(task, _)| *task)
        else {
            return known.into_iter().flatten().map(Into::into).collect();
        };
        let mut judge: Box<dyn FnMut(&Case) -> Judgement> = match task.case.part {
            None => return vec![self.case(worker, task, false)],
            Some(Part::Step(_)) => Box::new(self.steps(worker, tasks)),
            Some(Part::UnitTest(_)) => Box::new(self.unit_tests(worker, task)),
        };
        let judgement = |(task, known): (&Task, Option<CaseResult>)| match known {
            Some(result) => result.into(),
            None => {
                let judgement = judge(task.case);
                Judgement {
                    result: task.label(judgement.result),
                    ..judgement
                }
            }
        };
        tasks.iter().zip(known).map(judgement).collect()
    }

    fn steps(&self, worker: &mut Worker, tasks: &[Task]) -> impl FnMut(&Case) -> Judgement + use<> {
        let place = |case: &Case| {
            if let Some(Part::Step(nth)) = case.part {
                nth
            } else {
                0
            }
        };
        let last = tasks.iter().map(|task| place(task.case)).max().unwrap_or(0);
        let mut all: Vec<Judgement> = Vec::new();
        for case in &tasks[0].prepared.suite.steps[..=last] {
            let mut judgement = self.case(worker, Task { case, ..tasks[0] }, !all.is_empty());
            // What that step did not leave, this one may have lacked.
            if let Some(before) = all
                .iter()
                .find(|before| before.result.verdict.outcome() == Outcome::Unjudged)
                && judgement.result.verdict.outcome() == Outcome::Failed
            {
                judgement = CaseResult::new(
                    Verdict::Je,
                    format!(
                        "it follows a test that could not be judged: {}",
                        before.result.message
                    ),
                )
                .into();
            }
            let is_lost = all.is_empty() && !judgement.result.has_run();
            all.push(judgement);
            if is_lost {
                all.extend(
                    (0..last)
                        .map(|_| all[0].result.clone().into())
                        .collect::<Vec<_>>(),
                );
                break;
            }
        }
        move |case| std::mem::take(&mut all[place(case)])
    }

    /// The whole run, and the tests that it reported.
    pub(super) fn run_unit_tests(
        &self,
        worker: &mut Worker,
        task: Task,
    ) -> (CaseResult, Vec<UnitTest>) {
        let Judgement { result, output, .. } = self.case(worker, task, false);
        (result, junit::read(&output))
    }

    fn unit_tests(
        &self,
        worker: &mut Worker,
        task: Task,
    ) -> impl FnMut(&Case) -> Judgement + use<> {
        let suite = task.prepared.suite;
        let (whole, tests) = self.run_unit_tests(worker, task);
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
                Some(own) => own,
                None => unreported.clone(),
            };
            result.into()
        }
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
