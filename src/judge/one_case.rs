//! Loads one case of a suite and judges it. A failure also shows what the solver was given.

use std::io;

use serde::de::IgnoredAny;

use super::{Judge, Judgement, Solver, Task, Trial, Worker, encoding};
use crate::engines::MAX_INPUT;
use crate::model::{CaseResult, Verdict};
use crate::suite::CaseData;
use crate::text::{Blob, Excerpt, brief, quote, show, show_path};

const SHORT_INPUT_LINES: usize = 16;
const SHORT_INPUT_BYTES: u64 = 1024;

/// With `continues`, it runs in the folder that the worker's last case left.
pub fn judge_case(judge: &Judge, worker: &mut Worker, task: Task, continues: bool) -> Judgement {
    if let Some(result) = task.known_result(judge) {
        return result.into();
    }
    let data = match task
        .case
        .load(task.prepared.suite.settings.raw, &judge.conversions)
    {
        Ok(data) => data,
        Err(error) => {
            let result = CaseResult::new(Verdict::Je, show(format!("{error:#}")));
            return task.label(result).into();
        }
    };
    if let Some(fault) = unreadable_arguments(task, &data) {
        return task.label(CaseResult::new(Verdict::Je, fault)).into();
    }
    let trial = Trial {
        continues,
        ..Trial::new(task.prepared, &task.case.rules, &data)
    };
    let mut judgement = judge.attempt(worker, task.solver, trial);
    encoding::withhold_if_garbled(&mut judgement, task, &data);
    if judgement.result.verdict.is_bad() {
        // Without this, the verdict still stands.
        _ = add_evidence(judge, &mut judgement.result, task, &data);
    }
    judgement.result = task.label(judgement.result);
    judgement
}

/// A function's driver would crash on these, through no fault of the solver's.
fn unreadable_arguments(task: Task, data: &CaseData) -> Option<String> {
    let input = task
        .case
        .rules
        .is_call
        .then(|| data.input().read(0..u64::MAX))?
        .ok()?;
    let lines = (1..).zip(input.split(|&byte| byte == b'\n'));
    let mut lines = lines.filter(|(_, line)| !line.trim_ascii().is_empty());
    let (number, line) =
        lines.find(|(_, line)| serde_json::from_slice::<IgnoredAny>(line).is_err())?;
    Some(format!(
        "{}:{number}: `{}` is not one JSON value; put each argument on a line of its own, and text in double quotation marks",
        show_path(&task.case.path),
        brief(line, 40)
    ))
}

/// Whether a failure shows this input.
pub fn is_short_input(input: &Blob) -> io::Result<bool> {
    Ok(input.len() <= SHORT_INPUT_BYTES && input.lines()? <= SHORT_INPUT_LINES as u64)
}

/// Adds the command, the input, and the hints about the case.
fn add_evidence(
    judge: &Judge,
    result: &mut CaseResult,
    task: Task,
    data: &CaseData,
) -> io::Result<()> {
    let suite = task.prepared.suite;
    let input = data.input();
    let detail = result.detail_mut();
    let of_the_run = std::mem::take(&mut detail.excerpts);
    let (title, words) = match &data.invocation.command {
        Some(command) => ("command", command.text.clone()),
        None => {
            let quoted: Vec<_> = data
                .invocation
                .args
                .iter()
                .map(|word| quote(word))
                .collect();
            ("arguments", quoted.join(" "))
        }
    };
    detail.quote(title, Excerpt::head(&words.as_str().into(), 6)?);
    if is_short_input(&input)? {
        detail.quote("input", Excerpt::head(&input, SHORT_INPUT_LINES)?);
    }
    detail.excerpts.extend(of_the_run);
    for hint in judge.hints.for_case(suite, task.case, data, task.solver)? {
        detail.hint(hint);
    }
    if let Solver::Engine(engine) = task.solver
        && data.is_pair(&suite.settings)
        && let Err(error) = engine.solve(&input.read(0..MAX_INPUT)?)
    {
        result.message = format!("{}, {error}", show_path(&task.case.path));
    }
    Ok(())
}
