//! One student on one suite: finding their program, and building it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{Overrides, Submission};
use crate::fingerprint::Fingerprint;
use crate::judge::{Judge, Solver, Worker};
use crate::model::{Protection, Status};
use crate::program::Build;
use crate::suite::Suite;
use crate::text::{show, show_path};

pub struct Attempt<'a> {
    pub submission: &'a Submission,
    /// An index into the suites.
    pub suite: usize,
    pub state: State,
}

pub enum State {
    /// The key says who, which program and in what sandbox.
    Built {
        solver: Solver,
        key: Fingerprint,
    },
    /// Its sources are more than any compiler is given.
    Refused(String),
    /// There is no program, for this reason.
    Lacking(Status, String),
    Interrupted,
}

pub struct Intake<'a> {
    pub judge: &'a Judge,
    pub suites: &'a [Suite],
    pub overrides: &'a Overrides,
    pub sandbox: &'a [Protection],
}

impl Intake<'_> {
    pub fn state(&self, worker: &mut Worker, submission: &Submission, suite: &Suite) -> State {
        let (builder, student) = (&self.judge.builder, &submission.student);
        if student.status != Status::Graded {
            return State::Lacking(student.status, student.reason.clone());
        }
        let chosen = self
            .overrides
            .of(&submission.name)
            .map_or(&[][..], |own| &own.files);
        let files = match submission.program(suite, self.suites, chosen, &builder.planner.languages)
        {
            Ok(files) => files,
            Err((status, reason)) => return State::Lacking(status, reason),
        };
        let built = match builder.planner.sources_within(&submission.folder, &files) {
            Err(error) if !error.root_cause().is::<std::io::Error>() => {
                return State::Refused(show(error.root_cause().to_string()));
            }
            sources => sources.and_then(|sources| {
                let plan = builder.planner.of_sources(
                    sources,
                    files[0].clone(),
                    &suite.settings.allowed,
                )?;
                builder.build(plan.into(), &mut worker.solver)
            }),
        };
        if built.is_err() && self.judge.interrupted() {
            return State::Interrupted;
        }
        let solver = Solver::from(as_handed_in(built, submission));
        let program = solver.build().map(|build| builder.fingerprint(build));
        let mut key = Fingerprint::of("attempt");
        key.add("student", &submission.name)
            .add("program", program)
            .add("sandbox", self.sandbox);
        State::Built {
            solver,
            key: key.finish(),
        }
    }
}

/// With its sources named as in the export, not as they were staged.
fn as_handed_in(built: Result<Build>, submission: &Submission) -> Result<Arc<Build>, String> {
    let mut build = built.map_err(|error| format!("{error:#}"))?;
    let origins: HashMap<&PathBuf, _> = submission
        .files
        .iter()
        .map(|file| (&file.path, &file.origin))
        .collect();
    for (source, path) in build.info.sources.iter_mut().zip(build.plan.own_files()) {
        source.path = origins
            .get(&path.to_path_buf())
            .map_or_else(|| show_path(path), show);
    }
    build.info.name = build.info.sources[0].path.clone();
    Ok(Arc::new(build))
}
