//! Finds the programs in a package's folders.

use std::path::{Path, PathBuf};

use crate::config::{PythonVersion, Spec};
use crate::text::{name_below, natural, quote};

/// What `folder` holds, in order, but for hidden files.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut paths: Vec<_> = paths
        .filter(|path| !name(path).starts_with('.') && !name(path).ends_with('~'))
        .collect();
    paths.sort_by(|a, b| natural(&name(a), &name(b)));
    paths
}

pub fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

pub fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

pub fn extension(path: &Path) -> &str {
    path.extension()
        .and_then(|ending| ending.to_str())
        .unwrap_or_default()
}

/// The program at `path` in the package at `folder`.
pub fn at(folder: &Path, path: &Path) -> Spec {
    let name = name_below(folder, path);
    // Zips and other systems lose the run bit.
    let text = match extension(path) {
        "sh" | "bash" if path.is_file() => format!("bash {}", quote(&format!("./{name}"))),
        _ => name,
    };
    let mut program = Spec::new(text, folder);
    program.options.python = PythonVersion::ByFirstLine;
    program
}
