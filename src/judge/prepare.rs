//! Builds what a run needs: each suite's checker, interactor and solver.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::context::{Judge, Planned, Plans};
use super::trial::{Fault, Judges, PreparedSuite, Solver};
use crate::build::Build;
use crate::compare::JudgeProgram;
use crate::config::{Settings, Spec};
use crate::fingerprint::{self, By, FileHashes, Fingerprint};
use crate::resolve;
use crate::suite::{Case, Part, Suite};
use crate::text::show_path;

pub type Built = Result<Arc<Build>, Fault>;

impl Judge {
    pub fn build_solver(&self, spec: &Spec, suite: &Suite) -> Result<Arc<Build>> {
        let planner = &self.builder.planner;
        let spec = resolve::expand(spec, suite, &planner.languages)?;
        let plan = resolve::plan_solver(planner, &spec, suite)?;
        let runner = &mut self.pool.first().solver;
        resolve::build(&self.builder, plan.into(), runner).map(Arc::new)
    }

    /// Builds in parallel, each distinct plan once.
    pub fn build_all(
        &self,
        plans: &[Option<Planned>],
        done: impl Fn() + Sync,
    ) -> Vec<Option<Built>> {
        let (mut distinct, mut places) = (Vec::new(), HashMap::new());
        for plan in plans.iter().flatten().flatten() {
            places.entry(Arc::as_ptr(plan)).or_insert_with(|| {
                distinct.push(plan);
                distinct.len() - 1
            });
        }
        let built = self.pool.map(&distinct, |worker, &plan| {
            let build = resolve::build(&self.builder, plan.clone(), &mut worker.solver);
            done();
            build.map(Arc::new).map_err(Fault::from)
        });
        let build_of = |planned: &Planned| {
            let place = places[&Arc::as_ptr(planned.as_ref().map_err(Fault::clone)?)];
            built
                .get(place)
                .cloned()
                .unwrap_or_else(|| Err(Fault::new("interrupted")))
        };
        plans
            .iter()
            .map(|planned| planned.as_ref().map(build_of))
            .collect()
    }

