//! A CSV file as spreadsheets save it, which can be written back with only some cells changed.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs::EUC_KR;

use crate::text::{decode, nfc, show_path};

pub struct Table {
    pub bytes: Vec<u8>,
    text: String,
    delimiter: u8,
    pub header: Row,
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    pub cells: Vec<String>,
    pub line: usize,
    span: Range<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> String {
        self.cells.get(column).map(|cell| nfc(cell.trim())).unwrap_or_default()
    }
}

/// A heading with case, spaces and punctuation taken out.
pub fn key(heading: &str) -> String {
    super::program::words(&nfc(heading)).concat()
}

impl Table {
    /// The header is the first row with one of the `headings`; title rows may stand above it.
    pub fn read(path: &Path, headings: &[&str], advice: &str) -> Result<Self> {
        let read = || {
            let bytes = std::fs::read(path)?;
            if bytes.starts_with(b"PK\x03\x04") {
                bail!("it is a spreadsheet; save it as CSV");
            }
            let text = decode(bytes.clone())?;
            let readings = [b'\t', b';', b','].into_iter().filter_map(|delimiter| {
                let mut rows = split(&text, delimiter);
                let is_header =
                    |row: &Row| row.cells.iter().any(|cell| headings.contains(&key(cell).as_str()));
                let start = rows.iter().take(20).position(is_header)?;
                let header = rows.drain(..=start).next_back()?;
                Some((delimiter, header, rows))
            });
            let (delimiter, header, rows) = readings
                .max_by_key(|(_, header, _)| header.cells.len())
                .with_context(|| advice.to_string())?;
            Ok(Self { bytes, text, delimiter, header, rows })
        };
        read().with_context(|| format!("can't read {}", show_path(path)))
    }

    /// The columns with any of the `headings`, in the order of those.
    pub fn columns(&self, headings: &[&str]) -> Vec<usize> {
        headings
            .iter()
            .filter_map(|heading| self.header.cells.iter().position(|cell| key(cell) == *heading))
            .collect()
    }

    /// The file with `changed` in place of those rows, in its own encoding and line ends.
    pub fn with(&self, changed: &[Row]) -> Result<Vec<u8>> {
        let (mut text, mut end) = (String::new(), 0);
        for row in changed {
            let mut writer = csv::WriterBuilder::new().delimiter(self.delimiter).from_writer(Vec::new());
            writer.write_record(&row.cells)?;
            text.extend([
                &self.text[end..row.span.start],
                String::from_utf8(writer.into_inner()?)?.trim_end_matches('\n'),
            ]);
            end = row.span.end;
        }
        text += &self.text[end..];
        let has_returns = self.bytes.windows(2).any(|two| two == b"\r\n")
            || self.bytes.windows(3).any(|three| three == b"\r\0\n");
        let text = if has_returns { text.replace('\n', "\r\n") } else { text };
        let marked = format!("\u{FEFF}{text}");
        Ok(match self.bytes[..] {
            [0xFF, 0xFE, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            [0xFE, 0xFF, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            [0xEF, 0xBB, 0xBF, ..] => marked.into_bytes(),
            _ if str::from_utf8(&self.bytes).is_ok() => text.into_bytes(),
            _ => match EUC_KR.encode(&text) {
                (bytes, _, false) if !text.contains('\u{FFFD}') => bytes.into_owned(),
                _ => bail!("its encoding is not known, so it can't be written back; save it as CSV UTF-8"),
            },
        })
    }
}

fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut rows, mut record, mut end, mut line) = (Vec::new(), csv::StringRecord::new(), 0, 1);
    while reader.read_record(&mut record).unwrap_or(false) {
        let before = std::mem::replace(&mut end, reader.position().byte() as usize);
        let whole = &text[before..end];
        let blank_lines = whole.len() - whole.trim_start_matches('\n').len();
        let span = before + blank_lines..before + whole.trim_end_matches('\n').len().max(blank_lines);
        rows.push(Row { cells: record.iter().map(String::from).collect(), line: line + blank_lines, span });
        line += whole.matches('\n').count();
    }
    rows
}
