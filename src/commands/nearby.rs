//! A learner's folder as it lies: the cases and the solver that nobody has named.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::contest::{self, stem};
use super::project::{Project, as_word};
use crate::build::{Habits, programs_in};
use crate::config::Spec;
use crate::process::interrupt;
use crate::suite::{self, Collection, Problem, Suite, is_package};
use crate::terminal::Console;
use crate::text::{RealPath, count, name_below, read_text, show, show_path, tokens, words};

/// A program so called is not the solver, unless it is the only one.
#[rustfmt::skip]
const HELPERS: &[&str] = &[
    "gen", "generator", "generate", "brute", "bruteforce", "naive", "checker", "check", "validator", "interactor",
    "stress", "template",
];

impl Project {
    /// As `discover`, and where that leaves the cases or the solver open, those that lie here.
    pub fn find(&self, console: &Console) -> Result<Collection> {
        interrupt::catch()?;
        let mut collection = self.find_cases()?;
        self.add_solvers(&mut collection)?;
        if collection.is_guessed {
            self.drop_own_outputs(&mut collection);
            choice(&collection)
                .filter(|_| !self.options.quiet)
                .inspect(|choice| console.note(choice));
        }
        console.warn_all(&collection.warnings);
        Ok(collection)
    }

    pub fn find_cases(&self) -> Result<Collection> {
        Ok(match (&self.paths[..], self.named_cases()) {
            ([], _) if suite::is_homeless(&self.config) => self.around_here()?,
            (_, Ok(found))
                if found
                    .suites
                    .iter()
                    .any(|suite| !lacks_solver(suite) || is_package(&suite.folder)) =>
            {
                found
            }
            ([folder], found)
                if folder.is_dir()
                    && !folder.real_path()?.starts_with(self.config.cases_folder()) =>
            {
                let (problems, found) =
                    match (self.problems_at_or_below(&folder.real_path()?), found) {
                        (Err(_), Err(plainer)) => return Err(plainer),
                        (problems, found) => (problems?, found),
                    };
                let is_better = problems.iter().any(|problem| problem.solver.is_some())
                    || found.is_err() && !problems.is_empty();
                if is_better {
                    self.collect(&problems)?
                } else {
                    found?
                }
            }
            (_, found) => found?,
        })
    }

    fn collect(&self, problems: &[Problem]) -> Result<Collection> {
        suite::discover_problems(problems, &self.config, &self.flags, &self.options)
    }

    /// The solver, if it is named as one source.
    fn named_source(&self) -> Option<PathBuf> {
        let spec = self
            .flags
            .solver
            .as_ref()
            .or(self.config.top.solver.as_ref())?;
        let path = std::path::absolute(spec.base.join(&spec.text)).ok()?;
        let path = path.parent()?.real_path().ok()?.join(path.file_name()?);
        (path.is_file() && self.languages.of(&path).is_some()).then_some(path)
    }

    fn has_solver(&self) -> bool {
        [&self.flags, &self.config.top]
            .iter()
            .any(|options| options.solver.is_some() || options.engine.is_some())
    }

    /// Beside the source, and from there up to the current folder.
    fn around_here(&self) -> Result<Collection> {
        let (here, source) = (std::env::current_dir()?, self.named_source());
        let above = source.iter().flat_map(|source| source.ancestors().skip(1));
        let mut above: Vec<_> = above
            .enumerate()
            .take_while(|(nth, folder)| *nth == 0 || folder.starts_with(&here))
            .map(|(_, folder)| folder)
            .collect();
        above.extend(
            here.ancestors()
                .skip_while(|folder| !folder.ends_with("src"))
                .nth(1)
                .filter(|_| here.ends_with("src") || here.ends_with("src/bin")),
        );
        above.retain(|folder| *folder != here);
        for folder in above {
            if let problems @ [_, ..] = &self.problems_at(folder, "")?[..] {
                return self.collect(problems);
            }
        }
        match &self.problems_at_or_below(&here)?[..] {
            [] => bail!(
                "there are no cases{} here: no cases/, test/ or tests/, and no pair such as 1.in and 1.out. Paste one with `harness add`, name their folder, or give --problem boj/1000",
                source
                    .iter()
                    .map(|path| format!(" for {}", show_path(path)))
                    .collect::<String>()
            ),
            problems => self.collect(problems),
        }
    }

