//! The Windows back end: each program runs in a job object, with no supervisor and no sandbox.

mod console;
mod crashes;
pub mod files;
pub mod interrupt;
pub mod os;
mod pipes;
mod runner;
mod running;
mod side;
mod stack;
mod tree;

pub use console::set_up;
pub use runner::Runner;
pub use side::{Side, time_queued, wait};
