//! Follows one run of a test runner, and gives each test a time limit of its own.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::frameworks::{CANARY, EVENTS, EndedTest, Event, EventReader, Wanted};
use crate::process::{Pace, Pacer, os};

/// A test that has run for less than this may have been stopped for the time that the one before it took.
const SURELY_ITS_OWN: Duration = Duration::from_millis(100);

pub struct TestFollower<'a> {
    reader: Box<dyn EventReader>,
    /// `None` lets every test count.
    wanted: Option<HashSet<&'a str>>,
    /// Of CPU time and on the clock, for each test.
    allowance: (Duration, Duration),
    /// What is added to that while the runner does its own work.
    grace: Duration,
    /// The wanted tests that have ended, and our own.
    finished: HashSet<String>,
    most_bytes: u64,
    file: Option<File>,
    bytes: u64,
    /// The last line, until it has ended.
    partial: Vec<u8>,
    /// What has renewed the time once, and so can't again.
    renewals: HashSet<(&'static str, String)>,
    renewed_at: Instant,
    starts: HashMap<String, Instant>,
    seen: FollowedRun,
}

/// What one run told.
#[derive(Default)]
pub struct FollowedRun {
    pub ended: Vec<EndedTest>,
    /// Each scope that could not be loaded, with the runner's message and log.
    pub broken: Vec<(String, String, String)>,
    /// The tests that began and did not end.
    pub running: Vec<String>,
    /// What was being loaded at the end.
    pub loading: Option<String>,
    pub began: usize,
    /// What the last test printed, if the runner does not keep that itself.
    pub log: String,
    pub printed_too_much: bool,
    /// The run was stopped well after its last news, so the time was the running test's own.
    pub was_stuck: bool,
}

impl<'a> TestFollower<'a> {
    pub fn new(
        reader: Box<dyn EventReader>,
        wanted: &'a Wanted,
        allowance: (Duration, Duration),
        grace: Duration,
        most_bytes: u64,
    ) -> Self {
        Self {
            reader,
            wanted: match wanted {
                Wanted::Only(ids) => Some(ids.iter().map(String::as_str).collect()),
                Wanted::AllBut(_) => None,
            },
            allowance,
            grace,
            finished: HashSet::new(),
            most_bytes,
            file: None,
            bytes: 0,
            partial: Vec::new(),
            renewals: HashSet::new(),
            renewed_at: Instant::now(),
            starts: HashMap::new(),
            seen: FollowedRun::default(),
        }
    }

    /// `folder` is the one that the run left.
    pub fn finish(mut self, folder: Option<&Path>) -> FollowedRun {
        let had_news = folder.is_some_and(|folder| self.read(folder));
        self.seen.was_stuck = !had_news && self.renewed_at.elapsed() > SURELY_ITS_OWN;
        let mut events = Vec::new();
        let last = String::from_utf8_lossy(&self.partial);
        self.reader.read(&last, &mut events);
        self.seen.log = self.reader.finish(&mut events);
        for event in events {
            self.note(event);
        }
        self.seen
    }

    /// Reads what has been written since the last call, and says whether the runner got further.
    fn read(&mut self, folder: &Path) -> bool {
        if self.file.is_none() {
            self.file = os::open_left_file(&folder.join(EVENTS));
        }
        let Some(file) = &self.file else { return false };
        let old = self.partial.len();
        let room = (self.most_bytes + 1).saturating_sub(self.bytes);
        _ = file.take(room).read_to_end(&mut self.partial);
        self.bytes += (self.partial.len() - old) as u64;
        self.seen.printed_too_much = self.bytes > self.most_bytes;
        let Some(end) = memchr::memrchr(b'\n', &self.partial[old..]) else {
            return false;
        };
        let rest = self.partial.split_off(old + end + 1);
        let whole = std::mem::replace(&mut self.partial, rest);
        let mut events = Vec::new();
        for line in String::from_utf8_lossy(&whole).lines() {
            self.reader.read(line, &mut events);
        }
        let before = self.renewals.len();
        for event in events {
            self.note(event);
        }
        self.renewals.len() > before
    }

    fn counts(&self, id: &str) -> bool {
        let is_wanted = self.wanted.as_ref().is_none_or(|ids| ids.contains(id));
        is_wanted || id.ends_with(CANARY)
    }

    fn note(&mut self, event: Event) {
        // A solver can write events too, and must not get endless time that way.
        let most = self
            .wanted
            .as_ref()
            .map_or(usize::MAX, |ids| 4 * ids.len() + 100);
        let renewal = match event {
            Event::Loading { scope } => {
                self.seen.loading = Some(scope.clone());
                ("loading", scope)
            }
            Event::Broken {
                scope,
                message,
                log,
            } => {
                self.seen.loading = None;
                return self.seen.broken.push((scope, message, log));
            }
            Event::Began { id } if self.counts(&id) => {
                self.seen.loading = None;
                self.seen.began += 1;
                self.seen.running.push(id.clone());
                self.starts.insert(id.clone(), Instant::now());
                ("began", id)
            }
            Event::Ended(mut test) if self.counts(&test.id) => {
                self.seen.running.retain(|id| *id != test.id);
                let started = self.starts.get(&test.id);
                test.seconds = test
                    .seconds
                    .or(started.map(|it| it.elapsed().as_secs_f64()));
                let id = test.id.clone();
                let name = if id.ends_with(CANARY) { CANARY } else { &id };
                self.finished.insert(name.into());
                self.seen.ended.push(test);
                ("ended", id)
            }
            Event::Began { .. } | Event::Ended(_) => return,
        };
        if self.renewals.len() < most {
            self.renewals.insert(renewal);
        }
    }
}

impl Pacer for TestFollower<'_> {
    fn pace(&mut self, folder: &Path) -> Pace {
        let has_news = self.read(folder);
        let wanted = self.wanted.as_ref().map_or(usize::MAX, HashSet::len);
        // With all known, a runner that is slow to end, or a thread that never does, need not be waited for.
        let is_done = self.finished.len() > wanted;
        if self.seen.printed_too_much || is_done {
            return Pace::Stop;
        }
        if !has_news {
            return Pace::Same;
        }
        self.renewed_at = Instant::now();
        let (cpu, wall) = self.allowance;
        let is_between_tests = self.seen.running.is_empty() && self.seen.loading.is_none();
        let grace = if is_between_tests {
            self.grace
        } else {
            Duration::ZERO
        };
        Pace::Renew {
            cpu: cpu + grace,
            wall: wall + grace,
        }
    }
}