    /// With no case in it, each of its folders that has a program may be a problem.
    fn problems_at_or_below(&self, folder: &Path) -> Result<Vec<Problem>> {
        let mut problems = self.problems_at(folder, "")?;
        if problems.is_empty() && self.flags.solver.is_none() && self.named_source().is_none() {
            for inner in suite::subfolders(folder)?.iter().take(2000) {
                if !self.programs(inner).is_empty() {
                    problems.extend(
                        self.problems_at(inner, &format!("{}/", name_below(folder, inner)))?,
                    );
                }
            }
        }
        Ok(problems)
    }

    fn problems_at(&self, folder: &Path, prefix: &str) -> Result<Vec<Problem>> {
        let (named, mut problems) = (self.named_source(), Vec::new());
        let cases_at = |place: &Path| suite::cases_at(place, &self.config, &self.flags);
        let kept = suite::kept_by_tools(folder);
        for (source, file) in &kept {
            if named.as_ref().is_none_or(|named| named == source) && !cases_at(file)?.is_empty() {
                let has_twin = kept
                    .iter()
                    .any(|(other, _)| other != source && stem(other) == stem(source));
                let name = format!(
                    "{prefix}{}",
                    if has_twin {
                        name_below(folder, source)
                    } else {
                        stem(source)
                    }
                );
                problems.push(Problem {
                    prefix: format!("{name}/"),
                    name,
                    place: file.clone(),
                    solver: Some(source.clone()),
                    ..Problem::default()
                });
            }
        }
        if problems.len() > 1 && self.flags.solver.is_some() {
            bail!(
                "{} has cases for {}; name the one to judge as a source file",
                show_path(folder),
                count(problems.len(), "source")
            );
        }
        if !problems.is_empty() {
            return Ok(problems);
        }
        let mut programs = self.programs(folder);
        programs.extend(named.clone().filter(|named| !programs.contains(named)));
        let whole = Problem {
            name: folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            place: folder.into(),
            prefix: prefix.into(),
            ..Problem::default()
        };
        let cases = cases_at(folder)?;
        let lone = if let [only] = &programs[..] {
            Some(only.clone())
        } else {
            None
        };
        // Where many programs share a folder of inputs, each names its own.
        if let Some(input) = named
            .as_ref()
            .or(lone.as_ref())
            .and_then(|source| self.opened_by(source, folder))
        {
            let whole = Problem {
                solver: lone.clone(),
                ..whole.clone()
            };
            let is_anothers = |source: &PathBuf| {
                self.opened_by(source, folder)
                    .is_some_and(|other| other != input)
            };
            match cases.iter().find(|(_, path)| *path == input) {
                Some((id, _)) if programs.iter().any(is_anothers) => {
                    return Ok(vec![Problem {
                        only: Some([id.clone()].into()),
                        ..whole
                    }]);
                }
                None if cases.is_empty() => {
                    return Ok(vec![Problem {
                        input: Some(input),
                        ..whole
                    }]);
                }
                _ => {}
            }
        }
        if cases.is_empty() {
            return Ok(problems);
        }
        let ids: Vec<_> = cases.into_iter().map(|(id, _)| id).collect();
        let contest =
            contest::problems(&ids, &programs).filter(|contest| match named.as_deref().map(stem) {
                // A second try at a lone problem may have any name.
                Some(own) => contest.len() > 1 || contest::is_letter(&own),
                None => !self.has_solver(),
            });
        let Some(contest) = contest else {
            return Ok(vec![Problem {
                solver: lone,
                ..whole
            }]);
        };
        for (name, only) in contest
            .into_iter()
            .filter(|(name, _)| named.as_ref().is_none_or(|named| stem(named) == *name))
        {
            let own: Vec<_> = programs
                .iter()
                .filter(|path| stem(path) == name)
                .cloned()
                .collect();
            problems.push(Problem {
                skip: own.is_empty().then(|| format!("no source is named {name}")),
                solver: if named.is_some() {
                    named.clone()
                } else {
                    the_one(own)?
                },
                name: format!("{prefix}{name}"),
                only: Some(only),
                ..whole.clone()
            });
        }
        Ok(problems)
    }

