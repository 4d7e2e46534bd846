//! From a student's results to their score: marks, lateness, overrides and the scale, in that order.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::lateness::Unreadable;
use super::override_row::{ENDLESS, GivenScore, Override};
use super::person::HandInStatus;
use super::proof::ProvenScore;
use super::submission::Submission;
use crate::config::Deduction;
use crate::model::{
    CaseResult, GroupScore, Outcome, Points, ProgramInfo, Run, Scoring, Status, Student, SuiteInfo,
};
use crate::text::units::decimal;
use crate::text::{brief, count, show};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub total: Option<Points>,
    pub late_penalty: Option<Deduction>,
    #[serde(skip)]
    pub due: Option<NaiveDateTime>,
}

/// Works out one student's score.
pub struct Scorer<'a> {
    pub policy: &'a Policy,
    pub suites: &'a [SuiteInfo],
    pub submission: &'a Submission,
    pub own: &'a Override,
    /// Every submission's owners are known.
    pub is_class_matched: bool,
}

fn student(run: &mut Run) -> &mut Student {
    run.student.get_or_insert_default()
}

/// Says why there is no score, and which cell of the overrides would give one.
fn ask(run: &mut Run, status: Status, reason: &str, column: &str, value: &str) {
    let student = student(run);
    student.lacks(status, reason);
    student.asks_for.push((column.into(), value.into()));
}

