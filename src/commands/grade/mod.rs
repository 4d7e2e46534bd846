//! `harness grade`: judges a whole class, and writes the gradebook and the feedback.

mod next_steps;
mod overrides_file;
mod remembered;
mod scale;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::build::Secrets;
use crate::commands::project::{Project, check_sandbox};
use crate::commands::shared::class_outputs::{ClassOutputs, note_changes, open_journal};
use crate::commands::shared::options::{OptionSet, RUN_ONLY, STRESS_ONLY, SharedOptions, group};
use crate::commands::shared::report_files::ReportFiles;
use crate::config::{Factor, Penalty, SandboxMode};
use crate::grade::{
    AssignmentMarks, Class, ClassSource, Grader, Journal, Names, Overrides, REPORT, Roster,
    StalenessCheck, Submission,
};
use crate::judge::Judge;
use crate::jury::Purpose;
use crate::model::{FORMAT, Outcome, Report, Run};
use crate::report::{Page, Tone, Verbosity, class, json};
use crate::resolve::Goal;
use crate::suite::Selection;
use crate::terminal::Console;
use crate::text::units::as_millis;
use crate::text::{RealPath, brief, count, show_path};
use remembered::Remembered;
use scale::Scale;

pub const OPTIONS: OptionSet = OptionSet::AllExcept(&[RUN_ONLY, STRESS_ONLY, group![suite.solver]]);

#[derive(Args, Clone)]
pub struct Arguments {
    /// A folder or a zip, with a file, a folder or an archive for each student [default: as DIR was last graded]
    submissions: Option<PathBuf>,
    /// The cases: a folder or a zip [default: cases/]
    #[arg(long, value_name = "PATH")]
    cases: Vec<PathBuf>,
    /// The folder for the gradebook, the reports, the feedback and the saved state
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Choices, scores and notes, as CSV or .xlsx. DIR remembers it [default: DIR/overrides.csv]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Scale the scores to this maximum. DIR remembers it
    #[arg(long, value_name = "N")]
    total: Option<Factor>,
    /// What each day of lateness costs: 10% of the maximum, or points. DIR remembers it
    #[arg(long, value_name = "COST")]
    late_penalty: Option<Penalty>,
    /// Judge one student again, by name or id, and show everything
    #[arg(long, value_name = "ID", conflicts_with = "shard")]
    student: Option<String>,
    #[command(flatten)]
    class_outputs: ClassOutputs,
    #[command(flatten)]
    options: SharedOptions,
}

impl Arguments {
    /// With no SUBMISSIONS, the paths that are left out come from the last grading.
    fn or_remembered(&self, last: &Remembered) -> Self {
        let mut args = self.clone();
        if args.submissions.is_none() {
            args.submissions.clone_from(&last.submissions);
            args.class_outputs.roster = args.class_outputs.roster.or(last.roster.clone());
            args.options.config = args.options.config.or(last.config.clone());
            if args.cases.is_empty() {
                args.cases.clone_from(&last.cases);
            }
        }
        args
    }

    /// Names the paths that `given` left out.
    fn remembered_paths(&self, given: &Self) -> String {
        let mut paths = Vec::new();
        let mut add = |what: &str, path: Option<&PathBuf>, is_given: bool| {
            if let Some(path) = path.filter(|_| !is_given) {
                paths.push(format!("{what} {}", show_path(path)));
            }
        };
        add("submissions", self.submissions.as_ref(), false);
        let roster = self.class_outputs.roster.as_ref();
        add("roster", roster, given.class_outputs.roster.is_some());
        add(
            "settings",
            self.options.config.as_ref(),
            given.options.config.is_some(),
        );
        for path in &self.cases {
            add("cases", Some(path), !given.cases.is_empty());
        }
        format!("remembered from the last grading: {}", paths.join(", "))
    }
}

