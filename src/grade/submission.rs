//! One student's work, copied to where it can be judged.

use std::path::PathBuf;

use crate::model::Student;

#[derive(Default)]
pub struct Submission {
    pub name: String,
    /// Its status is `graded` as long as nothing is known against it.
    pub student: Student,
    pub(super) folder: PathBuf,
    pub(super) files: Vec<Staged>,
}

pub struct Staged {
    pub path: PathBuf,
    /// Its path as the student gave it, within their own work.
    pub given: String,
    /// Its path in the export.
    pub origin: String,
}
