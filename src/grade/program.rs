//! Finds a student's program for one problem. Where two could be it, it does not guess.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::submission::{Staged, Submission};
use crate::build::{Work, entry_points, with_helpers};
use crate::config::Languages;
use crate::model::Status;
use crate::suite::Suite;
use crate::text::{name_below, show, words};

/// Why there is no program to judge.
pub struct Lack {
    pub status: Status,
    pub reason: String,
    /// The files that the grader could choose.
    pub choices: Vec<String>,
}

impl Lack {
    pub(super) fn no_program(suite: &Suite) -> Self {
        Self {
            status: Status::Graded,
            reason: format!("no program for {}", show(&suite.name)),
            choices: Vec::new(),
        }
    }

    pub(super) fn rivals(files: &[&Staged]) -> Self {
        Self::choice("the program could be any of".into(), files)
    }

    fn choice(start: String, files: &[&Staged]) -> Self {
        let choices: Vec<_> = files.iter().take(6).map(|file| show(&file.given)).collect();
        Self {
            status: Status::Ambiguous,
            reason: format!("{start} {}; the grader chooses", choices.join(", ")),
            choices,
        }
    }
}

impl Submission {
    /// The files for an assignment, by their paths in the project that they make.
    /// `layout` has the paths in the teacher's own.
    pub(super) fn work(
        &self,
        suite: &Suite,
        suites: &[Suite],
        chosen: &[(usize, Option<String>)],
        layout: &[String],
    ) -> Result<Work, Lack> {
        let takes_all = suites.len() == 1 && suite.settings.submission.is_none();
        let own: Vec<_> = self
            .files
            .iter()
            .filter(|file| takes_all || file.is_for(suite))
            .collect();
        let is_picked = |(nth, named): &&(usize, Option<String>)| match named {
            Some(named) => *named == suite.name,
            None => suites.len() == 1 || self.files[*nth].is_for(suite),
        };
        let picked = chosen
            .iter()
            .find(is_picked)
            .map(|(nth, _)| &self.files[*nth]);
        let marks = if own.is_empty() {
            Vec::from_iter(picked)
        } else {
            own
        };
        let first = marks.first().ok_or_else(|| Lack::no_program(suite))?;

        // People wrap their work in folders, but some folders are part of it.
        let is_part = |folder: &Path| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let is_teachers = layout
                .iter()
                .any(|path| path.starts_with(&format!("{name}/")));
            is_teachers || ["src", "include", "lib", "test", "tests"].contains(&&*name)
        };
        let common = first
            .path
            .ancestors()
            .skip(1)
            .find(|above| marks.iter().all(|file| file.path.starts_with(above)));
        let within = common
            .unwrap_or(&self.folder)
            .ancestors()
            .take_while(|above| *above != self.folder);
        let root = within
            .filter(|above| is_part(above))
            .last()
            .and_then(Path::parent)
            .or(common)
            .unwrap_or(&self.folder);

