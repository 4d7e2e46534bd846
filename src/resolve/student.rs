//! Finds a student's program for one suite. Where two files could be it, the grader is asked.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::ambiguity::Ambiguity;
use super::assignment::{NoSource, fitted, plan_project};
use super::link::log_choices;
use super::source::{Source, has_solver_name, stem};
use super::{candidates, named_files};
use crate::build::{Build, BuildPlan, Builder, Planner, ProgramFiles};
use crate::config::Languages;
use crate::model::{Choice, Reason, Topic};
use crate::process::Runner;
use crate::suite::Suite;
use crate::text::{name_below, show, words};

/// One of a student's files, copied to where it can be judged.
pub struct HandedFile {
    pub path: PathBuf,
    /// Its path as the student gave it, within their own work.
    pub given: String,
    /// Its path in the course site's download.
    pub origin: String,
}

/// A file that the grader chose, by its place among the student's files, and the suite if one was named.
pub type Pick = (usize, Option<String>);

/// All that one student handed in.
pub struct HandIn<'a> {
    pub student: &'a str,
    pub folder: &'a Path,
    pub files: &'a [HandedFile],
    pub picks: &'a [Pick],
    /// Every suite that is graded.
    pub suites: &'a [Suite],
}

/// Why there is no program to judge. The candidates are paths as the student gave them.
#[derive(Debug, PartialEq)]
pub enum NoProgram {
    /// No file is left for this suite.
    Nothing,
    Rivals(Vec<String>),
    /// No file is named for the suite, but these belong to no other.
    Unclaimed(Vec<String>),
}

fn given<'a>(files: impl IntoIterator<Item = &'a HandedFile>) -> Vec<String> {
    files.into_iter().map(|file| show(&file.given)).collect()
}

/// An empty or broken `main.py` may be the work, and the one program beside it a starter's example.
fn unused_main<'a>(
    entry: &HandedFile,
    sources: &[&'a HandedFile],
    languages: &Languages,
) -> Option<&'a HandedFile> {
    let is_other = |file: &&&HandedFile| file.path != entry.path && !file.is_copy_of(entry);
    let others: Vec<_> = sources.iter().filter(is_other).copied().collect();
    if has_solver_name(&entry.path) || !others.iter().any(|file| has_solver_name(&file.path)) {
        return None;
    }
    let mut paths = vec![entry.path.clone()];
    paths.extend(others.iter().map(|file| file.path.clone()));
    let used = candidates::reachable(&paths, languages);
    let entry = Source::read(&entry.path, languages)?;
    others.into_iter().find(|file| {
        let is_used = used.contains(&file.path) || entry.imports().contains(&stem(&file.path));
        has_solver_name(&file.path) && !is_used
    })
}

