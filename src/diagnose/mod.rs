//! Says why a solver is wrong: a small failing input, the rule that it misreads, and an edit that mends it.

pub mod audit;
mod counterexample;
mod diagnoser;
mod edits;
mod failed_files;
mod hints;
mod known;
pub mod line;
mod misreadings;
mod probes;
pub mod stress;
mod suggest;

pub use counterexample::Counterexample;
pub use diagnoser::{Diagnoser, fitting_engine};
pub use failed_files::files_of_failures;
pub use hints::UsualHints;

pub use suggest::Suggester;
