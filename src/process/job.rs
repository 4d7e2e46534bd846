//! What to run, and within what.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::relocate::Original;
use crate::text::Blob;

pub const MAX_PROCESSES: usize = 128;
pub const MAX_THREADS: usize = 1024;
/// In the scratch folder.
pub const MAX_FILES: u64 = 10_000;
/// However busy the machine, the wall cap stretches no further than this many times.
pub(super) const MOST_STRETCH: u32 = 30;

/// One run of a program, in a scratch folder that holds `files` and `folders` over its `base`.
pub struct Job {
    pub program: Arc<Program>,
    /// They follow the program's own words.
    pub args: Vec<String>,
    pub stdin: Blob,
    pub base: Base,
    pub files: Vec<(PathBuf, Blob)>,
    pub folders: Vec<PathBuf>,
    pub caps: Caps,
}

/// What a runner keeps its programs from.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Confinement {
    #[default]
    Off,
    Sandbox,
    /// The sandbox, with the machine's network. It is for the teacher's own commands.
    Online,
}

impl Confinement {
    pub fn if_sandboxed(self, sandboxed: bool) -> Self {
        if sandboxed { self } else { Self::Off }
    }
}

/// Follows a program that does several pieces of work, each with a time limit of its own.
pub trait Pacer {
    /// It is asked every few milliseconds, and is given the program's folder.
    fn pace(&mut self, folder: &Path) -> Pace;
}

pub enum Pace {
    Same,
    /// A new piece has begun, and has this much time from now.
    Renew {
        cpu: Duration,
        wall: Duration,
    },
    Stop,
}

#[derive(Clone, PartialEq)]
pub enum Base {
    Empty,
    CopyOf(Arc<Original>),
    /// What the runner's last job left.
    AsLeft,
}

impl Job {
    pub fn new(program: Arc<Program>, caps: Caps) -> Self {
        Self {
            program,
            args: Vec::new(),
            stdin: Blob::default(),
            base: Base::Empty,
            files: Vec::new(),
            folders: Vec::new(),
            caps,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    /// The first word is an absolute path.
    pub words: Vec<OsString>,
    /// The whole environment, but for `HOME`, `TMPDIR` and `XDG_CACHE_HOME`, which name scratch folders.
    pub env: Vec<(OsString, OsString)>,
    /// All that it may reach in the sandbox, beside its scratch folder.
    pub grants: Vec<(OsString, Access)>,
    /// It may use any name in `/tmp`, and not only make temporary files there.
    pub own_tmp: bool,
    /// Its executable needs nothing that lies beside it, so a copy would do as well.
    pub stands_alone: bool,
    /// Put after the first word, these make it a server for warm starts. Most programs have none.
    pub warm_words: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Access {
    /// The names in a folder, and nothing of the files.
    List,
    Read,
    Write,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Caps {
    pub cpu: Duration,
    /// Time spent waiting for a core does not count.
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
    pub output: u64,
    /// Of the scratch folder.
    pub disk: u64,
    pub files: u64,
    /// How much of the start of stderr to keep. Its end is always kept.
    pub stderr: u64,
}
