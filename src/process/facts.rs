//! What happened to a program. Turning it into a verdict is another layer's job.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Stderr;
use crate::model::Protection;

pub const MAX_PROCESSES: usize = 128;
pub const MAX_THREADS: usize = 1024;

#[derive(Debug, Serialize, Deserialize)]
pub struct Execution {
    pub end: End,
    /// The cap that it went over, whether or not it had to be killed for that.
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// The machine, not the program, may have run the wall clock out.
    pub disturbed: bool,
    #[serde(skip)]
    pub stderr: Stderr,
}

impl Execution {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exit(0) && self.stop.is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    Processes,
    /// The harness had no more use for it.
    Asked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exit(i32),
    Signal(i32),
}

impl End {
    pub fn signal_name(self) -> Option<&'static str> {
        match self {
            Self::Signal(signal) => signal_hook::low_level::signal_name(signal),
            Self::Exit(_) => None,
        }
    }
}

impl std::fmt::Display for End {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self, self.signal_name()) {
            (_, Some(name)) => write!(formatter, "killed by {name}"),
            (Self::Signal(signal), None) => write!(formatter, "killed by signal {signal}"),
            (Self::Exit(code), None) => write!(formatter, "exit code {code}"),
        }
    }
}

/// The sandbox that a supervisor really has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Isolation {
    pub protections: Vec<Protection>,
    /// Each mechanism, with what it gives or why it is missing.
    pub layers: Vec<(String, Result<String, String>)>,
}
