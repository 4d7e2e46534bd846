//! What most commands start with: the flags laid over the project's settings.

use std::path::PathBuf;

use anyhow::Result;

use super::shared::options::SharedOptions;
use crate::build::Secrets;
use crate::judge::{Judge, Progress};
use crate::jury::Purpose;
use crate::model::Protection;
pub use crate::resolve::Project;
use crate::resolve::{self, Goal};
use crate::suite::{Selection, Suite};
use crate::terminal::Console;
pub use crate::text::as_word;

impl Project {
    pub fn load(given: &SharedOptions, paths: &[PathBuf]) -> Result<Self> {
        crate::terminal::set_color(given.run.color);
        Self::new(given.config.as_deref(), &given.suite, &given.run, paths)
    }

    /// Chooses what is judged, and says what the user should know of that.
    pub fn select(&self, goal: Goal, console: &Console) -> Result<Selection> {
        let selection = resolve::select(self, goal)?;
        if goal == Goal::Judge
            && !self.options.quiet
            && let Some(summary) = resolve::summary(&selection)
        {
            console.note(&summary);
        }
        console.warn_all(&selection.warnings);
        Ok(selection)
    }

    /// The option that names the solver, if it was given as a PATH.
    pub fn solver_option(&self) -> String {
        self.source
            .iter()
            .map(|source| format!(" -s{}", as_word(source)))
            .collect()
    }

    /// Adds the cases that only running a program can show, and gives what judges them.
    pub fn complete(
        &self,
        mut selection: Selection,
        console: &Console,
        purpose: Purpose,
    ) -> Result<(Selection, Judge, Vec<Protection>)> {
        let judge = self.judge(&selection)?;
        let sandbox = check_sandbox(&judge, console, runs_programs(&selection))?;
        crate::jury::complete(&judge, &mut selection, purpose, console)?;
        Ok((selection, judge, sandbox))
    }

    pub fn judge(&self, selection: &Selection) -> Result<Judge> {
        let mut judge = Judge::new(
            &self.config.folder,
            self.languages.clone(),
            &self.options,
            selection,
            Secrets::default(),
            &crate::diagnose::UsualHints,
        )?;

        judge.builder.is_unrecorded = self.options.json.is_none();
        Ok(judge)
    }
}

/// The protections in force. It is asked before anything is compiled, and only if a program will run.
pub fn check_sandbox(judge: &Judge, console: &Console, needed: bool) -> Result<Vec<Protection>> {
    let (held, lack) = if needed {
        judge.sandbox()?
    } else {
        Default::default()
    };
    lack.inspect(|lack| console.warn(lack));
    Ok(held)
}

fn runs_programs(selection: &Selection) -> bool {
    selection.suites.iter().any(
        |Suite {
             settings: one,
             jury,
             ..
         }| {
            jury.reference.is_some()
                || !jury.solutions.is_empty()
                || one.solver.is_some()
                || one.checker.is_some()
                || one.interactor.is_some()
                || !one.wrong.is_empty()
        },
    )
}

impl Progress for Console {
    fn begin(&self, doing: &'static str, pieces: usize) {
        self.begin_long_work(doing, pieces);
    }

    fn note(&self, message: &str) {
        Console::note(self, message);
    }

    fn advance(&self) {
        Console::advance(self);
    }
}
