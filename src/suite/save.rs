//! Names and writes new case files. Nothing here overwrites one.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Case, Suite, formats, names};
use crate::text::{Blob, show_path};

pub fn write_new(path: &Path, bytes: &Blob) -> Result<()> {
    let write = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        // Half an answer would fail a right solver.
        bytes
            .write_to(&mut File::create_new(path)?)
            .inspect_err(|_| _ = fs::remove_file(path))
    };
    write().with_context(|| format!("can't write {}", show_path(path)))
}

/// The input and the answer after the highest number in `folder`, padded as that one is.
pub fn next_pair(folder: &Path) -> (PathBuf, PathBuf) {
    let files = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let number = |name: String| {
        name.split_once(['.', '-', '_'])
            .and_then(|(stem, _)| Some((stem.parse::<u32>().ok()?, stem.len())))
    };
    let (last, digits) = files
        .filter(|name| names::looks_like_case(name))
        .filter_map(number)
        .max()
        .unwrap_or((0, 1));
    let stem = folder.join(format!("{:0digits$}", u64::from(last) + 1));
    (stem.with_extension("in"), stem.with_extension("out"))
}

impl Suite {
    /// Where the layout would have the answer to `case`.
    pub fn answer_path(&self, case: &Case) -> Option<PathBuf> {
        formats::of(&self.folder).answer_path(
            &self.folder,
            &case.path,
            self.settings.patterns.as_ref(),
        )
    }
}
