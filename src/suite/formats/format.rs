//! What a format is asked, and what it answers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::config::{Matching, Patterns, SuiteOptions};
use crate::suite::Jury;
use crate::suite::case::{About, CaseData, Channel, Content};
use crate::suite::search::{Found, Pair};
use crate::text::{show_path, with_newlines};

pub trait Format: Sync {
    /// Where `folder` keeps its cases, if it is a package in this format.
    fn data_folder(&self, folder: &Path) -> Option<PathBuf>;

    fn read(&self, request: &Request) -> Result<Draft>;

    /// Where the answer to `input` would lie, in the suite at `folder`.
    fn answer_path(
        &self,
        _folder: &Path,
        _input: &Path,
        _patterns: Option<&Patterns>,
    ) -> Option<PathBuf> {
        None
    }
}

/// The id of the case that stands in for a skipped suite with none.
pub const NO_CASES: &str = "no-cases";

pub struct Request<'a> {
    pub folder: &'a Path,
    /// Where the cases are.
    pub data: &'a Path,
    pub patterns: Option<&'a Patterns>,
    /// The files and folders in it that the user named, if not all of it.
    pub parts: &'a [&'a PathBuf],
    /// Says whether a folder directly under `data` belongs to this suite.
    pub enter: &'a dyn Fn(&Path) -> bool,
    /// The folder of the settings that describe the suite.
    pub project: &'a Path,
    /// The user's settings.
    pub options: &'a SuiteOptions,
    /// One for each case that a problem's generators add.
    pub seeds: &'a [u64],
}

/// A suite as its format has it, before the user's settings are laid over it.
#[derive(Default)]
pub struct Draft {
    pub options: SuiteOptions,
    /// Unlike `options`, these give way to the top of `harness.toml`.
    pub defaults: SuiteOptions,
    pub cases: Vec<DraftCase>,
    /// Its one case says why it is not judged, whatever is selected.
    pub refused: bool,
    /// The cases run in order, in one folder.
    pub in_order: bool,
    /// The files that describe it, beside its cases' own.
    pub descriptions: Vec<PathBuf>,
    /// The folder that students start from, whose test files count as provided.
    pub template: Option<PathBuf>,
    pub warnings: Vec<String>,
    /// Where links lead, since a case is secret wherever it lies.
    pub linked: BTreeSet<PathBuf>,
    pub jury: Jury,
    pub notes: Vec<String>,
}

impl Draft {
    /// For a problem whose cases can't be had.
    pub fn skip(&mut self, folder: &Path, reason: &str) {
        self.options.skip = Some(reason.into());
        self.cases = vec![DraftCase::new(
            NO_CASES.into(),
            folder.into(),
            Err(reason.into()),
        )];
    }

    /// For a package that can't be given its jury's verdict. `file` is what says so.
    pub fn refusal(file: &Path, reason: &str) -> Self {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let fault = format!("{}: {reason}", show_path(file));
        Self {
            cases: vec![DraftCase::new(name.into(), file.into(), Err(fault))],
            refused: true,
            ..Self::default()
        }
    }
}

pub struct DraftCase {
    /// Its path under the data folder.
    pub id: String,
    /// The file that stands for it.
    pub path: PathBuf,
    /// Or why it can't be judged.
    pub data: Result<CaseData<Content>, String>,
    pub about: About,
    pub rules: OwnRules,
}

/// How a case's rules differ from its suite's.
pub enum OwnRules {
    None,
    /// In place of the options that the format gave the suite.
    Format(Box<SuiteOptions>),
    /// The user's, over all that they say of the suite.
    User(Box<SuiteOptions>),
    /// Those of a course site's test.
    Step(Matching, Duration),
}

impl DraftCase {
    pub fn new(id: String, path: PathBuf, data: Result<CaseData<Content>, String>) -> Self {
        Self {
            id,
            path,
            data,
            about: About::default(),
            rules: OwnRules::None,
        }
    }
}

impl DraftCase {
    /// For a case that a tool keeps as text, in `file`.
    pub fn pasted(id: String, file: &Path, input: &str, answer: Option<&str>) -> Self {
        let content = |text: &str| {
            let text = with_newlines(text);
            let end = if text.is_empty() || text.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            Content::from(&*(text + end))
        };
        Self::pair(id, file.into(), content(input), answer.map(content))
    }

    pub fn pair(id: String, path: PathBuf, input: Content, answer: Option<Content>) -> Self {
        let mut data = CaseData::default();
        data.invocation.stdin = Some(input);
        data.expectation.outputs = vec![(Channel::Stdout, answer)];
        Self::new(id, path, Ok(data))
    }
}

impl From<Pair> for DraftCase {
    fn from(Pair { id, input, answer }: Pair) -> Self {
        match answer {
            Ok(answer) => Self::pair(
                id,
                input.clone(),
                Content::File(input),
                answer.map(Content::File),
            ),
            Err(fault) => Self::new(id, input, Err(fault)),
        }
    }
}

impl From<Found> for Draft {
    fn from(mut found: Found) -> Self {
        found.warnings.extend(found.orphan_warning());
        let Found {
            pairs,
            warnings,
            linked,
            ..
        } = found;
        Self {
            cases: pairs.into_iter().map(Into::into).collect(),
            warnings,
            linked,
            ..Self::default()
        }
    }
}
