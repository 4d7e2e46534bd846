use std::fmt;

use serde::{Deserialize, Serialize};

use super::Points;

/// What a gradebook says of a student beside the results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    /// The course site's or the roster's id.
    pub id: String,
    pub late: bool,
    pub status: Status,
    /// Why the status is not `graded`, or which problems have no program.
    pub reason: String,
    /// The score before any override.
    pub automatic_score: Option<Points>,
    /// The grader's note.
    pub note: String,
    /// The name of the feedback page, without its extension.
    pub page: String,
    /// The course site that named the submission, and so whose `id` it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<CourseSite>,
    /// How the score was reached, where more than cases and overrides went into it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    /// For `ambiguous` work: a suite, and a file that could be its program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<(String, String)>,
    /// Why the roster does not settle whose work this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unmatched: Option<String>,
    /// The overrides choose the file, or change the score or the lateness.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overridden: bool,
    /// The score that this grading replaced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_score: Option<Points>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Graded,
    /// On the roster, with nothing handed in.
    Missing,
    /// Handed in, with no program in it.
    Empty,
    /// Damaged, or refused as unsafe.
    Broken,
    /// Several programs could be the answer, or a text or a link could.
    Ambiguous,
    /// Not judged to the end, through no fault of the student's.
    Unjudged,
    /// By the grader, from the whole assignment.
    Excused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CourseSite {
    Canvas,
    Moodle,
}

impl Student {
    pub const ABSENCE: &str = "nothing was handed in";

    /// The row comes from the roster alone, excused or not.
    pub fn is_absent(&self) -> bool {
        self.status == Status::Missing || self.reason == Self::ABSENCE
    }
    /// Notes that one of the problems has no program.
    pub fn lacks(&mut self, status: Status, reason: &str) {
        self.status = self.status.max(status);
        if self.reason.is_empty() {
            self.reason = reason.into();
        } else if self.reason != reason {
            self.reason += &format!("; {reason}");
        }
    }
}

impl Status {
    /// A zero must not stand in for a score that is not known.
    pub fn has_score(self) -> bool {
        self < Self::Ambiguous
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}
