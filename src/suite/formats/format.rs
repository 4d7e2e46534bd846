//! What a format is asked, and what it answers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::config::{Patterns, SuiteOptions};
use crate::suite::search::{Found, Pair};

pub trait Format: Sync {
    /// Where `folder` keeps its cases, if it is a package in this format.
    fn data_folder(&self, folder: &Path) -> Option<PathBuf>;

    fn read(&self, request: &Request) -> Result<Draft>;

    /// Where the answer to `input` would lie, in the suite at `folder`.
    fn answer_path(
        &self,
        folder: &Path,
        input: &Path,
        patterns: Option<&Patterns>,
    ) -> Option<PathBuf>;
}

pub struct Request<'a> {
    pub folder: &'a Path,
    /// Where the cases are.
    pub data: &'a Path,
    pub patterns: Option<&'a Patterns>,
    /// Says whether a folder directly under `data` belongs to this suite.
    pub enter: &'a dyn Fn(&Path) -> bool,
}

/// A suite as its format has it, before the user's settings are laid over it.
#[derive(Default)]
pub struct Draft {
    pub options: SuiteOptions,
    pub cases: Vec<DraftCase>,
    pub warnings: Vec<String>,
    /// Where links lead, since a case is secret wherever it lies.
    pub linked: BTreeSet<PathBuf>,
}

pub struct DraftCase {
    /// Its path under the data folder.
    pub id: String,
    pub input: PathBuf,
    /// The answer, if there is one, or why the case can't be judged.
    pub answer: Result<Option<PathBuf>, String>,
    /// In place of the suite's.
    pub options: Option<Box<SuiteOptions>>,
    pub secret: bool,
}

impl From<Found> for Draft {
    fn from(
        Found {
            pairs,
            warnings,
            linked,
        }: Found,
    ) -> Self {
        let case = |Pair { id, input, answer }| DraftCase {
            id,
            input,
            answer,
            options: None,
            secret: false,
        };
        Self {
            options: SuiteOptions::default(),
            cases: pairs.into_iter().map(case).collect(),
            warnings,
            linked,
        }
    }
}