impl HandIn<'_> {
    /// `layout` has the paths in an assignment's reference. The inner error is from reading the files.
    pub fn plan(
        &self,
        planner: &Planner,
        suite: &Suite,
        layout: &[String],
    ) -> Result<Result<BuildPlan>, NoProgram> {
        if !suite.is_assignment() {
            let (files, reason) = self.program(suite, &planner.languages)?;
            let choice = Choice::new(Topic::Entry, self.name_of(&files[0]), reason);
            return Ok(self.plan_files(planner, suite, &files, vec![choice]));
        }
        let files = fitted(self.project_files(suite, layout)?, layout);
        let error = match plan_project(planner, files, None, suite) {
            Ok(plan) => {
                let name = show(self.student);
                return Ok(Ok(BuildPlan { name, ..plan }));
            }
            Err(error) => error,
        };
        if let Some(Ambiguity { candidates, .. }) = error.downcast_ref() {
            let rivals = self.files.iter().filter(|it| candidates.contains(&it.path));
            return Err(NoProgram::Rivals(given(rivals)));
        }
        if error.is::<NoSource>() {
            return Err(NoProgram::Nothing);
        }
        Ok(Err(error))
    }

    /// Builds the program. If it does not compile, files that it never uses are not held against it.
    pub fn build(
        &self,
        builder: &Builder,
        suite: &Suite,
        plan: BuildPlan,
        runner: &mut Runner,
    ) -> Result<Build> {
        let mut build = builder.build(plan.into(), runner)?;
        if build.outcome.is_err()
            && let Some(smaller) = self.without_unused(&builder.planner, suite, &build.plan)?
        {
            let second = builder.build(smaller.into(), runner)?;
            if second.outcome.is_ok() {
                build = second;
            }
        }
        log_choices(&build.plan);
        Ok(build)
    }

    fn without_unused(
        &self,
        planner: &Planner,
        suite: &Suite,
        plan: &BuildPlan,
    ) -> Result<Option<BuildPlan>> {
        let Some(sources) = plan.sources() else {
            return Ok(None);
        };
        let listed = sources.own().filter(|file| file.listed);
        let listed: Vec<_> = listed.map(|file| file.path.clone()).collect();
        let used = candidates::reachable(&listed, &planner.languages);
        if used.len() == listed.len() {
            return Ok(None);
        }
        let mut choices = plan.choices.clone();
        choices.retain(|choice| choice.topic == Topic::Entry);
        for path in listed.iter().filter(|path| !used.contains(path)) {
            choices.push(Choice::new(
                Topic::LeftOut,
                self.name_of(path),
                Reason::Unused,
            ));
        }
        self.plan_files(planner, suite, &used, choices).map(Some)
    }

    fn plan_files(
        &self,
        planner: &Planner,
        suite: &Suite,
        files: &[PathBuf],
        choices: Vec<Choice>,
    ) -> Result<BuildPlan> {
        let options = &suite.settings.build_options;
        let plan = BuildPlan {
            name: show(self.student),
            choices,
            ..planner.plan_within(self.folder, files, options, &suite.settings.allowed)?
        };
        Ok(named_files::choose(plan, options))
    }

    fn name_of(&self, path: &Path) -> String {
        show(name_below(self.folder, path))
    }

    fn takes_every_file(&self, suite: &Suite) -> bool {
        self.suites.len() == 1 && suite.settings.submission.is_none()
    }

    fn belongs_to(&self, file: &HandedFile, suite: &Suite) -> bool {
        self.takes_every_file(suite) || file.is_named_for(suite)
    }

    /// The files that the grader chose for `suite`.
    fn picked(&self, suite: &Suite) -> Vec<&HandedFile> {
        let is_for_suite = |(place, named): &&Pick| match named {
            Some(named) => *named == suite.name,
            None => self.suites.len() == 1 || self.files[*place].is_named_for(suite),
        };
        let picks = self.picks.iter().filter(is_for_suite);
        picks.map(|(place, _)| &self.files[*place]).collect()
    }

    /// The entry file, then the files that go with it, and why that is the entry file.
    pub(super) fn program(
        &self,
        suite: &Suite,
        languages: &Languages,
    ) -> Result<(Vec<PathBuf>, Reason), NoProgram> {
        let is_source = |file: &&HandedFile| languages.of(&file.path).is_some();
        let sources: Vec<_> = self.files.iter().filter(is_source).collect();
        let paths: Vec<_> = sources.iter().map(|file| file.path.clone()).collect();
        let function = suite.settings.build_options.function.as_deref();
        let programs = candidates::solvers(&paths, function, languages);
        let program_set: HashSet<_> = programs.iter().collect();
        let is_program = |file: &&HandedFile| program_set.contains(&file.path);

        let mut found = self.picked(suite);
        let mut reason = Reason::Override;
        if found.is_empty() {
            found.extend(sources.iter().filter(|file| self.belongs_to(file, suite)));
            if found.iter().any(is_program) {
                found.retain(is_program);
            }
            reason = match suite.settings.submission {
                Some(_) => Reason::Settings,
                None if self.takes_every_file(suite) => Reason::OnlyCandidate,
                None => Reason::ProblemName,
            };
        }
        let Some((entry, others)) = found.split_first() else {
            return Err(self.unclaimed(sources.into_iter().filter(is_program)));
        };
        if !others.iter().all(|other| entry.is_copy_of(other)) {
            return Err(NoProgram::Rivals(given(found)));
        }

        if reason == Reason::OnlyCandidate
            && function.is_none()
            && let Some(passed_over) = unused_main(entry, &sources, languages)
        {
            return Err(NoProgram::Rivals(given([*entry, passed_over])));
        }

        // A helper belongs to the program whose folder is nearest.
        let entry = &entry.path;
        let others = programs.iter().filter(|program| *program != entry);
        let their_folders: HashSet<_> = others.flat_map(|program| program.ancestors()).collect();
        let mut own = paths.clone();
        own.retain(|helper| {
            let mut above = helper.ancestors();
            let nearest = above.find(|it| entry.starts_with(it) || their_folders.contains(it));
            nearest.is_some_and(|folder| entry.starts_with(folder)) || program_set.contains(helper)
        });
        Ok((
            candidates::with_parts(entry, &own, &programs, languages),
            reason,
        ))
    }

    /// For a suite that no file is named for.
    fn unclaimed<'f>(&self, programs: impl Iterator<Item = &'f HandedFile>) -> NoProgram {
        let is_claimed = |file: &HandedFile| {
            self.suites.iter().any(|suite| self.belongs_to(file, suite))
                || self
                    .picks
                    .iter()
                    .any(|(place, _)| self.files[*place].path == file.path)
        };
        let left_over = given(programs.filter(|file| !is_claimed(file)));
        if left_over.is_empty() {
            return NoProgram::Nothing;
        }
        NoProgram::Unclaimed(left_over)
    }

    /// The files for an assignment, by their paths in the project that they make.
    fn project_files(&self, suite: &Suite, layout: &[String]) -> Result<ProgramFiles, NoProgram> {
        let picked = self.picked(suite).first().copied();
        let mut own: Vec<_> = self
            .files
            .iter()
            .filter(|it| self.belongs_to(it, suite))
            .collect();
        if own.is_empty() {
            own.extend(picked);
        }
        let root = self.project_root(&own, layout).ok_or(NoProgram::Nothing)?;
        let mut program = ProgramFiles {
            path: root.into(),
            ..ProgramFiles::default()
        };
        for file in self.files.iter().filter(|file| file.path.starts_with(root)) {
            program
                .files
                .push((name_below(root, &file.path), file.path.clone()));
        }
        if let Some(picked) = picked {
            program.entry = Some(picked.path.clone());
            program.entry_reason = Some(Reason::Override);
        } else if let [only] = own[..]
            && !self.takes_every_file(suite)
        {
            program.entry = Some(only.path.clone());
            program.entry_reason = Some(Reason::ProblemName);
        }
        Ok(program)
    }

    /// The folder that holds `files`, without the folders that only wrap them.
    fn project_root<'f>(&'f self, files: &[&'f HandedFile], layout: &[String]) -> Option<&'f Path> {
        let mut above = files.first()?.path.ancestors().skip(1);
        let common = above.find(|folder| files.iter().all(|file| file.path.starts_with(folder)))?;
        let is_part_of_project = |folder: &&Path| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let prefix = format!("{name}/");
            ["src", "include", "lib", "test", "tests"].contains(&&*name)
                || layout.iter().any(|path| path.starts_with(&prefix))
        };
        let wrappers = common
            .ancestors()
            .take_while(|folder| *folder != self.folder);
        let outermost_part = wrappers.filter(is_part_of_project).last();
        Some(outermost_part.and_then(Path::parent).unwrap_or(common))
    }
}

