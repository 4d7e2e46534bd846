//! From a student's results to their score: marks, lateness, overrides and the scale, in that order.

use serde::{Deserialize, Serialize};

use super::overrides::Override;
use crate::config::Deduction;
use crate::model::{CaseResult, GroupScore, Outcome, Points, Run, Scoring, Status, SuiteInfo};
use crate::text::show;
use crate::text::units::decimal;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Policy {
    pub total: Option<Points>,
    pub late_penalty: Option<Deduction>,
}

fn points(number: f64) -> Points {
    Points::try_from(number.clamp(0.0, 1e9)).unwrap_or_default()
}

impl Policy {
    pub fn score(&self, run: &mut Run, suites: &[SuiteInfo], own: Option<&Override>) {
        let none = Override::default();
        let own = own.unwrap_or(&none);
        run.rescore(suites);
        settle_status(run, own);
        let automatic = run.score;
        let mut steps = Vec::from_iter(
            automatic.map(|score| format!("{score} of {} from the cases", run.max_score)),
        );
        let has_marks = add_marks(run, suites, own, &mut steps);
        let is_penalised = self.deduct(run, own, &mut steps);

        let student = run.student.get_or_insert_default();
        if let Some(score) = own.score.filter(|_| student.status != Status::Excused) {
            run.score = Some(score);
            steps.push(format!("set to {score} by the grader"));
        }
        if own.adjust != 0.0 {
            run.score = run.score.map(|score| points(score.as_f64() + own.adjust));
            steps.push(format!("{:+} from the grader", own.adjust));
        }
        (student.automatic_score, student.note) = (automatic, own.notes.join("; "));
        student.overridden = own.score.is_some()
            || own.late.is_some()
            || own.excused
            || own.adjust != 0.0
            || own.extension > 0.0
            || !own.files.is_empty();
        if let Some(total) = self.total {
            steps.extend(
                run.score
                    .map(|score| format!("{score} of {}, scaled to {total}", run.max_score)),
            );
            for score in [&mut run.score, &mut student.automatic_score]
                .into_iter()
                .flatten()
            {
                *score = score.scaled(run.max_score, total);
            }
            run.max_score = total;
        }
        if run.score.is_some() && (has_marks || is_penalised || self.total.is_some()) {
            student.steps = steps;
        }
    }

    /// Says whether it took anything away.
    fn deduct(&self, run: &mut Run, own: &Override, steps: &mut Vec<String>) -> bool {
        let student = run.student.get_or_insert_default();
        // A site says only that work was late, which counts as one day.
        let days = (own.late.unwrap_or(f64::from(u8::from(student.late))) - own.extension)
            .max(0.0)
            .ceil();
        student.late = days > 0.0;
        let (Some(penalty), Some(score), true) = (self.late_penalty, run.score, student.late)
        else {
            return false;
        };
        let cost = days
            * match penalty {
                Deduction::Points(points) => points,
                Deduction::Percent(percent) => run.max_score.as_f64() * percent / 100.0,
            };
        run.score = Some(points(score.as_f64() - cost));
        steps.push(format!(
            "-{} for being {} late",
            decimal(cost, 4),
            crate::text::count(days as u64, "day")
        ));
        true
    }
}

fn settle_status(run: &mut Run, own: &Override) {
    let student = run.student.get_or_insert_default();
    let unjudged =
        |case: &&CaseResult| case.verdict.outcome() == Outcome::Unjudged || case.was_interrupted();
    if own.excused {
        student.status = Status::Excused;
    } else if student.status == Status::Graded
        && let Some(case) = run.cases.iter().find(unjudged)
    {
        student.status = Status::Unjudged;
        student.reason = format!("{}: {}", show(&case.id), case.message);
    }
    if !student.status.has_score() {
        run.score = None;
    }
}

/// Adds the parts that a person marks, and says whether there are any.
fn add_marks(run: &mut Run, suites: &[SuiteInfo], own: &Override, steps: &mut Vec<String>) -> bool {
    let (student, before) = (run.student.get_or_insert_default(), run.groups.len());
    for suite in suites {
        for group in suite
            .groups
            .iter()
            .filter(|group| group.scoring == Scoring::Manual)
        {
            let (name, max_score) = (show(&group.name), group.points.unwrap_or_default());
            let mark = own
                .marks
                .get(&(suite.name.clone(), group.name.clone()))
                .copied();
            if mark.is_none() && student.status == Status::Graded && own.score.is_none() {
                student.lacks(Status::Graded, &format!("{name} is not marked yet"));
                run.score = None;
            }
            let score = mark.unwrap_or_default();
            steps.push(format!("{score} of {max_score} for {name}"));
            run.score = run.score.map(|before| [before, score].into_iter().sum());
            run.max_score = [run.max_score, max_score].into_iter().sum();
            run.groups.push(GroupScore {
                suite: suite.name.clone(),
                group: Some(group.name.clone()),
                score,
                max_score,
                passed: 0,
                cases: 0,
            });
        }
    }
    run.groups.len() > before
}
