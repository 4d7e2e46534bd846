//! Copies one submission's files to a folder of their own, and unpacks its archives.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::export::{Handed, is_passed_over};
use super::submission::{FileChoice, StagedFiles};
use crate::resolve::HandedFile;
use crate::text::brief;
use crate::text::units::MIB;
use crate::unpack::{self, Budget, Container, DiskError, is_named_as_archive};

const MOST_BYTES: u64 = 256 * MIB;
const MOST_FILES: u64 = 10_000;
/// A tar or a 7z is read whole, with a `.git` or a `node_modules` that is then left out.
const MOST_ENTRIES_READ: u64 = 100_000;
const MOST_NESTING: usize = 3;

/// Whether a path in the download is `outer`, or in the archive of that path.
pub fn is_within(origin: &str, outer: &str) -> bool {
    let rest = origin.strip_prefix(outer);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub struct Copier<'a> {
    /// Whether a file of this size is wanted, if it is no archive.
    is_kept: &'a dyn Fn(&HandedFile, u64) -> bool,
    has_one_suite: bool,
    choices: &'a [FileChoice],
    /// For what is written.
    budget: Budget,
    /// For what is decompressed on the way.
    reading_budget: Budget,
    pub files: StagedFiles,
}

impl<'a> Copier<'a> {
    pub fn new(
        folder: PathBuf,
        choices: &'a [FileChoice],
        is_kept: &'a dyn Fn(&HandedFile, u64) -> bool,
        has_one_suite: bool,
    ) -> Self {
        Self {
            is_kept,
            has_one_suite,
            choices,
            budget: Budget::new(MOST_BYTES, MOST_FILES),
            reading_budget: Budget::new(MOST_BYTES, MOST_ENTRIES_READ),
            files: StagedFiles {
                folder,
                ..StagedFiles::default()
            },
        }
    }

    /// `within` is the path in the download of the archive that `container` is, if it is an inner one.
    pub fn take(
        &mut self,
        container: &mut Container,
        entries: &[Handed],
        within: &str,
        nesting: usize,
    ) -> Result<()> {
        // All is listed before anything can fail, so that the grader can choose from it.
        let mut listed = Vec::new();
        for Handed { entry, given } in entries {
            if entry.is_folder || given.split('/').any(is_passed_over) {
                continue;
            }
            let file = HandedFile {
                path: self
                    .files
                    .folder
                    .join(unpack::inside(given).unwrap_or_default()),
                given: given.clone(),
                origin: format!("{within}{}", entry.name),
            };
            self.files.others.push(file.clone());
            if !is_named_as_archive(&file.path) {
                self.files.sizes.insert((given.clone(), entry.size));
            }
            if self.is_wanted(&file, entry.size, nesting) && !entry.is_link {
                listed.push((entry, file));
            } else if matches!(container, Container::Zip(_)) && self.choices.is_empty() {
                self.budget.spend(entry.size)?;
            }
        }
        for Handed { entry, given } in entries {
            unpack::inside(&entry.name)?;
            let is_looked_at = !entry.is_folder && !given.split('/').any(is_passed_over);
            if entry.is_link && is_looked_at && self.choices.is_empty() {
                bail!("{} is a link or a special file", brief(given, 80));
            }
        }
        for (entry, _) in &listed {
            self.budget.spend(entry.size)?;
        }
        let mut taken = BTreeSet::new();
        for (entry, mut file) in listed {
            // A site may hold two files that the student gave one name.
            if file.path.exists() {
                let apart = self.files.folder.join(entry.index.to_string());
                file.path = apart.join(unpack::inside(&file.given)?);
            }
            let given = brief(&file.given, 80);
            container
                .extract(entry, &file.path)
                .context(given.clone())?;
            let origin = file.origin.clone();
            let is_unpacked =
                is_named_as_archive(&file.path) && self.unpack(&file, nesting).context(given)?;
            taken.insert(origin);
            if !is_unpacked {
                self.files.copied.push(file);
            }
        }
        self.files
            .others
            .retain(|file| !taken.contains(&file.origin));
        Ok(())
    }

    fn is_wanted(&self, file: &HandedFile, size: u64, nesting: usize) -> bool {
        let mut choices = self.choices.iter();
        if choices.any(|choice| is_within(&choice.origin, &file.origin)) {
            return true;
        }
        if is_named_as_archive(&file.path) {
            // A choice settles which archive is the submission.
            return self.choices.is_empty() || nesting > 0 || !self.has_one_suite;
        }
        (self.is_kept)(file, size)
    }

    /// Replaces an archive with a folder of its name. Says whether it was one that we can read.
    fn unpack(&mut self, archive: &HandedFile, nesting: usize) -> Result<bool> {
        let disk_error = |error| DiskError(format!("can't write a temporary file: {error}"));
        let beside = self.files.folder.parent().unwrap_or(&self.files.folder);
        let scratch = tempfile::tempdir_in(beside).map_err(disk_error)?;
        let mut moved = scratch.path().join("archive");
        moved.set_extension(archive.path.extension().unwrap_or_default());
        fs::rename(&archive.path, &moved).map_err(disk_error)?;
        let is_wanted = |name: &str| !name.split('/').any(is_passed_over);
        let budget = &mut self.reading_budget;
        let Some((entries, mut container)) =
            Container::open(&moved, scratch.path(), budget, &is_wanted)?
        else {
            fs::rename(&moved, &archive.path).map_err(disk_error)?;
            return Ok(false);
        };
        if nesting == MOST_NESTING {
            bail!("archives are nested over {MOST_NESTING} deep");
        }
        self.files.archives.push(archive.clone());
        let mut inner = Vec::new();
        for mut entry in entries {
            // `tar c .` starts every name so.
            entry.name = entry.name.trim_start_matches("./").into();
            let given = format!("{}/{}", archive.given, entry.name);
            inner.push(Handed { entry, given });
        }
        let within = format!("{}/", archive.origin);
        self.take(&mut container, &inner, &within, nesting + 1)?;
        Ok(true)
    }
}
