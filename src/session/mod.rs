//! The work of the commands that run programs: from a project's settings to what is printed and saved.

mod advice;
pub mod audit;
pub mod bless;
mod class_outputs;
mod contest;
pub mod doctor;
pub mod grade;
mod judging;
pub mod kit;
mod nearby;
mod next;
pub mod once;
mod outputs;
mod overrides_file;
mod problem;
mod project;
mod remembered;
pub mod run;
pub mod stress;
mod watch;

pub use class_outputs::{ClassOutputs, note_changes, open_journal};
pub use outputs::Outputs;
pub use project::{Common, Project, Selection};
