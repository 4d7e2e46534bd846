//! The files of a project on disk, and the teacher's among them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::sources::FOREIGN;
use crate::frameworks::ProjectFile;
use crate::suite::Suite;
use crate::text::units::MIB;
use crate::text::{RealPath, name_below, read_text, show_path};
use crate::unpack::{Budget, is_clutter};

/// Each file, by its path in the project.
pub type FileMap = BTreeMap<String, PathBuf>;

/// All that is laid over a program's own files, hidden or not. `included` are a jury's files for its language.
pub fn provided_files(suite: &Suite, included: &[PathBuf]) -> Result<FileMap> {
    let mut files = suite.teacher.from_template.clone();
    if let Some(fetched) = &suite.teacher.fetched {
        files.extend(fetched.files.clone());
    }
    for path in included.iter().chain(&suite.settings.assignment.provide) {
        files.extend(files_named_by(path)?);
    }
    Ok(files)
}

/// What one entry of `provide` gives.
pub fn files_named_by(path: &Path) -> Result<Vec<(String, PathBuf)>> {
    if let Some(name) = path.file_name()
        && path.is_file()
    {
        return Ok(vec![(name.to_string_lossy().into(), path.into())]);
    }
    let context = || format!("`provide` names {}", show_path(path));
    let folder = path.real_path().with_context(context)?;
    files_below(&folder, |_| true).with_context(context)
}

/// The files of a project, by their paths in it.
pub fn files_below(
    folder: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<(String, PathBuf)>> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            let is_litter = is_clutter(&name) && name != ".babelrc";
            !is_litter && !FOREIGN.contains(&&*name) && wanted(entry.path())
        });
    let (mut files, mut budget) = (Vec::new(), Budget::new(256 * MIB, 5000));
    for entry in walk {
        let path = entry?.into_path();
        if let Some(file) = path.metadata().ok().filter(|file| file.is_file()) {
            budget.spend(file.len()).with_context(|| {
                format!(
                    "{} is too large to be one program; remove its data files and build products",
                    show_path(folder)
                )
            })?;
            files.push((name_below(folder, &path), path));
        }
    }
    Ok(files)
}

/// In the order of their names.
pub fn read_files(files: &FileMap) -> Vec<ProjectFile> {
    let read = |(name, path): (&String, &PathBuf)| read_file(name, path);
    files.iter().map(read).collect()
}

/// A file with its text, which is empty if the file is too large to be code.
pub fn read_file(name: &str, path: &Path) -> ProjectFile {
    let text = match path.metadata() {
        Ok(file) if file.len() <= 4 * MIB => read_text(path).unwrap_or_default(),
        _ => String::new(),
    };
    ProjectFile::new(name, text)
}
