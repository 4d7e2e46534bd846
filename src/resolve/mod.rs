//! Makes every choice that the user did not make: the cases, the solver, its entry file and its other
//! files, the files that it opens by name, and the comparison. Each choice is recorded with its reason.
//!
//! Evidence counts in this order: the command line, `harness.toml`, a format's own file, and being the
//! only candidate. Where two candidates remain, the result is an [`Ambiguity`], never a guess.

mod ambiguity;
mod archive;
mod assignment;
mod candidates;
mod comparison;
mod contest;
mod fetch;
mod finder;
#[cfg(test)]
mod folders;
mod git;
mod handed_file;
mod hidden_files;
mod jury_files;
mod learner_folder;
mod link;
mod link_to_problem;
mod linked_folders;
mod named_files;
mod pattern;
mod plan;
mod project;
mod roots;
mod select;
mod solver;
mod source;
mod stress_helpers;
mod student;
mod suites;
mod teacher_files;

pub use assignment::{plan_helper, plan_solver, reference_layout};
pub use handed_file::{HandedFile, Pick};
pub use hidden_files::hidden_files;
pub use link::build;
pub use named_files::input_opened_by;
pub use pattern::{expand, is_pattern};
pub use project::Project;
pub use select::{Goal, select, summary};
pub use source::imported_files;
pub use student::{HandIn, NoProgram};
pub use teacher_files::{choose_teacher_files, files_for_setup};