    fn habits(&self, source: &Path) -> Habits {
        let mut habits = Habits::default();
        if let (Some(language), Ok(code)) = (self.languages.of(source), read_text(source)) {
            habits.read(&tokens::of(&code, crate::language::of(language).comments()));
        }
        habits
    }

    /// The input that `source` would open if it were run in `folder`.
    pub fn opened_by(&self, source: &Path, folder: &Path) -> Option<PathBuf> {
        let habits = self.habits(source);
        let mut paths = habits
            .reachable_inputs()
            .map(|name| folder.join(name).components().collect::<PathBuf>());
        paths.find(|path| path.is_file())
    }

    /// Those in `folder`, or else those under its `src/`.
    fn programs(&self, folder: &Path) -> Vec<PathBuf> {
        let mut programs = programs_in(folder, &self.languages);
        programs.retain(|path| !(path.ends_with("build.rs") && folder.join("Cargo.toml").exists()));
        if programs.is_empty() {
            let inner = WalkDir::new(folder.join("src"))
                .max_depth(6)
                .sort_by_file_name()
                .into_iter()
                .flatten();
            let inner = inner.filter(|entry| entry.file_type().is_dir());
            let sources: Vec<_> = inner
                .flat_map(|entry| programs_in(entry.path(), &self.languages))
                .collect();
            programs = crate::build::entry_points(&sources, &self.languages)
                .into_iter()
                .cloned()
                .collect();
        }
        let mut jury = self.flags.clone().over(&self.config.top);
        jury.solver = None;
        let jury = jury.private_paths();
        programs.retain(|path| !jury.contains(path));
        let is_helper = |path: &PathBuf| {
            words(&stem(path))
                .iter()
                .any(|word| HELPERS.contains(&word.as_str()))
        };
        if !programs.iter().all(is_helper) {
            programs.retain(|path| !is_helper(path));
        }
        programs
    }

    /// The lone program in the current folder, or else beside the settings.
    pub fn lone_solver(&self) -> Result<Option<Spec>> {
        let found = [std::env::current_dir()?, self.config.folder.clone()]
            .map(|folder| self.programs(&folder));
        let programs = found.into_iter().find(|programs| !programs.is_empty());
        Ok(the_one(programs.unwrap_or_default())?
            .as_deref()
            .map(Spec::of_file))
    }

