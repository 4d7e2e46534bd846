//! The report files that were asked for.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::config::{Languages, RunOptions};
use crate::model::{CaseResult, Report};
use crate::report::{Destination, github, html, json, junit};
use crate::terminal::{Console, on_github};
use crate::text::show_path;

type Render = fn(&Report, &mut dyn Write) -> io::Result<()>;

pub struct ReportFiles(Vec<(Destination, Render)>);

impl ReportFiles {
    pub fn prepare(options: &RunOptions) -> Result<Self> {
        let formats: [(_, Render); 3] = [
            (&options.junit, junit::write),
            (&options.json, json::write),
            (&options.html, html::write),
        ];
        let mut outputs = Vec::new();
        for (path, render) in formats
            .into_iter()
            .filter_map(|(path, render)| Some((path.as_ref()?, render)))
        {
            refuse_precious(path)?;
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

    pub fn take_stdout(&self) -> bool {
        self.0
            .iter()
            .any(|(destination, _)| *destination == Destination::Stdout)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One failure does not keep the others from being written.
    pub fn write(&self, report: &Report) -> Result<()> {
        let written: Vec<_> = self
            .0
            .iter()
            .map(|(destination, render)| destination.write(|out| render(report, out)))
            .collect();
        written.into_iter().collect()
    }
}

/// `harness --json main.py` has lost its file name, and must not cost the source.
fn refuse_precious(path: &Path) -> Result<()> {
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

pub fn tell_github(
    report: &Report,
    console: &Console,
    file_of: impl Fn(&CaseResult) -> Option<String>,
) -> Result<()> {
    if !on_github() {
        return Ok(());
    }
    for run in &report.runs {
        console.raw(&github::annotations(run, &file_of))?;
        if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") {
            let file = std::fs::File::options()
                .append(true)
                .create(true)
                .open(&path);
            file.and_then(|mut file| file.write_all(github::job_summary(report, run).as_bytes()))
                .context("can't write the job summary")?;
        }
    }
    Ok(())
}
