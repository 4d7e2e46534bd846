//! Turns a path or a command line into something that can be run: a solver, a checker, an
//! interactor, a generator or a validator.
//!
//! `Spec` → `ProgramSource` → [`BuildPlan`] → [`Build`]

mod access;
mod additions;
mod assignment;
mod bits_stdcpp;
mod builder;
mod cache;
mod cargo;
mod command;
mod compile;
mod edited;
mod entry;
mod environment;
mod from_sources;
mod habits;
mod instrument;
mod missing;
mod neighbours;
mod pattern;
mod plan;
mod planner;
mod precompiled;
mod runnable;
mod secrets;
mod shell;
mod sources;
mod testlib;
mod tools;
mod variant;
mod work;

pub use builder::Builder;
pub use cache::Cache;
pub use edited::Editable;
pub use entry::{entry_points, with_helpers};
pub use habits::Habits;
pub use missing::missing_tool;
pub use neighbours::programs_in;
pub use pattern::{expand, is_pattern};
pub use plan::{BuildPlan, Role};
pub use planner::Planner;
pub use runnable::{Build, Runnable};
pub use secrets::Secrets;
pub use sources::FOREIGN;
pub use variant::Variant;
pub use work::{Unclear, Work};
