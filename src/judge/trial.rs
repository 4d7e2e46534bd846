//! What goes into the judging of one input, and what comes out.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::build::{Build, UnknownLanguage};
use crate::compare::{JudgeProgram, Question};
use crate::config::Rules;
use crate::engines::Engine;
use crate::model::{CaseResult, ProgramInfo, Verdict};
use crate::suite::{CaseData, Suite};
use crate::text::{Blob, Excerpt, show};

/// A suite with its checker and interactor built.
pub struct PreparedSuite<'a> {
    pub suite: &'a Suite,
    pub builds: Vec<Arc<Build>>,
    pub judges: Result<Judges, Fault>,
}

#[derive(Default)]
pub struct Judges {
    pub checker: Option<JudgeProgram>,
    pub interactor: Option<JudgeProgram>,
}

/// Why nothing can be judged, through no fault of the solver's.
#[derive(Clone)]
pub struct Fault {
    pub message: String,
    pub log: Option<Excerpt>,
    /// The program is in no language that the harness knows.
    pub is_unknown_language: bool,
    /// No driver can call the program. The command itself is sound, so its cases are reported.
    pub is_uncallable: bool,
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self {
            is_unknown_language: error.is::<UnknownLanguage>(),
            is_uncallable: error.is::<crate::language::Uncallable>(),
            ..Self::new(format!("{error:#}"))
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Fault {
    pub fn new(message: impl AsRef<[u8]>) -> Self {
        Self {
            message: show(message),
            log: None,
            is_unknown_language: false,
            is_uncallable: false,
        }
    }

    pub fn result(&self) -> CaseResult {
        let mut result = CaseResult::new(Verdict::Je, &self.message);
        if let Some(log) = &self.log {
            result.detail_mut().for_grader = Some(log.clone());
        }
        result
    }
}

#[derive(Clone)]
pub enum Solver {
    Engine(&'static Engine),
    Program(Arc<Build>),
    Unavailable(Fault),
}

impl Solver {
    pub fn build(&self) -> Option<&Arc<Build>> {
        if let Self::Program(build) = self {
            Some(build)
        } else {
            None
        }
    }

    /// The same program, built with the teacher's hidden files too.
    pub fn with_hidden_files(&self) -> Self {
        let whole = self.build().and_then(|build| build.with_hidden.clone());
        whole.map_or_else(|| self.clone(), Self::Program)
    }

    pub fn info(&self, suite: &Suite, with_text: bool) -> Option<ProgramInfo> {
        let info = match self {
            Self::Engine(engine) => ProgramInfo {
                name: format!("built-in engine {}", engine.name()),
                ..Default::default()
            },
            Self::Program(build) if with_text => build.info_with_text(),
            Self::Program(build) => build.info.clone(),
            Self::Unavailable(_) => return None,
        };
        Some(ProgramInfo {
            suite: suite.name.clone(),
            ..info
        })
    }
}

impl<E: Into<Fault>> From<Result<Arc<Build>, E>> for Solver {
    fn from(built: Result<Arc<Build>, E>) -> Self {
        match built {
            Ok(build) => Self::Program(build),
            Err(error) => Self::Unavailable(error.into()),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub prepared: &'a PreparedSuite<'a>,
    pub rules: &'a Rules,
    pub data: &'a CaseData,
    /// It goes on in the folder that the worker's last trial left.
    pub continues: bool,
    /// Keeps far more of stderr than a report can show, and every byte of the output.
    pub(super) is_kept_whole: bool,
    /// What the validator left in the pass before.
    pub(super) feedback: &'a [(PathBuf, Blob)],
    /// The files that the solver opens, if it was given its input by name.
    pub(super) named_files: Option<&'a crate::build::NamedFiles>,
}

impl<'a> Trial<'a> {
    pub fn new(prepared: &'a PreparedSuite<'a>, rules: &'a Rules, data: &'a CaseData) -> Self {
        Self {
            prepared,
            rules,
            data,
            continues: false,
            is_kept_whole: false,
            feedback: &[],
            named_files: None,
        }
    }

    pub fn kept_whole(self) -> Self {
        Self {
            is_kept_whole: true,
            ..self
        }
    }

    pub(super) fn question(&self) -> Question<'a> {
        Question {
            case: self.data,
            rules: self.rules,
            feedback: self.feedback,
        }
    }
    pub(super) fn checker(&self) -> Option<&JudgeProgram> {
        self.prepared.judges.as_ref().ok()?.checker.as_ref()
    }

    pub(super) fn interactor(&self) -> Option<&JudgeProgram> {
        self.prepared.judges.as_ref().ok()?.interactor.as_ref()
    }
}

#[derive(Clone, Default)]
pub struct Judgement {
    /// Not yet labelled with a case's id.
    pub result: CaseResult,
    pub output: Blob,
    pub stderr: Blob,
}

impl From<CaseResult> for Judgement {
    fn from(result: CaseResult) -> Self {
        Self {
            result,
            ..Self::default()
        }
    }
}
