//! Runs programs under limits and reports the facts. All `unsafe` and all Unix types live here.
//!
//! Each worker owns a [`Runner`], which talks to a small supervisor: this binary, run again.
//! A child's peak memory starts from its parent's, so the harness itself never launches a solver.

#![allow(unsafe_code)]

mod capture;
mod child;
mod dialogue;
mod facts;
pub mod interrupt;
mod launch;
pub mod os;
mod reaper;
mod runner;
mod scratch;
mod supervisor;
mod watch;
mod wire;

#[cfg_attr(all(target_os = "linux", not(feature = "portable")), path = "linux/mod.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "portable"), path = "portable/mod.rs")]
mod platform;

pub use capture::Stderr;
pub use dialogue::{Party, Turn, converse};
pub use facts::{End, Execution, Isolation, MAX_PROCESSES, MAX_THREADS, Stop};
pub use launch::{Access, Caps, Program};
pub use reaper::supervise_if_asked;
pub use runner::Runner;
pub use scratch::MAX_FILES;
