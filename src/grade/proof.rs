//! A score, which can be made only from what proves it. So no fault elsewhere can turn into a zero.

use super::person::HandInStatus;
use super::submission::Submission;
use crate::model::{GivenScore, Outcome, Points, Run, ScoreBasis, Status};

#[derive(Clone, Copy)]
pub struct ProvenScore(Points);

impl ProvenScore {
    /// The zero of a student who handed in nothing. While any submission's owner is in doubt, nobody is known to have.
    pub fn of_absent(student: &Submission, is_class_matched: bool) -> Option<Self> {
        let is_absent = student.place.is_none() && student.hand_in == HandInStatus::NothingKnown;
        (is_absent && is_class_matched).then_some(Self(Points::default()))
    }

    /// What the cases give a program that was found and judged to the end.
    pub fn of_program(run: &Run) -> Option<Self> {
        let status = run.student.as_ref()?.status;
        let mut outcomes = run.cases.iter().map(|case| case.verdict.outcome());
        let is_judged = outcomes.all(|outcome| outcome != Outcome::Unjudged);
        let points = run.groups.iter().map(|group| group.score).sum();
        (status == Status::Graded && !run.programs.is_empty() && is_judged).then_some(Self(points))
    }

    /// What one of the two above proved when the student was judged.
    pub fn of_basis(basis: &ScoreBasis) -> Option<Self> {
        basis.automatic.map(Self)
    }

    /// What a person gave. More than `maximum` is a slip of scale, and proves nothing.
    pub fn of_grader(given: GivenScore, maximum: Points) -> Option<Self> {
        let points = match given {
            GivenScore::Points(points) => points,
            GivenScore::Percent(percent) => maximum.times(percent / 100.0),
            GivenScore::Automatic => return None,
        };
        (points <= maximum).then_some(Self(points))
    }

    /// A score is never negative.
    pub fn plus(self, change: f64) -> Self {
        let sum = (self.0.as_f64() + change).clamp(0.0, 1e9);
        Self(Points::try_from(sum).unwrap_or(self.0))
    }

    pub fn points(self) -> Points {
        self.0
    }
}
