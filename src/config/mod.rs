//! Reads flags and `harness.toml`, and resolves them once for each suite.

mod build_options;
mod dialect;
mod file;
mod icpc_flags;
mod inline;
mod keys;
mod language;
mod matching;
mod options;
mod package;
mod problem;
mod settings;
mod values;

pub use build_options::{Allowance, BuildOptions, PythonVersion, SiteCall};
pub use file::{Config, FILE_NAME};
pub use icpc_flags::IcpcFlags;
pub use inline::{Arguments, InlineCase};
pub use language::{Language, Languages};
pub use matching::{CompareMode, Equality, Matching};
pub use options::{
    Color, GroupOptions, Layout, Protocol, RunOptions, SandboxMode, SuiteOptions, WrongSolver,
};
pub use package::{Admission, Included, PackageOptions};
pub use problem::{BAEKJOON, LEETCODE, PROGRAMMERS, ProblemId};
pub use settings::{Allowed, Assignment, LayeredRules, Rules, Settings};
pub use values::{
    Deduction, EngineName, Factor, FileName, FunctionName, Glob, InputFile, InputSource, Pattern,
    Patterns, Penalty, Size, Spec, Time, Words,
};
