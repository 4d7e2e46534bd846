//! The suites of one run.

use std::collections::BTreeSet;
use std::path::PathBuf;

use tempfile::TempDir;

use super::Case;
use crate::config::Settings;
use crate::model::{CaseResult, SuiteInfo};

#[derive(Default)]
pub struct Collection {
    pub suites: Vec<Suite>,
    pub warnings: Vec<String>,
    /// Canonical paths that hold cases, selected or not.
    pub guarded: BTreeSet<PathBuf>,
    /// The folders and files whose change could change the result.
    pub watched: Vec<PathBuf>,
    /// Each zip, and where it is unpacked.
    pub unpacked: Vec<(PathBuf, TempDir)>,
}

pub struct Suite {
    pub name: String,
    pub folder: PathBuf,
    pub settings: Settings,
    /// Never empty: a suite with no files has one case that says so.
    pub cases: Vec<Case>,
}

impl Suite {
    pub fn info(&self) -> SuiteInfo {
        let limits = self.settings.rules.limits;
        SuiteInfo {
            name: self.name.clone(),
            hash: None,
            time_limit_ms: limits.time.mul_f64(self.settings.time_scale).as_millis() as u64,
            memory_limit_kib: limits.memory >> 10,
            groups: self
                .settings
                .groups
                .iter()
                .map(|(group, _)| group.clone())
                .collect(),
        }
    }

    pub fn is_hidden(&self, case: &Case) -> bool {
        case.group
            .is_some_and(|group| self.settings.groups[group].0.hidden)
    }

    /// `result`, labelled as that of `case`.
    pub fn label(&self, case: &Case, result: CaseResult) -> CaseResult {
        let group = case
            .group
            .map(|group| self.settings.groups[group].0.name.clone());
        CaseResult {
            id: case.id.clone(),
            suite: self.name.clone(),
            group,
            ..result
        }
    }
}

impl Collection {
    pub fn infos(&self) -> Vec<SuiteInfo> {
        self.suites.iter().map(Suite::info).collect()
    }

    /// Every case, after its suite's index.
    pub fn cases(&self) -> impl Iterator<Item = (usize, &Case)> {
        self.suites
            .iter()
            .enumerate()
            .flat_map(|(index, suite)| suite.cases.iter().map(move |case| (index, case)))
    }
}
