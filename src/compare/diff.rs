//! A window of lines around the first difference. Its cost does not grow with the texts' differences.

use std::io;
use std::ops::Range;

use super::sentence::{into_token, line_number, line_start};
use super::whole::{Mismatch, is_blank, mismatch};
use super::words;
use crate::config::Equality;
use crate::model::{Diff, Row, Side, Span};
use crate::text::{Blob, count, diff, is_space};

const BEFORE: usize = 2;
/// Lines read from each side, and the rows after which no new difference is begun.
const READ: usize = 24;
const ROWS: usize = 12;

struct Text {
    lines: Vec<Blob>,
    first: u64,
    total: u64,
}

impl Text {
    fn from(mode: Equality, blob: &Blob, mut start: u64) -> io::Result<Self> {
        let blob = match words::spaces_count(mode) {
            true => blob.clone(),
            false => blob.slice(0..blob.after_last(blob.len(), |byte| !is_space(byte))?),
        };
        let first = line_number(&blob, start)?;
        let total = first - 1 + blob.skip(start).lines()?;
        let mut lines = Vec::new();
        while start < blob.len() && lines.len() < READ {
            let end = blob
                .find(start, |byte| byte == b'\n')?
                .map_or(blob.len(), |end| end + 1);
            lines.push(blob.slice(start..end));
            start = end;
        }
        Ok(Self {
            lines,
            first,
            total,
        })
    }

    /// Lines with equal keys are likely to be equal, which is enough to line them up.
    fn keys(&self) -> io::Result<Vec<Vec<u8>>> {
        let key = |line: &Blob| {
            Ok(line
                .read(0..1024)?
                .into_iter()
                .filter(|&byte| !is_blank(byte) && byte != b'\n')
                .collect())
        };
        self.lines.iter().map(key).collect()
    }
}

pub fn window(mode: Equality, answer: &Blob, output: &Blob, at: Mismatch) -> io::Result<Diff> {
    let starts = (
        line_start(answer, at.answer)?,
        line_start(output, at.output)?,
    );
    // Tokens may be laid out in other lines on each side. Then only what follows can be lined up.
    let from = match mismatch(
        mode,
        &answer.slice(starts.0..at.answer),
        &output.slice(starts.1..at.output),
        0,
    )? {
        Some(_) => {
            let back = into_token(answer, output, at)?;
            (at.answer - back, at.output - back)
        }
        None => starts,
    };
    let (expected, got) = (
        Text::from(mode, answer, from.0)?,
        Text::from(mode, output, from.1)?,
    );
    let mut rows = context(answer, starts.0)?;
    let mut shown = (0, 0);
    let mut quiet = 0;
    for (nth, (old, new)) in align(&expected, &got)?.into_iter().enumerate() {
        let lines = (
            old.map(|at| &expected.lines[at]),
            new.map(|at| &got.lines[at]),
        );
        let differs = match lines {
            (Some(old), Some(new)) => mismatch(mode, old, new, 0)?,
            _ => Some(Mismatch {
                answer: 0,
                output: 0,
            }),
        };
        quiet = if differs.is_some() { 0 } else { quiet + 1 };
        if rows.len() >= ROWS || quiet > BEFORE && nth >= quiet {
            break;
        }
        let numbers = (expected.first + shown.0, got.first + shown.1);
        shown = (
            shown.0 + u64::from(old.is_some()),
            shown.1 + u64::from(new.is_some()),
        );
        let Some(at) = differs else {
            rows.extend(lines.1.map(words::plain).transpose()?.map(|spans| Row {
                side: Side::Both,
                line: numbers.1,
                answer_line: Some(numbers.0).filter(|&line| line != numbers.1),
                spans,
            }));
            continue;
        };
        let (old, new) = words::marked(mode, lines, at)?;
        let row = |side, line, spans: Vec<Span>, mid_line: bool| {
            let dots = (mid_line
                && line
                    == if side == Side::Got {
                        got.first
                    } else {
                        expected.first
                    })
            .then(|| Span("… ".into(), false));
            Row {
                side,
                line,
                answer_line: None,
                spans: dots.into_iter().chain(spans).collect(),
            }
        };
        rows.extend(old.map(|spans| row(Side::Expected, numbers.0, spans, from.0 > starts.0)));
        rows.extend(new.map(|spans| row(Side::Got, numbers.1, spans, from.1 > starts.1)));
    }
    let whole = |text: &Text, shown: u64| {
        text.first <= BEFORE as u64 + 1 && text.first + shown > text.total
    };
    let omitted = match whole(&expected, shown.0) && whole(&got, shown.1) {
        true => String::new(),
        false => format!(
            "other lines are left out: the answer has {}, the output {}",
            count(expected.total, "line"),
            got.total
        ),
    };
    Ok(Diff { rows, omitted })
}

fn context(answer: &Blob, mut end: u64) -> io::Result<Vec<Row>> {
    let (mut rows, mut line) = (Vec::new(), line_number(answer, end)?);
    while end > 0 && rows.len() < BEFORE {
        let start = line_start(answer, end - 1)?;
        line -= 1;
        rows.insert(
            0,
            Row {
                side: Side::Both,
                line,
                answer_line: None,
                spans: words::plain(&answer.slice(start..end))?,
            },
        );
        end = start;
    }
    Ok(rows)
}

/// Which lines face each other. Texts of equal length face each other line by line.
fn align(expected: &Text, got: &Text) -> io::Result<Vec<(Option<usize>, Option<usize>)>> {
    let facing = |old: Range<usize>, new: Range<usize>| {
        (0..old.len().max(new.len())).map(move |nth| (old.clone().nth(nth), new.clone().nth(nth)))
    };
    if expected.total + got.first == got.total + expected.first {
        return Ok(facing(0..expected.lines.len(), 0..got.lines.len()).collect());
    }
    let keys = [expected.keys()?, got.keys()?];
    let [old, new] = [0, 1].map(|side| Vec::from_iter(keys[side].iter().map(Vec::as_slice)));
    Ok(diff::steps(&old, &new)
        .iter()
        .flat_map(|step| facing(step.old_range(), step.new_range()))
        .collect())
}
