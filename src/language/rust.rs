//! Rust: its panics, and the options that make them name a line.

use super::crash::{BY_ZERO, Checks, Explanation, NULL_POINTER, Trace};
use super::loops::{self, Headings, Loop};
use super::patch::{AddedSource, Instrument, Outline, Patch};
use super::{Support, c_family};
use crate::text::tokens::Token;

const LINE_NUMBERS: &[&str] = &["-Cstrip=none", "-Cdebuginfo=1"];
const PANIC: &str = " panicked at ";

#[rustfmt::skip]
const CAUSES: &[Explanation] = &[
    (r"the len is (\d+) but the index is 1844674407\d{10}", "an index went below zero, in an array of $1"),
    (r"the len is (\d+) but the index is (\d+)", "index $2 of an array of $1"),
    (r"^attempt to (?:divide by|calculate the remainder with a divisor of) zero", BY_ZERO),
    (r"^attempt to (.+) with overflow", "a number overflows its type in an attempt to $1"),
    (r"^called `Option::unwrap\(\)` on a `None`", "it unwraps a None"),
    (r"null pointer", NULL_POINTER),
];

/// The support for Rust.
pub struct Rust;

impl Support for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn imports(&self, tokens: &[Token]) -> Vec<String> {
        let runs = tokens.windows(3);
        let modules = runs.filter(|run| run[0].text == "mod" && run[2].text == ";");
        modules.map(|run| run[1].text.into()).collect()
    }

    fn extension(&self) -> &'static str {
        "rs"
    }

    fn uses_cargo(&self) -> bool {
        true
    }

    fn instrument(&self, instrument: Instrument, _program: &Outline) -> Option<Patch> {
        Some(match instrument {
            Instrument::Checks => Patch {
                needs_symbols: true,
                compile_options: [LINE_NUMBERS, &["-Coverflow-checks=on", "-Copt-level=1"]]
                    .concat(),
                env: &["RUST_BACKTRACE=1"],
                ..Patch::default()
            },
            // The linker is a C compiler, so it can take the sampler as a source.
            Instrument::Sampler { idle } => Patch {
                source: Some(AddedSource {
                    listed: false,
                    ..c_family::sampler(idle)
                }),
                needs_symbols: true,
                compile_options: [LINE_NUMBERS, &["-Clink-arg=harness-watch.c"]].concat(),
                ..Patch::default()
            },
        })
    }

    fn checks(&self) -> Option<Checks> {
        Some(Checks::Trace)
    }

    /// Reads the first panic. A panic in a thread is followed by one in whatever waited for it.
    fn read_trace<'a>(&self, lines: &[&'a str]) -> Option<Trace<'a>> {
        let start = lines.iter().position(|line| line.contains(PANIC))?;
        let rest = lines[start + 1..]
            .iter()
            .take_while(|line| !line.contains(PANIC));
        let mut calls = vec![lines[start]];
        calls.extend(rest.filter(|line| line.trim_start().starts_with("at ")));
        Some(Trace {
            error: lines.get(start + 1)?,
            calls,
        })
    }

    fn traces_lack_of_memory(&self) -> bool {
        false
    }

    fn explanations(&self) -> &'static [Explanation] {
        CAUSES
    }

    fn library_paths(&self) -> &'static [&'static str] {
        &["/rustc/"]
    }

    fn loops(&self, code: &str) -> Vec<Loop> {
        loops::by_brackets(code, Headings::Bare)
    }
}
