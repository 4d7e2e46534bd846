//! The outside formats. Each reads a folder into our own cases, and no later layer learns which did.

mod cargo_compete;
mod classroom;
mod cms;
mod companions;
mod cph;
mod format;
mod icpc;
pub mod inline;
mod linked;
mod pairs;
mod polygon;
mod programs;
mod shared_files;
mod test_folders;
mod testcase_ac;
mod unread;
mod yaml;

use std::path::{Path, PathBuf};

pub use companions::is_companion;
pub use format::{Draft, DraftCase, Format, NO_CASES, OwnRules, Request};
pub use linked::LinkedProblem;

/// The first that knows a folder reads it. What none knows is plain pairs.
const PACKAGES: &[&dyn Format] = &[
    &icpc::Icpc,
    &polygon::Polygon,
    &cms::Cms,
    &testcase_ac::TestcaseAc,
    &classroom::Classroom,
    &pairs::Ostep,
    &test_folders::TestFolders,
    &cph::Cph,
    &cargo_compete::CargoCompete,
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

/// Whether `folder` is a jury's package, read or not, and not a course's or a learner's tool's.
pub fn is_contest_package(folder: &Path) -> bool {
    let formats: [&dyn Format; 4] = [&icpc::Icpc, &polygon::Polygon, &cms::Cms, &unread::Unread];
    formats.iter().any(|it| it.data_folder(folder).is_some())
}

/// The sources in `folder` that a learner's tool keeps cases for, each with that tool's newest file.
pub fn kept_by_tools(folder: &Path) -> Vec<(PathBuf, PathBuf)> {
    let entries = [".cph", "testcases"].map(|name| folder.join(name).read_dir());
    let mut files: Vec<_> = entries
        .into_iter()
        .flatten()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    files.sort_by_cached_key(|file| {
        (
            file.metadata().and_then(|file| file.modified()).ok(),
            file.clone(),
        )
    });
    let with_source = |file: PathBuf| {
        let source = cph::source_of(&file).or_else(|| cargo_compete::source_of(&file))?;
        source.is_file().then_some((source, file))
    };
    Vec::from_iter(std::collections::BTreeMap::from_iter(
        files.into_iter().filter_map(with_source),
    ))
}
