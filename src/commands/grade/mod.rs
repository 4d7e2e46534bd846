//! `harness grade`.

mod overrides_file;
mod remembered;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::build::Secrets;
use crate::commands::project::{Project, SharedOptions, check_sandbox};
use crate::commands::shared::class_outputs::{ClassOutputs, note_changes, open_journal};
use crate::commands::shared::report_files::ReportFiles;
use crate::config::{Factor, Penalty};
use crate::grade::{Class, Grader, Names, Overrides, Policy, REPORT, Roster, settling_rows};
use crate::judge::Judge;
use crate::jury::Purpose;
use crate::model::{FORMAT, Outcome, Report, Verdict};
use crate::report::{Page, Tone, Verbosity, class, json};
use crate::resolve::Goal;
use crate::suite::Collection;
use crate::terminal::Console;
use crate::text::units::as_millis;
use crate::text::{RealPath, count, show_path};
use remembered::Remembered;

#[derive(Args, Clone)]
pub struct Arguments {
    /// A folder or a zip, with a file, a folder or a zip for each student [default: as DIR was last graded]
    submissions: Option<PathBuf>,
    /// The cases: a folder or a zip [default: cases/]
    #[arg(long, value_name = "PATH")]
    cases: Vec<PathBuf>,
    /// The folder for the gradebook, the reports, the feedback and the saved state
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A CSV of choices, scores and notes. DIR remembers it [default: DIR/overrides.csv]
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
    /// With what the folder remembers in place of what is left out.
    fn recalled(&self, last: &Remembered) -> Result<(Self, PathBuf)> {
        let mut args = self.clone();
        if args.submissions.is_none() {
            args.submissions.clone_from(&last.submissions);
            args.class_outputs.roster = args.class_outputs.roster.or(last.roster.clone());
            args.options.config = args.options.config.or(last.config.clone());
            if args.cases.is_empty() {
                args.cases.clone_from(&last.cases);
            }
        }
        let submissions = args.submissions.clone().with_context(|| {
            format!(
                "{} remembers no submissions; name their folder or zip",
                show_path(&self.out)
            )
        })?;
        Ok((args, submissions))
    }

    fn policy(total: &Option<Factor>, late_penalty: &Option<Penalty>, below: Policy) -> Policy {
        let total = total.as_ref().and_then(|total| total.0.try_into().ok());
        Policy {
            total: total.or(below.total),
            late_penalty: late_penalty
                .as_ref()
                .map(|cost| cost.0)
                .or(below.late_penalty),
        }
    }
}

