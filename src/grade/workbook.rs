//! The cells of an `.xlsx` file, as text.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, bail};
use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Style, Xlsx};

use crate::text::units::{MIB, decimal};
use crate::unpack::{Budget, Zip};

const MOST_BYTES: u64 = 64 * MIB;
const MOST_CELLS: usize = 2_000_000;

/// A sheet's name, and its rows by their numbers.
pub struct Sheet {
    pub name: String,
    pub rows: BTreeMap<usize, Vec<String>>,
}

/// The visible sheets of the file at `path`, whose content is `bytes`.
pub fn read(path: &Path, bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut budget = Budget::new(MOST_BYTES, 10_000);
    for entry in Zip::open(path)?.entries {
        budget.spend(entry.size)?;
    }
    let Ok(mut book) = Xlsx::new(Cursor::new(bytes)) else {
        bail!("it is not an .xlsx workbook; save it as .xlsx or as CSV");
    };
    let mut sheets = Vec::new();
    let mut cells_left = MOST_CELLS;
    for about in book.sheets_metadata().to_vec() {
        if about.visible != SheetVisible::Visible || about.typ != SheetType::WorkSheet {
            continue;
        }
        let mut texts = BTreeMap::new();
        // A formula that was never calculated has no value, and must not pass for an empty cell.
        let mut formulas = book.worksheet_cells_reader(&about.name)?;
        while let Some(cell) = formulas.next_formula()? {
            if !cell.get_value().is_empty() {
                texts.insert(cell.get_position(), format!("={}", cell.get_value()));
            }
        }
        drop(formulas);
        let mut values = book.worksheet_cells_reader(&about.name)?;
        while let Some((cell, style)) = values.next_cell_with_style_id()? {
            if *cell.get_value() != DataRef::Empty {
                let text = as_shown(cell.get_value(), values.styles().get(style));
                texts.insert(cell.get_position(), text);
            }
        }
        let mut rows: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for ((row, column), text) in texts {
            let cells = rows.entry(row as usize + 1).or_default();
            let Some(left) = cells_left.checked_sub(column as usize + 1 - cells.len()) else {
                bail!("it has over {MOST_CELLS} cells; save only the class's sheet");
            };
            cells_left = left;
            cells.resize(column as usize, String::new());
            cells.push(text);
        }
        sheets.push(Sheet {
            name: about.name,
            rows,
        });
    }
    Ok(sheets)
}

/// A spreadsheet stores `85%` as 0.85, and a date as a number of days.
fn as_shown(value: &DataRef, style: Option<&Style>) -> String {
    let format = style.and_then(|style| style.number_format.as_ref());
    // A sign in quotation marks or after a backslash is only a label.
    let is_percentage = format.is_some_and(|format| {
        let code = format.format_code.replace("\\%", "");
        code.split('"').step_by(2).any(|part| part.contains('%'))
    });
    match value {
        DataRef::Float(share) if is_percentage => format!("{}%", decimal(share * 100.0, 6)),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, ..) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
        }
        other => Data::from(other.clone()).to_string(),
    }
}
