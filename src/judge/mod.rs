//! Turns one case into one result, and many at once on a pool of workers.

mod assist;
mod attempt;
mod blame;
mod clues;
mod interactive;
mod keep;
mod pool;
mod prepare;
mod run;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::config::{Allowed, Languages, RunOptions, SandboxMode, Spec};
use crate::model::Protection;
use crate::process::{interrupt, os};
use crate::program::{Build, Builder, Secrets};
use crate::suite::{Collection, Conversions};
pub use attempt::{Judgement, Trial};
pub use pool::{Pool, Worker};
pub use prepare::{PreparedSuite, Solver};
pub use run::Task;

/// A build, or why none could be attempted.
pub type Built = Result<Arc<Build>, String>;

pub struct Judge {
    pub pool: Pool,
    pub builder: Builder,
    pub conversions: Conversions,
    options: RunOptions,
}

impl Judge {
    /// No program gets to read the cases, the reports or what is in `secrets` already.
    pub fn new(
        project: &Path,
        languages: Arc<Languages>,
        options: &RunOptions,
        cases: &Collection,
        mut secrets: Secrets,
    ) -> Result<Self> {
        secrets.guarded.extend(cases.guarded.iter().cloned());
        secrets.guarded.extend(options.outputs().filter_map(|path| path.canonicalize().ok()));
        for settings in cases.suites.iter().map(|suite| &suite.settings) {
            let juries = [&settings.checker, &settings.interactor].into_iter().flatten();
            secrets.guarded.extend(juries.filter_map(|spec| spec.base.join(&spec.text).canonicalize().ok()));
        }
        // Many containers start in `/`, which is nobody's project.
        secrets.private.extend(Some(project.to_path_buf()).filter(|folder| folder.parent().is_some()));
        let sandboxed = options.sandboxed();
        let hungriest = cases.cases().map(|(_, case)| case.rules.limits.memory).max();
        Ok(Self {
            pool: Pool::new(
                options.jobs.as_ref().map_or_else(|| default_jobs(hungriest), |jobs| jobs.0),
                sandboxed,
            )?,
            builder: Builder::new(languages, project, sandboxed, secrets),
            conversions: Conversions::default(),
            options: options.clone(),
        })
    }

    /// The protections in force, and a warning if some are missing.
    pub fn sandbox(&self) -> Result<(Vec<Protection>, Option<String>)> {
        let held = self.pool.first().solver.isolation()?.protections;
        let missing: Vec<_> =
            Protection::ALL.iter().filter(|each| !held.contains(each)).map(|each| each.name()).collect();
        let lack = format!(
            "this machine can't protect {} from a solver; `harness doctor` says why",
            missing.join(", ")
        );
        match self.options.sandbox.unwrap_or_default() {
            SandboxMode::Required if !missing.is_empty() => bail!("the sandbox is required, but {lack}"),
            SandboxMode::Auto if !missing.is_empty() => Ok((held, Some(lack))),
            _ => Ok((held, None)),
        }
    }

    /// Builds in parallel, each distinct program once.
    pub fn build_all(&self, wanted: &[(Spec, Allowed)], done: impl Fn() + Sync) -> Vec<Built> {
        let mut distinct = Vec::new();
        let mut places = HashMap::new();
        for one in wanted {
            places.entry(one).or_insert_with(|| {
                distinct.push(one);
                distinct.len() - 1
            });
        }
        let built = self.pool.map(&distinct, |worker, (spec, allowed)| {
            let build = self.builder.build(spec, allowed, &mut worker.solver);
            done();
            build.map(Arc::new).map_err(|error| format!("{error:#}"))
        });
        wanted
            .iter()
            .map(|one| built.get(places[one]).cloned().unwrap_or(Err("interrupted".into())))
            .collect()
    }

    pub fn build(&self, spec: &Spec, allowed: &Allowed) -> Result<Arc<Build>> {
        Ok(Arc::new(self.builder.build(spec, allowed, &mut self.pool.first().solver)?))
    }

    pub fn interrupted(&self) -> bool {
        interrupt::requested()
    }
}

/// The cores, or as many solvers as fit in memory at their limit.
fn default_jobs(memory_limit: Option<u64>) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let fit = os::available_memory().zip(memory_limit).map_or(u64::MAX, |(free, each)| free / each);
    cores.min(fit.try_into().unwrap_or(usize::MAX)).max(1)
}