/// `repeatable` holds the flags that bear on a verdict.
pub fn main(given: &Arguments, repeatable: &str) -> Result<Outcome> {
    let last = Remembered::read(&given.out)?;
    let (args, submissions) = &given.recalled(&last)?;
    let (project, started) = (Project::load(&args.options, &args.cases)?, Instant::now());
    let outputs = ReportFiles::prepare(&project.options)?;
    let console = Console::new(&project.options, outputs.take_stdout());
    let roster = args.class_outputs.prepare()?;
    let mut collection = suites_to_grade(&project, &console)?;
    submissions
        .metadata()
        .with_context(|| format!("can't find {}", show_path(submissions)))?;
    if given.submissions.is_none() && !last.flags.is_empty() && last.flags != repeatable {
        console.warn(&format!(
            "the last grading had{}, which is not remembered; put lasting settings in harness.toml",
            last.flags
        ));
    }
    let by_flags = Arguments::policy(&args.total, &args.late_penalty, last.policy);
    let by_keys = Arguments::policy(
        &project.config.layout.total,
        &project.config.layout.late_penalty,
        Policy::default(),
    );
    let policy = Policy {
        total: by_flags.total.or(by_keys.total),
        late_penalty: by_flags.late_penalty.or(by_keys.late_penalty),
    };
    if let Some(roster) = &roster
        && roster.path.real_path().ok() == args.out.join("gradebook.csv").real_path().ok()
    {
        bail!(
            "the roster would be replaced by the gradebook; move it out of {}",
            show_path(&args.out)
        );
    }
    let mut journal = open_journal(&args.out, &console)?;
    let overrides = overrides_file::find(args.overrides.as_deref(), &args.out, &mut journal)?;

    let files = [
        Some(&args.out),
        overrides.as_ref(),
        args.class_outputs.roster.as_ref(),
        project.config.file.as_ref(),
    ];
    let mut ours: Vec<_> = files
        .into_iter()
        .flatten()
        .filter_map(|path| path.real_path().ok())
        .collect();
    ours.extend(collection.guarded.iter().cloned());
    ours.extend(teachers_files(&collection));
    let class = stage(
        args,
        submissions,
        &project,
        &collection,
        &ours,
        roster.as_ref(),
        &console,
    )?;
    ours.extend(
        [submissions, class.staging.path()]
            .into_iter()
            .flat_map(Path::real_path),
    );
    let secrets = Secrets {
        guarded: ours.into_iter().collect(),
        ..Secrets::default()
    };
    let judge = Judge::new(
        &project.config.folder,
        project.languages.clone(),
        &project.options,
        &collection,
        secrets,
        &crate::diagnose::UsualHints,
    )?;
    let sandbox = check_sandbox(&judge, &console, true)?;
    crate::jury::complete(&judge, &mut collection, Purpose::Grading, &console)?;
    let overrides_path = overrides.clone().unwrap_or(args.out.join("overrides.csv"));
    let overrides = match overrides {
        Some(path) => {
            let (overrides, warnings) =
                Overrides::read(&path, &class.submissions, &collection.suites)?;
            warnings.iter().for_each(|warning| console.warn(warning));
            let named = args.overrides.is_some();
            match overrides_file::doubt(&path, named, &overrides, &collection, &mut journal)? {
                Some(doubt) if args.class_outputs.fill.is_some() => bail!("{doubt}"),
                doubt => _ = doubt.inspect(|doubt| console.warn(doubt)),
            }
            overrides
        }
        None => Overrides::default(),
    };
    let chosen: Vec<_> = match &args.student {
        Some(wanted) => vec![Names::of(&class.submissions).find(wanted)?],
        None => class
            .submissions
            .iter()
            .filter(|one| project.options.in_shard(&one.name))
            .collect(),
    };

    if args.student.is_none() {
        let config = project.config.file.clone();
        let cases = if project.paths.is_empty() && config.is_none() {
            vec![project.config.cases_folder()]
        } else {
            project.paths.clone()
        };
        let cases = cases
            .into_iter()
            .map(|path| {
                if path.exists() {
                    path
                } else {
                    project.config.folder.clone()
                }
            })
            .collect();
        let (submissions, roster) = (Some(submissions.clone()), args.class_outputs.roster.clone());
        Remembered {
            submissions,
            cases,
            roster,
            config,
            policy: by_flags,
            flags: repeatable.into(),
        }
        .write(&args.out)?;
    }
    let grader = Grader {
        policy,
        judge: &judge,
        suites: &collection.suites,
        overrides: &overrides,
        sandbox: &sandbox,
        console: &console,
        afresh: args.student.is_some(),
        with_diagnosis: !project.options.no_diagnosis,
        // The key in harness.toml is for the teacher's own runs.
        with_suggestions: args.options.run.suggest,
    };
    console.begin_progress("grading", 0);
    let graded = grader.grade(&chosen, &mut journal)?;
    console.end_progress();
    judge
        .conversions
        .notice()
        .inspect(|notice| console.note(notice));
    let mut report = Report {
        format: FORMAT,
        complete: !judge.interrupted(),
        elapsed_ms: as_millis(started.elapsed()),
        shard: project.options.shard(),
        class: Some(class.fingerprint(&overrides, &policy).to_string()),
        suites: graded.suites,
        choices: collection.choices(),
        files: crate::diagnose::files_of_failures(&judge, &collection, &graded.runs, true),
        runs: graded.runs,
    };
    note_changes(&mut report, &journal);

    let outcome = report.outcome();
    outputs.write(&report)?;
    if let (Some(_), [run]) = (&args.student, &report.runs[..]) {
        console.show_run(&report, run, Verbosity::Verbose);
        console.show(Page::default().append(2, class::remarks(run)).gap());
    }
    let mut summary = class::page(&report, console.verbosity == Verbosity::Verbose);
    summary.append(0, advice(&report, &overrides_path));
    if !class.write_sources(
        &args.out.join("sources"),
        &collection.suites,
        &project.languages,
    )? {
        console.warn(&format!(
            "{} is not ours, so the students' sources are not put there",
            show_path(&args.out.join("sources"))
        ));
    }
    let whole = if args.student.is_some() {
        patched(report, &args.out.join(REPORT), &console)
    } else {
        Some(report)
    };
    let Some(report) = whole else {
        console.show(&summary.indented(2));
        return Ok(outcome);
    };
    let (judged, out) = (count(graded.judged, "case"), show_path(&args.out));
    let ending = format!(
        "judged {judged} now; gradebook.csv, report.html, report.json and feedback/ are in {out}"
    );
    let out = Some((&mut journal, args.out.as_path()));
    args.class_outputs.deliver(
        &report,
        out,
        summary,
        Page::of(Tone::Plain, ending),
        &console,
    )?;
    Ok(outcome)
}

