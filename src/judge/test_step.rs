//! A course site's step that runs pytest, and shares its points among the tests.

use std::time::Instant;

use super::output_verdict::by_share;
use super::unit_tests::{TAMPERED, by_framework};
use super::{Judge, Task, Worker};
use crate::frameworks::{self, class_of, is_class_of};
use crate::model::{CaseResult, Verdict};
use crate::suite::Channel;
use crate::text::units::as_millis;

/// Gives nothing for any other step.
pub fn judge_test_step(
    judge: &Judge,
    worker: &mut Worker,
    task: Task,
    continues: bool,
) -> Option<CaseResult> {
    let data = task.case.files.as_ref().ok()?;
    let [(Channel::TestReport(points), _)] = data.expectation.outputs[..] else {
        return None;
    };
    let command = task.case.command()?;
    let by_name = frameworks::named(&command.text);
    let framework = by_name.or(frameworks::started_by(&command.text, ""))?;
    if task.known_result(judge).is_some() {
        return None;
    }
    // The step's own set-up goes before each run, since it may be what makes the tests importable.
    let setup = command
        .setup
        .iter()
        .map(|it| format!("({}) || exit\n", it.script));
    let script = setup.collect::<String>() + &command.script;
    let started = Instant::now();
    let runner = (framework, Some(script.as_str()));
    let results = by_framework(judge, worker, task, runner, None, continues);
    // Tests that came with the work would raise its share.
    let teachers = task.solver.build()?.test_project(framework).tests;
    let is_teachers = |id: &str| {
        let mut files = teachers.iter();
        teachers.is_empty() || files.any(|file| is_class_of(class_of(id), &file.name))
    };
    let tests = results.tests.iter().filter(|it| is_teachers(&it.told.id));
    let tests: Vec<_> = tests.map(|it| (&*it.told.id, it.verdict(None))).collect();
    let mut result = match results.fault.clone() {
        _ if results.is_tampered => CaseResult::new(Verdict::Je, TAMPERED),
        // With some tests unknown, so is the share of each. The sites give nothing then either.
        Some(fault) => fault,
        None => by_share(tests, points),
    };
    result.wall_ms = Some(as_millis(started.elapsed()));
    Some(result)
}
