//! The keys at the top of `harness.toml` that describe the project, and have no shared flag.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::suite::SuiteOptions;
use crate::config::language::LanguageOptions;
use crate::config::values::{Due, Factor, Penalty, one_or_many};

/// The keys that only a file has.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Layout {
    /// Scale the scores of a class to this maximum. [default: the suites' points]
    ///
    /// In harness.toml: `total = 100`
    pub total: Option<Factor>,
    /// Take this much off for each day of lateness. [default: none]
    ///
    /// Give points, or a percentage of the maximum.
    ///
    /// In harness.toml: `late-penalty = "10%"`
    pub late_penalty: Option<Penalty>,
    /// Count lateness from this time. [default: none]
    ///
    /// Use the same time zone as the course site's download.
    ///
    /// In harness.toml: `due = "2026-09-14 23:59"`
    pub due: Option<Due>,
    /// Start each problem that `listen` saves with this source file. [default: none]
    ///
    /// In harness.toml: `template = "start.cpp"`
    pub template: Option<PathBuf>,
    /// Look for the test cases in this folder. [default: cases]
    ///
    /// In harness.toml: `cases = "tests"`
    pub cases: Option<PathBuf>,
    /// Treat each folder that matches these patterns as a suite. [default: each folder in the cases folder]
    ///
    /// In harness.toml: `suites = ["boj/*/*"]`
    #[serde(deserialize_with = "one_or_many")]
    pub suites: Vec<String>,
    /// Set keys for one suite. [default: none]
    ///
    /// In harness.toml: `suite.sum = { time-limit = "1s" }`
    pub suite: BTreeMap<String, SuiteOptions>,
    /// Change a language, or add one. [default: the eight built-in languages]
    ///
    /// The reference lists the keys of a language.
    ///
    /// In harness.toml: `language.ruby = { extensions = ["rb"], run = "ruby {source}" }`
    pub language: BTreeMap<String, LanguageOptions>,
}
