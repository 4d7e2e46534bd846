//! Turns a path or a command line into something that can be run: a solver, a checker, an
//! interactor, a generator or a validator.
//!
//! `Spec` → `ProgramSource` → [`BuildPlan`] → [`Build`]

mod access;
mod assignment;
mod build;
mod builder;
mod cache;
mod command;
mod compile;
mod entry;
mod environment;
mod from_sources;
mod header;
mod java;
mod missing;
mod pattern;
mod plan;
mod planner;
mod secrets;
mod shell;
mod sources;
mod tools;
mod work;

pub use build::{Build, Runnable};
pub use builder::Builder;
pub use cache::Cache;
pub use entry::{entry_points, with_helpers};
pub use missing::missing_tool;
pub use pattern::{expand, is_pattern};
pub use plan::{BuildPlan, Role};
pub use planner::Planner;
pub use secrets::Secrets;
pub use sources::FOREIGN;
pub use work::{Unclear, Work};
