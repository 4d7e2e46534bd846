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
    let widest_without = |other: Side| {
        diff.rows
            .iter()
            .filter(|row| row.side != other)
            .map(|row| row_width(row, digits))
            .fold(8, usize::max)
    };
    let left = widest_without(Side::Got);
    let right = widest_without(Side::Expected);
    let mut page = match columns {
        Some(columns) if left + 4 + right <= columns => side_by_side(&diff.rows, digits, left + 4),
        _ => stacked(&diff.rows, digits),
    };
    if !diff.omitted.is_empty() {
        page.line(Tone::Faint, format!("({})", diff.omitted));
    }
    page
}

/// With its margin.
fn row_width(row: &Row, digits: usize) -> usize {
    let text: usize = row.spans.iter().map(|span| width(&span.0)).sum();
    width(&margin(row, digits)) + text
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
        let (left, right, rest) = match (first.side, &rows[1..]) {
            (Side::Both, rest) => (Some(first), Some(first), rest),
            (Side::Got, rest) => (None, Some(first), rest),
            (Side::Expected, [next, rest @ ..]) if next.side == Side::Got => {
                (Some(first), Some(next), rest)
            }
            (Side::Expected, rest) => (Some(first), None, rest),
        };
        rows = rest;
        page.gap();
        let mut left_width = 0;
        if let Some(row) = left {
            put(&mut page, row, digits);
            left_width = row_width(row, digits);
        }
        page.put(Tone::Plain, " ".repeat(split - left_width));
        if let Some(row) = right {
            put(&mut page, row, digits);
            carets(&mut page, row, split + width(&margin(row, digits)));
        }
    }
    page
}
