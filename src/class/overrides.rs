//! The grader's last word, from a CSV file.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Submission;
use super::table::{Row, Table, key};
use crate::fingerprint::Fingerprint;
use crate::model::{Points, Run};
use crate::suite::Suite;
use crate::text::{show, show_path};

const COLUMNS: [&str; 7] = ["student", "id", "file", "suite", "score", "adjust", "note"];

/// By student's name.
#[derive(Default)]
pub struct Overrides(HashMap<String, Override>);

#[derive(Default)]
pub struct Override {
    /// Each chosen file's place in the submission, and the suite that it is for.
    pub files: Vec<(usize, Option<String>)>,
    score: Option<Points>,
    adjust: f64,
    notes: Vec<String>,
}

impl Overrides {
    pub fn read(path: &Path, submissions: &[Submission], suites: &[Suite]) -> Result<Self> {
        let table = Table::read(
            path,
            &COLUMNS[..2],
            "it has no header row; write one such as: student,file,score,adjust,note",
        )?;
        if let Some(unknown) = table
            .header
            .cells
            .iter()
            .find(|cell| !cell.trim().is_empty() && !COLUMNS.contains(&key(cell).as_str()))
        {
            bail!(
                "{}: the column `{}` is not known; the columns are {}",
                show_path(path),
                show(unknown),
                COLUMNS.join(", ")
            );
        }
        let mut overrides = Self::default();
        for row in table
            .rows
            .iter()
            .filter(|row| !row.cells.concat().trim().is_empty())
        {
            overrides
                .add(&table, row, submissions, suites)
                .with_context(|| format!("{}, line {}", show_path(path), row.line))?;
        }
        Ok(overrides)
    }

    fn add(
        &mut self,
        table: &Table,
        row: &Row,
        submissions: &[Submission],
        suites: &[Suite],
    ) -> Result<()> {
        if row
            .cells
            .iter()
            .skip(table.header.cells.len())
            .any(|cell| !cell.trim().is_empty())
        {
            bail!("it has more cells than the header; put a note with a comma in quotation marks");
        }
        let [student, id, file, suite, score, adjust, note] = COLUMNS.map(|name| {
            table
                .columns(&[name])
                .first()
                .map(|&column| row.cell(column))
                .filter(|cell| !cell.is_empty())
        });
        let submission = &submissions
            [Submission::find(submissions, &id.or(student).context("it names no student")?)?];
        let own = self.0.entry(submission.name.clone()).or_default();
        if let Some(suite) = suite
            .as_ref()
            .filter(|name| suites.iter().all(|suite| suite.name != **name))
        {
            bail!(
                "there is no suite {}; the suites are {}",
                show(suite),
                show(
                    suites
                        .iter()
                        .map(|suite| suite.name.as_str())
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            );
        }
        if let Some(file) = file {
            let [nth] = submission.files_named(&file)[..] else {
                let names: Vec<_> = submission
                    .files
                    .iter()
                    .map(|file| file.origin.as_str())
                    .collect();
                bail!(
                    "{} does not name exactly one of {}'s files, which are: {}",
                    show(&file),
                    submission.name,
                    show(names.join(", "))
                );
            };
            own.files.push((nth, suite));
        } else if suite.is_some() {
            bail!("`suite` goes with `file`; a score is for the whole assignment");
        }
        let number = |text: &str| {
            text.replace(',', ".")
                .parse::<f64>()
                .ok()
                .filter(|number| number.abs() <= 1e9)
                .with_context(|| format!("`{}` is not a number", show(text)))
        };
        if let Some(score) = score {
            if score.starts_with(['+', '-']) || own.score.is_some() {
                bail!(
                    "`score` sets the score, once; to add or take away points, use the column `adjust`"
                );
            }
            own.score = Points::try_from(number(&score)?).ok();
        }
        own.adjust += adjust
            .map(|adjust| number(&adjust))
            .transpose()?
            .unwrap_or(0.0);
        own.notes.extend(note.map(show));
        Ok(())
    }

    pub fn of(&self, name: &str) -> Option<&Override> {
        self.0.get(name)
    }
}

impl Override {
    pub fn fingerprint(&self) -> Fingerprint {
        let Self {
            files,
            score,
            adjust,
            notes,
        } = self;
        Fingerprint::of("override")
            .add("files", files)
            .add("score", score)
            .add("adjust", adjust)
            .add("notes", notes)
            .finish()
    }

    /// No adjustment takes a score below 0.
    pub fn apply(&self, run: &mut Run) {
        let adjusted =
            |score: Points| Points::try_from((score.as_f64() + self.adjust).clamp(0.0, 1e9)).ok();
        run.score = self.score.or(run.score).and_then(adjusted);
        run.student.get_or_insert_default().note = self.notes.join("; ");
    }
}

impl Submission {
    /// By name or by id.
    pub fn find(all: &[Self], wanted: &str) -> Result<usize> {
        let wanted = show(crate::text::nfc(wanted));
        // The gradebook guards a name that starts like a formula.
        let fits = |one: &Self| {
            one.student.id == wanted
                || one.name == wanted
                || Some(one.name.as_str()) == wanted.strip_prefix('\'')
        };
        match (0..all.len())
            .filter(|&nth| fits(&all[nth]))
            .collect::<Vec<_>>()[..]
        {
            [nth] => Ok(nth),
            [] => {
                let nearest = all.iter().map(|one| &one.name).max_by(|a, b| {
                    strsim::jaro_winkler(a, &wanted).total_cmp(&strsim::jaro_winkler(b, &wanted))
                });
                bail!(
                    "no student has the name or id {wanted}{}",
                    nearest
                        .map(|name| format!("; the nearest is {name}"))
                        .unwrap_or_default()
                )
            }
            _ => bail!("{wanted} fits several students; use the name as the gradebook has it"),
        }
    }
}
