//! What the grader is told when a student has no program to judge.

use super::stage::Obstacle;
use crate::model::Status;
use crate::resolve::NoProgram;
use crate::suite::Suite;
use crate::text::{brief, show};

impl Obstacle {
    pub(super) fn of_suite(why: NoProgram, suite: &Suite) -> Self {
        let name = show(&suite.name);
        let (start, choices) = match why {
            NoProgram::Nothing => {
                return Self {
                    status: Status::Graded,
                    reason: format!("no program for {name}"),
                    choices: Vec::new(),
                };
            }
            NoProgram::ChoiceUnused(file) => {
                return Self {
                    status: Status::Ambiguous,
                    reason: format!(
                        "the override chooses {file}, but the build finds its files by name; write `{file} as NAME`, with the name that the build expects"
                    ),
                    choices: vec![format!("{file} as NAME")],
                };
            }
            NoProgram::Rivals(files) => ("the program could be any of".into(), files),
            NoProgram::Unclaimed(files) => (
                format!("no program is named for {name}, but it could be"),
                files,
            ),
        };
        let files = brief(choices.join(", "), 200);
        Self {
            status: Status::Ambiguous,
            reason: format!("{start} {files}; the grader chooses"),
            choices,
        }
    }
}
