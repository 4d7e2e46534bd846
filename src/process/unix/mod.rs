//! Each worker owns a [`Runner`], which talks to a small supervisor: this binary, run again.
//! A child's peak memory starts from its parent's, so the harness itself never launches a solver.

mod attach;
mod capture;
mod child;
pub mod files;
pub mod interrupt;
mod machine;
mod meter;
pub mod os;
mod paste;
mod reaper;
mod runner;
mod scratch;
mod side;
mod signals;
mod spin;
mod supervisor;
mod warm;
mod watch;
mod wire;

#[cfg_attr(
    all(target_os = "linux", not(feature = "portable")),
    path = "linux/mod.rs"
)]
#[cfg_attr(
    any(not(target_os = "linux"), feature = "portable"),
    path = "portable/mod.rs"
)]
mod system;

pub use reaper::set_up;
pub use runner::Runner;
pub use side::{Side, wait};
pub use system::time_queued;
