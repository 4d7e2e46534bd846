//! One student of the class, with their files copied to where they can be judged.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use super::lateness::Timing;
use super::person::HandInStatus;
use crate::model::{Points, Student};
use crate::resolve::{HandedFile, Pick};
use crate::text::Excerpt;

#[derive(Clone, Default)]
pub struct Submission {
    /// The roster's name, or else the download's. No other student has it.
    pub name: String,
    /// The name that results are stored and sharded under. It is the download's, so a group is judged
    /// once, and a roster changes no key.
    pub key: String,
    /// Its status is `graded` as long as nothing is known against it.
    pub student: Student,
    /// The roster's other ids.
    pub(super) other_ids: Vec<String>,
    /// Its place in the download. `None` if nothing was handed in.
    pub(super) place: Option<usize>,
    pub(super) files: StagedFiles,
    pub(super) timing: Timing,
    /// What the roster says that the student handed in.
    pub(super) hand_in: HandInStatus,
    pub(super) edits: Vec<AppliedEdit>,
    /// Why the student's overrides may not be meant for this submission.
    pub(super) override_doubt: Option<&'static str>,
}

/// A staged file that holds the grader's text.
#[derive(Clone)]
pub struct AppliedEdit {
    pub file: String,
    pub original: Excerpt,
    pub penalty: Points,
}

#[derive(Clone, Default)]
pub struct StagedFiles {
    pub folder: PathBuf,
    /// What is in the folder.
    pub copied: Vec<HandedFile>,
    /// What was handed in and not copied, such as a PDF.
    pub others: Vec<HandedFile>,
    /// By origin, the text of those among `others` that were looked at, for the grader to choose from.
    pub dropped_texts: HashMap<String, Excerpt>,
    /// Of each file that is no archive, copied or not, after its name.
    pub sizes: BTreeSet<(String, u64)>,
    /// Archives, whose files are in the lists above.
    pub archives: Vec<HandedFile>,
    /// Files that may hold the program, in a form that is not judged unless the grader chooses it.
    pub unread: Vec<String>,
    /// Versions of one file, of which an assignment's commands use only one.
    pub versions: Vec<String>,
    /// Weaker signs that the program is not the one that is judged. They count only against a zero.
    pub zero_doubt: Option<ZeroDoubt>,
    /// The grader's choices among `copied`.
    pub picks: Vec<Pick>,
}

#[derive(Clone)]
pub struct ZeroDoubt {
    pub reason: String,
    pub choices: Vec<String>,
}

/// A file that an override chooses.
#[derive(Clone, serde::Serialize)]
pub struct FileChoice {
    /// Its path in the download.
    pub origin: String,
    /// The name that it gets in the build.
    pub new_name: Option<String>,
    pub suite: Option<String>,
}
