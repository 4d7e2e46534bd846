//! What most commands start with: the flags laid over the project's settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;

use crate::build::Secrets;
use crate::config::{Config, Languages, RunOptions, SuiteOptions};
use crate::judge::{Judge, Progress};
use crate::jury::Purpose;
use crate::model::Protection;
use crate::process::interrupt;
use crate::suite::{self, Collection, Suite};
use crate::terminal::Console;
use crate::text::{quote, show_path};

#[derive(Args)]
pub struct PathsAndOptions {
    /// Folders, zips or input files [default: cases/]. A source file among them is the solver
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub options: SharedOptions,
}

/// All the options of `run`. Each other command takes a part of them.
#[derive(Args, Clone, Default)]
pub struct SharedOptions {
    /// The settings [default: the nearest harness.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub suite: SuiteOptions,
    #[command(flatten)]
    pub run: RunOptions,
}

pub struct Project {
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
    pub fn load(common: &SharedOptions, paths: &[PathBuf]) -> Result<Self> {
        crate::terminal::set_color(common.run.color);
        let (config, own_suite) = suite::project_of(common.config.as_deref())?;
        let languages = Languages::new(&config.layout.language)?;
        let (sources, mut paths): (Vec<_>, Vec<_>) = paths
            .iter()
            .cloned()
            .partition(|path| languages.of(path).is_some() && !path.is_dir());
        let mut flags = common.suite.clone();
        let suites = [&flags, &config.top]
            .into_iter()
            .chain(config.layout.suite.values());
        suites
            .flat_map(|options| &options.dialect)
            .try_for_each(|name| languages.check_dialect(name))?;
        match (&sources[..], &flags.solver) {
            ([], _) => {}
            ([source], None) if source.exists() => {
                flags.solver = Some(crate::text::slashed(source).into())
            }
            ([source], None) => bail!("can't find {}", show_path(source)),
            ([.., last], _) => bail!(
                "{} would be a second solver; give one, or a folder of sources with -s",
                show_path(last)
            ),
        }
        let options = common.run.clone().over(&config.run);
        if let Some(problem) = options
            .problem
            .as_ref()
            .filter(|_| paths.is_empty() || common.run.problem.is_some())
        {
            paths.push(super::problem::find(problem, options.archive.as_ref())?);
        }
        if paths.is_empty() {
            paths.extend(own_suite);
        }
        Ok(Self {
            options,
            config,
            languages: Arc::new(languages),
            flags,
            paths,
            source: sources.into_iter().next(),
        })
    }

    /// From here on, a signal winds the command down, so that temporary files are cleared away.
    pub fn discover(&self, console: &Console) -> Result<Collection> {
        interrupt::catch()?;
        let collection = self.named_cases()?;
        console.warn_all(&collection.warnings);
        Ok(collection)
    }

    pub(super) fn named_cases(&self) -> Result<Collection> {
        suite::discover(&self.paths, &self.config, &self.flags, &self.options)
    }

    /// The option that names the solver, if it was given as a PATH.
    pub fn solver_option(&self) -> String {
        self.source
            .iter()
            .map(|source| format!(" -s{}", as_word(source)))
            .collect()
    }

    /// The cases, with those that only running a program can show, and what judges them.
    pub fn open(
        &self,
        console: &Console,
        purpose: Purpose,
    ) -> Result<(Collection, Judge, Vec<Protection>)> {
        self.complete(self.discover(console)?, console, purpose)
    }

    pub fn complete(
        &self,
        mut collection: Collection,
        console: &Console,
        purpose: Purpose,
    ) -> Result<(Collection, Judge, Vec<Protection>)> {
        let judge = self.judge(&collection)?;
        let sandbox = check_sandbox(&judge, console, runs_programs(&collection))?;
        crate::jury::complete(&judge, &mut collection, purpose, console)?;
        Ok((collection, judge, sandbox))
    }

    pub fn judge(&self, collection: &Collection) -> Result<Judge> {
        let mut judge = Judge::new(
            &self.config.folder,
            self.languages.clone(),
            &self.options,
            collection,
            Secrets::default(),
            &crate::diagnose::UsualHints,
        )?;
        judge.by_name.is_usual = true;
        judge.builder.is_unrecorded = self.options.json.is_none();
        Ok(judge)
    }
}

/// A path as one more word of a command to copy.
pub fn as_word(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = crate::text::slashed(path.strip_prefix(here).unwrap_or(path));
    let guard = if path.is_empty() || path.starts_with('-') {
        "./"
    } else {
        ""
    };
    format!(" {}", quote(&format!("{guard}{path}")))
}

/// The protections in force. It is asked before anything is compiled, and only if a program will run.
pub fn check_sandbox(judge: &Judge, console: &Console, needed: bool) -> Result<Vec<Protection>> {
    let (held, lack) = if needed {
        judge.sandbox()?
    } else {
        Default::default()
    };
    lack.inspect(|lack| console.warn(lack));
    Ok(held)
}

fn runs_programs(collection: &Collection) -> bool {
    collection.suites.iter().any(
        |Suite {
             settings: one,
             jury,
             ..
         }| {
            jury.reference.is_some()
                || !jury.solutions.is_empty()
                || one.solver.is_some()
                || one.checker.is_some()
                || one.interactor.is_some()
                || !one.wrong.is_empty()
        },
    )
}

impl Progress for Console {
    fn begin(&self, doing: &'static str, pieces: usize) {
        self.begin_progress(doing, pieces);
    }

    fn advance(&self) {
        Console::advance(self);
    }
}