impl Scorer<'_> {
    pub fn score(&self, run: &mut Run) {
        run.rescore(self.suites);
        self.settle_status(run);
        let automatic = ProvenScore::of_program(run).or_else(|| self.of_absent(run));
        let mut steps = Vec::new();
        if let Some(score) = automatic {
            steps.push(format!(
                "{} of {} from the cases",
                score.points(),
                run.max_score
            ));
        }
        let score = self.add_marks(run, automatic, &mut steps);
        let score = self.deduct(run, score, &mut steps);
        let is_explained =
            steps.len() > usize::from(automatic.is_some()) || self.policy.total.is_some();
        let score = self.apply_override(run, score, &mut steps);

        run.score = score.map(ProvenScore::points);
        student(run).automatic_score = automatic.map(ProvenScore::points);
        self.scale(run, &mut steps);
        let has_score = run.score.is_some();
        let student = student(run);
        student.note = self.own.notes.join("; ");
        student.overridden = self.is_overridden();
        if has_score && is_explained {
            student.steps = steps;
        }
        if has_score || student.status == Status::Excused {
            student.asks_for.clear();
            student.choices.clear();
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
        if self.own.excused {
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
        ask(run, Status::Ambiguous, &reason, "score", "auto");
    }

    fn of_absent(&self, run: &mut Run) -> Option<ProvenScore> {
        if student(run).status != Status::Missing {
            return None;
        }
        if !self.is_class_matched && ProvenScore::of_absent(self.submission, true).is_some() {
            student(run).reason = "nothing has their name, but a submission is not matched".into();
        }
        ProvenScore::of_absent(self.submission, self.is_class_matched)
    }

    /// Adds the parts that a person marks.
    fn add_marks(
        &self,
        run: &mut Run,
        mut score: Option<ProvenScore>,
        steps: &mut Vec<String>,
    ) -> Option<ProvenScore> {
        let groups = self.suites.iter().flat_map(|suite| {
            let manual = suite
                .groups
                .iter()
                .filter(|it| it.scoring == Scoring::Manual);
            manual.map(move |group| (suite, group))
        });
        let parts: Vec<_> = groups.collect();
        for &(suite, group) in &parts {
            let name = show(&group.name);
            let max_score = group.points.unwrap_or_default();
            let part = (suite.name.clone(), group.name.clone());
            let mark = self.own.marks.get(&part).copied();
            if mark.is_none() && student(run).status == Status::Graded && !self.sets_score() {
                let mut column = name.clone();
                if parts.iter().filter(|(_, it)| it.name == group.name).count() > 1 {
                    column = format!("{} {name}", show(&suite.name));
                }
                let reason = format!("{name} is not marked yet");
                ask(run, Status::Graded, &reason, &column, "POINTS");
                score = None;
            }
            let mark = mark.unwrap_or_default();
            steps.push(format!("{mark} of {max_score} for {name}"));
            score = score.map(|score| score.plus(mark.as_f64()));
            run.max_score = [run.max_score, max_score].into_iter().sum();
            run.groups.push(GroupScore {
                suite: suite.name.clone(),
                group: Some(group.name.clone()),
                score: mark,
                max_score,
                passed: 0,
                cases: 0,
            });
        }
        score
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

    fn deduct(
        &self,
        run: &mut Run,
        score: Option<ProvenScore>,
        steps: &mut Vec<String>,
    ) -> Option<ProvenScore> {
        let days = self.days_late();
        student(run).late = days.as_ref().is_ok_and(|days| *days > 0.0);
        let Some(penalty) = self.policy.late_penalty else {
            return score;
        };
        let days = match days {
            Ok(0.0) => return score,
            Ok(days) => days,
            Err(_) if score.is_none() || self.sets_score() => return score,
            Err(Unreadable(text)) => {
                let text = show(text);
                let reason = format!("it may be late, and the site's `{text}` can't be read");
                ask(run, Status::Ambiguous, &reason, "late", "DAYS");
                return None;
            }
        };
        let each_day = match penalty {
            Deduction::Points(points) => points,
            Deduction::Percent(percent) => run.max_score.as_f64() * percent / 100.0,
        };
        let score = score?.plus(-days * each_day);
        let cost = decimal(days * each_day, 4);
        steps.push(format!(
            "-{cost} for being {} late",
            count(days as u64, "day")
        ));
        Some(score)
    }

    fn sets_score(&self) -> bool {
        self.own.score.is_some_and(|it| it != GivenScore::Automatic)
    }

    fn apply_override(
        &self,
        run: &mut Run,
        mut score: Option<ProvenScore>,
        steps: &mut Vec<String>,
    ) -> Option<ProvenScore> {
        if self.own.excused {
            return None;
        }
        if let Some(given) = self.own.score.filter(|_| self.sets_score()) {
            score = ProvenScore::of_grader(given, run.max_score);
            match score {
                Some(score) => steps.push(format!("set to {} by the grader", score.points())),
                None => self.refuse(run, given),
            }
        }
        if self.own.adjust != 0.0 {
            score = score.map(|score| score.plus(self.own.adjust));
            steps.push(format!("{:+} from the grader", self.own.adjust));
        }
        score
    }

    /// For a score that is over the maximum.
    fn refuse(&self, run: &mut Run, given: GivenScore) {
        let maximum = run.max_score;
        let (given, share) = match given {
            GivenScore::Points(points) => (points.to_string(), points.as_f64() / maximum.as_f64()),
            GivenScore::Percent(percent) => (format!("{percent}%"), percent / 100.0),
            GivenScore::Automatic => return,
        };
        let scaled = match self.policy.total {
            Some(total) => format!("{} of {total}", decimal(share * total.as_f64(), 2)),
            None => format!("{}%", decimal(share * 100.0, 2)),
        };
        let reason = format!(
            "the override's score of {given} is over the suite's {maximum} points, and would be {scaled}; give at most {maximum}, or a percentage such as 85%, and put a bonus in `adjust`"
        );
        ask(run, Status::Ambiguous, &reason, "score", "PERCENT%");
    }

    fn scale(&self, run: &mut Run, steps: &mut Vec<String>) {
        let Some(total) = self.policy.total else {
            return;
        };
        let maximum = std::mem::replace(&mut run.max_score, total);
        if let Some(score) = &mut run.score {
            steps.push(format!("{score} of {maximum}, scaled to {total}"));
            *score = score.scaled(maximum, total);
        }
        if let Some(score) = &mut student(run).automatic_score {
            *score = score.scaled(maximum, total);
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
