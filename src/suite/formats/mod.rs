//! The outside formats. Each reads a folder into our own cases, and no later layer learns which did.

mod classroom;
mod companions;
mod format;
mod icpc;
pub mod inline;
mod pairs;
mod shared_files;
mod yaml;

use std::path::Path;

pub use companions::is_companion;
pub use format::{Draft, DraftCase, Format, OwnRules, Request};

/// The first that knows a folder reads it. What none knows is plain pairs.
const PACKAGES: &[&dyn Format] = &[&icpc::Icpc, &classroom::Classroom, &pairs::Ostep];

pub fn package_in(folder: &Path) -> Option<&'static dyn Format> {
    PACKAGES
        .iter()
        .copied()
        .find(|format| format.data_folder(folder).is_some())
}

pub fn of(folder: &Path) -> &'static dyn Format {
    package_in(folder).unwrap_or(&pairs::Pairs)
}