impl HandedFile {
    fn is_copy_of(&self, other: &Self) -> bool {
        self.path.extension() == other.path.extension()
            && self.path.parent() == other.path.parent()
            && fs::read(&self.path).ok() == fs::read(&other.path).ok()
    }

    /// By the suite's pattern, or else by the suite's name standing as whole words in the path.
    fn is_named_for(&self, suite: &Suite) -> bool {
        if let Some(pattern) = &suite.settings.submission {
            let staged_name = self.path.file_name().unwrap_or_default().to_string_lossy();
            let mut names = vec![self.given.as_str(), &staged_name];
            names.extend(
                self.given
                    .match_indices('/')
                    .map(|(at, _)| &self.given[at + 1..]),
            );
            let matches =
                |name: &str| pattern.0.is_match(name) || pattern.0.is_match(name.to_lowercase());
            return names.into_iter().any(matches);
        }
        let wanted = words(suite.name.rsplit('/').next().unwrap_or_default()).concat();
        let path = self
            .given
            .rsplit_once('.')
            .map_or(&*self.given, |(stem, _)| stem);
        path.split('/').map(words).any(|words| {
            let mut runs =
                (0..words.len()).flat_map(|start| (start..words.len()).map(move |end| start..=end));
            runs.any(|run| words[run].concat() == wanted)
        })
    }
}