/// `rerun_options` holds the given options that can change a verdict.
pub fn main(given: &Arguments, rerun_options: &str) -> Result<Outcome> {
    let last = Remembered::read(&given.out)?;
    if given.submissions.is_none() {
        last.check_is_not_copied(&given.out)?;
    }
    let args = &given.or_remembered(&last);
    let Some(submissions) = &args.submissions else {
        let out = show_path(&args.out);
        bail!("{out} remembers no submissions; name their folder or zip");
    };
    let mut project = Project::load(&args.options, &args.cases)?;
    // These programs are other people's.
    project.options.sandbox.get_or_insert(SandboxMode::Required);
    let project = &project;
    let started = Instant::now();
    let report_files = ReportFiles::prepare(&project.options)?;
    let console = &Console::new(&project.options, report_files.uses_stdout());
    let grading = Grading {
        args,
        submissions,
        project,
        console,
    };

    if given.submissions.is_none() {
        console.note(&args.remembered_paths(given));
        last.warn_of_dropped_options(rerun_options, console);
    }
    let roster = args.class_outputs.prepare()?;
    let mut selection = suites_to_grade(project, console)?;
    grading.check_submissions_exist()?;
    grading.check_roster_is_safe(roster.as_ref())?;
    let mut journal = open_journal(&args.out, console)?;
    let overrides_file =
        overrides_file::find(args.overrides.as_deref(), &args.out, &journal, console)?;
    let overrides_file = overrides_file.as_deref();

    let teachers_files = grading.teachers_files(&selection, overrides_file);
    let mut class = grading.stage_class(&selection, &teachers_files, roster.as_ref())?;
    let judge = grading.judge(&selection, &class, teachers_files)?;
    let sandbox = check_sandbox(&judge, console, true)?;
    crate::jury::complete(&judge, &mut selection, Purpose::Grading, console)?;
    for suite in selection.suites.iter().filter(|it| it.is_project()) {
        console.warn_all(&suite.notes);
    }
    for breakdown in selection.suites.iter().flat_map(|it| &it.teacher.breakdown) {
        console.warn(&breakdown.message);
        for line in &breakdown.log.lines {
            console.note(line);
        }
    }
    let overrides = grading.read_overrides(overrides_file, &mut class, &selection, &mut journal)?;
    let scale = Scale::new(
        &args.total,
        &args.late_penalty,
        &project.config.layout,
        &last,
    );
    let policy = scale.policy();
    if let Some(note) = scale.note() {
        console.note(&note);
    }
    console.warn_all(&class.warnings(&policy));
    let students = grading.students_to_judge(&class)?;

    let grader = Grader {
        policy,
        class: &class,
        judge: &judge,
        suites: &selection.suites,
        overrides: &overrides,
        sandbox: &sandbox,
        console,
        afresh: args.student.is_some(),
        with_diagnosis: !project.options.no_diagnosis,
        // The key in harness.toml is for the teacher's own runs.
        with_suggestions: args.options.run.suggest,
    };
    console.begin_progress("grading", 0);
    let graded = grader.grade(&students, &mut journal)?;
    console.end_progress();
    if let Some(notice) = judge.conversions.notice() {
        console.note(&notice);
    }
    let mut report = Report {
        format: FORMAT,
        complete: !judge.interrupted(),
        elapsed_ms: as_millis(started.elapsed()),
        shard: project.options.shard(),
        class: Some(grader.class_fingerprint().to_string()),
        suites: graded.suites,
        choices: selection.choices(),
        files: crate::diagnose::files_of_failures(&judge, &selection, &graded.runs, true),
        runs: graded.runs,
    };
    note_changes(&mut report, &journal);

    let outcome = report.outcome();
    report_files.write(&report)?;
    grading.show_single_student(&report);
    let summary = grading.summary(&report, overrides_file);
    grading.write_sources(&class, &selection)?;
    grading.publish(report, summary, graded.judged, &mut journal)?;
    if let Some(file) = &args.overrides {
        overrides_file::remember(file, &args.out, &mut journal)?;
    }
    if args.student.is_none() {
        grading.remember(&scale, rerun_options)?;
    }
    Ok(outcome)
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
            "`provide` names {}, which does not exist",
            show_path(folder)
        );
    }
    if selection
        .suites
        .iter()
        .any(|suite| !suite.settings.allowed.write.is_empty())
    {
        console.warn(
            "through `allow-write`, one student's program can leave a hidden input for another's",
        );
    }
    Ok(selection)
}

/// What every step of one grading needs. Its methods are the steps, in order.
struct Grading<'a> {
    args: &'a Arguments,
    submissions: &'a Path,
    project: &'a Project,
    console: &'a Console,
}

