//! From a score's basis and the rubric to the score: marks, edits, lateness, overrides and the scale, in that order.

use std::collections::BTreeMap;

use super::proof::ProvenScore;
use crate::model::{GivenScore, GroupScore, LateCost, Points, Run, ScoreBasis, Status, Student};
use crate::text::units::decimal;
use crate::text::{count, show};

/// Sets the run's score afresh. `rubric_marks` has the points of the marked `parts`, by their titles.
pub fn add_up(run: &mut Run, parts: &[GroupScore], rubric_marks: &BTreeMap<String, Points>) {
    let Some(student) = &mut run.student else {
        return;
    };
    let Some(basis) = &student.basis.clone() else {
        return;
    };
    student.status = basis.status;
    student.reason.clone_from(&basis.reason);
    student.choices.clone_from(&basis.choices);
    student.asks_for.clone_from(&basis.asks_for);
    student.steps.clear();
    let mut sum = Sum {
        basis,
        student,
        score: ProvenScore::of_basis(basis),
    };
    if let Some(automatic) = basis.automatic {
        let manual = parts.iter().map(|part| part.max_score).sum();
        let most = basis.maximum.minus(manual);
        sum.step(format!("{automatic} of {most} from the cases"));
    }
    run.groups.retain(|group| group.cases > 0);
    for part in parts {
        let title = part.title();
        let mark = basis.typed_marks.get(&title).or(rubric_marks.get(&title));
        sum.add_mark(part, parts, mark.copied());
        run.groups.push(GroupScore {
            score: mark.copied().unwrap_or_default(),
            unmarked: mark.is_none() && basis.status != Status::Missing,
            ..part.clone()
        });
    }
    sum.deduct_for_edits();
    sum.deduct_for_lateness();
    sum.apply_overrides();
    run.score = sum.finish();
    run.max_score = basis.total.unwrap_or(basis.maximum);
}

struct Sum<'a> {
    basis: &'a ScoreBasis,
    student: &'a mut Student,
    score: Option<ProvenScore>,
}

impl Sum<'_> {
    fn step(&mut self, step: String) {
        self.student.steps.push(step);
    }

    fn add(&mut self, points: f64, step: String) {
        self.score = self.score.map(|score| score.plus(points));
        self.step(step);
    }

    fn withhold(&mut self, status: Status, reason: &str, column: &str, value: &str) {
        self.student.asks(status, reason, column, value);
        self.score = None;
    }

    fn add_mark(&mut self, part: &GroupScore, parts: &[GroupScore], mark: Option<Points>) {
        let name = show(part.group.as_deref().unwrap_or_default());
        let is_needed = self.student.status == Status::Graded && self.basis.set_score().is_none();
        if mark.is_none() && is_needed {
            let mut column = name.clone();
            if parts.iter().filter(|it| it.group == part.group).count() > 1 {
                column = format!("{} {name}", show(&part.suite));
            }
            let reason = format!("{name} is not marked yet");
            self.withhold(Status::Graded, &reason, &column, "POINTS");
        }
        let (mark, most) = (mark.unwrap_or_default(), part.max_score);
        self.add(mark.as_f64(), format!("{mark} of {most} for {name}"));
    }

    fn deduct_for_edits(&mut self) {
        let penalty = self.basis.edit_penalty;
        if penalty > Points::default() {
            self.add(
                -penalty.as_f64(),
                format!("-{penalty} for the grader's edit"),
            );
        }
    }

    fn deduct_for_lateness(&mut self) {
        match &self.basis.lateness {
            _ if self.score.is_none() => {}
            LateCost::Points { days, points } => {
                let [cost, days] = [decimal(*points, 4), count(*days, "day")];
                self.add(-points, format!("-{cost} for being {days} late"));
            }
            LateCost::Unknown(text) if self.basis.set_score().is_none() => {
                let reason = format!("it may be late, and the site's `{text}` can't be read");
                self.withhold(Status::Ambiguous, &reason, "late", "DAYS");
            }
            LateCost::Nothing | LateCost::Unknown(_) => {}
        }
    }

    fn apply_overrides(&mut self) {
        if self.basis.status == Status::Excused {
            self.score = None;
            return;
        }
        if let Some(given) = self.basis.set_score() {
            self.score = ProvenScore::of_grader(given, self.basis.maximum);
            match self.score {
                Some(score) => self.step(format!("set to {} by the grader", score.points())),
                None => self.refuse(given),
            }
        }
        let adjust = self.basis.adjust;
        if adjust != 0.0 {
            self.add(adjust, format!("{adjust:+} from the grader"));
        }
    }

    /// For a score that is over the maximum.
    fn refuse(&mut self, given: GivenScore) {
        let maximum = self.basis.maximum;
        let (given, share) = match given {
            GivenScore::Points(points) => (points.to_string(), points.as_f64() / maximum.as_f64()),
            GivenScore::Percent(percent) => (format!("{percent}%"), percent / 100.0),
            GivenScore::Automatic => return,
        };
        let scaled = match self.basis.total {
            Some(total) => format!("{} of {total}", decimal(share * total.as_f64(), 2)),
            None => format!("{}%", decimal(share * 100.0, 2)),
        };
        let reason = format!(
            "the override's score of {given} is over the suite's {maximum} points, and would be {scaled}; give at most {maximum}, or a percentage such as 85%, and put a bonus in `adjust`"
        );
        self.withhold(Status::Ambiguous, &reason, "score", "PERCENT%");
    }

    /// The score in the final scale.
    fn finish(mut self) -> Option<Points> {
        let ScoreBasis {
            maximum,
            total,
            automatic,
            ..
        } = *self.basis;
        let score = self.score.map(ProvenScore::points);
        if let (Some(score), Some(total)) = (score, total) {
            self.step(format!("{score} of {maximum}, scaled to {total}"));
        }
        let scale = |points: Points| total.map_or(points, |total| points.scaled(maximum, total));
        let student = self.student;
        student.suite_score = score;
        student.automatic_score = automatic.map(scale);
        if score.is_none() || student.steps.len() == usize::from(automatic.is_some()) {
            student.steps.clear();
        }
        let mut choices = student.choices.iter();
        if score.is_some() || student.status == Status::Excused {
            student.asks_for.clear();
            student.choices.clear();
        } else if student.asks_for.is_empty() && choices.all(|(_, it)| it.ends_with(" as NAME")) {
            student.asks_for.push(("score".into(), "POINTS".into()));
        }
        score.map(scale)
    }
}
