//! The files that go back to a course site.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use crate::class::Roster;
use crate::model::{Outcome, Report};
use crate::report::{Destination, gradescope};
use crate::terminal::Console;
use crate::text::show_path;

#[derive(Args)]
pub struct ClassOutputs {
    /// A CSV of the class, to show who handed in nothing
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Write the scores into this column of the roster file
    #[arg(
        long,
        value_name = "COLUMN",
        requires = "roster",
        conflicts_with = "shard"
    )]
    fill: Option<String>,
    /// Write Gradescope's results.json; all of SUBMISSIONS is then one student's work
    #[arg(long, value_name = "FILE", conflicts_with_all = ["roster", "shard"])]
    pub gradescope: Option<PathBuf>,
}

impl ClassOutputs {
    pub fn prepare(&self) -> Result<Option<Roster>> {
        self.gradescope
            .as_deref()
            .map(Destination::prepare)
            .transpose()?;
        let roster = self.roster.as_deref().map(Roster::read).transpose()?;
        roster
            .iter()
            .zip(&self.fill)
            .try_for_each(|(roster, column)| roster.check_column(column))?;
        Ok(roster)
    }

    pub fn write(
        &self,
        report: &Report,
        roster: Option<&Roster>,
        out: Option<&Path>,
        console: &Console,
    ) -> Result<()> {
        if let Some((roster, column)) = roster.zip(self.fill.as_ref())
            && report.complete
        {
            roster.fill(
                column,
                report,
                out.map(|out| out.join("state/roster-as-given.csv"))
                    .as_deref(),
            )?;
            console.say(format!(
                "  filled in the column {column} of {}",
                show_path(&roster.path)
            ));
        }
        match self.gradescope.as_ref().zip(report.runs.first()) {
            // Gradescope reports an autograder's failure when there is no file, which is better than a zero.
            Some((path, _)) if report.outcome() == Outcome::Unjudged => {
                bail!(
                    "{} was not written, since there is no true score",
                    show_path(path)
                )
            }
            Some((path, run)) => {
                Destination::prepare(path)?.write(|out| gradescope::write(report, run, out))
            }
            None => Ok(()),
        }
    }
}
