//! The outside formats. Each reads a folder into our own cases, and no later layer learns which did.

mod format;
mod icpc;
mod pairs;
mod yaml;

use std::path::Path;

pub use format::{DraftCase, Format, Request};

/// The first that knows a folder reads it. What none knows is plain pairs.
const PACKAGES: &[&dyn Format] = &[&icpc::Icpc];

pub fn package_in(folder: &Path) -> Option<&'static dyn Format> {
    PACKAGES
        .iter()
        .copied()
        .find(|format| format.data_folder(folder).is_some())
}

pub fn of(folder: &Path) -> &'static dyn Format {
    package_in(folder).unwrap_or(&pairs::Pairs)
}
