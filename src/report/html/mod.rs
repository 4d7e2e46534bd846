//! Pages that are one file each and need no network.

mod advice;
mod attention;
pub mod feedback;
mod parts;
mod report;
mod score;

pub use report::write;
