//! A course site's list of tests, which run in order in one folder.

use super::one_case::judge_case;
use super::{Judge, Judgement, Task, Worker};
use crate::model::{CaseResult, Outcome, Verdict};
use crate::suite::{Case, Part};

/// Runs every step up to the last of `tasks`. The function returned gives each step's judgement.
pub fn judge_steps(
    judge: &Judge,
    worker: &mut Worker,
    tasks: &[Task],
) -> impl FnMut(&Case) -> Judgement + use<> {
    let last = tasks.iter().map(|task| place(task.case)).max().unwrap_or(0);
    let mut all: Vec<Judgement> = Vec::new();
    for case in &tasks[0].prepared.suite.steps[..=last] {
        let mut judgement = judge_case(judge, worker, Task { case, ..tasks[0] }, !all.is_empty());
        // What that step did not leave, this one may have lacked.
        let unjudged = all
            .iter()
            .find(|before| before.result.verdict.outcome() == Outcome::Unjudged);
        if let Some(before) = unjudged
            && judgement.result.verdict.outcome() == Outcome::Failed
        {
            let message = format!(
                "it follows a test that could not be judged: {}",
                before.result.message
            );
            judgement = CaseResult::new(Verdict::Je, message).into();
        }
        if all.is_empty() && !judgement.result.has_run() {
            // There is no folder for the other steps to go on in.
            all.resize_with(last + 1, || judgement.result.clone().into());
            break;
        }
        all.push(judgement);
    }
    move |case| std::mem::take(&mut all[place(case)])
}

fn place(case: &Case) -> usize {
    match case.part {
        Some(Part::Step(nth)) => nth,
        _ => 0,
    }
}
