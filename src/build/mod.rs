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
mod encoding;
mod environment;
mod from_sources;
mod instrument;
mod left_out;
mod missing;
mod plan;
mod planner;
mod precompiled;
mod provided;
mod runnable;
mod secrets;
mod setup;
mod shell;
mod sources;
mod staging;
mod static_link;
mod testlib;
mod tools;
mod unknown;
mod variant;

pub use assignment::compile_project;
pub use builder::Builder;
pub use cache::Cache;
pub use compile::CompileError;
pub use compile::caps as compile_caps;
pub use edited::Editable;
pub use encoding::LegacyText;
pub use left_out::{configures_tests, is_in_test_folder};
pub use missing::{is_script, missing_tool, not_installed, provided_scripts};
pub use plan::{BuildPlan, NamedFiles, Role};
pub use planner::Planner;
pub use provided::{FileMap, files_below, files_named_by, provided_files, read_file, read_files};
pub use runnable::{Build, Runnable};
pub use secrets::Secrets;
pub use sources::{FOREIGN, MOST_FILES};
pub use staging::{ProgramFiles, StagedCopy, View};
pub use unknown::UnknownLanguage;
pub use variant::Variant;
