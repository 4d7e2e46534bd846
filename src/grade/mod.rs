//! Grades a class: from what a course site exports to what a teaching assistant hands back.

mod advice;
mod attempt;
mod export;
mod fill;
mod grader;
mod journal;
mod keyed;
mod matching;
mod migration;
mod overrides;
mod program;
mod publish;
mod recorder;
mod roster;
mod scoring;
mod sites;
mod sources;
mod stage;
mod submission;
mod table;

pub use fill::Fill;
pub use grader::Grader;
pub use journal::Journal;
pub use overrides::{Names, Overrides, settling_rows};
pub use publish::{REPORT, publish};
pub use roster::Roster;
pub use scoring::Policy;
pub use stage::Class;
pub use submission::Submission;
