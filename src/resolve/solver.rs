//! Chooses each suite's solver, where neither the command line nor the settings name one.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::ambiguity::{Ambiguity, OpenChoice};
use super::project::Project;
use super::source::{has_helper_name, has_solver_name, paths_in, stem};
use super::{candidates, contest};
use crate::config::{Spec, SuiteOptions};
use crate::model::{Choice, Reason, Topic};
use crate::suite::{Selection, Suite, is_package};
use crate::text::{RealPath, quote, read_text, show, show_file_name, show_path, words};

/// The files in `folder` and under its `src/` that could be the solver.
pub fn candidates_in(project: &Project, folder: &Path) -> Vec<PathBuf> {
    let mut paths = paths_in(folder, &project.languages);
    let manifest = read_text(&folder.join("Cargo.toml")).ok();
    if manifest.is_some() {
        paths.retain(|path| !path.ends_with("build.rs"));
    }
    if !manifest.is_some_and(|text| is_our_manifest(&text)) {
        let below = WalkDir::new(folder.join("src")).max_depth(6);
        for entry in below.sort_by_file_name().into_iter().flatten() {
            if entry.file_type().is_dir() {
                paths.extend(paths_in(entry.path(), &project.languages));
            }
        }
    }
    if paths.is_empty() {
        return paths;
    }
    let options = project.top_options();
    let named = named_helpers(project);
    let is_helper = |path: &PathBuf| {
        has_helper_name(path) || path.real_path().is_ok_and(|real| named.contains(&real))
    };
    let function = options.function.as_ref().map(|name| name.0.as_str());
    // A helper's own modules are no candidates, so the helpers go last.
    let mut found = candidates::solvers(&paths, function, &project.languages);
    found.retain(|path| !is_helper(path));
    if found.is_empty() {
        paths.retain(|path| !is_helper(path));
        return candidates::solvers(&paths, function, &project.languages);
    }
    found
}

/// In our own repository, `src/` holds the harness and its engines, and nobody's solution.
fn is_our_manifest(text: &str) -> bool {
    let manifest: toml::Table = text.parse().unwrap_or_default();
    let name = manifest.get("package").and_then(|it| it.get("name"));
    name.and_then(toml::Value::as_str) == Some(env!("CARGO_PKG_NAME"))
}

/// The files that some setting names as a checker, a generator or the like.
pub fn named_helpers(project: &Project) -> Vec<PathBuf> {
    let config = &project.config;
    let layers = [&project.flags, &config.top].into_iter();
    let mut paths: Vec<_> = layers
        .chain(config.layout.suite.values())
        .flat_map(SuiteOptions::helper_paths)
        .collect();
    let template = config.layout.template.as_ref();
    paths.extend(template.and_then(|name| config.folder.join(name).real_path().ok()));
    paths
}

/// Gives a solver to each suite that lacks one. A suite with no source is left to its engine.
pub fn choose(project: &Project, selection: &mut Selection) -> Result<()> {
    let is_open = |suite: &Suite| {
        suite.settings.solver.is_none() && suite.settings.skip.is_none() && !suite.is_refused
    };
    if !selection.suites.iter().any(is_open) {
        return Ok(());
    }
    let search = SolverSearch::new(project, &selection.suites);
    for suite in selection.suites.iter_mut().filter(|suite| is_open(suite)) {
        let (paths, place) = search.candidates(suite);
        match Ambiguity::check(OpenChoice::Solver, paths) {
            Ok(Some(path)) => {
                let reason = match place {
                    SearchedFolder::Namesake => Reason::ProblemName,
                    SearchedFolder::OwnFolder | SearchedFolder::Top => Reason::OnlyCandidate,
                };
                assign(suite, &path, reason);
                selection.is_found = true;
            }
            Ok(None) => fall_back_on_engine(project, suite)?,
            Err(ambiguity) if search.is_alone || place == SearchedFolder::Top => {
                return Err(ambiguity.into());
            }
            Err(ambiguity) => {
                // The other suites are still judged. This one must not fall back on its engine.
                let warning = format!("in {}, {ambiguity}", show(&suite.name));
                selection.warnings.push(warning);
                suite.settings.engine = None;
            }
        }
    }
    Ok(())
}

pub fn assign(suite: &mut Suite, source: &Path, reason: Reason) {
    let spec = Spec::of_file(source);
    let choice = Choice::new(Topic::Solver, show_file_name(&spec.text), reason);
    suite.choices.push(choice);
    suite.settings.solver = Some(spec);
}

