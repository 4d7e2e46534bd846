//! For a solver that opens its input by name, as many do while they are being written.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::Trial;
use crate::build::{Build, Habits};
use crate::suite::CaseData;
use crate::text::show;

#[derive(Default)]
pub struct ByName {
    /// Where the settings say nothing.
    pub is_usual: bool,
    warnings: Mutex<BTreeSet<String>>,
}

impl ByName {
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
