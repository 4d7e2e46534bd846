//! The steps of a grading, from the download to the report.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::arguments::Arguments;
use super::overrides_file;
use crate::build::Secrets;
use crate::commands::project::{Project, check_sandbox};
use crate::commands::shared::class_outputs::open_journal;
use crate::config::SandboxMode;
use crate::grade::{
    AssignmentMarks, Class, ClassSource, Edit, Grader, Journal, Overrides, OverridesFile, Policy,
    Roster, StalenessCheck, Submission, hash_of_decisions,
};
use crate::judge::Judge;
use crate::jury::Purpose;
use crate::model::{FORMAT, Protection, Report, SuiteInfo};
use crate::resolve::Goal;
use crate::suite::Selection;
use crate::terminal::Console;
use crate::text::units::as_millis;
use crate::text::{RealPath, brief, show_path};

pub fn load_project(args: &Arguments) -> Result<Project> {
    let mut project = Project::load(&args.options, &args.cases)?;
    // These programs are other people's.
    project.options.sandbox.get_or_insert(SandboxMode::Required);
    Ok(project)
}

fn suites_to_grade(project: &Project, console: &Console) -> Result<Selection> {
    let selection = project.select(Goal::Class, console)?;
    if let Some(folder) = selection
        .suites
        .iter()
        .flat_map(|suite| &suite.settings.assignment.provide)
        .find(|folder| !folder.exists())
    {
        bail!(
            "`provide` names {}, which does not exist; correct that path",
            show_path(folder)
        );
    }
    if selection
        .suites
        .iter()
        .any(|suite| !suite.settings.allowed.write.is_empty())
    {
        console.warn(
            "through `allow-write`, one student's program can leave a hidden input for another's; remove `allow-write` to prevent that",
        );
    }
    Ok(selection)
}

/// What every step needs. Its public methods are the steps, in order.
pub struct Grading<'a> {
    pub args: &'a Arguments,
    pub submissions: &'a Path,
    pub project: &'a Project,
    pub console: &'a Console,
    pub started: Instant,
}

/// A class that is unpacked, with the grading folder locked. Nothing has run yet.
pub struct Staged {
    pub selection: Selection,
    pub class: Class,
    pub judge: Judge,
    pub sandbox: Vec<Protection>,
    pub overrides_path: Option<PathBuf>,
    overrides: Overrides,
    decisions: String,
}

/// Whom to judge, and how.
pub struct Plan<'a> {
    pub students: &'a [&'a Submission],
    pub policy: Policy,
    pub required_suites: Option<&'a [SuiteInfo]>,
}

