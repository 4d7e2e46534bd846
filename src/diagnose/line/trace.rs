//! Finds the solver's own lines in the trace that its runtime prints as it crashes.

use super::causes;
use super::code::{Code, Line, commonest};
use crate::language;
use crate::model::Finding;

/// Where and why a solver crashed.
pub struct Crash {
    /// The solver's own, from the innermost.
    pub calls: Vec<Line>,
    /// In the runtime's words.
    pub error: String,
}

impl Crash {
    pub fn read(stderr: &str, code: &Code) -> Option<Self> {
        let lines: Vec<_> = stderr.lines().collect();
        let trace = code.support().read_trace(&lines)?;
        Some(Self {
            calls: code.lines_in(trace.calls.into_iter()),
            error: trace.error.into(),
        })
    }

    pub fn finding(&self, code: &Code) -> Option<Finding> {
        let cause = causes::in_words(code.support(), &self.error);
        let line = if language::is_too_deep(&cause) {
            // Which call finds the stack full is chance.
            commonest(self.calls.iter().copied())?.0
        } else {
            *self.calls.first()?
        };
        Some(code.finding(line, cause))
    }
}
