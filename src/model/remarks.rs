//! What a grader has said about a submission, as the student reads it.

use serde::{Deserialize, Serialize};

use super::Points;

/// One submission as it was handed in. A mark, a comment or an edit counts for that version alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SubmissionVersion {
    /// Its name in the download, which the members of a group share.
    pub submission: String,
    /// A hash of its files.
    pub files: String,
}

/// A rubric item that applies to the student.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppliedItem {
    pub part: String,
    pub text: String,
    pub points_off: Points,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineComment {
    /// The path of one of the student's sources.
    pub file: String,
    pub line: u32,
    pub text: String,
}

/// How the file that was judged differs from the one that was handed in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownEdit {
    pub file: String,
    /// Lines with their numbers, in the student's file and in the edited copy.
    pub removed: Vec<(u32, String)>,
    pub added: Vec<(u32, String)>,
}
