//! What a conversation knows of each of its two programs, on any platform.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter};
use std::time::Duration;

use super::execution::{Execution, Stop};

/// A program is not read from while the other has so much to read.
pub const MOST_UNREAD: usize = 1 << 20;
/// Less than this between two peeks is a runtime's housekeeping, not work.
pub const STIRRING: Duration = Duration::from_millis(2);

/// A program's stdin and stdout.
pub type Ends = (PipeReader, PipeWriter);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stdout {
    #[default]
    Open,
    /// By the program.
    Closed,
    /// By us, since nobody listens.
    CutOff,
}

#[derive(Default)]
pub struct Talker {
    pub unread: VecDeque<u8>,
    pub stdout: Stdout,
    /// How many bytes we have read from it.
    pub said: u64,
    /// How long it had used or wanted a core at the last peek.
    pub busy: Duration,
    /// That peek has not been answered yet.
    pub peeking: bool,
    pub execution: Option<Execution>,
    pub stopped_for: Option<Stop>,
}

impl Talker {
    pub fn finish(self) -> io::Result<Execution> {
        let mut execution = self
            .execution
            .ok_or_else(|| io::Error::other("the program's exit was lost"))?;
        // Its own wall clock is far beyond the conversation's, which leaves out what a busy machine costs.
        execution.starved = execution.stop == Some(Stop::Wall);
        if execution.stop == Some(Stop::Asked) || self.stopped_for == Some(Stop::Output) {
            execution.stop = self.stopped_for;
        }
        Ok(execution)
    }
}
