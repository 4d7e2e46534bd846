//! The Linux back end: a subreaper that reads `/proc`, and the sandbox.

mod files;
mod footprint;
mod kernel;
mod namespaces;
mod sandbox;
mod spawn;
mod syscalls;
mod tree;

pub use files::SYSTEM_PATHS;
pub use kernel::{TICK, available_memory, own_binary, reach, sealed, widen};
pub use sandbox::{Prepared, Sandbox, fork_confined};
pub use tree::{adopt_orphans, descendants, kill_descendants, proportional_memory};
