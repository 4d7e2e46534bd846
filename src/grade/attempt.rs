//! One student on one suite: finding their program, and building it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::stage::Obstacle;
use super::{Overrides, Submission};
use crate::build::Build;
use crate::fingerprint::Fingerprint;
use crate::judge::{Judge, Solver, Worker};
use crate::model::{CaseResult, GivenScore, Protection, Status};
use crate::resolve::{HandIn, NoProgram};
use crate::suite::Suite;
use crate::text::{show, show_path};

pub struct Attempt<'a> {
    pub submission: &'a Submission,
    /// An index into the suites.
    pub suite: usize,
    pub state: State,
}

/// An attempt's results in case order, each `None` until it is known.
pub type Results = Vec<Option<CaseResult>>;

pub enum State {
    /// The key says who, which program and in what sandbox.
    Built {
        solver: Solver,
        key: Fingerprint,
    },
    Lacking(Obstacle),
    Interrupted,
}

pub struct Intake<'a> {
    pub judge: &'a Judge,
    pub suites: &'a [Suite],

    pub overrides: &'a Overrides,
    pub sandbox: &'a [Protection],
    /// For each suite, the paths of its reference's files.
    pub layouts: Vec<Vec<String>>,
}

impl Intake<'_> {
    pub fn state(&self, worker: &mut Worker, submission: &Submission, nth: usize) -> State {
        let builder = &self.judge.builder;
        let student = &submission.student;
        if student.status != Status::Graded {
            return State::Lacking(Obstacle {
                status: student.status,
                reason: student.reason.clone(),
                choices: Vec::new(),
            });
        }
        let suite = &self.suites[nth];
        let hand_in = HandIn {
            student: &submission.key,
            folder: &submission.files.folder,
            files: &submission.files.copied,
            others: &submission.files.others,
            picks: &submission.files.picks,
            suites: self.suites,
        };
        let built = match hand_in.plan(&builder.planner, suite, &self.layouts[nth]) {
            Err(NoProgram::Unclaimed(_)) if self.accepts_automatic_score(submission) => {
                return State::Lacking(Obstacle::of_suite(NoProgram::Nothing, suite));
            }
            Err(why) => return State::Lacking(Obstacle::of_suite(why, suite)),
            Ok(Err(error)) if !error.root_cause().is::<std::io::Error>() => {
                // Its sources are more than any compiler is given.
                return State::Lacking(Obstacle {
                    status: Status::Broken,
                    reason: show(error.root_cause().to_string()),
                    choices: Vec::new(),
                });
            }
            Ok(plan) => {
                plan.and_then(|plan| hand_in.build(builder, suite, plan, &mut worker.solver))
            }
        };
        if built.is_err() && self.judge.interrupted() {
            return State::Interrupted;
        }
        self.keyed(&submission.key, as_handed_in(built, submission).into())
    }

    /// The grader has looked at the files that are left over, and none is a program.
    fn accepts_automatic_score(&self, submission: &Submission) -> bool {
        let own = self.overrides.of(&submission.name);
        own.is_some_and(|own| own.score == Some(GivenScore::Automatic))
    }

    /// The teacher's own solver of an assignment.
    pub fn reference(&self, suite: &Suite) -> Option<State> {
        let spec = suite
            .settings
            .reference
            .as_ref()
            .filter(|_| suite.is_assignment())?;
        Some(self.keyed("", self.judge.build_solver(spec, suite).into()))
    }

    fn keyed(&self, name: &str, solver: Solver) -> State {
        let program = solver
            .build()
            .map(|build| self.judge.builder.fingerprint(build));
        let mut key = Fingerprint::of("attempt");
        key.add("student", name)
            .add("program", program)
            .add("sandbox", self.sandbox);
        State::Built {
            solver,
            key: key.finish(),
        }
    }
}

/// With its sources named as in the export, not as they were staged.
fn as_handed_in(built: Result<Build>, submission: &Submission) -> Result<Arc<Build>> {
    let mut build = built?;
    let origins: HashMap<&PathBuf, _> = submission
        .files
        .copied
        .iter()
        .map(|file| (&file.path, &file.origin))
        .collect();
    for (source, path) in build.info.sources.iter_mut().zip(build.plan.own_files()) {
        source.path = origins
            .get(&path.to_path_buf())
            .map_or_else(|| show_path(path), show);
    }
    build.info.name = build
        .info
        .sources
        .first()
        .map_or(&submission.key, |source| &source.path)
        .clone();
    Ok(Arc::new(build))
}
