//! The rows of the overrides that would settle a student who has no score, or no place on the roster.

use super::class::status;
use super::gradebook;
use crate::model::{OverrideRow, Report, Run, Status};
use crate::text::words;

fn row(student: &str, cells: &[(&str, &str)]) -> OverrideRow {
    let mut row = vec![("student".into(), gradebook::text(student))];
    row.extend(
        cells
            .iter()
            .map(|&(heading, cell)| (heading.into(), cell.into())),
    );
    row
}

/// They are alternatives, apart from the marks of several parts. A word in capitals is for the grader to replace.
pub fn rows(run: &Run, report: &Report) -> Vec<OverrideRow> {
    let mut rows = Vec::new();
    let Some(student) = run
        .student
        .as_ref()
        .filter(|_| status(run) != Status::Excused)
    else {
        return rows;
    };
    if let (Some(_), Some(submission)) = (&student.unmatched, &student.submission) {
        let name = submission.entries.first().unwrap_or(&submission.name);
        let student_cell = if student.on_roster {
            "OTHER_MEMBER"
        } else {
            "STUDENT"
        };
        rows.push(row(student_cell, &[("submission", &gradebook::text(name))]));
        if !student.on_roster {
            rows.push(row(&run.name, &[("excused", "yes")]));
        }
    }
    for (suite, file) in &student.choices {
        let suite = if suite.is_empty() { "SUITE" } else { suite };
        let cells = [("file", file.as_str()), ("suite", suite)];
        let has_suites = report.suites.len() > 1;
        rows.push(row(&run.name, &cells[..1 + usize::from(has_suites)]));
    }
    for (heading, cell) in &student.asks_for {
        rows.push(row(&run.name, &[(heading, cell)]));
    }
    rows
}

/// The rows as lines of CSV. The header comes first: the one in use, with any further columns at its end.
/// `in_use` has its headings and its delimiter.
pub fn lines(rows: &[OverrideRow], in_use: Option<(Vec<String>, u8)>) -> Vec<String> {
    let (mut headings, delimiter) = in_use.unwrap_or((Vec::new(), b','));

    let place = |headings: &[String], wanted: &str| {
        headings
            .iter()
            .position(|it| words(it).concat() == words(wanted).concat())
    };
    // The columns that choose come before those that give points.
    let mut wanted: Vec<_> = rows.iter().flatten().map(|(heading, _)| heading).collect();
    let first = ["student", "submission", "file", "suite"];
    wanted.sort_by_key(|heading| {
        first
            .iter()
            .position(|it| it == heading)
            .unwrap_or(first.len())
    });
    for heading in wanted {
        if place(&headings, heading).is_none() {
            headings.push(heading.clone());
        }
    }
    let mut records = vec![headings.clone()];
    for row in rows {
        let mut cells = vec![String::new(); headings.len()];
        for (heading, cell) in row {
            cells[place(&headings, heading).unwrap_or_default()].clone_from(cell);
        }
        records.push(cells);
    }
    let line = |cells: &Vec<String>| {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(delimiter)
            .from_writer(Vec::new());
        // Writing to memory does not fail.
        _ = writer.write_record(cells);
        let bytes = writer.into_inner().unwrap_or_default();
        String::from_utf8_lossy(&bytes)
            .trim_end_matches('\n')
            .into()
    };
    records.iter().map(line).collect()
}
