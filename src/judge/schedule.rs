//! Judges many cases at once, and gives their results in order.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use super::context::Judge;
use super::keep_output;
use super::one_case::judge_case;
use super::pool::Worker;
use super::steps::judge_steps;
use super::task::Task;
use super::trial::Judgement;
use super::unit_tests::judge_unit_tests;
use crate::model::{CaseResult, Verdict};
use crate::suite::{Case, Part};

impl Judge {
    /// Whether a run may show no more of the task than its verdict.
    pub fn conceals(&self, task: Task) -> bool {
        task.prepared.suite.is_hidden(task.case) && !self.options.show_hidden
    }

    /// `tasks` are one job, as [`Task::jobs`] gives them.
    pub fn job(&self, worker: &mut Worker, tasks: &[Task]) -> Vec<Judgement> {
        let known: Vec<_> = tasks.iter().map(|task| task.known_result(self)).collect();
        let unknown = tasks.iter().zip(&known).filter(|(_, it)| it.is_none());
        let unknown: Vec<_> = unknown.map(|(task, _)| *task).collect();
        let Some(&task) = unknown.first() else {
            return known.into_iter().flatten().map(Into::into).collect();
        };
        let mut judge: Box<dyn FnMut(&Case) -> Judgement> = match task.case.part {
            None => return vec![self.by_itself(worker, task)],
            Some(Part::Step(_)) => Box::new(judge_steps(self, worker, tasks)),
            Some(Part::UnitTest(_)) => {
                let mut results = judge_unit_tests(self, worker, &unknown);
                Box::new(move |case| results.remove(&*case.id).unwrap_or_default().into())
            }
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

    fn by_itself(&self, worker: &mut Worker, task: Task) -> Judgement {
        let solver = &task.solver_for_case();
        let mut judgement = judge_case(self, worker, Task { solver, ..task }, false);
        judgement.result = task.as_shown(judgement.result);
        judgement
    }

    /// Calls `tick` as each case ends, and `sink` for every task in order, run or not.
    pub fn run(
        &self,
        tasks: &[Task],
        mut tick: impl FnMut(),
        mut sink: impl FnMut(usize, CaseResult),
    ) {
        let jobs = Task::jobs(tasks);
        let end = AtomicUsize::new(jobs.len());
        let work = |worker: &mut Worker, nth: usize| {
            let (tasks, mut results) = (&tasks[jobs[nth].clone()], Vec::new());
            for (task, mut judgement) in tasks.iter().zip(self.job(worker, tasks)) {
                let ran = judgement.result.has_run();
                if let Some(folder) = &self.options.keep
                    && ran
                    && !self.conceals(*task)
                {
                    keep_output::keep(folder, &mut judgement);
                }
                if self.options.fail_fast && judgement.result.verdict.is_bad() {
                    end.fetch_min(nth + 1, SeqCst);
                }
                results.push(judgement.result);
            }
            results
        };
        let (mut next, mut early) = (0, BTreeMap::new());
        self.pool.stream(&end, work, |nth, results| {
            results.iter().for_each(|_| tick());
            early.insert(nth, results);
            // Jobs after the first failure are dropped even if they ran, so that `-j` changes nothing.
            while next < end.load(SeqCst)
                && let Some(results) = early.remove(&next)
            {
                jobs[next]
                    .clone()
                    .zip(results)
                    .for_each(|(index, result)| sink(index, result));
                next += 1;
            }
        });
        let skipped = match self.interrupted() {
            true => CaseResult::interrupted(),
            false => CaseResult::new(Verdict::Skip, "not run, after a failure with --fail-fast"),
        };
        jobs[next..]
            .iter()
            .cloned()
            .flatten()
            .for_each(|index| sink(index, tasks[index].label(skipped.clone())));
    }

    /// The results in order. After an interrupt, the last ones are missing.
    pub fn results(&self, tasks: &[Task]) -> Vec<CaseResult> {
        self.results_with(tasks, || {})
    }

    /// As [`Self::results`], with a call of `tick` as each case ends.
    pub fn results_with(&self, tasks: &[Task], tick: impl Fn() + Sync) -> Vec<CaseResult> {
        let jobs = self.pool.map(&Task::jobs(tasks), |worker, job| {
            let mut results = Vec::new();
            for judgement in self.job(worker, &tasks[job.clone()]) {
                results.push(judgement.result);
                tick();
            }
            results
        });
        jobs.concat()
    }
}
