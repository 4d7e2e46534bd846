//! A problem's own programs: generators, validators, the reference and the stated solutions.
//! They make cases, derive time limits, and cut a failing input down.

mod complete;
mod generate;
mod helpers;
mod hiding;
mod printed;
pub mod reduce;
pub mod shapes;
pub mod shrink;
pub mod solutions;
pub mod subject;
mod timing;
mod unit_tests;

pub use complete::{Purpose, complete};
pub use helpers::Helpers;
pub use printed::{answer_of, run_tool};
