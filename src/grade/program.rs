//! What the grader is told when a student has no program to judge.

use super::submission::Submission;
use crate::model::Status;
use crate::resolve::NoProgram;
use crate::suite::Suite;
use crate::text::show;

const MOST_CHOICES: usize = 6;

/// Why a student is not judged on a suite.
pub struct Unjudged {
    pub status: Status,
    pub reason: String,
    /// The files that the grader could choose.
    pub choices: Vec<String>,
}

impl Unjudged {
    pub(super) fn new(why: NoProgram, suite: &Suite) -> Self {
        let name = show(&suite.name);
        let (start, mut choices) = match why {
            NoProgram::Nothing => {
                return Self {
                    status: Status::Graded,
                    reason: format!("no program for {name}"),
                    choices: Vec::new(),
                };
            }
            NoProgram::Rivals(files) => ("the program could be any of".into(), files),
            NoProgram::Unclaimed(files) => (
                format!("no file is named for {name}, but it could be"),
                files,
            ),
        };
        choices.truncate(MOST_CHOICES);
        Self {
            status: Status::Ambiguous,
            reason: format!("{start} {}; the grader chooses", choices.join(", ")),
            choices,
        }
    }
}

impl Submission {
    /// The places of the files that an override's `name` could mean.
    pub(super) fn files_named(&self, name: &str) -> Vec<usize> {
        let places = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
            let files = self.files.iter().enumerate();
            let fitting = files.filter(|(_, file)| fits(&file.given) || fits(&file.origin));
            fitting.map(|(place, _)| place).collect()
        };
        let exact = places(&|path| path == name);
        if !exact.is_empty() {
            return exact;
        }
        let ending = format!("/{name}");
        places(&|path| path.ends_with(&ending))
    }
}