        let files = self.files.iter().filter(|file| file.path.starts_with(root));
        let files = files
            .map(|file| (name_below(root, &file.path), file.path.clone()))
            .collect();
        let main = picked.or(if marks.len() == 1 && !takes_all {
            Some(*first)
        } else {
            None
        });
        Ok(Work {
            path: root.into(),
            files,
            main: main.map(|file| file.path.clone()),
        }
        .fitted_to(layout))
    }
    /// The file that the program starts in, then those that go with it. `chosen` is the grader's pick.
    pub(super) fn program(
        &self,
        suite: &Suite,
        suites: &[Suite],
        chosen: &[(usize, Option<String>)],
        languages: &Languages,
    ) -> Result<Vec<PathBuf>, Lack> {
        let sources: Vec<_> = self
            .files
            .iter()
            .map(|file| file.path.clone())
            .filter(|path| languages.of(path).is_some())
            .collect();
        let starts: HashSet<_> = entry_points(&sources, languages).into_iter().collect();
        let is_for = |file: &Staged, suite: &Suite| {
            suites.len() == 1 && suite.settings.submission.is_none() || file.is_for(suite)
        };
        let is_picked = |(nth, named): &&(usize, Option<String>)| match named {
            Some(named) => *named == suite.name,
            None => suites.len() == 1 || is_for(&self.files[*nth], suite),
        };
        let mut found: Vec<_> = chosen
            .iter()
            .filter(is_picked)
            .map(|(nth, _)| &self.files[*nth])
            .collect();
        if found.is_empty() {
            found = self
                .files
                .iter()
                .filter(|file| languages.of(&file.path).is_some() && is_for(file, suite))
                .collect();
            if found.iter().any(|file| starts.contains(&&file.path)) {
                found.retain(|file| starts.contains(&&file.path));
            }
        }
        let alike = |one: &Staged, other: &Staged| {
            one.path.extension() == other.path.extension()
                && one.path.parent() == other.path.parent()
                && fs::read(&one.path).ok() == fs::read(&other.path).ok()
        };
        let main = match found[..] {
            [main, ref others @ ..] if others.iter().all(|other| alike(main, other)) => &main.path,
            [] => {
                let unclaimed = |file: &&Staged| {
                    starts.contains(&&file.path)
                        && !suites.iter().any(|suite| is_for(file, suite))
                        && !chosen
                            .iter()
                            .any(|&(nth, _)| self.files[nth].path == file.path)
                };
                return Err(
                    match &self.files.iter().filter(unclaimed).collect::<Vec<_>>()[..] {
                        [] => Lack::no_program(suite),
                        files => Lack::choice(
                            format!(
                                "no file is named for {}, but it could be",
                                show(&suite.name)
                            ),
                            files,
                        ),
                    },
                );
            }
            _ => {
                return Err(Lack::rivals(&found));
            }
        };
        // A helper belongs to the program whose folder is nearest.
        let others = starts.iter().filter(|start| **start != main);
        let folders: HashSet<_> = others.flat_map(|start| start.ancestors()).collect();
        let is_own = |helper: &&PathBuf| {
            let nearest = helper
                .ancestors()
                .find(|above| main.starts_with(above) || folders.contains(above));
            nearest.is_some_and(|folder| main.starts_with(folder)) || starts.contains(helper)
        };
        let own: Vec<_> = sources.iter().filter(is_own).cloned().collect();
        Ok(with_helpers(
            main,
            &own,
            &Vec::from_iter(starts.into_iter().cloned()),
        ))
    }

    /// The places of the files that an override's `name` could mean.
    pub(super) fn files_named(&self, name: &str) -> Vec<usize> {
        let with = |test: &dyn Fn(&str) -> bool| {
            (0..self.files.len())
                .filter(|&nth| test(&self.files[nth].given) || test(&self.files[nth].origin))
                .collect::<Vec<_>>()
        };
        Some(with(&|path| path == name))
            .filter(|exact| !exact.is_empty())
            .unwrap_or_else(|| with(&|path| path.ends_with(&format!("/{name}"))))
    }
}

impl Staged {
    /// By the suite's pattern, or else by its name standing as whole words in the path.
    fn is_for(&self, suite: &Suite) -> bool {
        let plain = self.path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(pattern) = &suite.settings.submission {
            let tails = self
                .given
                .match_indices('/')
                .map(|(at, _)| &self.given[at + 1..]);
            return [self.given.as_str(), &plain]
                .into_iter()
                .chain(tails)
                .any(|path| pattern.0.is_match(path) || pattern.0.is_match(path.to_lowercase()));
        }
        let wanted = words(suite.name.rsplit('/').next().unwrap_or_default()).concat();
        let without_extension = self
            .given
            .rsplit_once('.')
            .map_or(self.given.as_str(), |(stem, _)| stem);
        without_extension.split('/').map(words).any(|words| {
            (0..words.len())
                .any(|start| (start..=words.len()).any(|end| words[start..end].concat() == wanted))
        })
    }
}
