//! What happened to a program. Turning it into a verdict is another layer's job.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::stderr::Stderr;
use crate::model::Protection;

#[derive(Serialize, Deserialize)]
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
    /// It wanted a core nearly all the time, and was given up on before it had had its share.
    pub starved: bool,
    /// The most threads that it was seen to have.
    pub threads: usize,
    /// The least room that the scratch folder's disk was seen to have.
    pub free_disk: u64,
    pub gap: Option<GapMet>,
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exit(i32),
    /// `name` is the platform's own word for it.
    Crashed {
        cause: Cause,
        name: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    BadAccess,
    WildPointer,
    Abort,
    Arithmetic,
    Trap,
    ClosedPipe,
    FileTooLarge,
    /// By a person, another program or the system.
    Killed,
    Other,
}

impl End {
    pub fn cause(&self) -> Option<Cause> {
        match self {
            Self::Exit(_) => None,
            Self::Crashed { cause, .. } => Some(*cause),
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exit(code) => write!(formatter, "exit code {code}"),
            Self::Crashed { name, .. } => write!(formatter, "killed by {name}"),
        }
    }
}

/// What came of two programs talking to each other.
pub struct Dialogue {
    pub solver: Execution,
    pub interactor: Execution,
    /// The interactor ended on what it had read, before it could know of the solver's end.
    pub interactor_first: bool,
    /// Both waited until the wall clock ran out.
    pub deadlock: bool,
    /// By then, the solver had not read all that it was sent.
    pub left_unread: bool,
    /// The interactor talked on and on to a solver that had gone, so we closed its pipe.
    pub cut_off: bool,

    pub ending: VecDeque<Turn>,
}

/// One line of the conversation, or its start.
pub struct Turn {
    pub by_solver: bool,
    pub bytes: Vec<u8>,
}

/// The sandbox that a supervisor really has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Isolation {
    pub protections: Vec<Protection>,
    /// Each mechanism, with what it gives or why it is missing.
    pub layers: Vec<(String, Result<String, String>)>,
    /// What an honest program may need, and this sandbox can't allow.
    pub gaps: Vec<String>,
}

#[cfg(any(not(target_os = "linux"), feature = "portable"))]
impl Isolation {
    pub(super) fn none() -> Self {
        let lack = "there is no sandbox here: it needs Linux. A solver can do all that you can";
        Self {
            layers: vec![("sandbox".into(), Err(lack.into()))],
            ..Self::default()
        }
    }
}

/// The sandbox saw the program make a call that is on its list of gaps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GapMet {
    /// The call, and what the sandbox lacks.
    pub text: String,
    /// It was a matter of timing, so another run may not meet it.
    pub by_chance: bool,
}
