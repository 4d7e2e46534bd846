//! What every judging of one command shares.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use anyhow::{Result, bail};

use super::named_files::NamedInputs;
use super::trial::Fault;
use super::useless_case::UselessCases;
use super::{HintSource, Pool};
use crate::build::{BuildPlan, Builder, Planner, Secrets};
use crate::config::{Allowed, Languages, RunOptions, SandboxMode, Spec};
use crate::model::Protection;
use crate::process::{interrupt, os};
use crate::resolve;
use crate::suite::{Conversions, Selection, Suite};
use crate::text::RealPath;

/// A plan, or why none could be made.
pub type Planned = Result<Arc<BuildPlan>, Fault>;

pub struct Judge {
    pub pool: Pool,
    pub builder: Builder,
    pub conversions: Conversions,
    pub by_name: NamedInputs,
    /// How many attempts have been `JE`.
    pub faults: AtomicUsize,
    pub(super) hints: &'static dyn HintSource,
    pub(super) useless: UselessCases,
    pub options: RunOptions,
    /// By suite, its checker's and its interactor's.
    pub plans: HashMap<String, [Option<Planned>; 2]>,
}

/// Plans each distinct program once.
pub struct Plans<'a> {
    planner: &'a Planner,
    known: HashMap<(Spec, Allowed), Planned>,
}

impl<'a> Plans<'a> {
    pub fn new(planner: &'a Planner) -> Self {
        Self {
            planner,
            known: HashMap::new(),
        }
    }

    pub fn of_solver(&mut self, spec: Option<&Spec>, suite: &Suite) -> Option<Planned> {
        if !suite.is_assignment() || suite.settings.skip.is_some() {
            return self.of(
                spec.map(|spec| suite.settings.as_solver(spec)).as_ref(),
                suite,
            );
        }
        let spec = resolve::expand(spec?, suite, &self.planner.languages);
        let plan = spec.and_then(|spec| resolve::plan_solver(self.planner, &spec, suite));
        Some(plan.map(Arc::new).map_err(Fault::from))
    }

    /// Of what `spec` names for `suite`, unless that is skipped.
    pub fn of(&mut self, spec: Option<&Spec>, suite: &Suite) -> Option<Planned> {
        let (Some(spec), None) = (spec, &suite.settings.skip) else {
            return None;
        };
        let planned = resolve::expand(spec, suite, &self.planner.languages).map(|spec| {
            let plan = |(spec, _): &(Spec, _)| {
                resolve::plan_helper(self.planner, spec, suite)
                    .map(Arc::new)
                    .map_err(Fault::from)
            };
            self.known
                .entry((spec, suite.settings.allowed.clone()))
                .or_insert_with_key(plan)
                .clone()
        });
        Some(planned.unwrap_or_else(|error| Err(error.into())))
    }
}

impl Judge {
    /// No program gets to read the cases, the reports or what is in `secrets` already.
    pub fn new(
        project: &Path,
        languages: Arc<Languages>,
        options: &RunOptions,
        cases: &Selection,
        mut secrets: Secrets,
        hints: &'static dyn HintSource,
    ) -> Result<Self> {
        secrets.guarded.extend(cases.guarded.iter().cloned());
        secrets
            .guarded
            .extend(options.outputs().filter_map(|path| path.real_path().ok()));
        // Many containers start in `/`, which is nobody's project.
        if project.parent().is_some() {
            secrets.private.insert(project.into());
        }
        let mut planner = Planner::new(languages, project, options.sandboxed(), secrets);
        let (mut planning, mut plans) = (Plans::new(&planner), HashMap::new());
        for suite in &cases.suites {
            let specs = [&suite.settings.checker, &suite.settings.interactor];
            plans.insert(
                suite.name.clone(),
                specs.map(|spec| planning.of(spec.as_ref(), suite)),
            );
        }
        for plan in plans.values().flatten().flatten().flatten() {
            planner.guard(plan);
        }
        let hungriest = cases
            .suites
            .iter()
            .flat_map(|suite| suite.cases.iter().chain(&suite.unit_tests))
            .map(|case| case.rules.limits.memory)
            .max();
        let jobs = options
            .jobs
            .as_ref()
            .map_or_else(|| default_jobs(hungriest), |jobs| jobs.0);
        Ok(Self {
            pool: Pool::new(jobs, options.sandboxed())?,
            builder: Builder::new(planner),
            conversions: Conversions::default(),
            by_name: NamedInputs::default(),
            faults: AtomicUsize::new(0),
            hints,
            useless: UselessCases::default(),
            options: options.clone(),
            plans,
        })
    }

    /// The protections in force, and a warning if some are missing.
    pub fn sandbox(&self) -> Result<(Vec<Protection>, Option<String>)> {
        let held = self.pool.first().solver.isolation()?.protections;
        let mut missing = Protection::ALL.to_vec();
        missing.retain(|each| !held.contains(each));
        let names: Vec<_> = missing.iter().map(|each| each.name()).collect();
        let risks: Vec<_> = missing.iter().map(|each| each.risk()).collect();
        let lack = format!(
            "this machine can't protect {} from a solver; `harness doctor` says why",
            names.join(", ")
        );
        match self.options.sandbox.unwrap_or_default() {
            SandboxMode::Required if !missing.is_empty() => {
                bail!(
                    "the sandbox is required, but {lack}. A program could {}. \
                     To go ahead with every protection that does work here, give `--sandbox auto`",
                    risks.join("; ")
                )
            }
            SandboxMode::Auto if !missing.is_empty() => Ok((held, Some(lack))),
            _ => Ok((held, None)),
        }
    }

    /// Of the suite's checker and interactor.
    pub fn plans_of(&self, suite: &Suite) -> impl Iterator<Item = &Planned> {
        self.plans[&suite.name].iter().flatten()
    }

    pub fn interrupted(&self) -> bool {
        interrupt::requested()
    }
}

/// The cores, or as many solvers as fit in memory at their limit.
fn default_jobs(memory_limit: Option<u64>) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let fit = os::available_memory()
        .zip(memory_limit)
        .map_or(u64::MAX, |(free, each)| free / each);
    cores.min(fit.try_into().unwrap_or(usize::MAX)).max(1)
}