impl Grading<'_> {
    pub fn stage(&self) -> Result<(Staged, Journal)> {
        let Self { args, console, .. } = *self;
        let roster = args.class_outputs.prepare()?;
        let selection = suites_to_grade(self.project, console)?;
        self.check_submissions_exist()?;
        self.check_roster_is_safe(roster.as_ref())?;
        let journal = open_journal(&args.out, console)?;
        let overrides_path =
            overrides_file::find(args.overrides.as_deref(), &args.out, &journal, console)?;
        let teachers_files = self.teachers_files(&selection, overrides_path.as_deref());
        let class = self.stage_class(&selection, &teachers_files, roster.as_ref())?;
        let judge = self.judge(&selection, &class, teachers_files)?;
        let staged = Staged {
            sandbox: check_sandbox(&judge, console, true)?,
            selection,
            class,
            judge,
            overrides_path,
            overrides: Overrides::default(),
            decisions: String::new(),
        };
        Ok((staged, journal))
    }

    /// Adds the cases that only running the teacher's programs can show.
    pub fn complete_suites(&self, staged: &mut Staged) -> Result<()> {
        let (console, selection) = (self.console, &mut staged.selection);
        crate::jury::complete(&staged.judge, selection, Purpose::Grading, console)?;
        for suite in selection.suites.iter().filter(|it| it.is_project()) {
            console.warn_all(&suite.notes);
        }
        for breakdown in selection.suites.iter().flat_map(|it| &it.teacher.breakdown) {
            console.warn(&breakdown.message);
            for line in &breakdown.log.lines {
                console.note(line);
            }
        }
        Ok(())
    }

    /// Applies the grader's overrides and edits to the staged class.
    pub fn apply_decisions(
        &self,
        staged: &mut Staged,
        overrides: Option<&OverridesFile>,
        edits: &[Edit],
        journal: &mut Journal,
    ) -> Result<()> {
        let Staged {
            class, selection, ..
        } = staged;
        staged.overrides = self.read_overrides(overrides, class, selection, journal)?;
        staged.decisions = hash_of_decisions(overrides.map(OverridesFile::bytes), edits);
        class.note_versions();
        // Before the edits, so that a search for plagiarism reads the students' own text.
        self.write_sources(class, selection)?;
        class.apply_edits(edits)
    }

    /// Returns the report before any rubric, and the number of cases that were judged now.
    pub fn grade(
        &self,
        staged: &Staged,
        plan: &Plan,
        journal: &mut Journal,
    ) -> Result<(Report, usize)> {
        let Self {
            args,
            project,
            console,
            ..
        } = *self;
        let Staged {
            selection, judge, ..
        } = staged;
        let grader = Grader {
            policy: plan.policy,
            required_suites: plan.required_suites,
            class: &staged.class,
            judge,
            suites: &selection.suites,
            overrides: &staged.overrides,
            sandbox: &staged.sandbox,
            console,
            afresh: args.student.is_some(),
            // An edit is looked for after the diagnosis, and from what that finds.
            with_diagnosis: !project.options.no_diagnosis || args.options.run.suggest,
            // The key in harness.toml is for the teacher's own runs.
            with_suggestions: args.options.run.suggest,
        };
        console.begin_progress("grading", 0);
        let graded = grader.grade(plan.students, journal)?;
        console.end_progress();
        if let Some(notice) = judge.conversions.notice() {
            console.note(&notice);
        }
        let report = Report {
            format: FORMAT,
            complete: !judge.interrupted(),
            elapsed_ms: as_millis(self.started.elapsed()),
            shard: project.options.shard(),
            class: Some(grader.class_fingerprint().to_string()),
            decisions: Some(staged.decisions.clone()),
            suites: graded.suites,
            choices: selection.choices(),
            files: crate::diagnose::files_of_failures(judge, selection, &graded.runs, true),
            runs: graded.runs,
        };
        Ok((report, graded.judged))
    }

    fn check_submissions_exist(&self) -> Result<()> {
        let context = || format!("can't find {}", show_path(self.submissions));
        self.submissions.metadata().with_context(context)?;
        Ok(())
    }

    fn check_roster_is_safe(&self, roster: Option<&Roster>) -> Result<()> {
        let gradebook = self.args.out.join("gradebook.csv");
        if let Some(roster) = roster
            && roster.path.real_path().ok() == gradebook.real_path().ok()
        {
            let out = show_path(&self.args.out);
            bail!("the roster would be replaced by the gradebook; move it out of {out}");
        }
        Ok(())
    }

    /// These paths are never a submission, even if they are in the folder of submissions.
    fn teachers_files(&self, selection: &Selection, overrides: Option<&Path>) -> Vec<PathBuf> {
        let named = [
            Some(self.args.out.as_path()),
            overrides,
            self.args.class_outputs.roster.as_deref(),
            self.project.config.file.as_deref(),
        ];
        let mut files = Vec::new();
        for path in named.into_iter().flatten() {
            files.extend(path.real_path());
        }
        files.extend(selection.guarded.iter().cloned());
        for suite in &selection.suites {
            for folder in &suite.settings.assignment.provide {
                files.extend(folder.real_path());
            }
        }
        files
    }

    /// Unpacks the submissions, and matches them to the roster.
    fn stage_class(
        &self,
        selection: &Selection,
        teachers_files: &[PathBuf],
        roster: Option<&Roster>,
    ) -> Result<Class> {
        let source = ClassSource {
            path: self.submissions,
            is_one_student: self.args.class_outputs.for_service().is_some(),
            teachers_files,
            roster,
        };
        Class::stage(&source, &selection.suites, &self.project.languages)
    }

    /// A judge whose sandbox hides the teacher's files and the other submissions.
    fn judge(
        &self,
        selection: &Selection,
        class: &Class,
        teachers_files: Vec<PathBuf>,
    ) -> Result<Judge> {
        let mut guarded = teachers_files;
        guarded.extend(self.submissions.real_path());
        guarded.extend(class.staging.path().real_path());
        let secrets = Secrets {
            guarded: guarded.into_iter().collect(),
            ..Secrets::default()
        };
        Judge::new(
            &self.project.config.folder,
            self.project.languages.clone(),
            &self.project.options,
            selection,
            secrets,
            &crate::diagnose::UsualHints,
        )
    }

    fn read_overrides(
        &self,
        file: Option<&OverridesFile>,
        class: &mut Class,
        selection: &Selection,
        journal: &mut Journal,
    ) -> Result<Overrides> {
        let Some(file) = file else {
            return Ok(Overrides::default());
        };
        let path = &file.path;
        let now = AssignmentMarks::of(class, selection);
        let (overrides, warnings) = Overrides::read(file, class, &selection.suites)?;
        self.console.warn_all(&warnings);
        let check = StalenessCheck {
            path,
            is_named: self.args.overrides.is_some(),
            overrides: &overrides,
            selection,
            now,
        };
        let stale = check.run(class, journal)?;
        let path = show_path(path);
        for name in stale.for_older_files {
            self.console.warn(&format!(
                "{name} has handed in new files since their row in {path} was written, and the row still applies; remove it, or edit it to confirm it"
            ));
        }
        let mut doubts = Vec::new();
        if !stale.with_old_points.is_empty() {
            let names = brief(stale.with_old_points.join(", "), 200);
            doubts.push(format!(
                "{path} gives points to {names}, who handed in new files since; remove each such row, or add a note to it to keep it"
            ));
        }
        if !stale.for_another_assignment.is_empty() {
            let names = brief(stale.for_another_assignment.join(", "), 200);
            doubts.push(format!(
                "{path} was written for other cases or submissions, and has rows for {names}; they have no score until you remove these rows, or confirm them by running again with --overrides {path}"
            ));
        }
        if self.args.class_outputs.fill.is_some() && !doubts.is_empty() {
            bail!("nothing was filled: {}", doubts.join("\n"));
        }
        self.console.warn_all(&doubts);
        Ok(overrides)
    }

    fn write_sources(&self, class: &Class, selection: &Selection) -> Result<()> {
        let folder = self.args.out.join("sources");
        let is_written =
            class.write_sources(&folder, &selection.suites, &self.project.languages)?;
        if !is_written {
            self.console.warn(&format!(
                "{} was not written by the harness, so the students' sources are not copied there; move it away",
                show_path(&folder)
            ));
        }
        Ok(())
    }
}
