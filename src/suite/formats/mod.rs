//! The outside formats. Each reads a folder into our own cases, and no later layer learns which did.

mod classroom;
mod cms;
mod companions;
mod format;
mod icpc;
pub mod inline;
mod pairs;
mod polygon;
mod programs;
mod shared_files;
mod testcase_ac;
mod unread;
mod yaml;

use std::path::Path;

pub use companions::is_companion;
pub use format::{Draft, DraftCase, Format, OwnRules, Request};

/// The first that knows a folder reads it. What none knows is plain pairs.
const PACKAGES: &[&dyn Format] = &[
    &icpc::Icpc,
    &polygon::Polygon,
    &cms::Cms,
    &testcase_ac::TestcaseAc,
    &classroom::Classroom,
    &pairs::Ostep,
    &unread::Unread,
];

pub fn package_in(folder: &Path) -> Option<&'static dyn Format> {
    PACKAGES
        .iter()
        .copied()
        .find(|format| format.data_folder(folder).is_some())
}

pub fn of(folder: &Path) -> &'static dyn Format {
    package_in(folder).unwrap_or(&pairs::Pairs)
}

pub fn is_package(folder: &Path) -> bool {
    package_in(folder).is_some()
}
