//! A suite made ready for judging, and what is to be judged on it.

use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::{Built, Judge};
use crate::check::JudgeProgram;
use crate::config::{Allowed, Spec};
use crate::engines::Engine;
use crate::model::{CaseResult, ProgramInfo, Verdict};
use crate::program::{self, Build};
use crate::suite::{Case, Suite};
use crate::text::{show, show_path};

pub struct PreparedSuite<'a> {
    pub suite: &'a Suite,
    pub checker: Option<JudgeProgram>,
    pub interactor: Option<JudgeProgram>,
    pub builds: Vec<Arc<Build>>,
    /// The result of every case, when the checker or the interactor can't be had.
    pub fault: Option<CaseResult>,
}

#[derive(Clone)]
pub enum Solver {
    Engine(&'static Engine),
    Program(Arc<Build>),
    /// The result of every case.
    Absent(CaseResult),
}

impl Solver {
    pub fn build(&self) -> Option<&Arc<Build>> {
        if let Self::Program(build) = self { Some(build) } else { None }
    }

    pub fn info(&self, suite: &Suite) -> Option<ProgramInfo> {
        let info = match self {
            Self::Engine(engine) => {
                ProgramInfo { name: format!("built-in engine {}", engine.name()), ..Default::default() }
            }
            Self::Program(build) => build.info.clone(),
            Self::Absent(_) => return None,
        };
        Some(ProgramInfo { suite: suite.name.clone(), ..info })
    }
}

impl From<Built> for Solver {
    fn from(built: Built) -> Self {
        built.map_or_else(|reason| Self::Absent(CaseResult::new(Verdict::Je, show(reason))), Self::Program)
    }
}

impl PreparedSuite<'_> {
    /// What bears on a verdict beside the program, the case and its rules. It is the same on any machine.
    fn identity(&self) -> String {
        let settings = &self.suite.settings;
        let juries: Vec<_> =
            self.builds.iter().flat_map(|build| &build.info.sources).map(|source| &source.blake3).collect();
        let arguments: Vec<_> = [&settings.checker, &settings.interactor]
            .map(|spec| {
                spec.as_ref().map(|spec| {
                    shlex::split(&spec.text).unwrap_or_default().into_iter().skip(1).collect::<Vec<_>>()
                })
            })
            .into();
        let checking =
            (juries, arguments, settings.protocol, settings.checker_points, settings.checker_limits);
        let running = (
            &settings.input_file,
            &settings.output_file,
            settings.disk_limit,
            settings.time_scale,
            settings.raw,
        );
        let granted = (
            settings.allowed.read.len(),
            settings.allowed.write.len(),
            &settings.allowed.env,
            &settings.skip,
        );
        format!("{checking:?} {running:?} {granted:?}")
    }
}

impl Judge {
    /// What decides each case's verdict, and a hash of all that with the ids.
    pub fn identities(&self, prepared: &PreparedSuite) -> (Vec<blake3::Hash>, String) {
        let (cases, mut whole) = (&prepared.suite.cases, blake3::Hasher::new());
        let shared = prepared.identity();
        let identity =
            |case: &Case| blake3::hash(format!("{} {:?} {shared}", case.hash(), case.rules).as_bytes());
        let each: Vec<_> = self.pool.install(|| cases.par_iter().map(identity).collect());
        for (case, identity) in cases.iter().zip(&each) {
            whole.update(identity.as_bytes()).update(case.id.as_bytes());
        }
        (each, whole.finalize().to_string())
    }

    /// Builds what `pick` names in each suite that is not skipped.
    fn build_for(
        &self,
        suites: &[Suite],
        pick: impl Fn(&Suite) -> Option<&Spec>,
        done: impl Fn() + Sync,
    ) -> Vec<Option<Built>> {
        let expand = |suite: &Suite| {
            let spec = pick(suite).filter(|_| suite.settings.skip.is_none())?;
            let spec = program::expand(spec, &suite.name, &suite.folder, &self.builder.languages);
            Some(
                spec.map(|spec| (spec, suite.settings.allowed.clone())).map_err(|error| format!("{error:#}")),
            )
        };
        let specs: Vec<Option<Result<(Spec, Allowed), String>>> = suites.iter().map(expand).collect();
        let wanted: Vec<_> = specs.iter().flatten().flatten().cloned().collect();
        let mut built = self.build_all(&wanted, done).into_iter();
        specs
            .into_iter()
            .map(|spec| spec?.map_or_else(|reason| Some(Err(reason)), |_| built.next()))
            .collect()
    }

    pub fn prepare<'a>(&self, suites: &'a [Suite]) -> Vec<PreparedSuite<'a>> {
        let checkers = self.build_for(suites, |suite| suite.settings.checker.as_ref(), || {});
        let interactors = self.build_for(suites, |suite| suite.settings.interactor.as_ref(), || {});
        let prepared = |(suite, (checker, interactor)): (&'a Suite, (Option<Built>, Option<Built>))| {
            let (mut builds, mut fault) = (Vec::new(), None);
            let mut seat = |role, built: Option<Built>| {
                match built? {
                    Ok(build) => {
                        builds.push(build.clone());
                        match &build.outcome {
                            Ok(runnable) => return Some(JudgeProgram::new(role, runnable, &suite.settings)),
                            Err(error) => {
                                let message = format!(
                                    "the {role} {} does not compile: {}",
                                    build.info.name, error.message
                                );
                                fault.insert(CaseResult::new(Verdict::Je, message)).detail_mut().for_grader =
                                    Some(error.log.clone());
                            }
                        }
                    }
                    Err(reason) => {
                        fault = Some(CaseResult::new(
                            Verdict::Je,
                            show(format!("the {role} can't be used: {reason}")),
                        ))
                    }
                }
                None
            };
            let (checker, interactor) = (seat("checker", checker), seat("interactor", interactor));
            PreparedSuite { suite, checker, interactor, builds, fault }
        };
        suites.iter().zip(checkers.into_iter().zip(interactors)).map(prepared).collect()
    }

    /// Each suite's own solver, or else its engine. If no suite has one that can be tried, that is an error.
    pub fn solvers(&self, suites: &[Suite], done: impl Fn() + Sync) -> Result<Vec<Solver>> {
        let built = self.build_for(suites, |suite| suite.settings.solver.as_ref(), done);
        let solver = |(suite, built): (&Suite, Option<Built>)| match (built, suite.settings.engine) {
            (Some(built), _) => built.into(),
            (None, Some(engine)) if suite.settings.interactor.is_none() => Solver::Engine(engine),
            (None, _) => Err(format!(
                "nothing solves the cases in {}; give a solver with -s, or a built-in engine with --engine",
                show_path(&suite.folder)
            ))
            .into(),
        };
        let solvers: Vec<Solver> = suites.iter().zip(built).map(solver).collect();
        let reason = |(suite, solver): (&Suite, &Solver)| match solver {
            Solver::Absent(result)
                if suite.settings.skip.is_none()
                    && !suite.settings.solver.as_ref().is_some_and(program::is_pattern) =>
            {
                Some(result.message.clone())
            }
            _ => None,
        };
        let reasons: Option<Vec<_>> = suites.iter().zip(&solvers).map(reason).collect();
        let one_solver = suites.windows(2).all(|two| two[0].settings.solver == two[1].settings.solver);
        match reasons
            .filter(|_| one_solver && !self.interrupted())
            .and_then(|reasons| reasons.into_iter().next())
        {
            Some(reason) => bail!("{reason}"),
            None => Ok(solvers),
        }
    }
}
