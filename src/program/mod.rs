//! Turns a path or a command line into something that can be run.

mod access;
mod builder;
mod cache;
mod command;
mod compile;
mod environment;
mod from_sources;
mod java;
mod pattern;
mod sources;
mod tools;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::model::{Limits, ProgramInfo};
use crate::process::Program;
use crate::text::Excerpt;
use crate::text::units::MIB;
pub use access::Secrets;
pub use builder::Builder;
pub use pattern::{expand, is_pattern};
pub use sources::{FOREIGN, entry_points};

pub struct Build {
    pub info: ProgramInfo,
    /// The user's files that it was made from.
    pub files: Vec<PathBuf>,
    /// Of how it is built and run, and so with the sources' hashes of all that it could do.
    pub recipe: String,
    pub outcome: Result<Runnable, CompileError>,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct CompileError {
    pub message: String,
    pub log: Excerpt,
}

pub struct Runnable {
    program: Arc<Program>,
    /// Its words or variables hold `{memory}`, `{heap}` or `{stack}`.
    sized: bool,
    time_multiplier: f64,
    extra_time: Duration,
    extra_memory: u64,
    /// What it writes to stderr when an allocation fails.
    pub out_of_memory: Vec<String>,
}

impl Build {
    /// Changes whenever its results could.
    pub fn identity(&self) -> String {
        let hashes: Vec<_> = self.info.sources.iter().map(|source| &source.blake3).collect();
        blake3::hash(format!("{} {hashes:?}", self.recipe).as_bytes()).to_string()
    }
}

impl Runnable {
    /// The limits in force: the problem's, with the language's allowance and the machine's scale.
    pub fn limits(&self, limits: Limits, time_scale: f64) -> Limits {
        let time = (limits.time.mul_f64(self.time_multiplier) + self.extra_time).as_secs_f64() * time_scale;
        let time = Duration::from_millis((time * 1000.0).round().clamp(1.0, 86_400_000.0) as u64);
        Limits { time, memory: limits.memory + self.extra_memory, ..limits }
    }

    /// The program, with its runtime told about a problem's memory limit.
    pub fn program(&self, memory: u64) -> Arc<Program> {
        if !self.sized {
            return self.program.clone();
        }
        let mut program = Program::clone(&self.program);
        for word in program.words.iter_mut().chain(program.env.iter_mut().map(|(_, value)| value)) {
            if let Some(text) = word.to_str() {
                *word = fill_sizes(text, memory).into();
            }
        }
        Arc::new(program)
    }
}

fn fill_sizes(text: &str, memory: u64) -> String {
    let mib = (memory / MIB).max(16);
    // The JVM takes no stack over 1 GiB, and node's must end before the real one does.
    let stack_kib = (memory.min(1024 * MIB) / 1024 * 15 / 16).max(1024);
    text.replace("{memory}", &mib.to_string())
        .replace("{heap}", &(mib * 7 / 8).to_string())
        .replace("{stack}", &stack_kib.to_string())
}
