//! Pages that are one file each and need no network.

mod advice;
mod attention;
mod drawing;
pub mod feedback;
mod parts;
mod report;
mod score;
mod sources;

pub use report::{report_data, runs_data, write, write_for_review};
