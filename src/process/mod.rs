//! Runs a [`Job`] under limits and reports the facts, as an [`Execution`]. All `unsafe` lives here.
//!
//! A platform is one folder that offers the items that the files here import from `platform`.

#![allow(unsafe_code)]

mod copy;
mod dialogue;
mod execution;
mod job;
mod ledger;
mod left;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod platform;
mod relocate;
mod stderr;
mod suspension;
mod talk;

pub use copy::{copy_folder, keep_build, put_file};
pub use dialogue::{Party, converse};
pub use execution::{Cause, Dialogue, End, Execution, Isolation, Stop, Turn};
pub use job::{
    Access, Base, Caps, Confinement, Job, MAX_FILES, MAX_PROCESSES, MAX_THREADS, Pace, Pacer,
    Program,
};
pub use platform::{Runner, interrupt, os, set_up};
pub use relocate::Original;
pub use stderr::Stderr;
pub use suspension::{SuspensionWatch, unsuspended};
