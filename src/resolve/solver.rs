//! Chooses each suite's solver, where neither the command line nor the settings name one.

use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::ambiguity::{Ambiguity, Question};
use super::project::Project;
use super::source::{paths_in, stem};
use super::{candidates, contest};
use crate::config::{Spec, SuiteOptions};
use crate::model::{Choice, Reason, Topic};
use crate::suite::{Collection, Suite, is_package};
use crate::text::{RealPath, show, words};

/// A file is a helper if this is its whole stem, in any case and without `_` or `-`.
#[rustfmt::skip]
const HELPERS: &[&str] = &[
    "gen", "generator", "generate", "brute", "bruteforce", "naive", "checker", "validator", "interactor", "stress",
    "template",
];

/// The files in `folder` and under its `src/` that could be the solver.
pub fn candidates_in(project: &Project, folder: &Path) -> Vec<PathBuf> {
    let mut paths = paths_in(folder, &project.languages);
    if folder.join("Cargo.toml").exists() {
        paths.retain(|path| !path.ends_with("build.rs"));
    }
    let below = WalkDir::new(folder.join("src")).max_depth(6);
    for entry in below.sort_by_file_name().into_iter().flatten() {
        if entry.file_type().is_dir() {
            paths.extend(paths_in(entry.path(), &project.languages));
        }
    }
    if paths.is_empty() {
        return paths;
    }
    let options = project.top_options();
    let named = named_helpers(project);
    let is_helper = |path: &PathBuf| {
        let name = stem(path).to_lowercase().replace(['_', '-'], "");
        HELPERS.contains(&&*name) || path.real_path().is_ok_and(|real| named.contains(&real))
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

/// The files that some setting names as a checker, a generator or the like.
fn named_helpers(project: &Project) -> Vec<PathBuf> {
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
pub fn choose(project: &Project, collection: &mut Collection) -> Result<()> {
    let is_open = |suite: &Suite| suite.settings.solver.is_none() && suite.settings.skip.is_none();
    if !collection.suites.iter().any(is_open) {
        return Ok(());
    }
    let search = Search {
        project,
        at_top: candidates_in(project, &project.config.folder),
        is_alone: collection.suites.len() == 1,
        all_are_open: collection.suites.iter().all(is_open),
    };
    let has_namesakes = collection
        .suites
        .iter()
        .any(|suite| !search.namesakes(suite).is_empty());
    for suite in collection.suites.iter_mut().filter(|suite| is_open(suite)) {
        let (paths, reason) = search.candidates(suite, has_namesakes);
        match Ambiguity::check(Question::Solver, paths) {
            Ok(Some(path)) => {
                assign(suite, &path, reason);
                collection.is_found = true;
            }
            Ok(None) => note_engine(project, suite),
            Err(ambiguity)
                if search.is_alone
                    || reason == Reason::OnlyCandidate
                        && !has_namesakes
                        && ambiguity.candidates == search.at_top =>
            {
                return Err(ambiguity.into());
            }
            Err(ambiguity) => {
                // The other suites are still judged. This one must not fall back on its engine.
                let warning = format!("in {}, {ambiguity}", show(&suite.name));
                collection.warnings.push(warning);
                suite.settings.engine = None;
            }
        }
    }
    Ok(())
}

pub fn assign(suite: &mut Suite, source: &Path, reason: Reason) {
    let spec = Spec::of_file(source);
    let choice = Choice::new(Topic::Solver, show(&spec.text), reason);
    suite.choices.push(choice);
    suite.settings.solver = Some(spec);
}

fn note_engine(project: &Project, suite: &mut Suite) {
    if let Some(engine) = suite.settings.engine {
        let reason = match project.flags.engine {
            Some(_) => Reason::CommandLine,
            None => Reason::NoSource,
        };
        let name = format!("built-in engine {}", engine.name());
        suite.choices.push(Choice::new(Topic::Solver, name, reason));
    }
}

struct Search<'a> {
    project: &'a Project,
    /// The candidates beside the settings.
    at_top: Vec<PathBuf>,
    is_alone: bool,
    all_are_open: bool,
}

impl Search<'_> {
    fn namesakes(&self, suite: &Suite) -> Vec<PathBuf> {
        let name = words(&suite.name);
        let found = self.at_top.iter().filter(|path| words(&stem(path)) == name);
        found.cloned().collect()
    }

    /// The files that could solve `suite`, and the reason that would choose a lone one.
    fn candidates(&self, suite: &Suite, has_namesakes: bool) -> (Vec<PathBuf>, Reason) {
        let project = self.project;
        if project.flags.engine.is_some() {
            return (Vec::new(), Reason::CommandLine);
        }
        // The programs in a package are the jury's.
        let is_jurys = is_package(&suite.folder);
        let mut own = Vec::new();
        if !is_jurys {
            own = candidates_in(project, &suite.folder);
        }
        let is_under_top = suite
            .folder
            .starts_with(project.config.folder.join("cases"));
        if !own.is_empty() && !(self.is_alone && is_under_top) {
            return (own, Reason::OnlyCandidate);
        }
        // With one problem, a name says little: `cases/sum/` may be solved by `sum.py` or by `main.py`.
        if has_namesakes && (!self.is_alone || self.at_top.iter().all(|path| is_lettered(path))) {
            return (self.namesakes(suite), Reason::ProblemName);
        }
        let is_inside_package = is_jurys && project.here.starts_with(&suite.folder);
        // `B.py` is not meant for `cases/A/` and `cases/C/`.
        let is_for_another = !self.is_alone
            && self.at_top.iter().all(|path| is_lettered(path))
            && suite.settings.engine.is_none();
        if is_inside_package
            || is_for_another
            || !self.all_are_open && suite.settings.engine.is_none()
        {
            return (own, Reason::OnlyCandidate);
        }
        let mut found = self.at_top.clone();
        if project.here != project.config.folder {
            let here = candidates_in(project, &project.here);
            if !here.is_empty() {
                found = here;
            }
        }
        own.retain(|path| !found.contains(path));
        found.extend(own);
        (found, Reason::OnlyCandidate)
    }
}

fn is_lettered(path: &Path) -> bool {
    contest::is_letter(&stem(path))
}
