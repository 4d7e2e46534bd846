//! Finds a student's program for one problem. Where two could be it, it does not guess.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use super::submission::{Staged, Submission};
use crate::config::Languages;
use crate::model::Status;
use crate::program::entry_points;
use crate::suite::Suite;
use crate::text::show;

impl Submission {
    /// The file that the program starts in, then those that go with it. `chosen` is the grader's pick.
    pub(super) fn program(
        &self,
        suite: &Suite,
        suites: &[Suite],
        chosen: &[(usize, Option<String>)],
        languages: &Languages,
    ) -> Result<Vec<PathBuf>, (Status, String)> {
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
        let list = |files: &[&Staged]| {
            show(
                files
                    .iter()
                    .take(6)
                    .map(|file| file.given.as_str())
                    .collect::<Vec<_>>()
                    .join(", "),
            )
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
                        [] => (
                            Status::Graded,
                            format!("no program for {}", show(&suite.name)),
                        ),
                        files => (
                            Status::Ambiguous,
                            format!(
                                "no file is named for {}, but it could be {}; the grader chooses",
                                show(&suite.name),
                                list(files)
                            ),
                        ),
                    },
                );
            }
            _ => {
                return Err((
                    Status::Ambiguous,
                    format!(
                        "the program could be any of {}; the grader chooses",
                        list(&found)
                    ),
                ));
            }
        };
        // A helper belongs to the program whose folder is nearest.
        let others = starts.iter().filter(|start| **start != main);
        let folders: HashSet<_> = others.flat_map(|start| start.ancestors()).collect();
        let is_own = |helper: &&PathBuf| {
            let nearest = helper
                .ancestors()
                .find(|above| main.starts_with(above) || folders.contains(above));
            *helper != main
                && !starts.contains(helper)
                && nearest.is_some_and(|folder| main.starts_with(folder))
        };
        let own = sources.iter().filter(is_own);
        Ok([main].into_iter().chain(own).cloned().collect())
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

/// Runs of letters and runs of digits, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|a, b| {
        a.is_alphabetic() && b.is_alphabetic() || a.is_numeric() && b.is_numeric()
    });
    runs.filter(|run| run[0].is_alphanumeric())
        .map(String::from_iter)
        .collect()
}
