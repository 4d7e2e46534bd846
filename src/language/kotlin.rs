//! Kotlin. It runs on Java's virtual machine, and so crashes as Java does.

use super::Support;
use super::crash::{Explanation, Trace};
use super::java::Java;
use super::read_code;
use crate::text::tokens::Token;

/// The support for Kotlin.
pub struct Kotlin;

impl Support for Kotlin {
    fn name(&self) -> &'static str {
        "kotlin"
    }

    fn definitions<'a>(&self, _code: &str, tokens: &[Token<'a>]) -> Vec<&'a str> {
        read_code::declared_at_top(
            tokens,
            &[
                "class",
                "interface",
                "object",
                "fun",
                "val",
                "var",
                "typealias",
            ],
        )
    }

    fn is_unit_test(&self, code: &str, _tokens: &[Token]) -> bool {
        code.contains("import org.junit")
    }

    fn extension(&self) -> &'static str {
        "kt"
    }

    fn starts_slowly(&self) -> bool {
        true
    }

    fn read_trace<'a>(&self, lines: &[&'a str]) -> Option<Trace<'a>> {
        Java.read_trace(lines)
    }

    fn reports_dead_thread(&self, stderr: &str) -> bool {
        Java.reports_dead_thread(stderr)
    }

    fn explanations(&self) -> &'static [Explanation] {
        Java.explanations()
    }
}
