//! The grading that `harness review` starts. It repeats the last one exactly, or refuses.
//!
//! A change is saved only once the class has been graded with it, so a bad one never reaches a file.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::remembered::{Remembered, settings_hash};
use super::steps::{Grading, Plan, Staged};
use crate::commands::shared::class_outputs::note_changes;
use crate::grade::{
    Change, Edit, FILES_CHANGED, Journal, Marking, Overrides, OverridesFile, Policy, REPORT,
    publish,
};
use crate::model::{OverrideRow, ProgramInfo, Report, Status, SubmissionVersion};
use crate::report::{class, json};

pub const NOT_REPEATABLE: &str = "this folder does not hold the settings of its grading; run `harness grade` on the whole class first";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Request {
    /// Takes in what was changed by hand.
    Regrade,
    Rows(Change<Vec<OverrideRow>>),
    Marking(Change<Marking>),
    /// Prints the report of the students whom the edit is for, and saves nothing.
    Try(Edit),
    /// Prints a file's text.
    Source {
        on: SubmissionVersion,
        file: String,
    },
}

pub fn answer(grading: &Grading, last: &Remembered, policy: Policy) -> Result<()> {
    let request = serde_json::from_slice(io::read_to_string(io::stdin())?.as_bytes())?;
    let out = &grading.args.out;
    let (mut staged, mut journal) = grading.stage()?;
    let last_report = json::read(&out.join(REPORT))?;
    check_same_settings(grading, &staged, last, &last_report)?;

    let default_path = out.join("overrides.csv");
    let known_path = staged.overrides_path.clone();
    let path = known_path.as_deref().unwrap_or(&default_path);
    let overrides = match &request {
        Request::Rows(change) => Some(OverridesFile::draft(path, change)?),
        _ => known_path.as_deref().map(OverridesFile::read).transpose()?,
    };
    if let Request::Source { on, file } = &request {
        return print_source(staged, overrides.as_ref(), on, file);
    }
    let edits = edits_after(&request, Marking::read(out)?)?;
    grading.complete_suites(&mut staged)?;
    grading.apply_decisions(&mut staged, overrides.as_ref(), &edits, &mut journal)?;
    let students = match &request {
        Request::Try(edit) => staged.class.authors_of(&edit.on),
        _ => staged.class.submissions.iter().collect(),
    };
    if students.is_empty() {
        bail!(FILES_CHANGED);
    }
    let plan = Plan {
        students: &students,
        policy,
        required_suites: Some(&last_report.suites),
    };
    let (mut report, _) = grading.grade(&staged, &plan, &mut journal)?;
    check_same_tools(&last_report, &report)?;

    match &request {
        Request::Try(_) => {
            Marking::read(out)?.apply(&mut report);
            return Ok(json::write(&report, &mut io::stdout().lock())?);
        }
        // The file may have been saved by hand while we graded.
        Request::Rows(change) => OverridesFile::draft(path, change)?.save()?,
        Request::Marking(change) => _ = Marking::save(out, change)?,
        Request::Regrade | Request::Source { .. } => {}
    }
    publish_with_marks(report, out, &journal)
        .context("the change is saved, so don't repeat it, but the gradebook is not up to date")
}

fn edits_after(request: &Request, mut marking: Marking) -> Result<Vec<Edit>> {
    match request {
        Request::Marking(change) => marking = marking.with(change)?,
        Request::Try(edit) => {
            marking
                .edits
                .retain(|old| (&old.on, &old.file) != (&edit.on, &edit.file));
            marking.edits.push(edit.clone());
        }
        _ => {}
    }
    Ok(marking.edits)
}

fn print_source(
    mut staged: Staged,
    overrides: Option<&OverridesFile>,
    on: &SubmissionVersion,
    file: &str,
) -> Result<()> {
    if let Some(overrides) = overrides {
        Overrides::read(overrides, &mut staged.class, &staged.selection.suites)?;
    }
    staged.class.note_versions();
    let text = staged.class.source_text(on, file)?;
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn publish_with_marks(mut report: Report, out: &Path, journal: &Journal) -> Result<()> {
    Marking::read(out)?.apply(&mut report);
    note_changes(&mut report, journal);
    publish(&report, out).map(drop)
}

fn check_same_settings(
    grading: &Grading,
    staged: &Staged,
    last: &Remembered,
    last_report: &Report,
) -> Result<()> {
    let replay = last.replay.as_ref().context(NOT_REPEATABLE)?;
    // We may have waited for that grading's lock.
    if !Remembered::read(&grading.args.out)?.is_same_command(last) {
        bail!("the class has just been graded with other settings; try again");
    }
    if replay.settings_hash != settings_hash(grading.project)? {
        bail!("harness.toml has changed since the last grading; run `harness grade` first");
    }
    if last_report
        .runs
        .iter()
        .any(|run| run.sandbox != staged.sandbox)
    {
        bail!(
            "the sandbox is not the one that the last grading had; review on that machine, or run `harness grade` first"
        );
    }
    Ok(())
}

/// Another compiler, or none, would change scores that the grader has not touched.
fn check_same_tools(last: &Report, now: &Report) -> Result<()> {
    if !now.complete {
        bail!("the grading was interrupted; try again");
    }
    let last_statuses = last.runs.iter().map(|run| (&run.name, class::status(run)));
    let last_statuses: HashMap<_, _> = last_statuses.collect();
    for run in &now.runs {
        if let Some(student) = run
            .student
            .as_ref()
            .filter(|it| it.status == Status::Unjudged)
            && last_statuses.get(&run.name) == Some(&Status::Graded)
        {
            bail!("{} can't be judged any more: {}", run.name, student.reason);
        }
    }
    let sources = |program: &ProgramInfo| {
        let paths = program.sources.iter().map(|source| source.path.clone());
        (program.suite.clone(), Vec::from_iter(paths))
    };
    let last_programs = last.runs.iter().flat_map(|run| &run.programs);
    let last_versions: HashMap<_, _> = last_programs
        .map(|program| (sources(program), &program.compiler_version))
        .collect();
    for program in now.runs.iter().flat_map(|run| &run.programs) {
        if let Some(Some(before)) = last_versions.get(&sources(program))
            && let Some(version) = program.compiler_version.as_ref().filter(|it| *it != before)
        {
            bail!(
                "the last grading had {before}, and now there is {version}; run `harness grade` first"
            );
        }
    }
    Ok(())
}
