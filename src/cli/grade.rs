//! `harness grade`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::args::Common;
use super::class_outputs::ClassOutputs;
use super::console::Console;
use super::outputs::Outputs;
use super::project::{Project, check_sandbox};
use super::report::show_run;
use crate::class::{Class, Grader, Journal, Overrides, Progress, REPORT, Submission, publish};

use crate::judge::Judge;
use crate::model::{FORMAT, Outcome, Points, Report};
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
    let mut collection = project.discover(&console)?;
    collection.suites.retain(|suite| suite.settings.skip.is_none());
    if collection.suites.is_empty() {
        bail!("every suite is marked `skip`, so there is nothing to grade on");
    }
    args.submissions.metadata().with_context(|| format!("can't find {}", show_path(&args.submissions)))?;
    if roster.as_ref().is_some_and(|roster| {
        roster.path.canonicalize().ok() == args.out.join("gradebook.csv").canonicalize().ok()
    }) {
        bail!("the roster would be replaced by the gradebook; move it out of {}", show_path(&args.out));
    }
    let mut journal = Journal::open(&args.out, || {
        console.note(&format!("waiting for another grader that is using {}", show_path(&args.out)))
    })?;
    let overrides = overrides_file(args, &mut journal)?;

    let ours = [
        Some(&args.out),
        overrides.as_ref(),
        args.class_outputs.roster.as_ref(),
        project.config.file.as_ref(),
    ];
    let ours: Vec<_> = ours
        .into_iter()
        .flatten()
        .filter_map(|path| path.canonicalize().ok())
        .chain(collection.guarded.iter().cloned())
        .collect();
    let problems: Vec<_> =
        collection.suites.iter().filter_map(|suite| suite.name.rsplit('/').next()).collect();

    let mut class = Class::stage(
        &args.submissions,
        args.class_outputs.gradescope.is_some(),
        &problems,
        &ours,
        &project.languages,
    )?;
    if class.submissions.is_empty() || crate::process::interrupt::requested() {
        bail!(
            "{} holds no submissions; it needs a file, a folder or a zip for each student",
            show_path(&args.submissions)
        );
    }
    roster
        .iter()
        .flat_map(|roster| roster.add_missing_students(&mut class.submissions))
        .for_each(|warning| console.warn(&warning));
    class.settle_names();
    let overrides = overrides
        .map(|path| Overrides::read(&path, &class.submissions, &collection.suites))
        .transpose()?
        .unwrap_or_default();

    let chosen: Vec<_> = match &args.student {
        Some(wanted) => vec![&class.submissions[Submission::find(&class.submissions, wanted)?]],
        None => class.submissions.iter().filter(|one| project.options.in_shard(&one.name)).collect(),
    };

    let guarded = ours
        .into_iter()
        .chain(args.submissions.canonicalize())
        .chain(class.staging.path().canonicalize())
        .collect();
    let judge = Judge::new(
        &project.config.folder,
        project.languages.clone(),
        &project.options,
        &collection,
        Secrets { guarded, ..Secrets::default() },
    )?;
    let sandbox = check_sandbox(&judge, &console, true)?;
    let (prepared, mut infos) = (judge.prepare(&collection.suites), collection.infos());
    let (identities, hashes): (Vec<_>, Vec<_>) =
        prepared.iter().map(|prepared| judge.identities(prepared)).unzip();
    if judge.interrupted() {
        return Ok(Outcome::Unjudged);
    }
    infos.iter_mut().zip(hashes).for_each(|(info, hash)| info.hash = Some(hash));
    let grader = Grader {
        judge: &judge,
        suites: &collection.suites,
        prepared: &prepared,
        infos: &infos,
        identities: &identities,
        overrides: &overrides,
        sandbox: &sandbox,
        progress: &console,
        afresh: args.student.is_some(),
        with_diagnosis: !project.options.no_diagnosis,
    };
    console.begin_progress("grading", 0);
    let (runs, judged) = grader.grade(&chosen, &mut journal)?;
    console.end_progress();
    judge.conversions.notice().inspect(|notice| console.note(notice));
    let (complete, elapsed_ms) = (!judge.interrupted(), as_millis(started.elapsed()));
    let report = Report {
        format: FORMAT,
        complete,
        elapsed_ms,
        shard: project.options.shard(),
        class: Some(class.identity(&overrides)),
        suites: infos,
        runs,
    };

    let outcome = report.outcome();
    outputs.write(&report)?;
    for run in report.runs.iter().filter(|_| args.student.is_some()) {
        show_run(&console, &report, run, Verbosity::Verbose);
        console.show(Page::default().append(2, class::remarks(run)).gap());
    }
    let mut page = class::page(&report, console.verbosity == Verbosity::Verbose);
    let whole =
        if args.student.is_some() { patched(report, &args.out.join(REPORT), &console) } else { Some(report) };
    if let Some(report) = &whole {
        publish(report, &args.out)?;
        page.append(0, changed_scores(report, &mut journal)?);
        page.line(Tone::Plain, format!("judged {} now; ", count(judged, "case")));
        page.put(
            Tone::Plain,
            format!("gradebook.csv, report.html, report.json and feedback/ are in {}", show_path(&args.out)),
        );
    }
    console.show(&page.indented(2));
    whole.iter().try_for_each(|report| {
        args.class_outputs.write(report, roster.as_ref(), Some(&args.out), &console)
    })?;
    Ok(outcome)
}

/// Once given, the file applies to every later run, so that a forgotten flag can't undo a decision.
fn overrides_file(args: &Arguments, journal: &mut Journal) -> Result<Option<PathBuf>> {
    let remembered: Option<PathBuf> = journal.get("overrides");
    let Some(given) = &args.overrides else {
        let usual = Some(args.out.join("overrides.csv")).filter(|path| path.exists());
        return match (remembered, usual) {
            (Some(one), Some(other)) if one.exists() && one != other.canonicalize()? => {
                bail!(
                    "both {} and {} could be the overrides; name one with --overrides",
                    show_path(&one),
                    show_path(&other)
                )
            }
            (Some(gone), None) if !gone.exists() => bail!(
                "the overrides in {} are gone; name the file with --overrides, or one with only a header to drop them",
                show_path(&gone)
            ),
            (remembered, usual) => Ok(usual.or(remembered)),
        };
    };
    let given = given.canonicalize().with_context(|| format!("can't find {}", show_path(given)))?;
    if remembered.as_ref() != Some(&given) {
        journal.put("overrides", &given)?;
    }
    Ok(Some(given))
}

/// The class's last report, with one student's new results in it.
fn patched(mut own: Report, path: &Path, console: &Console) -> Option<Report> {
    let run = own.runs.pop().filter(|_| own.complete)?;
    let whole = json::read(path).ok().filter(|whole| whole.suites == own.suites).and_then(|mut whole| {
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

fn changed_scores(report: &Report, journal: &mut Journal) -> Result<Page> {
    let mut page = Page::default();
    for (run, score) in report.runs.iter().filter_map(|run| Some((run, run.score?))) {
        let subject = format!("score {}", run.name);
        let before: Option<Points> = journal.get(&subject);
        if before != Some(score) {
            before.inspect(|before| {
                _ = page
                    .line(Tone::Warning, "changed: ")
                    .put(Tone::Plain, format!("{} from {before} to {score}", run.name))
            });
            journal.put(&subject, &score)?;
        }
    }
    Ok(page)
}
