//! `harness grade`: judges a whole class, and writes the gradebook and the feedback.

mod arguments;
mod for_review;
mod next_steps;
mod overrides_file;
mod remembered;
mod scale;
mod steps;

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};

use crate::commands::shared::class_outputs::note_changes;
use crate::commands::shared::options::{OptionSet, RUN_ONLY, STRESS_ONLY, TypedOptions, group};
use crate::commands::shared::report_files::ReportFiles;
use crate::grade::{Class, Journal, Marking, Names, OverridesFile, REPORT, Submission};
use crate::model::{Outcome, Report, Run};
use crate::report::{Page, Tone, Verbosity, class, json};
use crate::terminal::Console;
use crate::text::{count, show_path};
pub use arguments::Arguments;
pub use for_review::{NOT_REPEATABLE, Request};
use remembered::settings_hash;
pub use remembered::{Remembered, Replay};
use scale::Scale;
use steps::{Grading, Plan, load_project};

pub const OPTIONS: OptionSet = OptionSet::AllExcept(&[RUN_ONLY, STRESS_ONLY, group![suite.solver]]);

pub fn main(given: &Arguments, typed: &TypedOptions) -> Result<Outcome> {
    let last = Remembered::read(&given.out)?;
    if given.submissions.is_none() {
        last.check_is_not_copied(&given.out)?;
    }
    let args = &given.or_remembered(&last);
    let Some(submissions) = &args.submissions else {
        let out = show_path(&args.out);
        bail!(
            "{out} remembers no submissions; name their folder or zip, as in: harness grade submissions.zip --out {out}"
        );
    };
    let project = &load_project(args)?;
    let scale = Scale::new(
        &args.total,
        &args.late_penalty,
        &project.config.layout,
        &last,
    );
    let report_files = ReportFiles::prepare(&project.options)?;
    let console = &Console::new(
        &project.options,
        report_files.uses_stdout() || args.for_review,
    );
    let grading = Grading {
        args,
        submissions,
        project,
        console,
        started: Instant::now(),
    };
    if args.for_review {
        for_review::answer(&grading, &last, scale.policy())?;
        return Ok(Outcome::Passed);
    }
    if given.submissions.is_none() {
        console.note(&args.remembered_paths(given));
        last.warn_of_dropped_options(&typed.rerun, console);
    }

    let (mut staged, mut journal) = grading.stage()?;
    grading.complete_suites(&mut staged)?;
    let overrides_path = staged.overrides_path.clone();
    let overrides_path = overrides_path.as_deref();
    let overrides = overrides_path.map(OverridesFile::read).transpose()?;
    let edits = Marking::read(&args.out)?.edits;
    grading.apply_decisions(&mut staged, overrides.as_ref(), &edits, &mut journal)?;
    if let Some(note) = scale.note() {
        console.note(&note);
    }
    console.warn_all(&staged.class.warnings(&scale.policy()));
    let plan = Plan {
        students: &grading.students_to_judge(&staged.class)?,
        policy: scale.policy(),
        required_suites: None,
    };
    let (mut report, judged) = grading.grade(&staged, &plan, &mut journal)?;

    // It is read again, since marks may have been saved while we graded.
    let marking = Marking::read(&args.out)?;
    marking.apply(&mut report);
    console.warn_all(marking.stale_warning(&report).as_slice());
    note_changes(&mut report, &journal);
    let outcome = report.outcome();
    report_files.write(&report)?;
    grading.show_single_student(&report);
    let summary = grading.summary(&report, overrides_path);
    grading.publish(report, &marking, summary, judged, &mut journal)?;
    if let Some(file) = &args.overrides {
        overrides_file::remember(file, &args.out, &mut journal)?;
    }
    if args.student.is_none() {
        grading.remember(&scale, typed, overrides_path)?;
    }
    Ok(outcome)
}

impl Grading<'_> {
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
    fn remember(
        &self,
        scale: &Scale,
        typed: &TypedOptions,
        overrides: Option<&Path>,
    ) -> Result<()> {
        let config = &self.project.config;
        let mut cases = self.project.paths_with_problem()?;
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
            flags: typed.rerun.clone(),
            replay: self.replay(typed, overrides)?,
        };
        remembered.write(&self.args.out)
    }

    fn replay(&self, typed: &TypedOptions, overrides: Option<&Path>) -> Result<Option<Replay>> {
        let is_whole_class =
            self.project.options.shard.is_none() && self.args.class_outputs.for_service().is_none();
        let replay = Replay {
            folder: self.project.here.clone(),
            options: typed.judging.clone(),
            settings_hash: settings_hash(self.project)?,
            overrides: overrides.map(Path::to_path_buf),
        };
        Ok(is_whole_class.then_some(replay))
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
        summary.append(0, next_steps::page(report, &self.args.out, overrides_file));
        summary
    }

    /// Writes the gradebook, the reports and the feedback, and prints the summary.
    fn publish(
        &self,
        report: Report,
        marking: &Marking,
        summary: Page,
        cases_judged: usize,
        journal: &mut Journal,
    ) -> Result<()> {
        let class_report = match self.args.student {
            Some(_) => self.merge_into_class_report(report, marking),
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
    fn merge_into_class_report(&self, student_report: Report, marking: &Marking) -> Option<Report> {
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
                marking.apply(&mut report);
                return Some(report);
            }
        }
        self.console.note(
            "the result is saved, and enters the gradebook when the command is run without --student",
        );
        None
    }
}
