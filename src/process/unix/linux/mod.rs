//! The Linux back end: a subreaper that reads `/proc`, and the sandbox.

mod board;
mod calls;
mod features;
mod files;
mod filter;
mod footprint;
mod gaps;
mod hidden;
mod ipc;
mod kernel;
mod layers;
mod listener;
mod namespaces;
mod rules;
mod sandbox;
mod spawn;
mod tmp;
mod tree;

pub use files::SYSTEM_PATHS;
pub use hidden::HiddenMemory;
pub use kernel::{
    TICK, available_memory, own_binary, own_threads, reach, sealed, time_queued, widen,
};
pub use sandbox::{Prepared, Sandbox, fork_confined};
pub use tree::{adopt_orphans, descendants, kill_descendants, proportional_memory};
