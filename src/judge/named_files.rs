//! Serves the files that were chosen for a solver that opens its input by name.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Mutex, PoisonError};

use super::Trial;
use crate::build::NamedFiles;
use crate::compare::Output;
use crate::process::{Caps, Runner};
use crate::suite::CaseData;
use crate::text::{Blob, show};

/// Remembers which solvers needed their input by name, so that they are warned once.
#[derive(Default)]
pub struct NamedInputs {
    warnings: Mutex<BTreeSet<String>>,
}

impl NamedInputs {
    /// The case with its input under each of the solver's names too, if the solver has any.
    pub fn give(&self, solver: &str, named: &NamedFiles, trial: Trial) -> Option<CaseData> {
        let input = trial.data.invocation.stdin.as_ref()?;
        if named.inputs.is_empty() || !trial.data.is_pair(&trial.prepared.suite.settings) {
            return None;
        }
        if named.is_needed {
            let names: Vec<_> = named.inputs.iter().chain(&named.stdout).map(show).collect();
            let warning = format!(
                "{solver} opens {}, so it was given its input that way. A judge will not do so: use stdin and stdout before you submit",
                names.join(" and ")
            );
            let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
            warnings.insert(warning);
        }
        let mut data = trial.data.clone();
        let files = named
            .inputs
            .iter()
            .map(|name| (name.clone(), input.clone()));
        data.invocation.shared.splice(0..0, files);
        Some(data)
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

/// The file that holds the solver's output in place of stdout: the one that it sent stdout to, or
/// else the only one that it wrote, if it printed nothing.
pub fn output_file(
    runner: &Runner,
    named: &NamedFiles,
    is_silent: bool,
) -> io::Result<Option<Blob>> {
    if let Some(name) = &named.stdout {
        let left = runner.left_file(name)?;
        return Ok((!left.is_empty()).then_some(left));
    }
    if !is_silent {
        return Ok(None);
    }
    let mut left = named
        .written
        .iter()
        .filter(|name| runner.left_path(name.as_ref()).is_some());
    match (left.next(), left.next()) {
        (Some(only), None) => runner.left_file(only).map(Some),
        _ => Ok(None),
    }
}

/// Puts the solver's output file, if it has one, in place of its stdout.
pub fn take_own_output(
    runner: &Runner,
    trial: Trial,
    caps: &Caps,
    outputs: &mut [Output],
) -> io::Result<()> {
    if let (Some(named), [output]) = (trial.named_files, outputs)
        && let Some(file) = output_file(runner, named, output.blob.is_empty())?
    {
        *output = file.slice(0..caps.output).into();
    }
    Ok(())
}
