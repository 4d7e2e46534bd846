//! Judges cases that lie on disk, and gives their results in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::{Judge, Judgement, Solver, Task, Trial, Worker, keep};
use crate::engines::MAX_INPUT;
use crate::model::{CaseResult, Hint, Verdict};
use crate::suite::CaseData;
use crate::text::{Blob, Excerpt, show, show_path};

/// An input is shown with a failure when it is no longer than this.
const SHORT_INPUT: (u64, u64) = (16, 1024);

impl Judge {
    /// Whether a run may show no more of the task than its verdict.
    pub fn conceals(&self, task: Task) -> bool {
        task.prepared.suite.is_hidden(task.case) && !self.options.show_hidden
    }

    pub fn case(&self, worker: &mut Worker, task: Task) -> Judgement {
        if let Some(result) = task.known_result() {
            return result.into();
        }
        let Task {
            prepared,
            solver,
            case,
            ..
        } = task;
        let mut judgement = match case.load(prepared.suite.settings.raw, &self.conversions) {
            Ok(data) => {
                let mut judgement = self.attempt(
                    worker,
                    solver,
                    Trial {
                        prepared,
                        rules: &case.rules,
                        data: &data,
                    },
                );
                if judgement.result.verdict.is_bad() {
                    // Without this, the verdict still stands.
                    _ = explain(&mut judgement.result, task, &data);
                }
                judgement
            }
            Err(error) => CaseResult::new(Verdict::Je, show(format!("{error:#}"))).into(),
        };
        judgement.result = task.label(judgement.result);
        judgement
    }

    /// Calls `tick` as each case ends, and `sink` for every task in order, run or not.
    pub fn run(
        &self,
        tasks: &[Task],
        mut tick: impl FnMut(),
        mut sink: impl FnMut(usize, CaseResult),
    ) {
        let end = AtomicUsize::new(tasks.len());
        let work = |worker: &mut Worker, index: usize| {
            let mut judgement = self.case(worker, tasks[index]);
            let ran = judgement.result.cpu_ms.is_some();
            if let Some(folder) = &self.options.keep
                && ran
                && !self.conceals(tasks[index])
            {
                keep::keep(folder, &mut judgement);
            }
            let result = judgement.result;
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
            while next < end.load(SeqCst)
                && let Some(result) = early.remove(&next)
            {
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
    let given = data.input();
    if given.len() <= SHORT_INPUT.1 && given.lines()? <= SHORT_INPUT.0 {
        let input = Excerpt::head(&given, SHORT_INPUT.0 as usize)?;
        result
            .detail_mut()
            .excerpts
            .splice(0..0, (!input.is_empty()).then(|| ("input".into(), input)));
    }
    if given.is_binary()? || data.answer().map_or(Ok(false), Blob::is_binary)? {
        let hint = "the case's files hold zero bytes; if they are UTF-16 text, save them as UTF-8";
        result.detail_mut().hint(Hint::for_grader(hint));
    }
    let Some(engine) = task.prepared.suite.settings.engine else {
        return Ok(());
    };
    let (input, name) = (show_path(&task.case.path), engine.name());
    let expected = data.answer().map(crate::check::digest).transpose()?;
    match (task.solver, engine.solve(&given.read(0..MAX_INPUT)?)) {
        (Solver::Engine(_), Err(error)) => result.message = format!("{input}, {error}"),
        (Solver::Engine(_), Ok(_)) => {}
        (_, Err(error)) => result.detail_mut().hint(Hint::for_grader(format!(
            "{input} breaks the rules of {name}: {error}"
        ))),
        (_, Ok(right)) if expected != Some(right.to_string()) => {
            let doubt = if expected.is_some() {
                ", so the answer file may be wrong"
            } else {
                ""
            };
            result.detail_mut().hint(Hint::for_grader(format!(
                "the {name} engine answers {right}{doubt}"
            )));
        }
        _ => {}
    }
    Ok(())
}
