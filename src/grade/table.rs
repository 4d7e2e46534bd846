//! A table as spreadsheets save it. A CSV file can be written back with only some cells changed.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::workbook;
use crate::text::{decode, is_legacy, nfc, show, show_path, with_newlines};

/// How far down the header may be, below title rows.
const LOWEST_HEADER: usize = 20;

/// Says whether a row is the header, given the rows below it.
pub type IsHeader<'a> = &'a dyn Fn(&CsvRow, &[CsvRow]) -> bool;

/// A file's rows, with all that is needed to write it back as it was saved.
pub struct Table {
    pub bytes: Vec<u8>,
    /// It is an `.xlsx` file, which is only read.
    pub is_workbook: bool,
    text: String,
    encoding: &'static Encoding,
    line_end: &'static str,
    pub delimiter: u8,
    pub header: CsvRow,
    pub rows: Vec<CsvRow>,
}

#[derive(Clone)]
pub struct CsvRow {
    pub cells: Vec<String>,
    pub line: usize,
    span: Range<usize>,
}

impl CsvRow {
    pub fn has_any(&self, headings: &[&str]) -> bool {
        self.position(headings).is_some()
    }

    /// The first cell that is one of the `headings`.
    pub fn position(&self, headings: &[&str]) -> Option<usize> {
        let mut cells = self.cells.iter();
        cells.position(|cell| headings.contains(&key(cell).as_str()))
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim().is_empty())
    }

    pub fn with(&self, column: usize, text: &str) -> Self {
        let mut row = self.clone();
        row.cells
            .resize(row.cells.len().max(column + 1), String::new());
        row.cells[column] = text.into();
        row
    }

    /// Given to [`Table::with`], it takes this row out.
    pub fn removed(&self) -> Self {
        Self {
            cells: Vec::new(),
            ..self.clone()
        }
    }

    pub fn cell(&self, column: usize) -> String {
        self.cells
            .get(column)
            .map(|cell| nfc(cell.trim()))
            .unwrap_or_default()
    }
}

/// An id as it was before a spreadsheet took it for a number.
pub fn id(cell: &str) -> &str {
    let whole = cell
        .strip_suffix(".0")
        .or(cell.strip_suffix(",0"))
        .or(cell.strip_suffix(".00"));
    whole
        .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or(cell)
}

/// With a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    cell.trim()
        .replace(',', ".")
        .replace('−', "-")
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() <= 1e9)
}

/// A heading with case, spaces and punctuation taken out.
pub fn key(heading: &str) -> String {
    crate::text::words(&nfc(heading)).concat()
}

