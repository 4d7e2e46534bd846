//! Kotlin. It runs on Java's virtual machine, and so crashes as Java does.

use super::Support;
use super::crash::{Explanation, Trace};
use super::java::Java;

/// The support for Kotlin.
pub struct Kotlin;

impl Support for Kotlin {
    fn name(&self) -> &'static str {
        "kotlin"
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
