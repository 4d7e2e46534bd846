//! One solver on one case that lies on disk.

use std::ops::Range;
use std::ptr;

use super::{Judge, PreparedSuite, Solver};
use crate::model::{CaseResult, Verdict};
use crate::suite::Case;
use crate::text::show;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub prepared: &'a PreparedSuite<'a>,
    pub solver: &'a Solver,
    pub case: &'a Case,
    /// It is listed before its suite's other cases, and so carries the compiler's log.
    pub first: bool,
}

impl Task<'_> {
    /// The stretches of `tasks` that are each one job.
    pub fn jobs(tasks: &[Self]) -> Vec<Range<usize>> {
        let kind = |task: &Self| task.case.part.as_ref().map(std::mem::discriminant);
        let joined = |one: &Self, next: &Self| {
            kind(one).is_some()
                && kind(one) == kind(next)
                && ptr::eq(one.prepared, next.prepared)
                && ptr::eq(one.solver, next.solver)
        };
        let mut end = 0;
        let stretch = |job: &[Self]| {
            end += job.len();
            end - job.len()..end
        };
        tasks.chunk_by(joined).map(stretch).collect()
    }
    pub fn label(&self, result: CaseResult) -> CaseResult {
        self.prepared.suite.label(self.case, result)
    }

    /// The result, where it can be told without running anything.
    pub fn known_result(&self, judge: &Judge) -> Option<CaseResult> {
        let compile_error = self
            .solver
            .build()
            .and_then(|build| build.outcome.as_ref().err());
        let result = if let Some(reason) = &self.prepared.suite.settings.skip {
            CaseResult::new(Verdict::Skip, show(reason))
        } else if let Err(fault) = &self.case.files {
            CaseResult::new(Verdict::Je, show(fault))
        } else if let Some(why) =
            judge
                .useless
                .why(self.prepared.suite, self.case, &judge.conversions)
        {
            CaseResult::new(Verdict::Je, why)
        } else if let Solver::Unavailable(fault) = self.solver {
            fault.result()
        } else if let Some(reason) = self
            .solver
            .build()
            .and_then(|build| build.plan.refusal(&self.prepared.suite.settings.admission))
        {
            CaseResult::new(Verdict::Ce, reason)
        } else if let Some(error) = compile_error {
            let mut result = CaseResult::new(Verdict::Ce, &error.message);
            let hidden = self
                .prepared
                .suite
                .hidden_sources
                .iter()
                .filter_map(|path| path.file_name()?.to_str());
            if hidden.into_iter().any(|name| {
                error
                    .log
                    .lines
                    .iter()
                    .any(|line| line.contains(&format!("{name}:")))
            }) {
                result.message = "it does not build with the hidden tests".into();
                result.detail_mut().for_grader = self.first.then(|| error.log.clone());
            } else if self.first {
                result.detail_mut().quote("compiler", error.log.clone());
                for hint in judge.hints.for_compile_error(&error.log) {
                    result.detail_mut().hint(hint);
                }
            }
            result
        } else {
            self.prepared.judges.as_ref().err()?.result()
        };
        Some(self.label(result))
    }
}
