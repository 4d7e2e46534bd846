//! The grading state: a file that only grows, one record a line. A later record replaces an earlier
//! one with its key, and a line that a crash tore off is dropped.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::fingerprint::Fingerprint;
use crate::model::{CaseResult, Outcome};
use crate::process::interrupt;
use crate::text::show_path;

const FORMAT: u32 = 1;
const KEY_DIGITS: usize = 32;
const WINDOW: u64 = 32 << 10;
/// A power cut costs at most this much work.
const SYNC: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// Its results were keyed by fingerprints from the start.
    #[serde(default)]
    fingerprints: bool,
}

pub struct Record {
    key: u128,
    json: String,
}

impl Record {
    pub fn new(subject: &str, value: &impl Serialize) -> Result<Self> {
        Ok(Self {
            key: key_of(subject),
            json: serde_json::to_string(value)?,
        })
    }

    /// Only a verdict on the student's program is stored. Any other may be gone next time.
    pub fn of_result(key: Fingerprint, result: &CaseResult) -> Result<Option<Self>> {
        match result.verdict.outcome() {
            Outcome::Passed | Outcome::Failed => Ok(Some(Self {
                key: key.short(),
                json: serde_json::to_string(result)?,
            })),
            Outcome::Skipped | Outcome::Unjudged => Ok(None),
        }
    }
}

pub struct Journal {
    path: PathBuf,
    /// Holds the lock, until this process ends in any way.
    file: File,
    /// Where each record's JSON starts, and its length.
    index: HashMap<u128, (u64, usize)>,
    /// The part of the file that was read last, after its offset.
    window: std::cell::RefCell<(u64, Vec<u8>)>,
    len: u64,
    synced: Instant,
    /// It was begun by a release with other keys; see `migration.rs`.
    pub(super) has_old_keys: bool,
}

fn key_of(subject: &str) -> u128 {
    Fingerprint::from(blake3::hash(subject.as_bytes())).short()
}

impl Journal {
    /// Calls `waiting` once if another grader has the folder, and waits for it.
    pub fn open(folder: &Path, waiting: impl FnOnce()) -> Result<Self> {
        let path = folder.join("state/journal");
        let open = || {
            fs::create_dir_all(folder.join("state"))?;
            let file = File::options()
                .read(true)
                // Windows would not shorten a file that is open for appending.
                .write(true)
                .truncate(false)
                .create(true)
                .open(&path)?;
            let mut waiting = Some(waiting);
            while let Err(error) = file.try_lock() {
                match error {
                    TryLockError::Error(error) => {
                        return Err(error)
                            .context("it can't be locked; give --out a folder on a local disk");
                    }
                    TryLockError::WouldBlock if interrupt::requested() => bail!("interrupted"),
                    TryLockError::WouldBlock => waiting.take().into_iter().for_each(|tell| tell()),
                }
                std::thread::sleep(Duration::from_millis(100));
            }
            let mut journal = Self {
                path: path.clone(),
                file,
                index: HashMap::new(),
                window: Default::default(),
                len: 0,
                synced: Instant::now(),
                has_old_keys: false,
            };
            journal.scan()?;
            Ok(journal)
        };
        open().with_context(|| format!("can't use {}", show_path(&path)))
    }

    fn scan(&mut self) -> Result<()> {
        let (mut reader, mut line) = (BufReader::new(&self.file), Vec::new());
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            if self.len == 0 {
                let Header {
                    format,
                    fingerprints,
                } = serde_json::from_slice(&line)
                    .context("it is not a file that `harness grade` wrote; move it away to grade from the start")?;
                self.has_old_keys = !fingerprints;
                if format != FORMAT {
                    bail!(
                        "it is in format {format}, and this harness reads format {FORMAT}; use the harness that wrote it, or a newer one"
                    );
                }
            }
            let key = line
                .get(..KEY_DIGITS)
                .and_then(|digits| u128::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
            self.index.extend(
                key.map(|key| (key, (self.len + KEY_DIGITS as u64, line.len() - KEY_DIGITS))),
            );
            self.len += line.len() as u64;
            line.clear();
        }
        self.file.set_len(self.len)?;
        if self.len == 0 {
            self.append(format!(
                "{}\n",
                serde_json::to_string(&Header {
                    format: FORMAT,
                    fingerprints: true
                })?
            ))?;
        }
        Ok(())
    }

    pub fn result(&self, key: Fingerprint) -> Option<CaseResult> {
        self.read(key.short())
    }

    /// Moves a result from its old key to its new one. The old key then vouches for nothing more.
    pub(super) fn adopt(&mut self, old: &str, key: Fingerprint) -> Result<Option<CaseResult>> {
        let found: Option<CaseResult> = self.get(old);
        if let Some(result) = &found
            && let Some(record) = Record::of_result(key, result)?
        {
            self.write(record)?;
            self.put(old, &())?;
        }
        Ok(found)
    }

    /// A record that can't be read counts as absent, and its work is done again.
    pub fn get<T: DeserializeOwned>(&self, subject: &str) -> Option<T> {
        self.read(key_of(subject))
    }

    fn read<T: DeserializeOwned>(&self, key: u128) -> Option<T> {
        let &(start, len) = self.index.get(&key)?;
        let (offset, bytes) = &mut *self.window.borrow_mut();
        if start < *offset || start + len as u64 > *offset + bytes.len() as u64 {
            // Workers finish a little out of order, so the next record may lie before this one.
            *offset = start.saturating_sub(WINDOW / 8);
            bytes.clear();
            (&self.file).seek(SeekFrom::Start(*offset)).ok()?;
            (&self.file)
                .take(WINDOW + len as u64)
                .read_to_end(bytes)
                .ok()?;
        }
        serde_json::from_slice(bytes.get((start - *offset) as usize..)?.get(..len)?).ok()
    }

    pub fn put(&mut self, subject: &str, value: &impl Serialize) -> Result<()> {
        self.write(Record::new(subject, value)?)
    }

    /// As `put`, unless the journal says so already.
    pub fn update(&mut self, subject: &str, value: &impl Serialize) -> Result<()> {
        if self.get(subject) == Some(serde_json::to_value(value)?) {
            Ok(())
        } else {
            self.put(subject, value)
        }
    }

    pub(super) fn write(&mut self, Record { key, json }: Record) -> Result<()> {
        let start = self.len + KEY_DIGITS as u64;
        self.append(format!("{key:032x} {json}\n"))?;
        self.index.insert(key, (start, (self.len - start) as usize));
        Ok(())
    }

    fn append(&mut self, line: String) -> Result<()> {
        let mut written = self
            .file
            .seek(SeekFrom::Start(self.len))
            .and_then(|_| self.file.write_all(line.as_bytes()));
        if written.is_ok() && self.synced.elapsed() > SYNC {
            (written, self.synced) = (self.file.sync_data(), Instant::now());
        }
        if written.is_err() {
            _ = self.file.set_len(self.len);
        }
        written.with_context(|| {
            format!(
                "can't write {}; free some space, and run the same command to continue",
                show_path(&self.path)
            )
        })?;
        self.len += line.len() as u64;
        Ok(())
    }
}
