//! What `--fill` does to one student's cell.

use super::column::Maximum;
use super::sites::Site;
use super::table::number;
use crate::model::{Points, Run, Status, Student};
use crate::report::{Page, Tone};
use crate::text::show;

pub enum CellAction {
    Write(String),
    /// It has this score already.
    Nothing,
    /// Somebody typed the cell, which would have become this.
    Keep(String),
    Withhold(String),
}

/// One person's cell, and all that decides what becomes of it.
pub struct ScoreCell<'a> {
    pub text: String,
    pub run: Option<&'a Run>,
    pub site: &'a dyn Site,
    pub maximum: Option<&'a Maximum>,
    /// What we last wrote there.
    pub written: Option<&'a String>,
    /// The last grading's score.
    pub last_score: Option<Points>,
}

impl ScoreCell<'_> {
    pub fn action(&self, force: bool, is_class_matched: bool) -> CellAction {
        let withhold = |reason: &str| CellAction::Withhold(reason.into());
        let Some(run) = self.run else {
            return withhold("who was not on the roster at the grading");
        };
        let nobody = Student::default();
        let student = run.student.as_ref().unwrap_or(&nobody);
        let is_waiting = self.site.is_waiting_mark(&self.text);
        let may_change = self.text.is_empty() || is_waiting || self.is_written() || force;
        if student.status == Status::Excused {
            return match self.site.excused_mark() {
                None => withhold("who is excused"),
                Some(mark) if self.text.eq_ignore_ascii_case(mark) => CellAction::Nothing,
                Some(mark) if may_change => CellAction::Write(mark.into()),
                Some(mark) => CellAction::Keep(mark.into()),
            };
        }
        let Some(score) = run.score else {
            return withhold(&format!("{}: {}", student.status, student.reason));
        };
        let is_set_by_hand = student.overridden || student.automatic_score != run.score;
        if score == Points::default() && !is_set_by_hand {
            match student.status {
                _ if !is_class_matched => {
                    return withhold("since no zero is given while a submission is not matched");
                }
                Status::Missing if is_waiting => {
                    return withhold("whose cell shows a submission that is not in the download");
                }
                // The reports of 542d4df and 4ce4c93 give these a zero.
                Status::Empty | Status::Broken => return withhold("whose files were not read"),
                _ => {}
            }
        }
        let text = self.spell(score, run);
        // Those releases also wrote scores as they were, unscaled.
        let is_last_score =
            |last: Points| self.holds(&self.spell(last, run)) || self.holds(&last.to_string());
        if self.holds(&text) {
            CellAction::Nothing
        } else if may_change || self.last_score.is_some_and(is_last_score) {
            CellAction::Write(text)
        } else {
            CellAction::Keep(text)
        }
    }

    pub fn is_written(&self) -> bool {
        self.written
            .is_some_and(|written| *written == self.text || self.holds(written))
    }

    fn spell(&self, score: Points, run: &Run) -> String {
        let Some(maximum) = self.maximum else {
            return score.to_string();
        };
        let text = score.scaled(run.max_score, maximum.points).to_string();
        if maximum.decimal_comma {
            text.replace('.', ",")
        } else {
            text
        }
    }

    /// A site rounds to two decimals what it exports again.
    fn holds(&self, text: &str) -> bool {
        let rounded = |text: &str| number(text).map(|number| (number * 100.0).round());
        rounded(&self.text).is_some() && rounded(&self.text) == rounded(text)
    }

    pub fn describe(&self, name: &str, action: &CellAction) -> Page {
        let mut page = Page::default();
        let old = show(&self.text);
        match action {
            CellAction::Nothing => {}
            CellAction::Keep(text) => {
                let kept = format!("{name} has {old}, not {text}; --force replaces it");
                page.line(Tone::Warning, "kept: ").put(Tone::Plain, kept);
            }
            CellAction::Withhold(reason) => {
                page.line(Tone::Warning, "no score: ");
                page.put(Tone::Plain, format!("{name}, {reason}"));
            }
            CellAction::Write(text) => {
                let was = if old.is_empty() {
                    old
                } else {
                    format!(" from {old}")
                };
                page.line(Tone::Plain, format!("filled: {name}{was} to {text}"));
                let is_over = |most: &Maximum| number(text) > Some(most.points.as_f64());
                if self.maximum.is_some_and(is_over) {
                    let warning = ", which is over the maximum, so Moodle would skip it";
                    page.put(Tone::Warning, warning);
                }
            }
        }
        page
    }
}
