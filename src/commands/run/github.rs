//! Reports a run to GitHub Actions: annotations on files, and the job summary.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::judging::PreparedRun;
use crate::model::{CaseResult, Outcome, Report, Run};
use crate::report::github;
use crate::text::show_path;

impl PreparedRun<'_> {
    pub fn tell_github(&self, report: &Report, run: &Run) -> Result<()> {
        let annotations = github::annotations(run, |result| self.file_to_annotate(result));
        self.console.raw(&annotations)?;
        if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") {
            let summary = github::job_summary(report, run);
            let file = File::options().append(true).create(true).open(path);
            file.and_then(|mut file| file.write_all(summary.as_bytes()))
                .context("can't write the job summary")?;
        }
        Ok(())
    }

    /// The file in the repository that a failure is pinned to.
    fn file_to_annotate(&self, result: &CaseResult) -> Option<String> {
        let (suite, case) = self.case_of(result)?;
        let root = match std::env::var_os("GITHUB_WORKSPACE") {
            Some(root) => PathBuf::from(root),
            None => std::env::current_dir().unwrap_or_default(),
        };
        if let Some(detail) = &result.detail
            && let Some(place) = &detail.at
        {
            let file = std::path::absolute(&place.file).ok()?;
            return file.strip_prefix(&root).ok().map(show_path);
        }
        if result.verdict.outcome() == Outcome::Failed
            && let Some(build) = self.solvers[suite].build()
            && let Some(source) = build.plan.own_files().next()
            && let Ok(source) = source.strip_prefix(&root)
        {
            return Some(show_path(source));
        }
        case.path.strip_prefix(&root).ok().map(show_path)
    }
}
