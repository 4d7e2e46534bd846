//! A course site's list of tests, which run in order in one folder.

use super::one_case::judge_case;
use super::test_step::judge_test_step;
use super::{Judge, Judgement, Solver, Task, Worker};
use crate::model::{CaseResult, Outcome, Verdict};
use crate::suite::{Case, Part};

/// Runs every step up to the last of `tasks`. The function returned gives each step's judgement.
pub fn judge_steps(
    judge: &Judge,
    worker: &mut Worker,
    tasks: &[Task],
) -> impl FnMut(&Case) -> Judgement + use<> {
    let task = tasks[0];
    let suite = task.prepared.suite;
    let last = tasks.iter().map(|task| place(task.case)).max().unwrap_or(0);
    let steps: Vec<_> = suite.steps[..=last].iter().collect();
    let whole = task.solver.with_hidden_files();
    let mut all = run_in_order(judge, worker, task, &whole, &steps);

    // A public step may count on a hidden one, so that run gives its verdict. But it may also print what the
    // hidden one left, so what is shown of it comes from a run of the public steps alone.
    let first_hidden = match suite.teacher.hidden.is_empty() {
        true => steps.iter().position(|it| suite.keeps_from_students(it)),
        false => Some(0),
    };
    let is_exposed = |step: &Case| first_hidden.is_some_and(|first| place(step) >= first);
    let mut public = steps;
    public.retain(|step| !suite.keeps_from_students(step));
    let has_failed = |step: &&Case| is_exposed(step) && all[place(step)].result.verdict.is_bad();
    let needed = public.iter().rposition(has_failed).map_or(0, |at| at + 1);
    let mut alone = run_in_order(judge, worker, task, task.solver, &public[..needed]).into_iter();
    for step in public {
        let own = &mut all[place(step)];
        match alone.next() {
            _ if !is_exposed(step) => {}
            Some(clean) if is_same(&clean.result, &own.result) => *own = clean,
            _ => *own = std::mem::take(&mut own.result).veiled().into(),
        }
    }
    move |case| std::mem::take(&mut all[place(case)])
}

fn is_same(one: &CaseResult, other: &CaseResult) -> bool {
    one.verdict == other.verdict && one.credit == other.credit
}

fn run_in_order(
    judge: &Judge,
    worker: &mut Worker,
    task: Task,
    solver: &Solver,
    steps: &[&Case],
) -> Vec<Judgement> {
    let mut all: Vec<Judgement> = Vec::new();
    for &case in steps {
        let task = Task {
            case,
            solver,
            ..task
        };
        let continues = !all.is_empty();
        let mut judgement = match judge_test_step(judge, worker, task, continues) {
            Some(result) => task.label(result).into(),
            None => judge_case(judge, worker, task, continues),
        };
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
            all.resize_with(steps.len(), || judgement.result.clone().into());
            break;
        }
        all.push(judgement);
    }
    all
}

fn place(case: &Case) -> usize {
    match case.part {
        Some(Part::Step(nth)) => nth,
        _ => 0,
    }
}
