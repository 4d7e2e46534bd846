//! Grades a class: from what a course site exports to what a teaching assistant hands back.

mod attempt;
mod export;
mod grader;
mod journal;
mod migration;
mod overrides;
mod program;
mod publish;
mod roster;
mod sites;
mod stage;
mod submission;
mod table;

pub use grader::Grader;
pub use journal::Journal;
pub use overrides::Overrides;
pub use publish::{REPORT, publish};
pub use roster::Roster;
pub use stage::Class;
pub use submission::Submission;
