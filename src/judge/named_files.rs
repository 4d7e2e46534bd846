//! For a solver that opens its input by name, as many do while they are being written.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Mutex, PoisonError};

use super::Trial;
use crate::build::{Build, Habits};
use crate::compare::{Output, marks};
use crate::process::{Caps, Runner};
use crate::suite::CaseData;
use crate::text::show;

#[derive(Default)]
pub struct NamedFiles {
    /// Where the settings say nothing.
    pub is_usual: bool,
    warnings: Mutex<BTreeSet<String>>,
}

impl NamedFiles {
    /// The case with its input under the solver's names too, if the solver needs that. A warning is noted.
    pub fn give(&self, build: &Build, habits: &Habits, trial: Trial) -> Option<CaseData> {
        if habits.can_do_without {
            return None;
        }
        let data = self.case(habits, trial)?;
        self.note(build, habits);
        Some(data)
    }

    /// The trial as this solver needs it. `named` is what [`Self::give`] returned.
    pub fn adapt<'a>(
        &self,
        habits: &'a Habits,
        mut trial: Trial<'a>,
        named: Option<&'a CaseData>,
    ) -> Trial<'a> {
        // A student could print any marks.
        trial.has_marks = habits.prints_marks
            && self.is_usual
            && trial.data.answer().is_none()
            && marks::heading(&trial.data.input()).is_some_and(|(_, mark)| mark.is_some());
        if let Some(data) = named {
            trial.data = data;
            trial.own_output = habits.reachable_output().map(String::as_str);
        }
        trial
    }

    /// The case with its input under each of the solver's names too, if it is to have that.
    pub fn case(&self, habits: &Habits, trial: Trial) -> Option<CaseData> {
        let settings = &trial.prepared.suite.settings;
        let input = trial.data.invocation.stdin.as_ref()?;
        habits.reachable_inputs().next()?;
        if !settings.input_by_name.unwrap_or(self.is_usual)
            || !trial.data.is_pair(settings)
            || trial.interactor().is_some()
        {
            return None;
        }
        let mut data = trial.data.clone();
        let files = habits
            .reachable_inputs()
            .map(|name| (name.clone(), input.clone()));
        data.invocation.shared.splice(0..0, files);
        Some(data)
    }

    pub fn note(&self, build: &Build, habits: &Habits) {
        let names: Vec<_> = habits
            .reachable_inputs()
            .chain(habits.reachable_output())
            .map(show)
            .collect();
        let warning = format!(
            "{} opens {}, so it was given its input that way. A judge will not do so: use stdin and stdout before you submit",
            build.info.name,
            names.join(" and ")
        );
        self.warnings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(warning);
    }

    /// One warning, however many solvers there are.
    pub fn warning(&self) -> Option<String> {
        let warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        Some(match (warnings.first()?, warnings.len() - 1) {
            (first, 0) => first.clone(),
            (first, more) => format!("{first}; the same goes for {more} more"),
        })
    }
}

/// If the solver left something in the output file that it names, that replaces its stdout.
pub fn take_own_output(
    runner: &Runner,
    trial: Trial,
    caps: &Caps,
    outputs: &mut [Output],
) -> io::Result<()> {
    if let (Some(name), [output]) = (trial.own_output, outputs) {
        let left = runner.left_file(name)?.slice(0..caps.output);
        if !left.is_empty() {
            *output = left.into();
        }
    }
    Ok(())
}
