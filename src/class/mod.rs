//! Grades a class: from what a course site exports to what a teaching assistant hands back.

mod export;
mod grader;
mod journal;
mod overrides;
mod program;
mod publish;
mod roster;
mod sites;
mod stage;
mod table;

use std::path::PathBuf;

use crate::model::Student;
pub use grader::{Grader, Progress};
pub use journal::Journal;
pub use overrides::Overrides;
pub use publish::{REPORT, publish};
pub use roster::Roster;
pub use stage::Class;

/// One student's work, copied to where it can be judged.
#[derive(Default)]
pub struct Submission {
    pub name: String,
    /// Its status is `graded` as long as nothing is known against it.
    pub student: Student,
    folder: PathBuf,
    files: Vec<Staged>,
}

struct Staged {
    path: PathBuf,
    /// Its path as the student gave it, within their own work.
    given: String,
    /// Its path in the export.
    origin: String,
}
