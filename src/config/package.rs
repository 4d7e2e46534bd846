//! What a problem package can say, and no key can.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{BuildOptions, Matching};

#[derive(Clone, Default)]
pub struct PackageOptions {
    /// Where the user chooses none.
    pub matching: Option<Matching>,
    /// For solvers.
    pub build_options: BuildOptions,
    pub admission: Admission,
    pub included: Included,
    pub passes: Option<u32>,
    pub full_score: Option<f64>,
    pub trim_for_checker: bool,
    pub group_args: Vec<String>,
    /// Why an output that differs from the answer may be right too.
    pub doubt: Option<String>,
}

/// The solvers that a jury takes at all.
#[derive(Clone, Default)]
pub struct Admission {
    /// Any, if there are none.
    pub languages: Vec<String>,
    pub most_bytes: Option<u64>,
}

/// The jury's files that are built with a solver.
#[derive(Clone, Default)]
pub struct Included {
    /// By language, or else under `default`.
    pub files: BTreeMap<String, Vec<PathBuf>>,
    /// What they call a solver of one file, without its extension.
    pub stem: Option<String>,
}

impl Included {
    pub fn of(&self, language: &str) -> &[PathBuf] {
        let files = self.files.get(language).or(self.files.get("default"));
        files.map_or(&[], Vec::as_slice)
    }
}
