//! Finds the suites, and reads each outside format into our own cases.

mod assemble;
mod case;
mod collection;
mod discover;
mod formats;
mod generation;
mod jury;
mod load;
mod names;
mod posted;
mod roots;
mod save;
mod search;
mod select;
mod unit_tests;

pub use case::{Case, CaseData, Channel, Content, Exit, FOLDER, Part, Secrecy, TEST_REPORT};
pub use collection::{Collection, Suite};
pub use discover::{Problem, cases_at, discover, discover_problems};
pub use formats::{is_companion, is_package, kept_by_tools};
pub use generation::{Generation, INPUT_FILE, ValidatorArgs};
pub use jury::{Jury, Solution, Timing};
pub use load::Conversions;
pub use names::{fits_patterns, is_input_name, looks_like_case};
pub use posted::Posted;
pub use roots::{is_homeless, project_of, subfolders};
pub use save::{next_pair, write_new};
