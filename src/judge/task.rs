//! One solver on one case that lies on disk.

use std::ops::Range;
use std::ptr;

use super::{Judge, PreparedSuite, Solver};
use crate::model::{CaseResult, Outcome, Verdict};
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
        let result = if let Some(reason) = &self.prepared.suite.settings.skip {
            CaseResult::new(Verdict::Skip, show(reason))
        } else if let Some(failure) = &self.prepared.suite.teacher.breakdown {
            let mut result = CaseResult::new(Verdict::Je, &failure.message);
            result.detail_mut().for_grader = self.first.then(|| failure.log.clone());
            result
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
        } else if let Some(result) = self.compile_error(judge) {
            result
        } else {
            self.prepared.judges.as_ref().err()?.result()
        };
        Some(self.label(result))
    }

    fn compile_error(&self, judge: &Judge) -> Option<CaseResult> {
        let public = self.solver.build()?;
        let solver = self.solver_for_case();
        let own = solver.build()?.outcome.as_ref().err()?;
        // If it fails without the hidden files too, that says why, and anyone may read it.
        let needs_hidden = !self.prepared.suite.teacher.need_hidden.is_empty();
        let shown = public.outcome.as_ref().err();
        let shown = shown.filter(|_| public.with_hidden.is_none() || !needs_hidden);
        let error = shown.unwrap_or(own);
        let mut result = CaseResult::new(Verdict::Ce, &error.message);
        if self.first || shown.is_none() {
            result.detail_mut().quote("compiler", error.log.clone());
            for hint in judge.hints.for_compile_error(&error.log) {
                result.detail_mut().hint(hint);
            }
        }
        Some(if shown.is_some() {
            result
        } else {
            self.as_shown(result)
        })
    }

    /// The solver, built with the hidden files if the case sees them.
    pub fn solver_for_case(&self) -> Solver {
        match self.prepared.suite.sees_hidden_files(self.case) {
            true => self.solver.with_hidden_files(),
            false => self.solver.clone(),
        }
    }

    /// `result`, with nothing that the hidden files could have put in it, where a student would see that.
    pub fn as_shown(&self, result: CaseResult) -> CaseResult {
        let suite = self.prepared.suite;
        let build = self
            .solver
            .build()
            .filter(|_| suite.sees_hidden_files(self.case));
        if let Some(name) = build.and_then(|it| it.plan.hidden_files_namesake())
            && result.verdict.outcome() == Outcome::Failed
        {
            let name = show(name);
            return result.blamed_on_machine(&format!(
                "your hidden {name} replaces the student's own file of that name, so rename yours"
            ));
        }
        // Reports conceal the rest of a hidden case's result by themselves.
        let is_hidden_build = suite.keeps_from_students(self.case) && result.verdict == Verdict::Ce;
        match is_hidden_build || suite.teacher.need_hidden.contains(&self.case.id) {
            true => result.veiled(),
            false => result,
        }
    }
}
