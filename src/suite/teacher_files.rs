//! What is known of the teacher's side of an assignment, beyond its settings. `jury/complete.rs` fills it in.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::case::Case;
use crate::fingerprint::Fingerprint;
use crate::frameworks::Framework;
use crate::text::Excerpt;

/// All names are paths in the project.
#[derive(Default)]
pub struct TeacherFiles {
    /// The folder that students start from: a Classroom's template, or a project with unit tests and no `provide`.
    pub template: Option<PathBuf>,
    /// The tests and their configuration that count as provided, though no setting names them.
    pub from_template: BTreeMap<String, PathBuf>,
    /// The files of the reference solution.
    pub reference: Vec<String>,
    /// The runner of the unit tests, if it is one that we know.
    pub framework: Option<&'static dyn Framework>,
    /// The id of every unit test that the reference has, whether or not it counts.
    pub known_tests: HashSet<String>,
    pub fetched: Option<Fetched>,
    pub breakdown: Option<Breakdown>,
    /// Its cases but for the unit tests, selected or not, if it may hide any.
    pub every_case: Vec<Case>,
    /// The provided files that public cases are built and run without.
    pub hidden: BTreeMap<String, Hiding>,
    /// The ids of the public cases that can't do without those.
    pub need_hidden: HashSet<String>,
}

/// What `setup` left.
#[derive(Clone)]
pub struct Fetched {
    /// Programs can read the packages in it, and not write them.
    pub folder: PathBuf,
    /// Of the command and the files that it was given.
    pub key: Fingerprint,
    /// The ordinary files that it made, which count as provided.
    pub files: BTreeMap<String, PathBuf>,
}

/// Why nobody can be judged: `setup` failed, or the reference could not run the tests.
pub struct Breakdown {
    pub message: String,
    pub log: Excerpt,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hiding {
    Absent,
    /// A build command names the source, so an empty one takes its place.
    Emptied,
}
