//! Refuses plain pairs that lie among a jury's files which nothing uses. Without those files, the
//! verdicts would not be the jury's.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::project::Project;
use super::solver::named_helpers;
use super::source::{paths_in, stem};
use crate::config::{Languages, Spec};
use crate::model::{Reason, Topic};
use crate::suite::formats::{is_contest_package, is_package};
use crate::suite::{LoosePairs, Selection, Suite};
use crate::text::{RealPath, as_word, read_text, show_path};

/// Where juries keep their cases, one folder below their programs and settings.
#[rustfmt::skip]
const DATA_FOLDERS: &[&str] = &[
    "data", "examples", "sample", "samples", "statement", "test", "testcases", "testdata", "tests",
];
const CHECKERS: &[&str] = &["check", "checker", "chk", "correttore", "spj"];
/// Where a program with a checker's name is a jury's, each with the protocol that the folder implies.
const CHECKER_FOLDERS: &[(&str, Option<&str>)] = &[
    ("check", Some("cms")),
    ("cor", Some("cms")),
    ("checker", None),
    ("files", None),
    ("interactor", None),
    ("managers", None),
];
const GENERATORS: &[&str] = &["gen", "generate", "generator", "generatore"];
const GENERATOR_FOLDERS: &[&str] = &["", "data", "gen", "generators", "managers", "tests"];

/// Beside one of these, a generator is for stress tests.
const BRUTES: &[&str] = &["brute", "bruteforce", "naive", "stress"];

pub fn refuse_unused(project: &Project, selection: &mut Selection) {
    let mut named = project.paths.clone();
    named.push(project.config.cases_folder());
    let unpacked = selection.unpacked.iter().map(|(_, place)| place.path());
    let unpacked: Vec<_> = unpacked.flat_map(RealPath::real_path).collect();
    let mut roots: Vec<_> = named.iter().flat_map(|path| path.real_path()).collect();
    roots.extend(unpacked.clone());
    let helpers = named_helpers(project);
    let seen = SeenFolders::default();
    for suite in &mut selection.suites {
        if suite.is_project() || suite.settings.skip.is_some() || is_package(&suite.folder) {
            continue;
        }
        let Ok(folder) = suite.folder.real_path() else {
            continue;
        };
        let search = JurySearch {
            project,
            suite,
            helpers: &helpers,
            seen: &seen,
            solver: suite.settings.solver.iter().flat_map(Spec::paths).collect(),
            is_in_zip: unpacked.iter().any(|place| folder.starts_with(place)),
        };
        let mut folders = problem_folders(&folder, &roots).into_iter();
        if let Some((file, reason)) = folders.find_map(|it| search.refusal(it, &folder)) {
            suite.refuse(&file, &reason);
        }
    }
}

/// `cases`, and the folders above it that are part of the same problem.
fn problem_folders<'a>(cases: &'a Path, roots: &[PathBuf]) -> Vec<&'a Path> {
    let mut folders = vec![cases];
    for inner in cases.ancestors().take(3) {
        let Some(outer) = inner.parent() else { break };
        let is_data = DATA_FOLDERS.iter().any(|name| inner.ends_with(name));
        if is_data || roots.iter().any(|root| outer.starts_with(root)) {
            folders.push(outer);
        }
    }
    folders
}

/// A jury's checker or interactor.
struct Checker {
    path: PathBuf,
    protocol: Option<&'static str>,
}

/// Thousands of suites may lie in one folder, which is read once for them all.
#[derive(Default)]
struct SeenFolders {
    sources: RefCell<HashMap<PathBuf, Vec<PathBuf>>>,
    has_only_samples: RefCell<HashMap<PathBuf, bool>>,
}

impl SeenFolders {
    fn sources(&self, folder: &Path, languages: &Languages) -> Vec<PathBuf> {
        let mut known = self.sources.borrow_mut();
        let entry = known.entry(folder.into());
        entry.or_insert_with(|| paths_in(folder, languages)).clone()
    }

    fn has_only_samples(&self, folder: &Path) -> bool {
        let mut known = self.has_only_samples.borrow_mut();
        let entry = known.entry(folder.into());
        *entry.or_insert_with(|| LoosePairs::in_folder(folder).are_samples())
    }
}

struct JurySearch<'a> {
    project: &'a Project,
    seen: &'a SeenFolders,
    suite: &'a Suite,
    /// The programs that some setting names.
    helpers: &'a [PathBuf],
    solver: Vec<PathBuf>,
    is_in_zip: bool,
}

