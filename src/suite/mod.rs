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
mod roots;
mod save;
mod search;
mod select;
mod unit_tests;

pub use case::{
    Case, CaseData, Channel, Content, Exit, FOLDER, Invocation, Part, Secrecy, TEST_REPORT,
};
pub use collection::{Collection, Suite};
pub use discover::discover;
pub use formats::{is_companion, is_package};
pub use generation::{Generation, INPUT_FILE, ValidatorArgs};
pub use jury::{Jury, Solution, Timing};
pub use load::Conversions;
pub use names::{fits_patterns, looks_like_case};
pub use roots::project_of;
pub use save::{next_pair, write_new};
