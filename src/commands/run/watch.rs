//! `--watch`. It polls, since no events come from a Windows drive under WSL or
//! from a network share.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use crate::build::{BuildPlan, FOREIGN, Role};
use crate::commands::project::Project;
use crate::config::{FILE_NAME, Languages, Patterns};
use crate::judge::{PreparedSuite, Solver};
use crate::process::interrupt;
use crate::suite::{Selection, fits_patterns, looks_like_case};
use crate::text::name_below;
use crate::unpack::is_clutter;

const POLL: Duration = Duration::from_millis(100);

/// Each file's size and date. A folder has none, since its date changes with any file in it.
type Listing = HashMap<PathBuf, Option<(u64, SystemTime)>>;

fn list(folder: &Path, depth: usize) -> Listing {
    let entries = WalkDir::new(folder).follow_links(true).max_depth(depth);
    let mut listing = Listing::new();
    for entry in entries.into_iter().flatten() {
        let file = entry.path().metadata().ok().filter(|it| it.is_file());
        let stamp = file.and_then(|file| Some((file.len(), file.modified().ok()?)));
        listing.insert(entry.into_path(), stamp);
    }
    listing
}

/// Waits for a change to any file that a run depends on.
pub struct Watcher {
    /// Each folder, how deep it is listed, and its last listing.
    polled: Vec<(PathBuf, usize, Listing)>,
    files: HashSet<PathBuf>,
    /// Any case, code or settings below these counts.
    folders: BTreeSet<PathBuf>,
    /// The files' folders, since an editor may save by renaming.
    parents: HashSet<PathBuf>,
    patterns: Vec<Patterns>,
    languages: Arc<Languages>,
}

impl Watcher {
    pub fn new(languages: Arc<Languages>) -> Self {
        Self {
            polled: Vec::new(),
            files: HashSet::new(),
            folders: BTreeSet::new(),
            parents: HashSet::new(),
            patterns: Vec::new(),
            languages,
        }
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
            if !covered {
                self.poll(&path, usize::MAX);
                self.folders.insert(path);
            }
            return;
        }
        if let Some(parent) = path.parent()
            && !covered
            && self.parents.insert(parent.into())
        {
            self.poll(parent, 1);
        }
        self.files.insert(path);
    }

    fn poll(&mut self, folder: &Path, depth: usize) {
        self.polled
            .push((folder.into(), depth, list(folder, depth)));
    }

    /// The paths that have come, gone or changed since the last listing.
    fn changes(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for (folder, depth, last) in &mut self.polled {
            let mut before = std::mem::replace(last, list(folder, *depth));
            for (path, stamp) in last {
                if before.remove(path) != Some(*stamp) {
                    changed.push(path.clone());
                }
            }
            changed.extend(before.into_keys());
        }
        changed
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
    pub fn wait(&mut self) {
        let mut changed = false;
        while !interrupt::requested() {
            let began = Instant::now();
            let moving = self.changes().iter().any(|path| self.matters(path));
            if changed && !moving {
                break;
            }
            changed |= moving;
            std::thread::sleep((began.elapsed() * 10).clamp(POLL, 10 * POLL));
        }
    }
}
