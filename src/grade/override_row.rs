//! What the rows of the overrides say about one student.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::submission::FileChoice;
use super::table::{self, CsvRow, Table, key};

use crate::fingerprint::Fingerprint;
use crate::model::{GivenScore, GroupInfo, OverrideRow, Points, Scoring};
use crate::suite::Suite;
use crate::text::show;

#[derive(Default, Serialize)]
pub struct Override {
    /// The submission that is this student's, by its name in the download.
    pub submission: Option<String>,
    pub files: Vec<FileChoice>,
    pub score: Option<GivenScore>,
    pub adjust: f64,
    pub notes: Vec<String>,
    /// In days, like the extension.
    pub late: Option<f64>,
    pub extension: f64,
    pub excused: bool,
    /// By the part's title.
    pub marks: BTreeMap<String, Points>,
    /// Of each row, as it was typed.
    pub rows: Vec<Fingerprint>,
    /// The rows in which a person put a number on the files that they saw.
    #[serde(skip)]
    pub rows_with_points: Vec<Fingerprint>,
    #[serde(skip)]
    pub cells: Vec<OverrideRow>,
}

/// An extension of `yes`.
pub const ENDLESS: f64 = 1e9;

/// The column of a part that a person marks.
pub struct MarkColumn {
    pub column: usize,
    /// The suite, and the group.
    part: (String, String),
    most: Points,
}

/// A part's heading is its name, or its suite's and its own where several have that name.
pub fn mark_columns(table: &Table, suites: &[Suite]) -> Vec<MarkColumn> {
    let groups = suites.iter().flat_map(|suite| {
        suite
            .settings
            .groups
            .iter()
            .map(move |(group, _)| (suite, group))
    });
    let parts: Vec<_> = groups
        .filter(|(_, group)| group.scoring == Scoring::Manual)
        .collect();
    let column = |&(suite, group): &(&Suite, &GroupInfo)| {
        let is_alone = parts
            .iter()
            .filter(|(_, other)| other.name == group.name)
            .count()
            == 1;
        let (full, short) = (
            key(&format!("{} {}", suite.name, group.name)),
            key(&group.name),
        );
        let column = *table
            .columns(&[&full, if is_alone { &short } else { &full }])
            .first()?;
        Some(MarkColumn {
            column,
            part: (suite.name.clone(), group.name.clone()),
            most: group.points?,
        })
    };
    parts.iter().filter_map(column).collect()
}

fn yes_or_no(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "yes" | "y" | "true" | "x" | "ex" | "excused" => Some(true),
        "no" | "n" | "false" => Some(false),
        _ => None,
    }
}

/// A number of days, or `yes` for so many.
fn days(cell: &str, yes: f64) -> Result<f64> {
    let number =
        table::number(cell.trim_end_matches(['d', 'a', 'y', 's'])).filter(|days| *days >= 0.0);
    let answer = yes_or_no(cell).map(|is_so| if is_so { yes } else { 0.0 });
    answer
        .or(number)
        .with_context(|| format!("`{}` is not a number of days, `yes` or `no`", show(cell)))
}

fn number(cell: &str) -> Result<f64> {
    table::number(cell).with_context(|| format!("`{}` is not a number", show(cell)))
}

fn given_score(cell: &str) -> Result<GivenScore> {
    if cell.starts_with(['+', '-', '−']) {
        bail!("`score` sets the score; to add or take away points, use the column `adjust`");
    }
    if key(cell) == "auto" {
        return Ok(GivenScore::Automatic);
    }
    if let Some(percent) = cell.strip_suffix('%') {
        return Ok(GivenScore::Percent(number(percent)?));
    }
    let points = Points::try_from(number(cell)?).map_err(anyhow::Error::msg)?;
    Ok(GivenScore::Points(points))
}

impl Override {
    /// How many scores and marks the rows have given so far.
    pub(super) fn points_given(&self) -> usize {
        let has_score = self.score.is_some_and(|it| it != GivenScore::Automatic);
        usize::from(has_score) + self.marks.len()
    }

    /// Adds a row's cells, apart from those that name files. `cell` gives one by its heading, if it is filled.
    pub(super) fn add_cells(&mut self, cell: impl Fn(&str) -> Option<String>) -> Result<()> {
        if let Some(score) = cell("score")
            && self.score.replace(given_score(&score)?).is_some()
        {
            bail!(
                "this student has a `score` in an earlier row too; keep one of them. To add or take away points, use the column `adjust`"
            );
        }
        if let Some(adjust) = cell("adjust") {
            self.adjust += number(&adjust)?;
        }
        self.notes.extend(cell("note").map(show));
        if let Some(late) = cell("late") {
            self.late = Some(days(&late, 1.0)?);
        }
        if let Some(extension) = cell("extension") {
            self.extension += days(&extension, ENDLESS)?;
        }
        if let Some(excused) = cell("excused") {
            self.excused |= days(&excused, 1.0).context("`excused` takes `yes` or `no`")? > 0.0;
        }
        Ok(())
    }

    pub(super) fn add_marks(&mut self, row: &CsvRow, columns: &[MarkColumn]) -> Result<()> {
        for MarkColumn { column, part, most } in columns
            .iter()
            .filter(|mark| !row.cell(mark.column).is_empty())
        {
            let cell = row.cell(*column);
            let mark = table::number(&cell)
                .and_then(|mark| Points::try_from(mark).ok())
                .filter(|mark| mark <= most);
            let mark = mark.with_context(|| {
                format!(
                    "{} takes a number from 0 to {most}, not `{}`",
                    show(&part.1),
                    show(&cell)
                )
            })?;
            if self
                .marks
                .insert(format!("{}/{}", part.0, part.1), mark)
                .is_some_and(|before| before != mark)
            {
                bail!(
                    "{} is marked twice for this student; remove one",
                    show(&part.1)
                );
            }
        }
        Ok(())
    }
}
