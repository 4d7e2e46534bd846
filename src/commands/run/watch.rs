//! `--watch`. It uses the polling watcher, since no events come from a Windows drive under WSL or
//! from a network share.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::{Event, PollWatcher, RecursiveMode, Watcher as _};

use crate::build::{BuildPlan, FOREIGN, Role};
use crate::commands::project::Project;
use crate::config::{FILE_NAME, Languages, Patterns};
use crate::judge::{PreparedSuite, Solver};
use crate::process::interrupt;
use crate::suite::{Selection, fits_patterns, looks_like_case};
use crate::text::name_below;
use crate::unpack::is_clutter;

const POLL: Duration = Duration::from_millis(100);

/// Waits for a change to any file that a run depends on.
pub struct Watcher {
    poller: PollWatcher,
    events: Receiver<notify::Result<Event>>,
    files: HashSet<PathBuf>,
    /// Any case, code or settings below these counts.
    folders: BTreeSet<PathBuf>,
    /// The files' folders, since an editor may save by renaming.
    parents: HashSet<PathBuf>,
    patterns: Vec<Patterns>,
    languages: Arc<Languages>,
}

impl Watcher {
    pub fn new(languages: Arc<Languages>) -> Result<Self> {
        let (sender, events) = channel();
        let poller = PollWatcher::new(sender, notify::Config::default().with_manual_polling())?;
        Ok(Self {
            poller,
            events,
            files: HashSet::new(),
            folders: BTreeSet::new(),
            parents: HashSet::new(),
            patterns: Vec::new(),
            languages,
        })
    }

    pub fn add_project(&mut self, project: &Project) {
        let config = &project.config;
        self.add(config.file.as_deref().unwrap_or(FILE_NAME.as_ref()));
        for spec in project.flags.solver.iter().chain(&config.top.solver) {
            self.add(&spec.base.join(&spec.text));
        }
        if project.paths.is_empty() {
            self.add(&config.cases_folder());
            // A source that is saved beside the settings may be the solver.
            self.add(FILE_NAME.as_ref());
        }
        for path in &project.paths {
            self.add(path);
        }
        self.patterns = Vec::from_iter(project.flags.clone().over(&config.top).patterns());
    }

    pub fn add_cases(&mut self, selection: &Selection) {
        for path in &selection.watched {
            self.add(path);
        }
        for suite in &selection.suites {
            self.patterns.extend(suite.settings.patterns.clone());
        }
    }

    /// Watches the solvers, and each suite's checker or interactor.
    pub fn add_programs(&mut self, solvers: &[Solver], suites: &[PreparedSuite]) {
        let judges = suites.iter().flat_map(|suite| &suite.builds);
        for build in solvers.iter().filter_map(Solver::build).chain(judges) {
            self.add_program(&build.plan);
        }
    }

    fn add_program(&mut self, plan: &BuildPlan) {
        let is_named = |path: &Path| {
            plan.allowed
                .read
                .iter()
                .any(|own| own.file_name() == path.file_name())
        };
        for (path, role) in &plan.reads {
            match role {
                Role::Source | Role::Named | Role::Library | Role::Provided => self.add(path),
                Role::Module if path.is_file() => self.add(path),
                // A file that merely lies in a granted folder may be our own log.
                Role::Granted if path.is_dir() || is_named(path) => self.add(path),
                _ => {}
            }
        }
    }

    fn add(&mut self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else {
            return;
        };
        let covered = path.ancestors().any(|above| self.folders.contains(above));
        if path.is_dir() {
            if !covered && self.poller.watch(&path, RecursiveMode::Recursive).is_ok() {
                self.folders.insert(path);
            }
            return;
        }
        if let Some(parent) = path.parent()
            && !covered
            && self.parents.insert(parent.into())
        {
            _ = self.poller.watch(parent, RecursiveMode::NonRecursive);
        }
        self.files.insert(path);
    }

    fn matters(&self, path: &Path) -> bool {
        if self.files.contains(path) {
            return true;
        }
        let folder = path
            .ancestors()
            .skip(1)
            .filter(|above| self.folders.contains(*above))
            .last();
        let name = name_below(folder.or(path.parent()).unwrap_or(path), path);
        if name
            .split('/')
            .any(|part| is_clutter(part) || FOREIGN.contains(&part))
        {
            return folder.is_some() && path.ends_with(".timelimit");
        }
        // A report may be JSON too.
        let is_code = !name.ends_with(".json")
            && self
                .languages
                .0
                .iter()
                .any(|language| language.may_include(path));
        let is_settings = path.ends_with(FILE_NAME) || name.ends_with(".yaml");
        let is_case = looks_like_case(&name)
            || name.split('/').any(crate::suite::is_companion)
            || self
                .patterns
                .iter()
                .any(|patterns| fits_patterns(&name, patterns));
        is_code || folder.is_some() && (is_settings || is_case)
    }

    /// Returns once something has changed and then nothing moves, since a save may be several steps.
    pub fn wait(&self) -> Result<()> {
        let mut changed = false;
        while !interrupt::requested() {
            let began = Instant::now();
            self.poller.poll_blocking()?;
            let paths: Vec<_> = self
                .events
                .try_iter()
                .flatten()
                .flat_map(|event| event.paths)
                .collect();
            let moving = paths.iter().any(|path| self.matters(path));
            if changed && !moving {
                break;
            }
            changed |= moving;
            std::thread::sleep((began.elapsed() * 10).clamp(POLL, 10 * POLL));
        }
        Ok(())
    }
}
