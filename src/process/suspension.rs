//! Ctrl-Z. While the harness is stopped nobody empties a program's pipes, so it may run out of time.

use std::io;
use std::time::{Duration, Instant};

use super::platform::interrupt;

/// Tells whether the harness was stopped since some moment.
pub struct SuspensionWatch {
    resumes: usize,
    started: Instant,
}

impl SuspensionWatch {
    pub fn start() -> Self {
        Self {
            resumes: interrupt::resumes(),
            started: Instant::now(),
        }
    }

    /// It takes a moment, so ask only about a run that was late.
    pub fn was_suspended(&self) -> bool {
        // The thread that takes the signal may have woken after this one.
        std::thread::sleep(self.started.elapsed().min(Duration::from_secs(1)) / 20);
        interrupt::resumes() != self.resumes
    }
}

/// Runs a compiler or another tool, and again if it was late across a Ctrl-Z.
pub fn unsuspended<T>(
    mut work: impl FnMut() -> io::Result<T>,
    is_late: impl Fn(&T) -> bool,
) -> io::Result<T> {
    loop {
        let watch = SuspensionWatch::start();
        let outcome = work()?;
        if !(is_late(&outcome) && watch.was_suspended()) {
            return Ok(outcome);
        }
    }
}
