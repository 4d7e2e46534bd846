//! Writes results to the journal only once it is known that the files in their keys did not
//! change while they were being judged.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::Journal;
use super::journal::Record;
use crate::fingerprint::FileHashes;
use crate::text::show_path;

const SOONEST: Duration = Duration::from_millis(100);

pub struct Recorder<'a> {
    journal: &'a mut Journal,
    hashes: &'a FileHashes,
    waiting: Vec<Record>,
    due: Instant,
}

impl<'a> Recorder<'a> {
    pub fn new(journal: &'a mut Journal, hashes: &'a FileHashes) -> Self {
        Self {
            journal,
            hashes,
            waiting: Vec::new(),
            due: Instant::now(),
        }
    }

    pub fn add(&mut self, record: Record) -> Result<()> {
        self.waiting.push(record);
        if Instant::now() < self.due {
            Ok(())
        } else {
            self.confirm()
        }
    }

    pub fn confirm(&mut self) -> Result<()> {
        let began = Instant::now();
        if let Some(path) = self.hashes.changed() {
            bail!(
                "{} changed during the grading, so no scores are given; run the same command to continue",
                show_path(&path)
            );
        }
        // However many files there are, looking at them takes a fiftieth of one core at most.
        self.due = Instant::now() + SOONEST.max(began.elapsed() * 50);
        self.waiting
            .drain(..)
            .try_for_each(|record| self.journal.write(record))
    }
}
