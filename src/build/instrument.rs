//! Builds a solver with an instrument in it, and reads what the build says of its lines.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::builder::Builder;
use super::compile::{OUTPUT, WARNINGS, caps};
use super::runnable::Build;
use super::tools::which;
use super::variant::Variant;
use crate::language::{self, Instrument};
use crate::process::{Access, Job, Program, Runner};

impl Builder {
    /// Gives nothing where the language has no such instrument. An error is the machine's.
    pub fn instrumented(
        &self,
        build: &Build,
        instrument: Instrument,
        runner: &mut Runner,
    ) -> Result<Option<Variant>> {
        let Some(sources) = build.plan.sources() else {
            return Ok(None);
        };
        let support = language::of(&sources.language);
        let Some(patch) = support.instrument(instrument, &sources.outline()) else {
            return Ok(None);
        };
        let variant = self.variant(build, sources.clone(), &patch, runner)?;
        Ok(variant.build.outcome.is_ok().then_some(variant))
    }

    /// What `addr2line` says: each address, and under it a `file:line` for each call from the innermost.
    pub fn lines_at(
        &self,
        build: &Build,
        addresses: &[&str],
        runner: &mut Runner,
    ) -> Result<String> {
        let path = which("addr2line", &self.planner.base).context("addr2line is missing")?;
        let tool = self.tools.trusted(path, &self.planner.languages);
        let executable = build.cached_file(OUTPUT).context("nothing was compiled")?;
        let mut policy = self.planner.policy(&build.plan, &[]);
        policy.tool(&tool);
        policy.exactly(&executable, Access::Read);
        let program = Program {
            words: vec![tool.path.clone().into(), "-aie".into(), executable.into()],
            grants: policy.finish(),
            ..Program::default()
        };
        let job = Job {
            stdin: addresses.join("\n").into_bytes().into(),
            ..Job::new(Arc::new(program), caps(Duration::from_secs(20)))
        };
        let mut said = Vec::new();
        runner.run(&job, &mut said)?;
        Ok(String::from_utf8_lossy(&said).into())
    }
}

impl Build {
    fn cached_file(&self, name: &str) -> Option<PathBuf> {
        let runnable = self.outcome.as_ref().ok()?;
        Some(runnable.cache_entry.as_ref()?.join(name))
    }

    /// What the compiler said, though it succeeded.
    pub fn warnings(&self) -> String {
        let log = self
            .cached_file(WARNINGS)
            .and_then(|path| std::fs::read(path).ok());
        String::from_utf8_lossy(&log.unwrap_or_default()).into()
    }
}
