//! From a student's results, lateness and overrides to their status and the basis of their score.

use std::collections::BTreeMap;

use super::class::Class;
use super::lateness::Unreadable;
use super::override_row::{ENDLESS, Override};
use super::person::HandInStatus;
use super::policy::Policy;
use super::proof::ProvenScore;
use super::score_sum::add_up;
use super::submission::Submission;
use crate::config::Deduction;
use crate::model::{
    CaseResult, GivenScore, LateCost, Outcome, Points, ProgramInfo, Run, ScoreBasis, Status,
    Student, SuiteInfo, manual_parts,
};
use crate::text::{brief, show};

/// Works out one student's score.
pub struct Scorer<'a> {
    pub policy: &'a Policy,
    pub suites: &'a [SuiteInfo],
    pub class: &'a Class,
    pub submission: &'a Submission,
    pub own: &'a Override,
    /// Every submission's owners are known.
    pub is_class_matched: bool,
}

fn student(run: &mut Run) -> &mut Student {
    run.student.get_or_insert_default()
}

impl Scorer<'_> {
    /// Gives the score that the student has before any rubric.
    pub fn score(&self, run: &mut Run) {
        run.rescore(self.suites);
        self.settle_status(run);
        let automatic = ProvenScore::of_program(run).or_else(|| self.of_absent(run));
        let parts = manual_parts(self.suites);
        let manual = parts.iter().map(|part| part.max_score);
        let maximum = manual.chain([run.max_score]).sum();
        let student = student(run);
        self.class
            .make_choices_usable(student, &self.submission.files);
        student.late = self.days_late().is_ok_and(|days| days > 0.0);
        student.note = self.own.notes.join("; ");
        student.overridden = self.is_overridden();
        student.override_rows.clone_from(&self.own.cells);
        student.basis = Some(ScoreBasis {
            status: student.status,
            reason: student.reason.clone(),
            choices: student.choices.clone(),
            asks_for: student.asks_for.clone(),
            automatic: automatic.map(ProvenScore::points),
            typed_marks: self.own.marks.clone(),
            edit_penalty: self.submission.edits.iter().map(|it| it.penalty).sum(),
            lateness: self.late_cost(maximum),
            given: self.trusted_score(),
            adjust: self.own.adjust,
            maximum,
            total: self.policy.total,
        });
        add_up(run, &parts, &BTreeMap::new());
    }

    fn trusted_score(&self) -> Option<GivenScore> {
        match self.submission.override_doubt {
            Some(_) => None,
            None => self.own.score,
        }
    }

    fn settle_status(&self, run: &mut Run) {
        let unjudged = |case: &&CaseResult| {
            case.verdict.outcome() == Outcome::Unjudged || case.was_interrupted()
        };
        let fault = run.cases.iter().find(unjudged);
        let fault = fault.map(|case| format!("{}: {}", show(&case.id), case.message));
        let has_program = !run.programs.is_empty();
        let student = student(run);
        if let Some(doubt) = self.submission.override_doubt {
            student.status = Status::Ambiguous;
            student.reason = doubt.into();
        } else if self.own.excused {
            student.status = Status::Excused;
        } else if student.status != Status::Graded {
            // The reason is known already.
        } else if let Some(fault) = fault {
            student.status = Status::Unjudged;
            student.reason = fault;
        } else if !has_program {
            student.status = Status::Empty;
        } else if self.own.score.is_none() && self.own.files.is_empty() {
            self.hold_for_a_person(run);
        }
    }

    /// The program was judged, but it may not be what the student meant to be graded on.
    fn hold_for_a_person(&self, run: &mut Run) {
        let files = &self.submission.files;
        let earned = run.score.unwrap_or_default();
        let has_lost = earned < run.max_score;
        let passes_nothing = |program: &ProgramInfo| {
            let mut cases = run.cases.iter().filter(|case| case.suite == program.suite);
            cases.all(|case| case.verdict.outcome() != Outcome::Passed)
        };
        let (doubt, choices) = if self.submission.hand_in == HandInStatus::Draft {
            ("it is a draft that was never submitted".into(), &Vec::new())
        } else if has_lost && !files.unread.is_empty() {
            let names = brief(files.unread.join(" or "), 120);
            (
                format!("the program may be in {names}, which was not read"),
                &files.unread,
            )
        } else if has_lost && !files.versions.is_empty() {
            let names = brief(files.versions.join(", "), 120);
            (
                format!("{names} may be versions of one file"),
                &files.versions,
            )
        } else if let Some(doubt) = &files.zero_doubt
            && run.programs.iter().any(passes_nothing)
        {
            (doubt.reason.clone(), &doubt.choices)
        } else {
            return;
        };
        student(run).offer_files("", choices.iter().cloned());
        let reason = format!(
            "{doubt}; what was judged earns {earned} of {}",
            run.max_score
        );
        student(run).asks(Status::Ambiguous, &reason, "score", "auto");
    }

    fn of_absent(&self, run: &mut Run) -> Option<ProvenScore> {
        if student(run).status != Status::Missing {
            return None;
        }
        if !self.is_class_matched && ProvenScore::of_absent(self.submission, true).is_some() {
            student(run).reason =
                "no submission has their name, but one that is not matched may be theirs".into();
        }
        ProvenScore::of_absent(self.submission, self.is_class_matched)
    }

    /// Whole days, after the grader's own figure and extension.
    fn days_late(&self) -> Result<f64, Unreadable> {
        let days = match self.own.late {
            Some(days) => days,
            None if self.own.extension >= ENDLESS || self.submission.place.is_none() => 0.0,
            None => self.submission.timing.days_late(self.policy.due)?,
        };
        Ok((days - self.own.extension).max(0.0).ceil())
    }

    fn late_cost(&self, maximum: Points) -> LateCost {
        let each_day = match self.policy.late_penalty {
            None => return LateCost::Nothing,
            Some(Deduction::Points(points)) => points,
            Some(Deduction::Percent(percent)) => maximum.as_f64() * percent / 100.0,
        };
        match self.days_late() {
            Ok(0.0) => LateCost::Nothing,
            Ok(days) => LateCost::Points {
                days: days as u64,
                points: days * each_day,
            },
            Err(Unreadable(text)) => LateCost::Unknown(show(text)),
        }
    }

    fn is_overridden(&self) -> bool {
        let own = self.own;
        own.score.is_some()
            || own.late.is_some()
            || own.excused
            || own.adjust != 0.0
            || own.extension > 0.0
            || own.submission.is_some()
            || !own.files.is_empty()
    }
}
