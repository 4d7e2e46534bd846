//! A grading folder's report with its marks, kept up to date with the files.

use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use anyhow::{Result, bail};

use crate::commands::grade::{Remembered, Replay};
use crate::grade::{Marking, REPORT, hash_of_decisions};
use crate::model::Report;
use crate::report::json;
use crate::text::show_path;

/// A file's time and length.
type Stamp = Option<(SystemTime, u64)>;

pub struct OpenFolder {
    path: PathBuf,
    pub report: Report,
    pub marking: Marking,
    report_stamp: Stamp,
    /// Goes up with each change, so that a page can ask for what it has not seen.
    pub revision: u64,
    /// The revision at which the report was read.
    pub read_at: u64,
    /// For each run, the revision of its last change.
    pub changed_at: Vec<u64>,
    /// The time of the last mark, if the gradebook and the pages lack it.
    pub unpublished: Option<Instant>,
    /// We are rewriting the report ourselves, and hold the lock that keeps others from it.
    is_publishing: bool,
}

fn stamp(folder: &Path) -> Stamp {
    let file = folder.join(REPORT).metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

impl OpenFolder {
    pub fn read(path: &Path, revision: u64) -> Result<Self> {
        let shown = show_path(path);
        let report_stamp = stamp(path);
        if report_stamp.is_none() {
            bail!("{shown} holds no {REPORT}; give the folder that `harness grade --out` wrote");
        }
        let mut report = json::read(&path.join(REPORT))?;
        if report.class.is_none() {
            bail!(
                "the report in {shown} is not the report of a class; write one with `harness grade`"
            );
        }
        let marking = Marking::read(path)?;
        let has_new_marks = !marking.apply(&mut report).is_empty();
        Ok(Self {
            path: path.into(),
            changed_at: vec![revision; report.runs.len()],
            report,
            marking,
            report_stamp,
            revision,
            read_at: revision,
            unpublished: has_new_marks.then(Instant::now),
            is_publishing: false,
        })
    }

    /// Takes in what another process, or a person, has written.
    pub fn refresh(&mut self) -> Result<()> {
        if !self.is_publishing && stamp(&self.path) != self.report_stamp {
            *self = Self::read(&self.path, self.revision + 1)?;
        }
        self.set_marking(Marking::read(&self.path)?);
        Ok(())
    }

    pub fn set_marking(&mut self, marking: Marking) {
        if marking == self.marking {
            return;
        }
        self.revision += 1;
        for place in marking.apply(&mut self.report) {
            self.changed_at[place] = self.revision;
            self.unpublished = Some(Instant::now());
        }
        self.marking = marking;
    }

    /// The hash of the overrides and the edits, if the report was not graded with just those.
    pub fn ungraded_decisions(&self) -> Option<String> {
        let replay = Remembered::read(&self.path).ok().and_then(|it| it.replay);
        let named = replay.and_then(|Replay { overrides, .. }| overrides);
        let usual = ["overrides.csv", "overrides.xlsx"].map(|name| self.path.join(name));
        let overrides = named
            .iter()
            .chain(&usual)
            .find_map(|it| std::fs::read(it).ok());
        let now = hash_of_decisions(overrides.as_deref(), &self.marking.edits);
        (self.report.decisions.as_ref() != Some(&now)).then_some(now)
    }

    /// Gives the report to write. Call it with the journal open, and then [`Self::end_publishing`].
    pub fn begin_publishing(&mut self) -> Result<Report> {
        self.refresh()?;
        self.is_publishing = true;
        self.unpublished = None;
        Ok(self.report.clone())
    }

    pub fn end_publishing(&mut self) {
        self.is_publishing = false;
        self.report_stamp = stamp(&self.path);
    }
}
