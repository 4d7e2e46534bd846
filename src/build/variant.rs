//! A solver built again with a change, to learn something of it. Its own files are never touched.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::builder::Builder;
use super::plan::{BuildPlan, Start};
use super::runnable::Build;
use super::sources::Sources;
use crate::config::Language;
use crate::process::Runner;
use crate::suite::CaseData;
use crate::text::Blob;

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
    pub(super) fn variant(
        &self,
        original: &Build,
        change_sources: impl FnOnce(&mut Sources),
        change_language: &dyn Fn(&mut Language),
        runner: &mut Runner,
    ) -> Result<Variant> {
        let plan = &original.plan;
        let mut sources = plan
            .sources()
            .context("it is not built from sources")?
            .clone();
        change_sources(&mut sources);
        sources.language = changed(&sources.language, change_language);
        let plan = BuildPlan {
            name: plan.name.clone(),
            path: plan.path.clone(),
            start: Start::Sources(sources),
            args: plan.args.clone(),
            written_args: plan.written_args.clone(),
            reads: plan.reads.clone(),
            allowed: plan.allowed.clone(),
            named: None,
        };
        let mut build = self.as_planned(plan.into(), runner)?;
        if let (Ok(runnable), Ok(original)) = (&mut build.outcome, &original.outcome) {
            runnable.habits = original.habits.clone();
        }
        Ok(Variant::of(build.into()))
    }
}

/// The dialects to fall back on are changed alike.
fn changed(language: &Language, change: &dyn Fn(&mut Language)) -> Arc<Language> {
    let older = language.older.as_ref().map(|older| changed(older, change));
    let mut language = Language {
        older,
        ..language.clone()
    };
    change(&mut language);
    Arc::new(language)
}