impl Grading<'_> {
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
        file: Option<&Path>,
        class: &mut Class,
        selection: &Selection,
        journal: &mut Journal,
    ) -> Result<Overrides> {
        let Some(path) = file else {
            return Ok(Overrides::default());
        };
        let now = AssignmentMarks::of(class, selection);
        let (overrides, warnings) = Overrides::read(path, class, &selection.suites)?;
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
        if !stale.for_another_assignment.is_empty() {
            let names = brief(stale.for_another_assignment.join(", "), 200);
            let warning = format!(
                "{path} was written for other cases or submissions, and has rows for {names}; remove those rows, or confirm them by running again with --overrides {path}"
            );
            if self.args.class_outputs.fill.is_some() {
                bail!("{warning}");
            }
            self.console.warn(&warning);
        }
        Ok(overrides)
    }

    /// The student that `--student` names, or else all of this shard.
    fn students_to_judge<'c>(&self, class: &'c Class) -> Result<Vec<&'c Submission>> {
        if let Some(wanted) = &self.args.student {
            let places = Names::of(class).find(wanted)?;
            return Ok(places.iter().map(|&nth| &class.submissions[nth]).collect());
        }
        let options = &self.project.options;
        let all = class.submissions.iter();
        Ok(all.filter(|one| options.in_shard(&one.key)).collect())
    }

    /// Saves the command, so that `harness grade --out DIR` can repeat it.
    fn remember(&self, scale: &Scale, rerun_options: &str) -> Result<()> {
        let config = &self.project.config;
        let mut cases = self.project.paths.clone();
        if cases.is_empty() && config.file.is_none() {
            cases.push(config.cases_folder());
        }
        for path in &mut cases {
            if !path.exists() {
                path.clone_from(&config.folder);
            }
        }
        let remembered = Remembered {
            submissions: Some(self.submissions.into()),
            cases,
            roster: self.args.class_outputs.roster.clone(),
            config: config.file.clone(),
            policy: scale.flags,
            settings_policy: Some(scale.settings),
            is_relative: true,
            flags: rerun_options.into(),
        };
        remembered.write(&self.args.out)
    }

    /// Under `--student`, prints every result in full.
    fn show_single_student(&self, report: &Report) {
        for run in report.runs.iter().filter(|_| self.args.student.is_some()) {
            self.console.show_run(report, run, Verbosity::Verbose);
            self.console.show(class::remarks(run).indented(2).gap());
        }
    }

    fn summary(&self, report: &Report, overrides_file: Option<&Path>) -> Page {
        let default_file = self.args.out.join("overrides.csv");
        let overrides_file = overrides_file.unwrap_or(&default_file);
        let mut summary = class::page(report, self.console.verbosity == Verbosity::Verbose);
        summary.append(0, next_steps::page(report, overrides_file));
        summary
    }

    fn write_sources(&self, class: &Class, selection: &Selection) -> Result<()> {
        let folder = self.args.out.join("sources");
        let is_written =
            class.write_sources(&folder, &selection.suites, &self.project.languages)?;
        if !is_written {
            self.console.warn(&format!(
                "{} is not ours, so the students' sources are not put there",
                show_path(&folder)
            ));
        }
        Ok(())
    }

    /// Writes the gradebook, the reports and the feedback, and prints the summary.
    fn publish(
        &self,
        report: Report,
        summary: Page,
        cases_judged: usize,
        journal: &mut Journal,
    ) -> Result<()> {
        let class_report = match self.args.student {
            Some(_) => self.merge_into_class_report(report),
            None => Some(report),
        };
        let Some(report) = class_report else {
            self.console.show(&summary.indented(2));
            return Ok(());
        };
        let judged = count(cases_judged, "case");
        let out = show_path(&self.args.out);
        let ending = format!(
            "judged {judged} now; gradebook.csv, report.html, report.json and feedback/ are in {out}"
        );
        self.args.class_outputs.deliver(
            &report,
            Some((journal, &self.args.out)),
            summary,
            Page::of(Tone::Plain, ending),
            self.console,
        )
    }

    /// The class's last report, with one student's new results in it.
    fn merge_into_class_report(&self, student_report: Report) -> Option<Report> {
        if !student_report.complete {
            return None;
        }
        if let Ok(mut report) = json::read(&self.args.out.join(REPORT))
            && report.suites == student_report.suites
        {
            let place = |new: &Run| report.runs.iter().position(|old| old.name == new.name);
            let places: Option<Vec<_>> = student_report.runs.iter().map(place).collect();
            if let Some(places) = places {
                for (place, run) in places.into_iter().zip(student_report.runs) {
                    report.runs[place] = run;
                }
                report.files.extend(student_report.files);
                return Some(report);
            }
        }
        self.console.note(
            "the result is saved, and enters the gradebook when the command is run without --student",
        );
        None
    }
}
