//! Finds a student's program for one suite. Where two files could be it, the grader is asked.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::ambiguity::Ambiguity;
use super::assignment::{NoSource, fitted, plan_project};
use super::handed_file::{HandedFile, Pick};
use super::link::log_choices;
use super::source::{Source, has_solver_name, stem};
use super::{candidates, named_files};
use crate::build::{Build, BuildPlan, Builder, Planner, ProgramFiles};
use crate::config::Languages;
use crate::model::{Choice, Reason, Topic};
use crate::process::Runner;
use crate::suite::Suite;
use crate::text::{name_below, show};

/// All that one student handed in.
pub struct HandIn<'a> {
    pub student: &'a str,
    pub folder: &'a Path,
    pub files: &'a [HandedFile],
    /// The files that were not copied, since they are not code.
    pub others: &'a [HandedFile],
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
    /// No program is named for the suite, but these files belong to no other.
    Unclaimed(Vec<String>),
    /// The grader chose this file, but the build would not use it under its name.
    ChoiceUnused(String),
}

fn given<'a>(files: impl IntoIterator<Item = &'a HandedFile>) -> Vec<String> {
    files.into_iter().map(|file| show(&file.given)).collect()
}

/// Whether a command names `folder` as the start of a path, or after `cd` or `make -C`.
fn enters(command: &str, folder: &str) -> bool {
    let words: Vec<_> = command.split([' ', ';', '&', '\n']).collect();
    let is_path = |word: &&str| {
        word.trim_start_matches("./")
            .starts_with(&format!("{folder}/"))
    };
    let is_entered = |pair: &[&str]| ["cd", "-C"].contains(&pair[0]) && pair[1] == folder;
    words.iter().any(is_path) || words.windows(2).any(is_entered)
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
        let files = fitted(
            self.project_files(suite, layout, &planner.languages)?,
            layout,
        );
        let mut planned = plan_project(planner, files, None, suite);
        let is_by_override =
            |plan: &BuildPlan| plan.choices.iter().any(|it| it.reason == Reason::Override);
        if planned.as_ref().is_ok_and(|plan| !is_by_override(plan)) {
            let files = self.project_files(suite, layout, &planner.languages)?;
            if let Some(files) = self.with_choice_in_place(files, suite, layout)? {
                planned = plan_project(planner, files, None, suite);
            }
        }
        let error = match planned {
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
            return Err(self.left_over(suite, [].into_iter(), &planner.languages));
        }
        Ok(Err(error))
    }

    /// A build command or a teacher's driver finds files by name, so a chosen file takes the name of the
    /// reference's file of its kind. `None` if no name must change.
    fn with_choice_in_place(
        &self,
        mut program: ProgramFiles,
        suite: &Suite,
        layout: &[String],
    ) -> Result<Option<ProgramFiles>, NoProgram> {
        let Some(pick) = self.picks_for(suite).find(|pick| !pick.is_placed) else {
            return Ok(None);
        };
        let chosen = &self.files[pick.place];
        let is_alike = |path: &Path| path.extension() == chosen.path.extension();
        let Some(place) = program
            .files
            .iter()
            .position(|(_, path)| *path == chosen.path)
        else {
            return Ok(None);
        };
        let has_rival = program
            .files
            .iter()
            .filter(|(_, path)| is_alike(path))
            .count()
            > 1;
        if !has_rival || layout.contains(&program.files[place].0) {
            return Ok(None);
        }
        let targets: Vec<_> = layout
            .iter()
            .filter(|name| is_alike(name.as_ref()))
            .collect();
        let [target] = targets[..] else {
            return Err(NoProgram::ChoiceUnused(show(&chosen.given)));
        };
        program.files.remove(place);
        program.files.retain(|(name, _)| name != target);
        program.files.push((target.clone(), chosen.path.clone()));
        Ok(Some(program))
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

    fn picks_for(&self, suite: &Suite) -> impl Iterator<Item = &Pick> {
        self.picks.iter().filter(|pick| match &pick.suite {
            Some(named) => *named == suite.name,
            None => self.suites.len() == 1 || self.files[pick.place].is_named_for(suite),
        })
    }

    /// The files that the grader chose as the program for `suite`.
    fn picked(&self, suite: &Suite, languages: &Languages) -> Vec<&HandedFile> {
        let is_program = |file: &HandedFile| {
            let mut sources: Vec<_> = self.files.iter().map(|it| it.path.clone()).collect();
            sources.retain(|path| languages.of(path).is_some());
            let function = suite.settings.build_options.function.as_deref();
            candidates::solvers(&sources, function, languages).contains(&file.path)
        };
        let mut files = Vec::new();
        for pick in self.picks_for(suite) {
            let file = &self.files[pick.place];
            let can_start = suite.is_assignment() || languages.of(&file.path).is_some();
            if can_start && (!pick.is_placed || is_program(file)) {
                files.push(file);
            }
        }
        files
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

        let mut found = self.picked(suite, languages);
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
            return Err(self.left_over(suite, sources.into_iter().filter(is_program), languages));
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

    /// For a suite that no program is named for. It earns nothing only if no file could be its program.
    fn left_over<'f>(
        &'f self,
        suite: &Suite,
        programs: impl Iterator<Item = &'f HandedFile>,
        languages: &Languages,
    ) -> NoProgram {
        let is_claimed = |file: &HandedFile| {
            let mut picked = self.picks.iter().map(|pick| &self.files[pick.place]);
            self.suites.iter().any(|suite| self.belongs_to(file, suite))
                || picked.any(|picked| picked.path == file.path)
        };
        let is_code = |file: &&HandedFile| languages.0.iter().any(|it| it.may_include(&file.path));
        let mut files: Vec<_> = programs.filter(|file| !is_claimed(file)).collect();
        for file in self
            .files
            .iter()
            .chain(self.others)
            .filter(|it| !is_code(it))
        {
            if file.is_named_for(suite) || !is_claimed(file) && !file.is_accessory() {
                files.push(file);
            }
        }
        let left_over = given(files);
        if left_over.is_empty() {
            return NoProgram::Nothing;
        }
        NoProgram::Unclaimed(left_over)
    }

    /// The files for an assignment, by their paths in the project that they make.
    fn project_files(
        &self,
        suite: &Suite,
        layout: &[String],
        languages: &Languages,
    ) -> Result<ProgramFiles, NoProgram> {
        let picked = self.picked(suite, languages).first().copied();
        let mut own: Vec<_> = self
            .files
            .iter()
            .filter(|it| self.belongs_to(it, suite))
            .collect();
        if own.iter().all(|file| file.is_document()) {
            own = Vec::from_iter(self.picks_for(suite).map(|pick| &self.files[pick.place]));
        }
        // A report beside the project's folder does not make that folder a part of the project.
        let mut needed = own.clone();
        needed.retain(|file| !file.is_document());
        let Some(mut root) = self.project_root(&needed, layout, suite) else {
            let sources = self
                .files
                .iter()
                .filter(|it| languages.of(&it.path).is_some());
            return Err(self.left_over(suite, sources, languages));
        };
        // The folder in which a file has the path that one has in the reference.
        let home = |file: &'_ HandedFile| {
            let in_layout = layout.iter().filter(|name| file.path.ends_with(name));
            let depth = in_layout.map(|name| name.split('/').count()).max()?;
            let folder = file.path.ancestors().nth(depth)?;
            folder
                .starts_with(self.folder)
                .then(|| folder.to_path_buf())
        };
        let homes: BTreeSet<_> = needed.iter().filter_map(|file| home(file)).collect();
        let has_own_files = needed.iter().any(|file| file.path.parent() == Some(root));
        let chosen_home = picked.and_then(home);
        if let Some(folder) = &chosen_home {
            root = folder;
        } else if !has_own_files && !homes.contains(root) && picked.is_none() {
            if homes.len() > 1 {
                needed.retain(|file| home(file).is_some());
                return Err(NoProgram::Rivals(given(needed)));
            }
            root = homes.first().map_or(root, PathBuf::as_path);
        }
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
    fn project_root<'f>(
        &'f self,
        files: &[&'f HandedFile],
        layout: &[String],
        suite: &Suite,
    ) -> Option<&'f Path> {
        let assignment = &suite.settings.assignment;
        let commands = assignment
            .build
            .iter()
            .chain(&assignment.run)
            .chain(&suite.commands);
        let mut above = files.first()?.path.ancestors().skip(1);
        let common = above.find(|folder| files.iter().all(|file| file.path.starts_with(folder)))?;
        let is_part_of_project = |folder: &&Path| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let prefix = format!("{name}/");
            ["src", "include", "lib", "test", "tests"].contains(&&*name)
                || layout.iter().any(|path| path.starts_with(&prefix))
                || layout.is_empty() && commands.clone().any(|it| enters(it, &name))
        };
        let wrappers = common
            .ancestors()
            .take_while(|folder| *folder != self.folder);
        let outermost_part = wrappers.filter(is_part_of_project).last();
        Some(outermost_part.and_then(Path::parent).unwrap_or(common))
    }
}
