//! What every choice starts from: the command line, laid over the project's settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::archive::Archive;
use super::roots;
use crate::config::{Config, Languages, ProblemId, RunOptions, SuiteOptions};
use crate::text::{RealPath, show_path, slashed};

pub struct Project {
    /// The current folder.
    pub here: PathBuf,
    pub config: Config,
    pub languages: Arc<Languages>,
    pub flags: SuiteOptions,
    pub options: RunOptions,
    /// The PATHs, less the solver.
    pub paths: Vec<PathBuf>,
    /// The solver, if it was given as a PATH.
    pub source: Option<PathBuf>,
}

impl Project {
    pub fn new(
        config_file: Option<&Path>,
        flags: &SuiteOptions,
        run_flags: &RunOptions,
        paths: &[PathBuf],
    ) -> Result<Self> {
        // The flag holds for `harness.toml` too.
        crate::text::set_encoding(run_flags.encoding());
        let (config, own_suite) = roots::project_of(config_file)?;
        crate::text::set_encoding(run_flags.encoding().or(config.run.encoding()));
        let languages = Languages::new(&config.layout.language)?;
        let layers = [flags, &config.top].into_iter();
        for options in layers.chain(config.layout.suite.values()) {
            if let Some(dialect) = &options.dialect {
                languages.check_dialect(dialect)?;
            }
        }

        let is_source = |path: &PathBuf| languages.of(path).is_some() && !path.is_dir();
        let (sources, mut paths): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_source);
        let mut flags = flags.clone();
        match (&sources[..], &flags.solver) {
            ([], _) => {}
            ([source], None) if source.exists() => flags.solver = Some(slashed(source).into()),
            ([source], None) => bail!("can't find {}", show_path(source)),
            ([.., last], _) => bail!(
                "{} would be a second solver; give one, or a folder of sources with -s",
                show_path(last)
            ),
        }

        let options = run_flags.clone().over(&config.run);
        if paths.is_empty() {
            paths.extend(own_suite);
        }
        Ok(Self {
            here: std::env::current_dir()
                .context("can't read the current folder; change to a folder that exists")?,
            options,
            config,
            languages: Arc::new(languages),
            flags,
            paths,
            source: sources.into_iter().next(),
        })
    }

    /// The problem that the command line or the top of the settings names.
    pub fn problem(&self) -> Option<&ProblemId> {
        let named = self
            .flags
            .problem
            .as_ref()
            .or(self.config.top.problem.as_ref());
        named?.0.as_ref()
    }

    /// For the commands that work on a jury's problem as it lies: the PATHs, and the named problem's folder.
    pub fn paths_with_problem(&self) -> Result<Vec<PathBuf>> {
        let mut paths = self.paths.clone();
        if let Some(problem) = self.problem()
            && (paths.is_empty() || self.flags.problem.is_some())
        {
            paths.push(Archive::new(&self.options).require(problem)?);
        }
        Ok(paths)
    }

    /// The options that apply to every suite.
    pub(super) fn top_options(&self) -> SuiteOptions {
        self.flags.clone().over(&self.config.top)
    }

    /// The solver, if the command line or the top of the settings names it as one source file.
    pub(super) fn named_source(&self) -> Option<PathBuf> {
        let spec = [&self.flags.solver, &self.config.top.solver];
        let spec = spec.into_iter().flatten().next()?;
        let path = self.here.join(&spec.base).join(&spec.text);
        let path = path.parent()?.real_path().ok()?.join(path.file_name()?);
        (path.is_file() && self.languages.of(&path).is_some()).then_some(path)
    }
}