impl JurySearch<'_> {
    /// The file in `folder` that keeps the pairs in `cases` from being judged, and why.
    fn refusal(&self, folder: &Path, cases: &Path) -> Option<(PathBuf, String)> {
        let are_named = self.suite.settings.patterns.is_some()
            || self.reason_for(Topic::Cases) == Some(Reason::Settings);
        let loose = || LoosePairs::in_folder(cases).how_to_judge();
        if is_contest_package(folder) {
            let reason = || {
                format!(
                    "the cases in {} are part of this package, so name the package. To judge them without its limits, checker and points, {}",
                    show_path(cases),
                    loose()
                )
            };
            return (!are_named).then(|| (folder.into(), reason()));
        }
        let mut checker = None;
        if self.reason_for(Topic::Comparison) == Some(Reason::Default) {
            checker = self.checker_in(folder);
        }
        if !are_named
            && !self.is_solvers_folder(folder)
            && let Some(generator) = self.generator_in(folder)
            && self.seen.has_only_samples(folder)
        {
            let mut reason = format!(
                "only the samples are here, so run this generator to make the other cases. To judge the samples alone, {}",
                loose()
            );
            if let Some(checker) = &checker {
                reason += &format!(
                    ". Also, {}: {}",
                    show_path(&checker.path),
                    self.about_checker(checker)
                );
            }
            return Some((generator, reason));
        }
        let reason = self.about_checker(checker.as_ref()?);
        Some((checker?.path, reason))
    }

    fn reason_for(&self, topic: Topic) -> Option<Reason> {
        let mut choices = self.suite.choices.iter();
        Some(choices.find(|choice| choice.topic == topic)?.reason)
    }

    /// Beside the solver, `gen.py` and `checker.py` are its author's own tools.
    fn is_solvers_folder(&self, folder: &Path) -> bool {
        // A command such as `java Main` names no file.
        if self.solver.is_empty() {
            return self.project.here.starts_with(folder);
        }
        self.solver.iter().any(|path| path.starts_with(folder))
    }

    /// The programs in `folder` that have one of these whole stems, and that no setting names.
    fn programs(&self, folder: &Path, stems: &[&str]) -> Vec<PathBuf> {
        let mut paths = self.seen.sources(folder, &self.project.languages);
        let scripts = stems.iter().map(|stem| folder.join(format!("{stem}.sh")));
        paths.extend(scripts.filter(|script| script.is_file()));
        paths.retain(|path| {
            stems.contains(&&*stem(path).to_lowercase())
                && path.real_path().is_ok_and(|it| !self.helpers.contains(&it))
        });
        paths
    }

    fn checker_in(&self, folder: &Path) -> Option<Checker> {
        let found = |path, protocol| Some(Checker { path, protocol });
        let stems = [CHECKERS, &["interactor"]].concat();
        let uses_testlib = |path: &Path| read_text(path).is_ok_and(|it| it.contains("testlib.h"));
        for path in self.programs(folder, &stems) {
            if uses_testlib(&path) {
                return found(path, Some("testlib"));
            }
            // `check.py` may as well be a solver, or a script that runs one.
            let is_plain = ["checker", "interactor"].contains(&&*stem(&path));
            if is_plain && !self.is_solvers_folder(folder) {
                return found(path, None);
            }
        }
        for &(name, protocol) in CHECKER_FOLDERS {
            let mut paths = self.programs(&folder.join(name), &stems);
            paths.retain(|path| !self.solver.iter().any(|own| path.starts_with(own)));
            match paths.pop() {
                Some(path) if protocol.is_none() && uses_testlib(&path) => {
                    return found(path, Some("testlib"));
                }
                Some(path) if !self.is_solvers_folder(folder) => return found(path, protocol),
                _ => {}
            }
        }
        let validators = ["output_validator", "output_validators"].map(|name| folder.join(name));
        let holds_files = |path: &PathBuf| path.read_dir().is_ok_and(|mut it| it.next().is_some());
        found(validators.into_iter().find(holds_files)?, Some("icpc"))
    }

    fn generator_in(&self, folder: &Path) -> Option<PathBuf> {
        let is_own = folder.starts_with(self.project.config.cases_folder());
        if is_own || !self.programs(folder, BRUTES).is_empty() {
            return None;
        }
        let mut folders = GENERATOR_FOLDERS.iter().map(|name| folder.join(name));
        folders.find_map(|inner| self.programs(&inner, GENERATORS).pop())
    }

    fn about_checker(&self, checker: &Checker) -> String {
        let role = match &*stem(&checker.path) {
            "interactor" => "interactor",
            _ => "checker",
        };
        let option = match self.is_in_zip {
            true => format!("unpack the zip and name it with --{role}"),
            false => format!("add --{role}{}", as_word(&checker.path)),
        };
        let protocol = match checker.protocol {
            Some(protocol) => format!(" --protocol {protocol}"),
            None => ", with the --protocol that it follows".into(),
        };
        format!(
            "no setting names this {role}. To use it, {option}{protocol}. To judge without it, add --compare lines"
        )
    }
}