    fn add_solvers(&self, collection: &mut Collection) -> Result<()> {
        let is_alone = collection.suites.len() == 1;
        // A source beats an engine, unless the command line asks for the engine.
        let lacks_solver = |suite: &Suite| {
            let settings = &suite.settings;
            settings.solver.is_none() && settings.skip.is_none() && self.flags.engine.is_none()
        };
        let had_none = collection.suites.iter().all(lacks_solver);
        let at_home = if collection.suites.iter().any(lacks_solver) {
            self.programs(&self.config.folder)
        } else {
            Vec::new()
        };
        for suite in collection
            .suites
            .iter_mut()
            .filter(|suite| lacks_solver(suite))
        {
            // What lies in a package is the jury's.
            let own = if is_package(&suite.folder) {
                Vec::new()
            } else {
                self.programs(&suite.folder)
            };
            let namesakes = at_home
                .iter()
                .filter(|path| words(&stem(path)) == words(&suite.name));
            let programs = if own.is_empty() {
                namesakes.cloned().collect()
            } else {
                own
            };
            let here = std::env::current_dir()?;
            suite.settings.solver = match the_one(programs) {
                Ok(None)
                    if had_none
                        && !(is_package(&suite.folder) && here.starts_with(&suite.folder))
                        && (is_alone
                            || at_home.len() == 1 && !contest::is_letter(&stem(&at_home[0]))) =>
                {
                    self.lone_solver()?
                }
                Ok(found) => found.as_deref().map(Spec::of_file),
                Err(error) if is_alone => return Err(error),
                Err(error) => {
                    collection
                        .warnings
                        .push(format!("in {}, {error}", show(&suite.name)));
                    None
                }
            };
            collection.is_guessed |= suite.settings.solver.is_some();
        }
        Ok(())
    }

    /// `output.txt` may be what the solver wrote last time, and then it would always pass.
    fn drop_own_outputs(&self, collection: &mut Collection) {
        for suite in &mut collection.suites {
            let Some(source) = suite
                .settings
                .solver
                .as_ref()
                .map(|spec| spec.base.join(&spec.text))
            else {
                continue;
            };
            let habits = self.habits(&source);
            let Some(Ok(written)) = habits
                .output
                .map(|name| suite.folder.join(name).real_path())
            else {
                continue;
            };
            for case in suite
                .cases
                .iter_mut()
                .filter(|case| case.answer_path() == Some(&written))
            {
                case.files
                    .iter_mut()
                    .for_each(|data| data.expectation.outputs[0].1 = None);
                let (written, source) = (show_path(&written), show_path(&source));
                collection.warnings.push(format!(
                    "{written} is what {source} writes, so it is not taken for the answer"
                ));
            }
        }
    }
}

fn lacks_solver(suite: &Suite) -> bool {
    suite.settings.solver.is_none()
        && suite.settings.engine.is_none()
        && suite.settings.skip.is_none()
}

/// Where there is a choice, the user is asked, and the last one saved is suggested.
fn the_one(mut programs: Vec<PathBuf>) -> Result<Option<PathBuf>> {
    if programs.len() < 2 {
        return Ok(programs.pop());
    }
    programs
        .sort_by_cached_key(|path| Reverse(path.metadata().and_then(|file| file.modified()).ok()));
    let names: Vec<_> = programs
        .iter()
        .take(5)
        .map(|path| show_path(path))
        .collect();
    let more = if programs.len() > names.len() {
        ", …"
    } else {
        ""
    };
    bail!(
        "which of {} is the solver? Name one of {}{more}, as in: harness{}",
        count(programs.len(), "program"),
        names.join(", "),
        as_word(&programs[0])
    )
}

/// What was chosen, in words.
fn choice(collection: &Collection) -> Option<String> {
    let pairs = collection
        .suites
        .iter()
        .filter(|suite| suite.settings.skip.is_none())
        .filter_map(|suite| {
            let place = |case: &suite::Case| match case.path == suite.folder {
                true => show_path(&case.path),
                false => show_path(case.path.parent().unwrap_or(&case.path)) + "/",
            };
            let places = Vec::from_iter(suite.cases.iter().map(place).collect::<BTreeSet<_>>());
            let solver = show(&suite.settings.solver.as_ref()?.text);
            Some(format!(
                "{solver} on {} in {}",
                count(suite.cases.len(), "case"),
                places[..places.len().min(3)].join(" and ")
            ))
        });
    match &pairs.collect::<Vec<_>>()[..] {
        [] => None,
        few @ ([_] | [_, _] | [_, _, _]) => Some(format!("judging {}", few.join("; "))),
        [first, rest @ ..] => Some(format!(
            "judging {first}, and {} likewise",
            count(rest.len(), "more problem")
        )),
    }
}
