//! Turns a path or a command line into something that can be run: a solver, a checker, an
//! interactor, a generator or a validator.
//!
//! `Spec` → `ProgramSource` → [`BuildPlan`] → [`Build`]

mod access;
mod build;
mod builder;
mod cache;
mod command;
mod compile;
mod entry;
mod environment;
mod from_sources;
mod java;
mod pattern;
mod plan;
mod planner;
mod secrets;
mod sources;
mod tools;

pub use build::{Build, Runnable};
pub use builder::Builder;
pub use entry::entry_points;
pub use pattern::{expand, is_pattern};
pub use plan::{BuildPlan, Role};
pub use planner::Planner;
pub use secrets::Secrets;
pub use sources::FOREIGN;
