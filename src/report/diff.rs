//! Lays out a diff, in one column or two.

use super::{Page, Tone};
use crate::model::{Diff, Row, Side};
use crate::text::{pad, width};

/// `columns` is the room for two sides next to each other, if that was asked for.
pub fn page(diff: &Diff, columns: Option<usize>) -> Page {
    let last = diff.rows.iter().map(|row| row.line).max().unwrap_or(1);
    let digits = if last > 1 || !diff.omitted.is_empty() {
        last.to_string().len()
    } else {
        0
    };
    let widest = |other: Side| {
        diff.rows
            .iter()
            .filter(|row| row.side != other)
            .map(|row| width(&margin(row, digits)) + row_width(row))
            .fold(8, usize::max)
    };
    let (left, right) = (widest(Side::Got), widest(Side::Expected));
    let mut page = match columns {
        Some(columns) if left + 4 + right <= columns => side_by_side(&diff.rows, digits, left + 4),
        _ => stacked(&diff.rows, digits),
    };
    if !diff.omitted.is_empty() {
        page.line(Tone::Faint, format!("({})", diff.omitted));
    }
    page
}

fn row_width(row: &Row) -> usize {
    row.spans.iter().map(|span| width(&span.0)).sum()
}

fn margin(row: &Row, digits: usize) -> String {
    let sign = match row.side {
        Side::Both => ' ',
        Side::Expected => '-',
        Side::Got => '+',
    };
    if digits == 0 {
        format!("{sign} ")
    } else {
        format!("{sign} {:>digits$} │ ", row.line)
    }
}

fn put(page: &mut Page, row: &Row, digits: usize) {
    let (tone, mark) = match row.side {
        Side::Both => (Tone::Faint, Tone::Faint),
        Side::Expected => (Tone::Red, Tone::RedMark),
        Side::Got => (Tone::Green, Tone::GreenMark),
    };
    page.put(tone, margin(row, digits));
    for span in &row.spans {
        page.put(if span.1 { mark } else { tone }, &span.0);
    }
}

/// Points at the marked words, for those who see no colour.
fn carets(page: &mut Page, row: &Row, indent: usize) {
    if row.spans.len() > 1 && row.spans.iter().any(|span| span.1) {
        let marks: String = row
            .spans
            .iter()
            .map(|span| if span.1 { "^" } else { " " }.repeat(width(&span.0)))
            .collect();
        page.line(Tone::Plain, " ".repeat(indent))
            .put(Tone::Strong, marks.trim_end());
    }
}

fn stacked(rows: &[Row], digits: usize) -> Page {
    let mut page = Page::default();
    for (nth, row) in rows.iter().enumerate() {
        put(page.gap(), row, digits);
        let answered = row.side == Side::Expected
            && rows
                .get(nth + 1)
                .is_some_and(|next| next.side == Side::Got && next.spans.iter().any(|span| span.1));
        if !answered {
            carets(&mut page, row, width(&margin(row, digits)));
        }
    }
    page
}

fn side_by_side(mut rows: &[Row], digits: usize, split: usize) -> Page {
    let mut page = Page::of(Tone::Faint, pad("expected", split) + "got");
    while let Some(first) = rows.first() {
        let left = Some(first).filter(|row| row.side != Side::Got);
        let right = if first.side == Side::Expected {
            rows.get(1).filter(|row| row.side == Side::Got)
        } else {
            Some(first)
        };
        rows = &rows[if first.side == Side::Expected && right.is_some() {
            2
        } else {
            1
        }..];
        page.gap();
        left.inspect(|row| put(&mut page, row, digits));
        page.put(
            Tone::Plain,
            " ".repeat(split - left.map_or(0, |row| width(&margin(row, digits)) + row_width(row))),
        );
        if let Some(row) = right {
            put(&mut page, row, digits);
            carets(&mut page, row, split + width(&margin(row, digits)));
        }
    }
    page
}
