//! Finds the line at fault, by running a failing solver again. Nothing here changes a verdict.

mod causes;
mod choose;
mod code;
mod examine;
mod extra_lines;
mod hang;
mod leftover;
mod nest;
mod prints;
mod rerun;
mod sanitizer;
mod trace;
mod warnings;

pub use choose::{Chosen, choose};
pub use examine::{Found, examine};
pub use rerun::FailedCase;
