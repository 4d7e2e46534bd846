//! One student's work, copied to where it can be judged.

use std::path::PathBuf;

use crate::model::Student;
use crate::resolve::HandedFile;

#[derive(Default)]
pub struct Submission {
    pub name: String,
    /// Its status is `graded` as long as nothing is known against it.
    pub student: Student,
    pub(super) folder: PathBuf,
    pub(super) files: Vec<HandedFile>,
}
