//! Reads flags and `harness.toml`, and resolves them once for each suite.

mod file;
mod icpc_flags;
mod keys;
mod language;
mod options;
mod settings;
mod values;

pub use file::{Config, FILE_NAME};
pub use icpc_flags::IcpcFlags;
pub use language::{Language, Languages};
pub use options::{
    Color, GroupOptions, Protocol, RunOptions, SandboxMode, SuiteOptions, WrongSolver,
};
pub use settings::{Allowed, Comparison, Rules, Settings};
pub use values::{EngineName, Glob, Pattern, Patterns, Size, Spec, Time, Words};
