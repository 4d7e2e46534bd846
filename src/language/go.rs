//! Go: the file names that its compiler skips, its sampler and its panics.

use super::crash::{BY_ZERO, Explanation, NULL_POINTER, STACK_FULL, Trace};
use super::loops::{self, Headings, Loop};
use super::patch::{AddedSource, Instrument, Outline, Patch};
use super::read_code;
use super::support::{SourceName, Support};
use crate::text::tokens::Token;

#[rustfmt::skip]
const CAUSES: &[Explanation] = &[
    (r"integer divide by zero", BY_ZERO),
    (r"index out of range \[(\d+)\] with length (\d+)", "index $1 of an array of $2"),
    (r"index out of range \[(-\d+)\]", "index $1 is below zero"),
    (r"assignment to entry in nil map", "it writes to a map that was never made"),
    (r"nil pointer", NULL_POINTER),
    (r"stack.overflow", STACK_FULL),
];

/// The support for Go.
pub struct Go;

impl Support for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn imports(&self, _tokens: &[Token]) -> Vec<String> {
        // Its imports name packages, and not files.
        Vec::new()
    }

    fn definitions<'a>(&self, _code: &str, tokens: &[Token<'a>]) -> Vec<&'a str> {
        read_code::declared_at_top(tokens, &["func", "type", "var", "const"])
    }

    fn extension(&self) -> &'static str {
        "go"
    }

    /// Go skips `_x.go`, `x_test.go` and `x_windows.go`.
    fn name_source(&self, stem: &str, _code: &[u8]) -> SourceName {
        SourceName {
            stem: stem.replace('_', "-"),
            class: None,
        }
    }

    fn instrument(&self, instrument: Instrument, program: &Outline) -> Option<Patch> {
        match instrument {
            Instrument::Checks => None,
            Instrument::Sampler { .. } => Some(Patch {
                source: Some(AddedSource {
                    name: program.main.with_file_name("harness-watch.go"),
                    text: include_str!("go/watch.go").into(),
                    listed: true,
                }),
                needs_symbols: true,
                ..Patch::default()
            }),
        }
    }

    fn read_trace<'a>(&self, lines: &[&'a str]) -> Option<Trace<'a>> {
        let is_error =
            |line: &&str| line.starts_with("panic: ") || line.starts_with("fatal error: ");
        let start = lines.iter().position(is_error)?;
        let calls = lines[start..].iter().filter(|line| line.starts_with('\t'));
        Some(Trace {
            error: lines[start],
            calls: calls.copied().collect(),
        })
    }

    fn explanations(&self) -> &'static [Explanation] {
        CAUSES
    }

    fn library_paths(&self) -> &'static [&'static str] {
        &["runtime/"]
    }

    fn loops(&self, code: &str) -> Vec<Loop> {
        loops::by_brackets(code, Headings::Bare)
    }
}
