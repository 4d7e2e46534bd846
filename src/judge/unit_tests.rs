//! Unit tests, each of which is a case, though they are run together.

use std::collections::HashMap;

use anyhow::Result;

use super::one_case::judge_case;
use super::test_results::TestResults;
use super::test_run::TestRunner;
use super::test_session::TestSession;
use super::trial::{Fault, Judgement};
use super::{Judge, Task, Trial, Worker};
use crate::compare::{test_report, unit_test};
use crate::frameworks::{self, Framework};
use crate::model::{CaseResult, Points, Verdict};
use crate::suite::{Case, Part, UNLISTED};
use crate::text::show;

pub const TAMPERED: &str = "the harness's own test, which must fail, passed, so the work may interfere with the test runner; \
    read it, and give a score in the overrides";

/// Runs the `wanted` tests, or else all, in the build that `task` has. Its case stands for the whole run.
pub fn run_unit_tests(
    judge: &Judge,
    worker: &mut Worker,
    task: Task,
    wanted: Option<&[String]>,
) -> TestResults {
    let suite = task.prepared.suite;
    if let Some(result) = task.known_result(judge) {
        return with_fault(result);
    }
    let Some(framework) = suite.teacher.framework else {
        return by_report(judge, worker, task);
    };
    let setting = suite.settings.assignment.unit_tests.as_deref();
    let command = setting.filter(|text| frameworks::named(text).is_none());
    by_framework(judge, worker, task, (framework, command), wanted, false)
}

/// `runner` has the teacher's command for it, if there is one. With `continues`, it works in the folder that the
/// last job left.
pub(super) fn by_framework(
    judge: &Judge,
    worker: &mut Worker,
    task: Task,
    (framework, command): (&'static dyn Framework, Option<&str>),
    wanted: Option<&[String]>,
    continues: bool,
) -> TestResults {
    let mut run = || -> Result<TestResults> {
        let data = task.case.load(true, &judge.conversions)?;
        let Some((build, Ok(runnable))) = task.solver.build().map(|it| (it, &it.outcome)) else {
            anyhow::bail!("unit tests need a program's files; name its folder with -s");
        };
        let mut project = build.test_project(framework);
        project.command = command.map(String::from);
        let runner = TestRunner {
            judge,
            build,
            runnable,
            framework,
            trial: Trial {
                continues,
                ..Trial::new(task.prepared, &task.case.rules, &data)
            },
        };
        TestSession::run(runner, worker, &project, wanted)
    };
    run().unwrap_or_else(|error| match judge.interrupted() {
        true => with_fault(CaseResult::interrupted()),
        false => with_fault(Fault::from(error).result()),
    })
}

fn with_fault(fault: CaseResult) -> TestResults {
    let mut results = TestResults::default();
    results.fault = Some(fault);
    results
}

/// For a runner that we don't know: one run, under one limit, and the report that it left.
fn by_report(judge: &Judge, worker: &mut Worker, task: Task) -> TestResults {
    let suite = task.prepared.suite;
    let known = &suite.teacher.known_tests;
    let Judgement {
        result: whole,
        output,
        ..
    } = judge_case(judge, worker, task, false);
    if matches!(whole.verdict, Verdict::Je | Verdict::Skip) {
        return with_fault(whole);
    }
    let report = test_report::read(&output, known);
    let is_stranger = |id: &String| !known.is_empty() && !known.contains(id);
    let mut scored = report.tests.iter().filter(|test| test.score > Some(0.0));
    let unknown = scored.find(|test| is_stranger(&test.id)).map(|test| {
        let id = show(&test.id);
        format!("the results.json has points for `{id}`, which the reference's has not; give each test one name")
    });
    if let Some(fault) = report.fault.or(unknown) {
        return with_fault(CaseResult::new(Verdict::Je, fault));
    }

    let mut results = TestResults::default();
    let stray = report
        .tests
        .iter()
        .find(|it| it.has_failed() && is_stranger(&it.id));
    let stray_log = stray.map_or(&report.output, |test| &test.log);
    if !matches!(whole.verdict, Verdict::Ac | Verdict::Wa | Verdict::Pc) {
        let excerpts = whole.detail.iter().flat_map(|detail| &detail.excerpts);
        let lines: Vec<_> = excerpts.flat_map(|(_, it)| it.lines.clone()).collect();
        let mut failure = unit_test::with_cause(whole, &lines.join("\n"));
        (failure.cpu_ms, failure.wall_ms, failure.memory_kib) = (None, None, None);
        results.fault = Some(failure);
    } else if report.tests.is_empty() || !known.is_empty() {
        results.fault = Some(unit_test::not_loaded("", stray_log));
    }
    if report.tests.is_empty() && suite.settings.reference.is_none() && !known.is_empty() {
        let fact = "the command left no report, and there is no `solver` to show that it can";
        results.fault = results.fault.map(|fault| fault.blamed_on_machine(fact));
    }
    for test in report.tests {
        results.add(test, None);
    }
    results
}

fn id_of(case: &Case) -> &str {
    match &case.part {
        Some(Part::UnitTest(id)) => id,
        _ => UNLISTED,
    }
}

/// Gives the result of each task, by its case's id. Public tests have runs of their own, with no hidden file.
pub fn judge_unit_tests<'a>(
    judge: &Judge,
    worker: &mut Worker,
    tasks: &[Task<'a>],
) -> HashMap<&'a str, CaseResult> {
    let suite = tasks[0].prepared.suite;
    let (hidden, public): (Vec<Task>, Vec<Task>) = tasks
        .iter()
        .partition(|task| suite.sees_hidden_files(task.case));
    let mut judged = HashMap::new();
    let mut is_tampered = false;
    for tasks in [public, hidden] {
        let Some(first) = tasks.first() else { continue };
        let ids: Vec<_> = tasks.iter().map(|it| id_of(it.case).to_string()).collect();
        let wanted = (!ids.iter().any(|id| id == UNLISTED)).then_some(&ids[..]);
        let solver = first.solver_for_case();
        let whole = Task {
            solver: &solver,
            ..*first
        };
        let results = run_unit_tests(judge, worker, whole, wanted);
        is_tampered |= results.is_tampered;
        for (task, id) in tasks.iter().zip(&ids) {
            let worth = task.case.about.points.map(Points::as_f64);
            let result = match (results.get(id), &results.fault) {
                (Some(test), _) => test.verdict(worth),
                (None, Some(fault)) => fault.clone(),
                (None, None) => unit_test::not_loaded("", ""),
            };
            judged.insert(task.case.id.as_str(), task.as_shown(result));
        }
    }
    if is_tampered {
        for result in judged.values_mut() {
            *result = CaseResult::new(Verdict::Je, TAMPERED);
        }
    }
    judged
}
