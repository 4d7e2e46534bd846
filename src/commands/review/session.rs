//! One run of `harness review`. A mark is saved here and now; whatever needs judging goes to `regrading.rs`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::folder::OpenFolder;
use super::regrading;
use crate::commands::grade::Request;
use crate::commands::shared::class_outputs::note_changes;
use crate::grade::{Journal, Marking, publish};
use crate::model::Report;
use crate::report::html;
use crate::text::{RealPath, show_path};

/// The gradebook and the pages are written once the marks have stopped for so long.
const QUIET: Duration = Duration::from_millis(500);
const BETWEEN_TRIES: Duration = Duration::from_secs(10);

pub struct Session {
    path: PathBuf,
    folder: Mutex<OpenFolder>,
    /// Held while a grading of ours runs.
    grading: Mutex<()>,
    grading_failure: Mutex<Option<Failure>>,
    publish_failure: Mutex<Option<Failure>>,
}

/// Why the files are behind what the grader has decided.
struct Failure {
    text: String,
    /// What the step was tried with.
    input: String,
    since: Instant,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn try_unless_just_failed(
    last: &Mutex<Option<Failure>>,
    input: String,
    step: impl FnOnce() -> Result<()>,
) {
    let is_recent =
        |failure: &Failure| failure.input == input && failure.since.elapsed() < BETWEEN_TRIES;
    if lock(last).as_ref().is_some_and(is_recent) {
        return;
    }
    let failure = step().err().map(|error| Failure {
        text: format!("{error:#}"),
        input,
        since: Instant::now(),
    });
    *lock(last) = failure;
}

impl Session {
    pub fn open(path: &Path) -> Result<Self> {
        let path = path
            .real_path()
            .with_context(|| format!("can't find {}", show_path(path)))?;
        Ok(Self {
            folder: Mutex::new(OpenFolder::read(&path, 1)?),
            path,
            grading: Mutex::default(),
            grading_failure: Mutex::default(),
            publish_failure: Mutex::default(),
        })
    }

    pub fn page(&self) -> Result<Vec<u8>> {
        let mut folder = lock(&self.folder);
        // The page shows the problem, beside what was last read.
        let refreshed = folder.refresh();
        let mut page = Vec::new();
        html::write_for_review(&folder.report, &self.state(&folder, refreshed), &mut page)?;
        Ok(page)
    }

    /// What a page at revision `seen` lacks.
    pub fn news(&self, seen: u64) -> Value {
        let mut folder = lock(&self.folder);
        let refreshed = folder.refresh();
        let mut news = self.state(&folder, refreshed);
        if seen == folder.revision {
            news["marking"] = Value::Null;
        } else if seen < folder.read_at {
            news["report"] = html::report_data(&folder.report);
        } else {
            let places = (0..folder.changed_at.len()).filter(|&nth| folder.changed_at[nth] > seen);
            news["runs"] = html::runs_data(&folder.report, places);
        }
        news
    }

    fn state(&self, folder: &OpenFolder, refreshed: Result<()>) -> Value {
        let mut problems = Vec::from_iter(refreshed.err().map(|error| format!("{error:#}")));
        for failure in [&self.grading_failure, &self.publish_failure] {
            problems.extend(lock(failure).as_ref().map(|it| it.text.clone()));
        }
        json!({"revision": folder.revision, "marking": folder.marking, "problems": problems})
    }

    /// Returns what the page asked to see, if anything.
    pub fn carry_out(&self, request: &Request) -> Result<Value> {
        if let Request::Marking(change) = request
            && change.add.edits.is_empty()
            && change.remove.edits.is_empty()
        {
            let mut folder = lock(&self.folder);
            folder.set_marking(Marking::save(&self.path, change)?);
            return Ok(Value::Null);
        }
        let _grading = lock(&self.grading);
        let printed = regrading::ask(&self.path, request)?;
        match request {
            Request::Source { .. } => Ok(String::from_utf8(printed)?.into()),
            Request::Try(_) => Ok(html::report_data(&serde_json::from_slice::<Report>(
                &printed,
            )?)),
            _ => {
                *lock(&self.grading_failure) = None;
                Ok(Value::Null)
            }
        }
    }

    /// Grades what was changed by hand, and writes the gradebook and the pages after new marks.
    pub fn catch_up(&self) {
        self.grade_hand_edits();
        let unpublished = lock(&self.folder).unpublished;
        if unpublished.is_none() {
            *lock(&self.publish_failure) = None;
        } else if unpublished.is_some_and(|last_mark| last_mark.elapsed() > QUIET) {
            try_unless_just_failed(&self.publish_failure, String::new(), || {
                self.publish()
                    .context("the marks are saved, but the gradebook is not up to date")
            });
        }
    }

    fn grade_hand_edits(&self) {
        let Ok(_grading) = self.grading.try_lock() else {
            return;
        };
        let mut folder = lock(&self.folder);
        let decisions = folder
            .refresh()
            .ok()
            .and_then(|()| folder.ungraded_decisions());
        drop(folder);
        let Some(decisions) = decisions else {
            *lock(&self.grading_failure) = None;
            return;
        };
        try_unless_just_failed(&self.grading_failure, decisions, || {
            let graded = regrading::ask(&self.path, &Request::Regrade);
            graded.map(drop).context("the scores may be out of date")
        });
    }

    /// Writes the gradebook and the pages, if they lack a mark.
    pub fn publish(&self) -> Result<()> {
        if lock(&self.folder).unpublished.is_none() {
            return Ok(());
        }
        let journal = Journal::open(&self.path, || {})?;
        let mut report = lock(&self.folder).begin_publishing()?;
        note_changes(&mut report, &journal);
        let published = publish(&report, &self.path);
        let mut folder = lock(&self.folder);
        folder.end_publishing();
        if published.is_err() {
            folder.unpublished = Some(Instant::now());
        }
        published.map(drop)
    }
}
