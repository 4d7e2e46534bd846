//! Each student's own sources in a folder of their name, as JPlag and Dolos take them.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::class::Class;
use crate::config::Languages;
use crate::suite::Suite;
use crate::text::show_path;

/// Shows that the folder is ours to clear.
const MARK: &str = ".harness";

impl Class {
    /// Says whether it could: a folder that somebody else made is left alone.
    pub fn write_sources(
        &self,
        folder: &Path,
        suites: &[Suite],
        languages: &Languages,
    ) -> Result<bool> {
        if folder.exists() && !folder.join(MARK).exists() {
            return Ok(false);
        }
        let provided = suites
            .iter()
            .flat_map(|suite| &suite.settings.assignment.provide)
            .flat_map(WalkDir::new)
            .flatten();
        let provided: HashSet<_> = provided
            .map(|entry| entry.file_name().to_os_string())
            .collect();
        let mut wanted = BTreeMap::new();
        // A group's files are written once, or its members would seem to have copied each other.
        let mut written = HashSet::new();
        for one in self
            .submissions
            .iter()
            .filter(|it| written.insert(it.place))
        {
            for file in &one.files.copied {
                let is_code = languages
                    .0
                    .iter()
                    .any(|language| language.may_include(&file.path));
                if is_code
                    && file
                        .path
                        .file_name()
                        .is_some_and(|name| !provided.contains(name))
                {
                    wanted.insert(
                        folder
                            .join(&one.student.page)
                            .join(file.path.strip_prefix(&one.files.folder)?),
                        &file.path,
                    );
                }
            }
        }
        let write = || {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(MARK), "")?;
            for entry in WalkDir::new(folder).min_depth(1).contents_first(true) {
                let entry = entry?;
                match wanted.get(entry.path()) {
                    Some(source) if fs::read(source)? == fs::read(entry.path())? => {
                        _ = wanted.remove(entry.path())
                    }
                    _ if entry.file_type().is_dir() => _ = fs::remove_dir(entry.path()),
                    _ if entry.file_name() != MARK => fs::remove_file(entry.path())?,
                    _ => {}
                }
            }
            for (path, source) in wanted {
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                fs::copy(source, path)?;
            }
            std::io::Result::Ok(true)
        };
        write().with_context(|| format!("can't write {}", show_path(folder)))
    }
}
