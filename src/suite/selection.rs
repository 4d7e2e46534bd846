//! The suites of one run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::case::Secrecy;
use super::{Case, Jury, TeacherFiles};
use crate::config::{Assignment, ProblemId, Settings};
use crate::model::{CaseResult, Choice, Points, Scoring, SuiteInfo};
use crate::text::{has_word, show_path};

#[derive(Default)]
pub struct Selection {
    pub suites: Vec<Suite>,
    /// The PATHs, as messages name them.
    pub places: String,
    pub warnings: Vec<String>,
    /// Its cases or its solvers were not named, but found in a learner's folder.
    pub is_found: bool,
    /// Canonical paths that hold cases, selected or not.
    pub guarded: BTreeSet<PathBuf>,
    /// The folders and files whose change could change the result.
    pub watched: Vec<PathBuf>,
    /// Each zip, and where it is unpacked.
    pub unpacked: Vec<(PathBuf, TempDir)>,
}

pub struct Suite {
    pub name: String,
    pub folder: PathBuf,
    pub settings: Settings,
    /// Once the suite is complete, never empty: one with no files has a case that says so.
    pub cases: Vec<Case>,
    /// All the cases of a list, selected or not, since each may count on those before it.
    pub steps: Vec<Case>,
    /// The run of its unit tests, each of which becomes a case.
    pub unit_tests: Option<Case>,
    /// The shell commands that its cases run, selected or not.
    pub commands: BTreeSet<String>,
    /// Some case starts the program itself, and not through a command.
    pub starts_program: bool,
    /// The files that describe it, beside its cases' own.
    pub descriptions: Vec<PathBuf>,
    pub teacher: TeacherFiles,
    pub jury: Jury,
    /// What to know before trusting a verdict.
    pub notes: Vec<String>,
    /// Why it has these cases, this solver and this comparison.
    pub choices: Vec<Choice>,
    /// The problem on a site that it is linked to.
    pub problem: Option<ProblemId>,
    /// Its one case says why it is not judged. Nothing is built for it.
    pub is_refused: bool,
}

impl Suite {
    pub fn empty(name: String, folder: PathBuf, settings: Settings) -> Self {
        Self {
            name,
            folder,
            settings,
            cases: Vec::new(),
            steps: Vec::new(),
            unit_tests: None,
            commands: BTreeSet::new(),
            starts_program: true,
            descriptions: Vec::new(),
            teacher: TeacherFiles::default(),
            jury: Jury::default(),
            notes: Vec::new(),
            choices: Vec::new(),
            problem: None,
            is_refused: false,
        }
    }

    /// Replaces its cases with one that gives the `reason`. `file` is what shows it.
    pub fn refuse(&mut self, file: &Path, reason: &str) {
        let id = format!(
            "{}/{}",
            self.name,
            file.file_name().unwrap_or_default().display()
        );
        let fault = format!("{}: {reason}", show_path(file));
        let rules = self.settings.rules.clone();
        self.cases = vec![Case::faulty(id, file.into(), rules, fault)];
        self.settings.groups.clear();
        self.is_refused = true;
    }

    /// Why it is not judged, unless it is skipped anyway.
    pub fn refusal(&self) -> Option<&String> {
        if !self.is_refused || self.settings.skip.is_some() {
            return None;
        }
        self.cases.first()?.files.as_ref().err()
    }

    /// Whether a program is a folder of files, which the teacher's files and commands work on.
    pub fn is_assignment(&self) -> bool {
        self.is_project() || !self.settings.assignment.included.files.is_empty()
    }

    /// Whether it is an assignment by the user's settings, and not for a package's graders.
    pub fn is_project(&self) -> bool {
        let Assignment {
            provide,
            build,
            run,
            setup,
            ..
        } = &self.settings.assignment;
        let has_command = [build, run, setup].iter().any(|it| it.is_some());
        !provide.is_empty() || has_command || !self.commands.is_empty()
    }

    /// Whether one of its cases' commands names the file at this path in the project.
    pub fn commands_name(&self, path: &str) -> bool {
        self.commands.iter().any(|command| has_word(command, path))
    }

    /// Whether programs must run before all of its cases are known.
    pub fn is_incomplete(&self) -> bool {
        self.unit_tests.is_some() && self.settings.skip.is_none()
    }

    pub fn add(&mut self, case: Case) {
        if let Some(group) = case.group {
            let info = &mut self.settings.groups[group].0;
            if case.about.points.is_some() || info.case_points.is_some() {
                let so_far = info
                    .case_points
                    .unwrap_or(Points::ONE.times(info.cases as f64));
                info.case_points = Some(
                    [so_far, case.about.points.unwrap_or(Points::ONE)]
                        .into_iter()
                        .sum(),
                );
            }
            info.cases += 1;
        }
        self.cases.push(case);
    }

    /// A group with no cases would cost everyone its points, or be left out in silence.
    pub fn empty_group(&self) -> Option<&str> {
        let mut groups = self.settings.groups.iter().map(|(group, _)| group);
        Some(
            &groups
                .find(|group| group.cases == 0 && group.scoring != Scoring::Manual)?
                .name,
        )
    }

    /// Whether a student may see no more of the case than its verdict.
    pub fn keeps_from_students(&self, case: &Case) -> bool {
        case.about.secrecy != Secrecy::Public || self.is_hidden(case)
    }

    /// Whether the case is built and run with the hidden files.
    pub fn sees_hidden_files(&self, case: &Case) -> bool {
        self.keeps_from_students(case) || self.teacher.need_hidden.contains(&case.id)
    }

    pub fn info(&self) -> SuiteInfo {
        let limits = self.settings.rules.limits;
        SuiteInfo {
            lacks_reference: false,
            name: self.name.clone(),
            hash: None,
            problem: self.problem.as_ref().map(ToString::to_string),
            notes: self.notes.clone(),
            time_limit_ms: limits.time.mul_f64(self.settings.time_scale).as_millis() as u64,
            memory_limit_kib: limits.memory >> 10,
            groups: self
                .settings
                .groups
                .iter()
                .map(|(group, _)| group.clone())
                .collect(),
        }
    }

    pub fn is_hidden(&self, case: &Case) -> bool {
        case.about.secrecy == Secrecy::Hidden
            || case
                .group
                .is_some_and(|group| self.settings.groups[group].0.hidden)
    }

    /// `result`, labelled as that of `case`.
    pub fn label(&self, case: &Case, result: CaseResult) -> CaseResult {
        let group = case
            .group
            .map(|group| self.settings.groups[group].0.name.clone());
        CaseResult {
            id: case.id.clone(),
            suite: self.name.clone(),
            group,
            title: case.about.title.clone(),
            points: case.about.points,
            hidden: case.about.secrecy == Secrecy::Hidden,
            ..result
        }
    }
}

impl Selection {
    pub fn infos(&self) -> Vec<SuiteInfo> {
        self.suites.iter().map(Suite::info).collect()
    }

    /// By suite.
    pub fn choices(&self) -> BTreeMap<String, Vec<Choice>> {
        let of_suite = |suite: &Suite| (suite.name.clone(), suite.choices.clone());
        self.suites.iter().map(of_suite).collect()
    }

    /// Every case, after its suite's index.
    pub fn cases(&self) -> impl Iterator<Item = (usize, &Case)> {
        self.suites
            .iter()
            .enumerate()
            .flat_map(|(index, suite)| suite.cases.iter().map(move |case| (index, case)))
    }
}
