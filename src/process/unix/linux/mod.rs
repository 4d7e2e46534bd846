//! The Linux back end: a subreaper that reads `/proc`, and the sandbox.

mod files;
mod footprint;
mod hidden;
mod kernel;
mod modes;
mod namespaces;
mod sandbox;
mod spawn;
mod syscalls;
mod tmp;
mod tree;

pub use files::SYSTEM_PATHS;
pub use hidden::HiddenMemory;
pub use kernel::{
    TICK, available_memory, own_binary, own_threads, reach, sealed, time_queued, widen,
};
pub use sandbox::{Prepared, Sandbox, fork_confined};
pub use tree::{adopt_orphans, descendants, kill_descendants, proportional_memory};
