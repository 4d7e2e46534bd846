//! The report files that were asked for.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail};

use crate::config::{Languages, RunOptions};
use crate::model::Report;
use crate::report::{Destination, html, json, junit};
use crate::text::show_path;

type Render = fn(&Report, &mut dyn Write) -> io::Result<()>;

/// Where each of `--junit`, `--json` and `--html` goes, and what writes it.
pub struct ReportFiles(Vec<(Destination, Render)>);

impl ReportFiles {
    pub fn prepare(options: &RunOptions) -> Result<Self> {
        let formats: [(_, Render); 3] = [
            (&options.junit, junit::write),
            (&options.json, json::write),
            (&options.html, html::write),
        ];
        let mut outputs = Vec::new();
        for (path, render) in formats {
            let Some(path) = path else {
                continue;
            };
            refuse_overwriting_work(path)?;
            let destination = Destination::prepare(path)?;
            if outputs.iter().any(|(known, _)| *known == destination) {
                bail!(
                    "two reports would go to {}; give each its own file",
                    show_path(path)
                );
            }
            outputs.push((destination, render));
        }
        Ok(Self(outputs))
    }

    pub fn uses_stdout(&self) -> bool {
        self.0
            .iter()
            .any(|(destination, _)| *destination == Destination::Stdout)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One failure does not keep the others from being written.
    pub fn write(&self, report: &Report) -> Result<()> {
        let mut outcome = Ok(());
        for (destination, render) in &self.0 {
            let written = destination.write(|out| render(report, out));
            outcome = outcome.and(written);
        }
        outcome
    }
}

/// `harness --json main.py` has lost its file name, and must not cost the source.
fn refuse_overwriting_work(path: &Path) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_data = ["in", "ans", "toml", "zip"]
        .iter()
        .any(|known| extension == *known);
    let is_answer = extension == "out" && path.with_extension("in").is_file();
    if is_data || is_answer || Languages::new(&Default::default())?.of(path).is_some() {
        bail!(
            "a report would replace {}; put the report's own file name after the option",
            show_path(path)
        );
    }
    Ok(())
}
