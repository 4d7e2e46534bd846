//! A solver built again with a change, to learn something of it. Its own files are never touched.

use std::sync::Arc;

use anyhow::Result;

use super::builder::Builder;
use super::plan::{BuildPlan, Start};
use super::runnable::Build;
use super::sources::Sources;
use crate::config::Language;
use crate::language::Patch;
use crate::process::Runner;
use crate::suite::CaseData;
use crate::text::Blob;

/// A changed build of a solver, with the files that the change needs.
#[derive(Clone)]
pub struct Variant {
    pub build: Arc<Build>,
    /// What it needs in the folder that it runs in.
    files: Vec<(String, Blob)>,
}

impl Variant {
    pub fn of(build: Arc<Build>) -> Self {
        Self {
            build,
            files: Vec::new(),
        }
    }

    pub(super) fn with_file(mut self, name: &str, text: &str) -> Self {
        self.files.push((name.into(), text.into()));
        self
    }

    /// The case, with what this variant needs beside it.
    pub fn equip(&self, data: &CaseData) -> CaseData {
        let mut data = data.clone();
        data.invocation.shared.extend(self.files.iter().cloned());
        data
    }
}

impl Builder {
    /// Builds `original` again from `sources`, with `patch` applied.
    pub(super) fn variant(
        &self,
        original: &Build,
        mut sources: Sources,
        patch: &Patch,
        runner: &mut Runner,
    ) -> Result<Variant> {
        sources.patch_files(patch);
        sources.language = patched(&sources.language, patch);
        let plan = &original.plan;
        let plan = BuildPlan {
            name: plan.name.clone(),
            path: plan.path.clone(),
            start: Start::Sources(sources),
            args: plan.args.clone(),
            written_args: plan.written_args.clone(),
            reads: plan.reads.clone(),
            allowed: plan.allowed.clone(),
            named: None,
            named_files: plan.named_files.clone(),
            choices: Vec::new(),
        };
        let build = self.build(plan.into(), runner)?;
        let variant = Variant::of(build.into());
        Ok(match patch.run_file {
            Some((name, text)) => variant.with_file(name, text),
            None => variant,
        })
    }
}

/// The dialects to fall back on are changed alike.
fn patched(language: &Language, patch: &Patch) -> Arc<Language> {
    let mut language = language.clone();
    language.older = language.older.map(|older| patched(&older, patch));
    patch.apply_to(&mut language);
    Arc::new(language)
}