/// What the grader should do next.
fn advice(report: &Report, overrides: &Path) -> Page {
    let mut page = Page::default();
    if report
        .runs
        .iter()
        .flat_map(|run| &run.student)
        .any(|student| !student.choices.is_empty())
    {
        page.line(Tone::Warning, "to choose: ").put(
            Tone::Plain,
            format!(
                "keep one of each student's rows, in {}",
                show_path(overrides)
            ),
        );
        settling_rows(overrides, report)
            .into_iter()
            .for_each(|row| _ = page.line(Tone::Plain, format!("  {row}")));
    }
    let mut tried = report
        .runs
        .iter()
        .flat_map(|run| &run.cases)
        .filter(|case| case.verdict != Verdict::Skip)
        .peekable();
    if report.runs.len() > 2
        && tried.peek().is_some()
        && tried.all(|case| case.verdict == Verdict::Ce)
    {
        page.line(Tone::Warning, "nobody's work builds; name a right `solver` in harness.toml, which shows whether the fault is yours");
    }
    page
}

/// These are no student's work, even where they lie among it.
fn teachers_files(collection: &Collection) -> Vec<PathBuf> {
    let provided = collection
        .suites
        .iter()
        .flat_map(|suite| &suite.settings.assignment.provide);
    provided.flat_map(|folder| folder.real_path()).collect()
}

fn suites_to_grade(project: &Project, console: &Console) -> Result<Collection> {
    let collection = project.select(Goal::Class, console)?;
    if let Some(folder) = collection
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
    if collection
        .suites
        .iter()
        .any(|suite| !suite.settings.allowed.write.is_empty())
    {
        console.warn(
            "through `allow-write`, one student's program can leave a hidden input for another's",
        );
    }
    Ok(collection)
}

/// What lies in `ours` is nobody's work.
fn stage(
    args: &Arguments,
    submissions: &Path,
    project: &Project,
    collection: &Collection,
    ours: &[PathBuf],
    roster: Option<&Roster>,
    console: &Console,
) -> Result<Class> {
    let single = args.class_outputs.for_service().is_some();
    let mut class = Class::stage(
        submissions,
        single,
        &collection.suites,
        ours,
        &project.languages,
    )?;
    if class.submissions.is_empty() {
        let shown = show_path(submissions);
        bail!("{shown} holds no submissions; it needs a file, a folder or a zip for each student");
    }
    if let Some(roster) = roster {
        roster
            .add_missing_students(&mut class.submissions)
            .iter()
            .for_each(|warning| console.warn(warning));
    }
    class.settle_names();
    Ok(class)
}

/// The class's last report, with one student's new results in it.
fn patched(mut own: Report, path: &Path, console: &Console) -> Option<Report> {
    if !own.complete {
        return None;
    }
    let run = own.runs.pop()?;
    let whole = json::read(path)
        .ok()
        .filter(|whole| whole.suites == own.suites)
        .and_then(|mut whole| {
            let place = whole.runs.iter().position(|old| old.name == run.name)?;
            whole.runs[place] = run;
            whole.files.extend(own.files);
            Some(whole)
        });
    if whole.is_none() {
        console
            .note("the result is saved, and enters the gradebook when the command is run without --student");
    }
    whole
}
