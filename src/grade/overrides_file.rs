//! The file of the overrides, and adding and removing rows in it without disturbing the rest.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::marking::{CHANGED_ELSEWHERE, Change};
use super::table::{self, CsvRow, Table, key};
use crate::model::OverrideRow;
use crate::report::{Destination, gradebook};
use crate::text::{nfc, show, show_path};

const ADVICE: &str = "it has no header row; write one such as: student,file,score,adjust,note";
/// Without the mark, Excel reads Korean names in the local code page.
const NEW_FILE: &str = "\u{FEFF}student\n";

pub struct OverridesFile {
    pub path: PathBuf,
    pub(super) table: Table,
}

fn is_header(row: &CsvRow, _below: &[CsvRow]) -> bool {
    row.has_any(&["student", "id"])
}

/// A cell without the `'` that keeps a spreadsheet from running it.
pub(super) fn unguarded(cell: String) -> String {
    match cell.strip_prefix('\'') {
        Some(text) if gradebook::text(text) == cell => text.into(),
        _ => cell,
    }
}

fn guarded(cell: &str) -> String {
    match table::number(cell) {
        Some(_) => cell.into(),
        None => gradebook::text(cell),
    }
}

/// What two rows have in common if they say the same, however their columns are ordered.
fn meaning(row: &OverrideRow) -> Vec<(String, String)> {
    let cells = row
        .iter()
        .map(|(heading, cell)| (key(heading), nfc(cell.trim())));
    let mut cells: Vec<_> = cells.filter(|(_, cell)| !cell.is_empty()).collect();
    cells.sort();
    cells
}

impl OverridesFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.into(),
            table: Table::read(path, &is_header, ADVICE)?,
        })
    }

    /// Its headings and its delimiter.
    pub fn header(&self) -> (Vec<String>, u8) {
        let headings = self.table.header.cells.iter().map(show);
        (headings.collect(), self.table.delimiter)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.table.bytes
    }

    pub(super) fn cells_of(&self, row: &CsvRow) -> OverrideRow {
        let headings = self.table.header.cells.iter().enumerate();
        let cells = headings.map(|(nth, heading)| (heading.clone(), unguarded(row.cell(nth))));
        cells.filter(|(_, cell)| !cell.is_empty()).collect()
    }

    /// What the file at `path` would be after `change`. The file need not exist.
    pub fn draft(path: &Path, change: &Change<Vec<OverrideRow>>) -> Result<Self> {
        let parse = |bytes| {
            anyhow::Ok(Self {
                path: path.into(),
                table: Table::from_text(bytes, &is_header, ADVICE)?,
            })
        };
        let now = match path.exists() {
            true => Self::read(path)?,
            false => parse(NEW_FILE.into())?,
        };
        let draft = || {
            let draft = parse(now.changed_bytes(change)?)?;
            let last_rows = draft.table.rows.iter().rev();
            let written = last_rows.map(|row| meaning(&draft.cells_of(row)));
            let wanted = change.add.iter().rev().map(meaning);
            if !written.take(change.add.len()).eq(wanted) {
                bail!("a new row would be misread; look for a quotation mark that is never closed");
            }
            Ok(draft)
        };
        draft().with_context(|| format!("can't change {}", show_path(path)))
    }

    /// When this returns, the file is on the disk.
    pub fn save(&self) -> Result<()> {
        Destination::prepare(&self.path)?.save(self.bytes())
    }

    fn changed_bytes(&self, change: &Change<Vec<OverrideRow>>) -> Result<Vec<u8>> {
        if self.table.is_workbook {
            bail!("a workbook is only read; save it as overrides.csv, and remove the workbook");
        }
        let rows = self.table.rows.iter();
        let mut left: Vec<_> = rows
            .map(|row| (meaning(&self.cells_of(row)), row))
            .collect();
        let mut changed = Vec::new();
        for unwanted in change.remove.iter().map(meaning) {
            let place = left.iter().rposition(|(cells, _)| *cells == unwanted);
            let (_, row) = left.remove(place.context(CHANGED_ELSEWHERE)?);
            changed.push(row.removed());
        }
        let mut header = self.table.header.clone();
        let mut added = Vec::new();
        for cells in &change.add {
            let mut row = Vec::new();
            for (heading, cell) in cells.iter().filter(|(_, cell)| !cell.is_empty()) {
                let column = header.position(&[&key(heading)]).unwrap_or_else(|| {
                    header.cells.push(guarded(heading));
                    header.cells.len() - 1
                });
                row.resize(row.len().max(header.cells.len()), String::new());
                row[column] = guarded(cell);
            }
            added.push(row);
        }
        if header.cells != self.table.header.cells {
            changed.push(header);
        }
        changed.sort_by_key(|row| row.line);
        self.table.with(&changed, &added)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Vec<OverrideRow> {
        let cell = |cell: &str| cell.split_once(':').map(|(a, b)| (a.into(), b.into()));
        let row = |row: &str| row.split('|').filter_map(cell).collect();
        text.lines().map(row).collect()
    }

    #[test]
    fn rows_come_and_go_and_the_rest_stays_as_it_was_typed() {
        #[rustfmt::skip]
        let table = [
            ("Week 3\r\nStudent;Adjust\r\nkim; -1,5\r\n", "", "student:lee|note:a;b", "Week 3\r\nStudent;Adjust;note\r\nkim; -1,5\r\nlee;;\"a;b\"\r\n"),
            ("student,adjust\nkim,1", "", "student:lee|adjust:-2", "student,adjust\nkim,1\nlee,-2\n"),
            ("id,score\n7,1\n", "", "student:lee|score:2", "id,score,student\n7,1\n,2,lee\n"),
            ("student,adjust\nkim,1\nlee,2\nkim,1\n", "adjust:1|student:kim", "", "student,adjust\nkim,1\nlee,2\n"),
            ("student,note\n", "", "student:kim|note:=1+1", "student,note\nkim,'=1+1\n"),
            ("student,note\nkim,'=1+1\nlee,'tis\n", "student:kim|note:=1+1\nstudent:lee|note:'tis", "", "student,note\n"),
            ("student,adjust\nkim,3\n", "student:kim|adjust:1", "", "changed elsewhere"),
            ("student,note\nkim,\"open\n", "", "student:lee|note:x", "never closed"),
        ];
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("overrides.csv");
        for (before, remove, add, wanted) in table {
            std::fs::write(&path, before).unwrap();
            let [remove, add] = [remove, add].map(rows);
            match OverridesFile::draft(&path, &Change { remove, add }) {
                Ok(draft) => assert_eq!(String::from_utf8_lossy(draft.bytes()), wanted),
                Err(error) => assert!(format!("{error:#}").contains(wanted), "{before}: {error:#}"),
            }
        }
    }
}
