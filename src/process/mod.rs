//! Runs a [`Job`] under limits and reports the facts, as an [`Execution`]. All `unsafe` lives here.
//!
//! A platform is one folder that offers the items imported from `platform` below.

#![allow(unsafe_code)]

mod execution;
mod job;
#[cfg_attr(unix, path = "unix/mod.rs")]
mod platform;

pub use execution::{Cause, Dialogue, End, Execution, Isolation, Stderr, Stop, Turn};
pub use job::{Access, Base, Caps, Job, MAX_FILES, MAX_PROCESSES, MAX_THREADS, Program};
pub use platform::{Party, Runner, converse, interrupt, os, supervise_if_asked};
