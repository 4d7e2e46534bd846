//! What a grading hands back: the gradebook, and the files that go to a course site.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use crate::grade::{Fill, Journal, Roster, publish};
use crate::model::{Outcome, Points, Report, Run};
use crate::report::{Destination, Page, Tone, autograder};
use crate::terminal::Console;
use crate::text::show_path;

#[derive(Args, Clone)]
pub struct ClassOutputs {
    /// Read the students' names and ids from this CSV or .xlsx file. [default: none]
    ///
    /// A course site's export of grades works as it is. Students who handed in nothing are listed too.
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Write the scores into this column of the roster file. [default: none]
    ///
    /// The scores are scaled to the column's maximum, if the roster gives one.
    #[arg(long, value_name = "COLUMN", conflicts_with = "shard")]
    pub fill: Option<String>,
    /// Let --fill replace cells that somebody typed.
    ///
    /// It also lets --fill go on when the whole class fails in the same way.
    #[arg(long, requires = "fill")]
    force: bool,
    /// Write Gradescope's results.json to this file. [default: none]
    ///
    /// All of SUBMISSIONS then counts as one student's submission.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["roster", "shard"])]
    gradescope: Option<PathBuf>,
    /// Write Classroom 50's result.json to this file. [default: none]
    ///
    /// All of SUBMISSIONS then counts as one student's submission.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["roster", "shard", "gradescope"])]
    classroom50: Option<PathBuf>,
}

pub fn open_journal(out: &Path, console: &Console) -> Result<Journal> {
    let waiting = format!(
        "waiting for another grader that is using {}",
        show_path(out)
    );
    Journal::open(out, || console.note(&waiting))
}

impl ClassOutputs {
    /// The file for a service that runs us on one submission.
    pub fn for_service(&self) -> Option<&Path> {
        self.gradescope.as_deref().or(self.classroom50.as_deref())
    }

    /// Tries everything now, so that a long run is not wasted.
    pub fn prepare(&self) -> Result<Option<Roster>> {
        if self.fill.is_some() && self.roster.is_none() {
            bail!("--fill needs the file to fill; give it with --roster");
        }
        if let Some(path) = self.for_service() {
            Destination::prepare(path)?;
        }
        let Some(path) = &self.roster else {
            return Ok(None);
        };
        let roster = Roster::read(path)?;
        if let Some(fill) = self.fill(&roster) {
            fill.check()?;
        }
        Ok(Some(roster))
    }

    fn fill<'a>(&'a self, roster: &'a Roster) -> Option<Fill<'a>> {
        Some(Fill {
            roster,
            heading: self.fill.as_ref()?,
            force: self.force,
        })
    }

    /// Writes all of it, and shows `summary` with what has changed. `ending` follows once `out` is written.
    pub fn deliver(
        &self,
        report: &Report,
        mut out: Option<(&mut Journal, &Path)>,
        mut summary: Page,
        ending: Page,
        console: &Console,
    ) -> Result<()> {
        let mut before = HashMap::new();
        if let Some((journal, folder)) = &mut out {
            console.warn_all(&publish(report, folder)?);
            before = exchange_scores(report, journal, &mut summary)?;
        }
        summary.append(0, ending);
        console.show(&summary.indented(2));
        // It is read again, since it may have been saved while we graded.
        if report.complete
            && let Some(roster) = self.prepare()?
            && let Some(fill) = self.fill(&roster)
        {
            console.show(&fill.write(report, &before, out)?.indented(2));
        }
        if let Some(path) = self.for_service() {
            write_for_service(report, path, self.gradescope.is_some())?;
        }
        Ok(())
    }
}

fn score_key(student: &str) -> String {
    format!("score {student}")
}

/// The last grading's score. Before there was a roster, it was stored under the submission's name.
fn last_score(run: &Run, journal: &Journal) -> Option<Points> {
    let submission = run.student.iter().flat_map(|student| &student.submission);
    let names = submission.flat_map(|it| [format!("{} ({})", it.name, it.id), it.name.clone()]);
    let mut names = [run.name.clone()].into_iter().chain(names);
    names.find_map(|name| journal.get(&score_key(&name)))
}

/// Sets the previous score of each student whose score differs from the last grading's.
pub fn note_changes(report: &mut Report, journal: &Journal) {
    for run in &mut report.runs {
        if let Some(before) = last_score(run, journal)
            && run.score.is_some_and(|score| score != before)
            && let Some(student) = &mut run.student
        {
            student.previous_score = Some(before);
        }
    }
}

/// Saves the scores, lists the changed ones on `page`, and returns the previous ones by name.
fn exchange_scores(
    report: &Report,
    journal: &mut Journal,
    page: &mut Page,
) -> Result<HashMap<String, Points>> {
    let mut previous = HashMap::new();
    for run in &report.runs {
        previous.extend(last_score(run, journal).map(|score| (run.name.clone(), score)));
    }
    for run in &report.runs {
        let Some(score) = run.score else { continue };
        if let Some(before) = previous.get(&run.name).filter(|&&before| before != score) {
            page.line(Tone::Warning, "changed: ");
            page.put(
                Tone::Plain,
                format!("{} from {before} to {score}", run.name),
            );
        }
        journal.update(&score_key(&run.name), &score)?;
    }
    Ok(previous)
}

/// A service reports an autograder's failure when there is no file or no score, which is better than a zero.
fn write_for_service(report: &Report, path: &Path, is_gradescope: bool) -> Result<()> {
    let Some(run) = report.runs.first() else {
        return Ok(());
    };
    let shown = show_path(path);
    if report.outcome() == Outcome::Unjudged || run.score.is_none() && !is_gradescope {
        if path.is_file() {
            std::fs::remove_file(path)?;
        }
        bail!("{shown} was not written, because the submission could not be scored");
    }
    let write = if is_gradescope {
        autograder::gradescope
    } else {
        autograder::classroom50
    };
    Destination::prepare(path)?.write(|out| write(report, run, out))?;
    match (&run.student, run.score) {
        (Some(student), None) => bail!("{shown} has no score: {}", student.reason),
        _ => Ok(()),
    }
}
