//! C. All that it needs is shared with C++.

use super::crash::{Checks, Explanation};
use super::patch::{Instrument, Outline, Patch};
use super::read_code;
use super::{Support, c_family};
use crate::text::tokens::Token;

/// The support for C.
pub struct C;

impl Support for C {
    fn name(&self) -> &'static str {
        "c"
    }

    fn imports(&self, tokens: &[Token]) -> Vec<String> {
        read_code::c_includes(tokens, false)
    }

    fn modules_used(&self, tokens: &[Token]) -> Vec<String> {
        read_code::c_includes(tokens, true)
    }

    fn definitions<'a>(&self, code: &str, tokens: &[Token<'a>]) -> Vec<&'a str> {
        read_code::c_definitions(code, tokens)
    }

    fn extension(&self) -> &'static str {
        "c"
    }

    fn instrument(&self, instrument: Instrument, _program: &Outline) -> Option<Patch> {
        Some(c_family::instrument(instrument))
    }

    fn checks(&self) -> Option<Checks> {
        Some(Checks::Sanitizers)
    }

    fn traces_lack_of_memory(&self) -> bool {
        false
    }

    fn explanations(&self) -> &'static [Explanation] {
        c_family::CAUSES
    }

    fn library_paths(&self) -> &'static [&'static str] {
        c_family::LIBRARY_PATHS
    }
}
