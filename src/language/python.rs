//! Python. One script, `watch.py`, checks its indices, samples it and runs its edits.

use super::Support;
use super::crash::{BY_ZERO, Checks, Explanation, NO_MEMORY, PAST_RECURSION_LIMIT, Trace};
use super::loops::Loop;
use super::patch::{Instrument, Outline, Patch, calling};
use crate::text::tokens::Comments;

const WATCHER: &str = "harness-watch.py";
/// A `for` over one of these may never end.
const ENDLESS_ITERATORS: &[&str] = &["count(", "cycle(", "iter(", "repeat("];

#[rustfmt::skip]
const CAUSES: &[Explanation] = &[
    (r"^IndexError: pop from (?:an )?empty (\w+)", "it pops from an empty $1"),
    (r"^IndexError: .*out of range", "an index is out of range"),
    (r"^KeyError: (.+)", "the key $1 is not there"),
    (r"^ZeroDivisionError", BY_ZERO),
    (r"^RecursionError", PAST_RECURSION_LIMIT),
    (r"^EOFError", "it reads a line after the end of the input"),
    (r"^ValueError: invalid literal for int\(\) with base 10: b?'(?:\\n)?'$", "it reads a number from an empty line, or after the end of the input"),
    (r"^ValueError: invalid literal for int\(\) with base 10: (.+)", "it takes $1 for a whole number"),
    (r"^ValueError: not enough values to unpack \(expected (\d+), got (\d+)\)", "it has $1 names for $2 values"),
    (r"^ValueError: too many values to unpack \(expected (\d+)", "it has $1 names for more values than that"),
    (r"^NameError: name '(\w+)' is not defined", "nothing is named $1 at this point"),
    (r"^MemoryError|OutOfMemoryError", NO_MEMORY),
];

/// The support for Python.
pub struct Python;

impl Support for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn extension(&self) -> &'static str {
        "py"
    }

    fn comments(&self) -> Comments {
        Comments::Hash
    }

    fn function_driver(&self, function: &str, _program: &Outline) -> Option<Patch> {
        let driver = calling(include_str!("python/call.py"), function);
        Some(Patch {
            wrapper: vec!["-c".into(), driver],
            ..Patch::default()
        })
    }

    fn instrument(&self, instrument: Instrument, _program: &Outline) -> Option<Patch> {
        Some(match instrument {
            Instrument::Checks => watched("check"),
            Instrument::Sampler { .. } => watched("sample"),
        })
    }

    fn checks(&self) -> Option<Checks> {
        Some(Checks::Indices)
    }

    fn read_trace<'a>(&self, lines: &[&'a str]) -> Option<Trace<'a>> {
        let is_heading = |line: &&str| line.ends_with("Traceback (most recent call last):");
        let trace = &lines[lines.iter().rposition(is_heading)? + 1..];
        let end = trace.iter().position(|line| !line.starts_with(' '))?;
        let mut calls = Vec::new();
        for &line in &trace[..end] {
            if line.starts_with("  File ") {
                calls.push(line);
            } else if line.starts_with("  [Previous line repeated") {
                calls.extend(calls.last().copied());
            }
        }
        calls.reverse();
        Some(Trace {
            error: trace[end],
            calls,
        })
    }

    fn reports_dead_thread(&self, stderr: &str) -> bool {
        stderr.contains("Exception in thread")
    }

    fn omits_index(&self, error: &str) -> bool {
        error.starts_with("IndexError") && error.ends_with("range")
    }

    fn explanations(&self) -> &'static [Explanation] {
        CAUSES
    }

    fn library_paths(&self) -> &'static [&'static str] {
        &["/lib/python", "/lib/pypy", "site-packages"]
    }

    fn loops(&self, code: &str) -> Vec<Loop> {
        let mut lines = Vec::new();
        for (number, line) in (1..).zip(code.lines()) {
            let text = line.trim();
            if !text.is_empty() && !text.starts_with('#') {
                let indent = line.len() - line.trim_start().len();
                lines.push(CodeLine {
                    number,
                    indent,
                    text,
                });
            }
        }
        (0..lines.len())
            .filter_map(|nth| loop_at(&lines[nth], &lines[nth + 1..]))
            .collect()
    }

    fn edit_runner(&self) -> Option<Patch> {
        Some(watched("edit"))
    }
}

/// Runs the program under `watch.py`, in one of that script's modes.
fn watched(mode: &str) -> Patch {
    Patch {
        wrapper: vec![WATCHER.into(), mode.into()],
        run_file: Some((WATCHER, include_str!("python/watch.py"))),
        ..Patch::default()
    }
}

/// A line that is neither blank nor a comment.
struct CodeLine<'a> {
    number: u32,
    indent: usize,
    text: &'a str,
}

/// The loop that `heading` starts, if it starts one.
fn loop_at(heading: &CodeLine, following: &[CodeLine]) -> Option<Loop> {
    let keyword = heading.text.split([' ', '(']).next()?;
    if keyword != "for" && keyword != "while" {
        return None;
    }
    let length = following
        .iter()
        .take_while(|line| line.indent > heading.indent)
        .count();
    let body = &following[..length];
    let iterated = match heading.text.split_once(" in ") {
        Some((_, iterated)) => iterated.trim_end_matches(':'),
        None => "",
    };
    let changes = [format!("{iterated}."), format!("{iterated} +=")];
    let may_grow = body
        .iter()
        .any(|line| changes.iter().any(|change| line.text.contains(change)));
    let is_endless = ENDLESS_ITERATORS.iter().any(|name| iterated.contains(name));
    Some(Loop {
        lines: heading.number..=body.last().unwrap_or(heading).number,
        is_counted: keyword == "for" && !may_grow && !is_endless,
    })
}
