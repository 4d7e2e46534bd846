//! How judging asks for hints. `diagnose/` gives them, once the verdict is final.

use std::io;

use super::Solver;
use crate::build::Build;
use crate::config::Settings;
use crate::model::Hint;
use crate::process::Execution;
use crate::suite::{Case, CaseData, Suite};
use crate::text::Excerpt;

/// The facts of a run that did not pass.
#[derive(Clone, Copy)]
pub struct FailedRun<'a> {
    pub build: &'a Build,
    pub execution: &'a Execution,
    pub settings: &'a Settings,
    /// Its folder held files, and was not empty as usual.
    pub has_files: bool,
    /// It printed nothing.
    pub silent: bool,
    pub sandboxed: bool,
}

/// Suggests likely causes of a failure. It never sees a result, so it can't change a verdict.
pub trait HintSource: Sync {
    /// Causes in how the solver was run.
    fn for_run(&self, run: FailedRun) -> Vec<Hint>;
    /// Causes in the case's own files.
    fn for_case(
        &self,
        suite: &Suite,
        case: &Case,
        data: &CaseData,
        solver: &Solver,
    ) -> io::Result<Vec<Hint>>;
    fn for_compile_error(&self, log: &Excerpt) -> Vec<Hint>;
}