fn fall_back_on_engine(project: &Project, suite: &mut Suite) -> Result<()> {
    let Some(engine) = suite.settings.engine else {
        return Ok(());
    };
    let reason = match project.flags.engine {
        Some(_) => Reason::CommandLine,
        None => Reason::NoSource,
    };
    if reason == Reason::NoSource
        && let Some(path) = overlooked_source(&project.here)
    {
        let (path, engine) = (show_path(&path), engine.name());
        bail!(
            "is {path} your solver? To judge it, give -s {}. To judge the built-in engine, give --engine {engine}",
            quote(&path)
        );
    }
    let name = format!("built-in engine {}", engine.name());
    suite.choices.push(Choice::new(Topic::Solver, name, reason));
    Ok(())
}

/// A file that is named like a solver, though it lies one folder down or is in a language that we lack.
/// The engine's pass would be taken for its own.
fn overlooked_source(top: &Path) -> Option<PathBuf> {
    const NOT_CODE: &[&str] = &[
        "md", "txt", "pdf", "log", "in", "out", "ans", "o", "class", "toml",
    ];
    let is_code = |path: &Path| {
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        !ending.is_empty() && !NOT_CODE.contains(&&*ending)
    };
    if read_text(&top.join("Cargo.toml")).is_ok_and(|text| is_our_manifest(&text)) {
        return None;
    }
    let walk = WalkDir::new(top).min_depth(1).max_depth(2);
    let visible = walk
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths = visible.flatten().map(walkdir::DirEntry::into_path);
    paths.find(|path| has_solver_name(path) && is_code(path) && path.is_file())
}

/// Where a suite's candidates were found.
#[derive(Clone, Copy, PartialEq)]
enum SearchedFolder {
    OwnFolder,
    /// At the top, under the suite's name.
    Namesake,
    /// At the top, where they serve every suite.
    Top,
}

/// What is known of the whole project, for the search in each suite.
struct SolverSearch<'a> {
    project: &'a Project,
    /// The candidates in the current folder, or else beside the settings.
    at_top: Vec<PathBuf>,
    /// Those are all named by a letter, as in a contest.
    are_letters: bool,
    is_alone: bool,
    has_namesakes: bool,
    some_suite_has_a_solver: bool,
}

impl<'a> SolverSearch<'a> {
    fn new(project: &'a Project, suites: &[Suite]) -> Self {
        let mut at_top = candidates_in(project, &project.here);
        if at_top.is_empty() && project.here != project.config.folder {
            at_top = candidates_in(project, &project.config.folder);
        }
        Self {
            project,
            are_letters: at_top.iter().all(|path| contest::is_letter(&stem(path))),
            is_alone: suites.len() == 1,
            has_namesakes: suites.iter().any(|it| !namesakes(&at_top, it).is_empty()),
            some_suite_has_a_solver: suites
                .iter()
                .any(|it| it.settings.solver.is_some() && !it.is_refused),
            at_top,
        }
    }

    fn candidates(&self, suite: &Suite) -> (Vec<PathBuf>, SearchedFolder) {
        let project = self.project;
        let is_package = is_package(&suite.folder);
        // The programs in a package are the jury's.
        if project.flags.engine.is_some() || is_package && project.here.starts_with(&suite.folder) {
            return (Vec::new(), SearchedFolder::Top);
        }
        let mut own = Vec::new();
        if !is_package {
            own = candidates_in(project, &suite.folder);
        }
        let is_in_cases = suite
            .folder
            .starts_with(project.config.folder.join("cases"));
        let shares_top = self.is_alone && is_in_cases;
        if !own.is_empty() && !shares_top {
            return (own, SearchedFolder::OwnFolder);
        }
        // With one problem, a name says little: `cases/sum/` may be solved by `sum.py` or by `main.py`.
        if self.has_namesakes && (!self.is_alone || self.are_letters) {
            return (namesakes(&self.at_top, suite), SearchedFolder::Namesake);
        }
        // `B.py` is not meant for `cases/A/` and `cases/C/`.
        let is_for_another = self.some_suite_has_a_solver || !self.is_alone && self.are_letters;
        if is_for_another && suite.settings.engine.is_none() {
            return (own, SearchedFolder::OwnFolder);
        }
        own.retain(|path| !self.at_top.contains(path));
        ([self.at_top.clone(), own].concat(), SearchedFolder::Top)
    }
}

fn namesakes(paths: &[PathBuf], suite: &Suite) -> Vec<PathBuf> {
    let name = words(&suite.name);
    let found = paths.iter().filter(|path| words(&stem(path)) == name);
    found.cloned().collect()
}
