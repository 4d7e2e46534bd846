//! Names and writes new case files. Nothing here overwrites one.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Case, Suite, icpc, names};
use crate::text::{Blob, name_below, nfc, show_path};

pub fn write_new(path: &Path, bytes: &Blob) -> Result<()> {
    let write = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        // Half an answer would fail a right solver.
        bytes.write_to(&mut File::create_new(path)?).inspect_err(|_| _ = fs::remove_file(path))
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
        name.split_once(['.', '-', '_']).and_then(|(stem, _)| Some((stem.parse::<u32>().ok()?, stem.len())))
    };
    let (last, digits) =
        files.filter(|name| names::looks_like_case(name)).filter_map(number).max().unwrap_or((0, 1));
    let stem = folder.join(format!("{:0digits$}", u64::from(last) + 1));
    (stem.with_extension("in"), stem.with_extension("out"))
}

impl Suite {
    /// Where the layout would have the answer to `case`.
    pub fn answer_path(&self, case: &Case) -> Option<PathBuf> {
        if icpc::is_package(&self.folder) {
            return Some(case.input.with_extension("ans"));
        }
        let input = case.input.strip_prefix(&self.folder).ok()?.to_str();
        let input = input.map_or_else(|| name_below(&self.folder, &case.input), Into::into);
        let Some((input_pattern, answer_pattern)) = &self.settings.patterns else {
            return Some(self.folder.join(names::answer_for(&input)?));
        };
        let ((before, after), (answer_before, answer_after), input) =
            (&input_pattern.0, &answer_pattern.as_ref()?.0, nfc(&input));
        let (group, name) = input.strip_suffix(after.as_str()).and_then(|rest| {
            if before.is_empty() { Some(("", rest)) } else { rest.split_once(before.as_str()) }
        })?;
        Some(self.folder.join(format!("{group}{answer_before}{name}{answer_after}")))
    }
}
