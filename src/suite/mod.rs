//! Finds the suites, and reads each outside format into our own cases.

mod assemble;
mod case;
mod filter;
pub mod formats;
mod generation;
mod jury;
mod load;
mod loose_pairs;
mod names;
mod posted;
mod save;
mod search;
mod selection;
pub mod shipped;
pub mod statement;
mod teacher_files;
mod unit_tests;

pub use assemble::Layers;
pub use case::{
    Case, CaseData, Channel, Command, Content, Exit, FOLDER, Part, Secrecy, TEST_REPORT,
};
pub use formats::{is_companion, is_package, kept_by_tools};
pub use generation::{Generation, INPUT_FILE, ValidatorArgs};
pub use jury::{Jury, Solution, Timing};
pub use load::Conversions;
pub use loose_pairs::LoosePairs;
pub use names::{fits_patterns, folder_role, is_case_folder, is_input_name, looks_like_case};
pub use posted::Posted;
pub use save::{next_pair, write_new};
pub use search::{MOST_CASES, oddity};
pub use selection::{Selection, Suite};
pub use teacher_files::{Breakdown, Fetched, Hiding, TeacherFiles};
pub use unit_tests::{ListedTest, UNLISTED, bare_name};
