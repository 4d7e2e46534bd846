//! `harness grade`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::class_outputs::{ClassOutputs, open_journal};
use super::outputs::Outputs;
use super::overrides_file;
use super::project::Common;
use super::project::{Project, check_sandbox};
use crate::class::{Class, Grader, Names, Overrides, REPORT, Roster};
use crate::suite::Collection;
use crate::terminal::Console;

use crate::judge::Judge;
use crate::model::{FORMAT, Outcome, Report};
use crate::program::Secrets;
use crate::report::{Page, Tone, Verbosity, class, json};
use crate::text::units::as_millis;
use crate::text::{count, show_path};

#[derive(Args)]
pub struct Arguments {
    /// A folder or a zip, with a file, a folder or a zip for each student
    submissions: PathBuf,
    /// The cases: a folder or a zip [default: cases/]
    #[arg(long, value_name = "PATH")]
    cases: Vec<PathBuf>,
    /// The folder for the gradebook, the reports, the feedback and the saved state
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A CSV of choices, scores and notes. DIR remembers it [default: DIR/overrides.csv]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Judge one student again, by name or id, and show everything
    #[arg(long, value_name = "ID", conflicts_with = "shard")]
    student: Option<String>,
    #[command(flatten)]
    class_outputs: ClassOutputs,
    #[command(flatten)]
    common: Common,
}

pub fn main(args: &Arguments) -> Result<Outcome> {
    let (project, started) = (Project::load(&args.common, &args.cases)?, Instant::now());
    let outputs = Outputs::prepare(&project.options)?;
    let console = Console::new(&project.options, outputs.take_stdout());
    let roster = args.class_outputs.prepare()?;
    let collection = suites_to_grade(&project, &console)?;
    args.submissions
        .metadata()
        .with_context(|| format!("can't find {}", show_path(&args.submissions)))?;
    if let Some(roster) = &roster
        && roster.path.canonicalize().ok() == args.out.join("gradebook.csv").canonicalize().ok()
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
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    ours.extend(collection.guarded.iter().cloned());
    let class = stage(
        args,
        &project,
        &collection,
        &ours,
        roster.as_ref(),
        &console,
    )?;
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

    ours.extend(
        [&args.submissions, class.staging.path()]
            .into_iter()
            .flat_map(Path::canonicalize),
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
    )?;
    let grader = Grader {
        judge: &judge,
        suites: &collection.suites,
        overrides: &overrides,
        sandbox: &check_sandbox(&judge, &console, true)?,
        console: &console,
        afresh: args.student.is_some(),
        with_diagnosis: !project.options.no_diagnosis,
    };
    console.begin_progress("grading", 0);
    let graded = grader.grade(&chosen, &mut journal)?;
    console.end_progress();
    judge
        .conversions
        .notice()
        .inspect(|notice| console.note(notice));
    let report = Report {
        format: FORMAT,
        complete: !judge.interrupted(),
        elapsed_ms: as_millis(started.elapsed()),
        shard: project.options.shard(),
        class: Some(class.fingerprint(&overrides).to_string()),
        suites: graded.suites,
        runs: graded.runs,
    };

    let outcome = report.outcome();
    outputs.write(&report)?;
    if let (Some(_), [run]) = (&args.student, &report.runs[..]) {
        console.show_run(&report, run, Verbosity::Verbose);
        console.show(Page::default().append(2, class::remarks(run)).gap());
    }
    let summary = class::page(&report, console.verbosity == Verbosity::Verbose);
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

fn suites_to_grade(project: &Project, console: &Console) -> Result<Collection> {
    let mut collection = project.discover(console)?;
    collection
        .suites
        .retain(|suite| suite.settings.skip.is_none());
    if collection.suites.is_empty() {
        bail!("every suite is marked `skip`, so there is nothing to grade on");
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
    project: &Project,
    collection: &Collection,
    ours: &[PathBuf],
    roster: Option<&Roster>,
    console: &Console,
) -> Result<Class> {
    let problems: Vec<_> = collection
        .suites
        .iter()
        .filter_map(|suite| suite.name.rsplit('/').next())
        .collect();
    let single = args.class_outputs.gradescope.is_some();
    let mut class = Class::stage(
        &args.submissions,
        single,
        &problems,
        ours,
        &project.languages,
    )?;
    if class.submissions.is_empty() {
        let shown = show_path(&args.submissions);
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
            Some(whole)
        });
    if whole.is_none() {
        console
            .note("the result is saved, and enters the gradebook when the command is run without --student");
    }
    whole
}
