use serde::{Deserialize, Serialize};

use super::{AppliedItem, LineComment, Points, ScoreBasis, ShownEdit, Status, SubmissionVersion};
use crate::text::Excerpt;

/// A row of the overrides: its cells, each after its heading.
pub type OverrideRow = Vec<(String, String)>;

/// What a gradebook says of a student beside the results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    /// The roster's id, or else the course site's.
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
    /// The course site that named the submission.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<CourseSite>,
    /// What the download calls the submission. The members of a group share it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submission: Option<SubmissionName>,
    /// The name and the id are a row's of the roster.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub on_roster: bool,
    /// How the score was reached, where more than cases and overrides went into it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    /// For a student with no score: a suite, and a file that could be its program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<(String, String)>,
    /// Other overrides that would give the student a score: a column, and what to put in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asks_for: Vec<(String, String)>,
    /// Why the roster does not settle whose work this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unmatched: Option<String>,
    /// The overrides choose the file, or change the score or the lateness.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overridden: bool,
    /// The student's override was written for other tests or other submissions.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale_override: bool,
    /// The score that this grading replaced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_score: Option<Points>,
    /// The score in the suite's points, before it is scaled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite_score: Option<Points>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<ScoreBasis>,
    /// `None` if nothing was handed in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<SubmissionVersion>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub override_rows: Vec<OverrideRow>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rubric: Vec<AppliedItem>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<LineComment>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<ShownEdit>,
    /// What was handed in and is no source of a judged program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_files: Vec<HandedInFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandedInFile {
    /// In the download.
    pub path: String,
    /// Only where a person has to choose the program, or has chosen it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Excerpt>,
}

/// Whose a submission is, as far as the names in the download say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SubmissionName {
    /// A student's or a group's name, or a username.
    pub name: String,
    /// The site's id, or nothing.
    pub id: String,
    /// Canvas's id of one of the files.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file_id: String,
    /// Its files and folders at the top of the download.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entries: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CourseSite {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Classroom,
}

impl Student {
    pub const ABSENCE: &str = "nothing was handed in";

    /// The submission of the student whom the gradebook calls `name`. `None` if there is none.
    pub fn submission_name(&self, name: &str) -> Option<SubmissionName> {
        if self.submission.is_some() || self.on_roster {
            return self.submission.clone();
        }
        // In the reports of 542d4df and 4ce4c93, a student has their submission's name.
        let is_absent = self.status == Status::Missing || self.reason == Self::ABSENCE;
        (!is_absent).then(|| SubmissionName {
            name: self.plain_name(name).into(),
            id: self.id.clone(),
            ..SubmissionName::default()
        })
    }

    /// `name` without the id that tells namesakes apart in the gradebook.
    pub fn plain_name<'n>(&self, name: &'n str) -> &'n str {
        name.strip_suffix(&format!(" ({})", self.id))
            .unwrap_or(name)
    }

    /// Adds files that the grader could choose as the program. `suite` is empty if it is not known.
    pub fn offer_files(&mut self, suite: &str, files: impl IntoIterator<Item = String>) {
        const MOST: usize = 6;
        for file in files.into_iter().take(MOST) {
            let choice = (suite.to_string(), file);
            if !self.choices.contains(&choice) {
                self.choices.push(choice);
            }
        }
    }

    /// Says why there is no score, and which cell of the overrides would give one.
    pub fn asks(&mut self, status: Status, reason: &str, column: &str, value: &str) {
        self.lacks(status, reason);
        self.asks_for.push((column.into(), value.into()));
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
