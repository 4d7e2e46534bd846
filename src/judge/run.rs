//! Judges cases that lie on disk, and gives their results in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::attempt::Trial;
use super::{Judge, Judgement, PreparedSuite, Solver, Worker};
use crate::engines::MAX_INPUT;
use crate::model::{CaseResult, Verdict};
use crate::suite::{Case, CaseData};
use crate::text::{Excerpt, show, show_path};

/// An input is shown with a failure when it is no longer than this.
const SHORT_INPUT: (u64, u64) = (16, 1024);

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub prepared: &'a PreparedSuite<'a>,
    pub solver: &'a Solver,
    pub case: &'a Case,
}

impl Task<'_> {
    pub fn label(&self, result: CaseResult) -> CaseResult {
        self.prepared.suite.label(self.case, result)
    }

    /// The result, where it can be told without running anything.
    pub fn known_result(&self) -> Option<CaseResult> {
        let suite = self.prepared.suite;
        let result = match (&suite.settings.skip, &self.case.fault, self.solver) {
            (Some(reason), ..) => CaseResult::new(Verdict::Skip, show(reason)),
            (_, Some(fault), _) => CaseResult::new(Verdict::Je, show(fault)),
            (.., Solver::Absent(result)) => result.clone(),
            (.., Solver::Program(build)) if build.outcome.is_err() => {
                let error = build.outcome.as_ref().err()?;
                let mut result = CaseResult::new(Verdict::Ce, &error.message);
                if suite.cases[0].id == self.case.id {
                    result.detail_mut().quote("compiler", error.log.clone());
                }
                result
            }
            _ => self.prepared.fault.clone()?,
        };
        Some(self.label(result))
    }
}

impl Judge {
    /// Whether a run may show no more of the task than its verdict.
    pub fn conceals(&self, task: Task) -> bool {
        task.prepared.suite.is_hidden(task.case) && !self.options.show_hidden
    }

    pub fn case(&self, worker: &mut Worker, task: Task) -> Judgement {
        if let Some(result) = task.known_result() {
            return result.into();
        }
        let Task { prepared, solver, case } = task;
        let mut attempt = match case.load(prepared.suite.settings.raw, &self.conversions) {
            Ok(data) => {
                let mut attempt =
                    self.attempt(worker, solver, Trial { prepared, rules: &case.rules, data: &data });
                if attempt.result.verdict.is_bad() {
                    // Without this, the verdict still stands.
                    _ = explain(&mut attempt.result, task, &data);
                }
                attempt
            }
            Err(error) => CaseResult::new(Verdict::Je, show(format!("{error:#}"))).into(),
        };
        attempt.result = task.label(attempt.result);
        attempt
    }

    /// Calls `tick` as each case ends, and `sink` for every task in order, run or not.
    pub fn run(&self, tasks: &[Task], mut tick: impl FnMut(), mut sink: impl FnMut(usize, CaseResult)) {
        let end = AtomicUsize::new(tasks.len());
        let work = |worker: &mut Worker, index: usize| {
            let result = self.kept(tasks[index], self.case(worker, tasks[index]));
            if self.options.fail_fast && result.verdict.is_bad() {
                end.fetch_min(index + 1, SeqCst);
            }
            result
        };
        let (mut next, mut early) = (0, BTreeMap::new());
        self.pool.stream(&end, work, |index, result| {
            tick();
            early.insert(index, result);
            // Cases after the first failure are dropped even if they ran, so that `-j` changes nothing.
            while let Some(result) = early.remove(&next).filter(|_| next < end.load(SeqCst)) {
                sink(next, result);
                next += 1;
            }
        });
        let skipped = match self.interrupted() {
            true => CaseResult::interrupted(),
            false => CaseResult::new(Verdict::Skip, "not run, after a failure with --fail-fast"),
        };
        (next..tasks.len()).for_each(|index| sink(index, tasks[index].label(skipped.clone())));
    }
}

/// Adds the input, and what the suite's engine knows about the case.
fn explain(result: &mut CaseResult, task: Task, data: &CaseData) -> std::io::Result<()> {
    if data.input.len() <= SHORT_INPUT.1 && data.input.lines()? <= SHORT_INPUT.0 {
        let input = Excerpt::head(&data.input, SHORT_INPUT.0 as usize)?;
        result.detail_mut().excerpts.splice(0..0, (!input.is_empty()).then(|| ("input".into(), input)));
    }
    let answer = data.answer.clone().unwrap_or_default();
    if data.input.is_binary()? || answer.is_binary()? {
        let hint = "the case's files hold zero bytes; if they are UTF-16 text, save them as UTF-8";
        result.detail_mut().hints.push(hint.into());
    }
    let Some(engine) = task.prepared.suite.settings.engine else { return Ok(()) };
    let (input, name) = (show_path(&task.case.input), engine.name());
    let expected = data.answer.as_ref().map(crate::check::digest).transpose()?;
    match (task.solver, engine.solve(&data.input.read(0..MAX_INPUT)?)) {
        (Solver::Engine(_), Err(error)) => result.message = format!("{input}, {error}"),
        (Solver::Engine(_), Ok(_)) => {}
        (_, Err(error)) => {
            result.detail_mut().hints.push(format!("{input} breaks the rules of {name}: {error}"))
        }
        (_, Ok(right)) if expected != Some(right.to_string()) => {
            let doubt = if expected.is_some() { ", so the answer file may be wrong" } else { "" };
            result.detail_mut().hints.push(format!("the {name} engine answers {right}{doubt}"));
        }
        _ => {}
    }
    Ok(())
}