impl Table {
    /// `advice` is the error for a file with no header.
    pub fn read(path: &Path, is_header: IsHeader, advice: &str) -> Result<Self> {
        let read = || {
            let bytes = std::fs::read(path)?;
            if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
                bail!("it is an old or an encrypted Excel file; save it as .xlsx or as CSV");
            }
            if bytes.starts_with(b"PK\x03\x04") {
                return Self::from_workbook(path, bytes, is_header, advice);
            }
            Self::from_text(bytes, is_header, advice)
        };
        read().with_context(|| format!("can't read {}", show_path(path)))
    }

    pub fn from_text(bytes: Vec<u8>, is_header: IsHeader, advice: &str) -> Result<Self> {
        let (text, encoding) = decode(&bytes);
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let text = with_newlines(&text);
        let readings = [b'\t', b';', b','].into_iter().filter_map(|delimiter| {
            let (header, rows) = split_at_header(split(&text, delimiter), is_header)?;
            Some((delimiter, header, rows))
        });
        let widest = readings.max_by_key(|(_, header, _)| header.cells.len());
        let Some((delimiter, header, rows)) = widest else {
            if is_legacy(&bytes) {
                bail!(
                    "{advice}. It was read as {}; if that is wrong, set --encoding or the `encoding` key",
                    encoding.name()
                );
            }
            bail!("{advice}");
        };
        Ok(Self {
            bytes,
            is_workbook: false,
            text,
            encoding,
            line_end,
            delimiter,
            header,
            rows,
        })
    }

    fn from_workbook(
        path: &Path,
        bytes: Vec<u8>,
        is_header: IsHeader,
        advice: &str,
    ) -> Result<Self> {
        let mut found = Vec::new();
        for sheet in workbook::read(path, &bytes)? {
            let rows = sheet.rows.into_iter().map(|(line, cells)| CsvRow {
                cells,
                line,
                span: 0..0,
            });
            if let Some(table) = split_at_header(rows.collect(), is_header) {
                found.push((show(sheet.name), table));
            }
        }
        if let [(one, _), (other, _), ..] = &found[..] {
            bail!("both of its sheets `{one}` and `{other}` list students; hide or delete one");
        }
        let Some((_, (header, rows))) = found.pop() else {
            bail!("{advice}");
        };
        Ok(Self {
            bytes,
            is_workbook: true,
            text: String::new(),
            encoding: UTF_8,
            line_end: "\n",
            delimiter: b',',
            header,
            rows,
        })
    }

    /// The first column with any of the `headings`.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        self.columns(headings).first().copied()
    }

    /// The columns with any of the `headings`, in the order of those.
    pub fn columns(&self, headings: &[&str]) -> Vec<usize> {
        headings
            .iter()
            .filter_map(|heading| {
                self.header
                    .cells
                    .iter()
                    .position(|cell| key(cell) == *heading)
            })
            .collect()
    }

    /// The file with `changed` in place of those rows and `added` below, in its own encoding and line ends.
    pub fn with(&self, changed: &[CsvRow], added: &[Vec<String>]) -> Result<Vec<u8>> {
        let mut text = String::new();
        let mut end = 0;
        for row in changed {
            text += &self.text[end..row.span.start];
            end = row.span.end;
            if row.cells.is_empty() {
                end += usize::from(self.text[end..].starts_with('\n'));
            } else {
                text += self.line(&row.cells)?.trim_end_matches('\n');
            }
        }
        text += &self.text[end..];
        for cells in added {
            if !text.ends_with('\n') {
                text.push('\n');
            }
            text += &self.line(cells)?;
        }
        let mark = if Encoding::for_bom(&self.bytes).is_some() {
            "\u{FEFF}"
        } else {
            ""
        };
        self.encode(&format!("{mark}{}", text.replace('\n', self.line_end)))
    }

    fn line(&self, cells: &[String]) -> Result<String> {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .from_writer(Vec::new());
        writer.write_record(cells)?;
        Ok(String::from_utf8(writer.into_inner()?)?)
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>> {
        // `encoding_rs` reads UTF-16, but does not write it.
        if self.encoding == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.encoding == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, lossy) = self.encoding.encode(text);
        if lossy || text.contains('\u{FFFD}') {
            bail!(
                "it can't be written back in {}; save it as CSV UTF-8",
                self.encoding.name()
            );
        }
        Ok(bytes.into_owned())
    }
}

fn split_at_header(mut rows: Vec<CsvRow>, is_header: IsHeader) -> Option<(CsvRow, Vec<CsvRow>)> {
    let mut places = 0..rows.len().min(LOWEST_HEADER);
    let place = places.find(|&nth| is_header(&rows[nth], &rows[nth + 1..]))?;
    let below = rows.split_off(place + 1);
    Some((rows.pop()?, below))
}

fn split(text: &str, delimiter: u8) -> Vec<CsvRow> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut record = csv::StringRecord::new();
    let mut end = 0;
    let mut line = 1;
    while reader.read_record(&mut record).unwrap_or(false) {
        let before = std::mem::replace(&mut end, reader.position().byte() as usize);
        let whole = &text[before..end];
        let blank_lines = whole.len() - whole.trim_start_matches('\n').len();
        let span =
            before + blank_lines..before + whole.trim_end_matches('\n').len().max(blank_lines);
        rows.push(CsvRow {
            cells: record.iter().map(String::from).collect(),
            line: line + blank_lines,
            span,
        });
        line += whole.matches('\n').count();
    }
    rows
}
