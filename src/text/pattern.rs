//! An answer that is a regular expression.

use regex::bytes::{Regex, RegexBuilder};

use super::visible::show;

/// It takes linear time on any output, and so has no look-around and no back-references.
pub fn compile(text: &str, by_line: bool, ignore_case: bool) -> Result<Regex, String> {
    let mut builder = RegexBuilder::new(text.trim_end_matches('\n'));
    builder
        .multi_line(by_line)
        .case_insensitive(ignore_case)
        .build()
        .map_err(|error| {
            let error = error.to_string();
            let reason = error.rsplit("error: ").next().unwrap_or_default();
            // The crate indents the pattern by four, and marks the place below it.
            let mark = error.lines().find(|line| {
                line.trim_start().starts_with('^') && line.trim_matches([' ', '^']).is_empty()
            });
            let place = mark
                .and_then(|line| line.find('^'))
                .map(|at| format!(" at character {}", at.saturating_sub(3)));
            format!(
                "the regular expression does not compile{}: {}",
                place.unwrap_or_default(),
                show(reason.trim())
            )
        })
}
