//! The loops and the calls that lie around a line, as one sample saw them.

use std::ops::RangeInclusive;

use super::code::{Code, Line};
use crate::language::Loop;

/// A deeper nest is told by its two ends.
const MOST_PARTS: usize = 8;

/// A loop in one of the solver's files.
pub struct FileLoop {
    file: usize,
    pub lines: RangeInclusive<u32>,
    pub is_counted: bool,
}

impl FileLoop {
    pub fn all_in(file: usize, code: &Code) -> impl Iterator<Item = Self> {
        let source = &code.files[file];
        let loops = source.support.loops(&source.text).into_iter();
        loops.map(move |Loop { lines, is_counted }| Self {
            file,
            lines,
            is_counted,
        })
    }

    pub fn heading(&self) -> Line {
        Line {
            file: self.file,
            number: *self.lines.start(),
        }
    }

    pub fn holds(&self, line: &Line) -> bool {
        line.file == self.file && self.lines.contains(&line.number)
    }
}

/// From the innermost loop or call to the outermost.
pub struct Nest(Vec<(&'static str, Line)>);

impl Nest {
    /// `calls` go from the innermost, which is the line at work. `loops` are in the order of their lines.
    pub fn of(calls: &[Line], loops: &[FileLoop]) -> Self {
        let mut parts = Vec::new();
        for (depth, call) in calls.iter().enumerate() {
            let is_repeated = calls.iter().filter(|other| *other == call).count() > 3;
            let mut own = Vec::new();
            if is_repeated {
                own.push(("in the recursion by", *call));
            } else if depth > 0 && *call != calls[depth - 1] {
                own.push(("called from", *call));
            }
            let around = loops.iter().rev().filter(|it| it.holds(call));
            own.extend(around.map(|it| ("in the loop from", it.heading())));
            own.retain(|part| !parts.contains(part));
            parts.extend(own);
        }
        if parts.len() > MOST_PARTS {
            parts.drain(MOST_PARTS / 2..parts.len() - MOST_PARTS / 2);
        }
        Self(parts)
    }

    /// As in `, in the loop from line 3, called from line 9`.
    pub fn words(&self, from: Line, code: &Code) -> String {
        let part = |(words, line): &(&str, Line)| format!(", {words} {}", code.name(*line, from));
        self.0.iter().map(part).collect()
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> {
        self.0.iter().map(|(_, line)| *line)
    }
}

/// A compiler gives a loop's last jump to its closing brace, which says nothing. Its heading does.
pub fn telling_line(line: Line, loops: &[FileLoop], code: &Code) -> Line {
    if !code.text(line).trim().trim_matches(['}', ';']).is_empty() {
        return line;
    }
    let innermost = loops.iter().rfind(|it| it.holds(&line));
    innermost.map_or(line, FileLoop::heading)
}