    /// Builds in parallel, each as a solver of `suite`.
    pub fn build_solvers<'s>(
        &self,
        specs: impl IntoIterator<Item = &'s Spec>,
        suite: &Suite,
    ) -> Vec<Solver> {
        let mut planning = Plans::new(&self.builder.planner);
        let plans: Vec<_> = specs
            .into_iter()
            .map(|spec| planning.of_solver(Some(spec), suite))
            .collect();
        self.build_all(&plans, || {})
            .into_iter()
            .flatten()
            .map(Into::into)
            .collect()
    }

    pub fn prepare<'a>(&self, suites: &'a [Suite]) -> Vec<PreparedSuite<'a>> {
        let plans: Vec<_> = suites
            .iter()
            .flat_map(|suite| match suite.is_refused {
                true => [None, None],
                false => self.plans[&suite.name].clone(),
            })
            .collect();
        let built = self.build_all(&plans, || {});
        let prepare = |(suite, [checker, interactor]): (&'a Suite, &[Option<Built>; 2])| {
            let builds = [checker, interactor]
                .into_iter()
                .flatten()
                .flatten()
                .cloned()
                .collect();
            let judges = judge_program("checker", checker, &suite.settings).and_then(|checker| {
                Ok(Judges {
                    checker,
                    interactor: judge_program("interactor", interactor, &suite.settings)?,
                })
            });
            PreparedSuite {
                suite,
                builds,
                judges,
            }
        };
        suites
            .iter()
            .zip(built.as_chunks().0)
            .map(prepare)
            .collect()
    }

    /// Each suite's own solver, or else its engine. If no suite has one that can be tried, that is an error.
    pub fn solvers(&self, suites: &[Suite], done: impl Fn() + Sync) -> Result<Vec<Solver>> {
        let mut planning = Plans::new(&self.builder.planner);
        let plans: Vec<_> = suites
            .iter()
            .map(|suite| match suite.is_refused {
                true => None,
                false => planning.of_solver(suite.settings.solver.as_ref(), suite),
            })
            .collect();
        let solver = |(suite, built): (&Suite, Option<Built>)| match (built, suite.settings.engine)
        {
            (Some(built), _) => built.into(),
            (None, Some(engine)) if suite.settings.interactor.is_none() => Solver::Engine(engine),
            (None, _) => Solver::Unavailable(Fault::new(format!(
                "there is no solver for the cases in {}; give a solver with -s, or a built-in engine with --engine",
                show_path(&suite.folder)
            ))),
        };
        let solvers: Vec<_> = suites
            .iter()
            .zip(self.build_all(&plans, done))
            .map(solver)
            .collect();
        let shares_one_solver = |Suite { settings, .. }: &Suite| {
            let by_pattern = settings.solver.as_ref().is_some_and(resolve::is_pattern);
            settings.skip.is_none() && !by_pattern && settings.solver == suites[0].settings.solver
        };
        if let Some(Solver::Unavailable(fault)) = solvers.first()
            && solvers
                .iter()
                .all(|solver| matches!(solver, Solver::Unavailable(_)))
            && suites
                .iter()
                .all(|suite| shares_one_solver(suite) && !suite.is_refused)
            && !fault.is_uncallable
            && !self.interrupted()
        {
            bail!("{}", fault.message);
        }
        Ok(solvers)
    }

    pub fn case_fingerprints(&self, suite: &Suite) -> Vec<Fingerprint> {
        let teacher = &suite.teacher;
        let own = |case: &Case| {
            let content = case.fingerprint(&self.builder.hashes);
            let sees_hidden = suite.sees_hidden_files(case);
            if case.part.is_none() && (teacher.hidden.is_empty() || !sees_hidden) {
                return content;
            }
            let mut fields = Fingerprint::of("case of an assignment");
            fields.add("case", content).add("sees-hidden", sees_hidden);
            fields.add("is-hidden", suite.keeps_from_students(case));
            if let Some(Part::UnitTest(_)) = case.part {
                // A runner's score is a share of the points.
                fields.add("points", case.about.points);
                fields.add("runner", teacher.framework.map(|it| it.name()));
                // With none, a missing report is no failure.
                fields.add("has-reference", suite.settings.reference.is_some());
            }
            fields.finish()
        };
        // A step counts on all those before it.
        let mut before = Fingerprint::of("steps");
        let steps: Vec<_> = suite
            .steps
            .iter()
            .map(|step| before.add("step", own(step)).finish())
            .collect();
        let fingerprint = |case: &Case| {
            if let Some(Part::Step(nth)) = case.part {
                steps[nth]
            } else {
                own(case)
            }
        };
        self.pool
            .install(|| suite.cases.par_iter().map(fingerprint).collect())
    }
}

impl PreparedSuite<'_> {
    /// What shards must share, given its cases' fingerprints. It is the same on any machine.
    pub fn portable_fingerprint(&self, cases: &[Fingerprint]) -> Fingerprint {
        let settings = &self.suite.settings;
        let mut fields = Fingerprint::of("suite");
        fields
            .add("settings", fingerprint::of_settings(settings))
            .add("skip", &settings.skip);
        for folder in &settings.assignment.provide {
            fields.add(
                "provided",
                FileHashes::default().of_tree(folder, By::Bytes, &[]),
            );
        }
        let teacher = &self.suite.teacher;
        for (name, path) in &teacher.from_template {
            fields.add("template", (name, FileHashes::of_file(path).ok()));
        }
        fields.add("setup", teacher.fetched.as_ref().map(|it| it.key));
        for path in settings.assignment.included.files.values().flatten() {
            fields.add(
                "included",
                FileHashes::default().of_tree(path, By::Bytes, &[]),
            );
        }
        for build in &self.builds {
            fields.add("judge", build.portable_fingerprint());
        }
        for (case, fingerprint) in self.suite.cases.iter().zip(cases) {
            fields.add("case", (&case.id, fingerprint));
        }
        fields.finish()
    }
}

fn judge_program(
    role: &'static str,
    built: &Option<Built>,
    settings: &Settings,
) -> Result<Option<JudgeProgram>, Fault> {
    let build = match built {
        None => return Ok(None),
        Some(Err(reason)) => return Err(Fault::new(format!("the {role} can't be used: {reason}"))),
        Some(Ok(build)) => build,
    };
    match &build.outcome {
        Ok(runnable) => Ok(Some(JudgeProgram::new(role, runnable, settings))),
        Err(error) => Err(Fault {
            log: Some(error.log.clone()),
            ..Fault::new(format!(
                "the {role} {} does not compile: {}",
                build.info.name, error.message
            ))
        }),
    }
}
