//! Pages that are one file each and need no network.

pub mod feedback;
mod report;

pub use report::write;
