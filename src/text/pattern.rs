//! An answer that is a regular expression.

use std::sync::mpsc;
use std::time::Duration;

use regex::bytes::{Regex, RegexBuilder};

use super::visible::show;

/// It takes linear time on any output, and so has no look-around and no back-references. `^` and `$` match at each line.
pub fn compile(text: &str, ignore_case: bool) -> Result<Regex, String> {
    let mut builder = RegexBuilder::new(text.trim_end_matches('\n'));
    builder
        .multi_line(true)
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

/// As `new RegExp(text)` reads it.
pub fn compile_javascript(text: &str) -> Result<regress::Regex, String> {
    regress::Regex::new(text).map_err(|error| {
        let reason = show(error.to_string());
        format!("the regular expression does not compile: {reason}")
    })
}

/// Such a pattern may backtrack for ever, so it is given up on, and left to run, after a while.
pub fn matches_javascript(pattern: &str, text: &[u8]) -> Result<bool, String> {
    const PATIENCE: Duration = Duration::from_secs(20);
    let regex = compile_javascript(pattern)?;
    let text = String::from_utf8_lossy(text).into_owned();
    let (sender, receiver) = mpsc::channel();
    let search = move || sender.send(regex.find(&text).is_some());
    let thread = std::thread::Builder::new().spawn(search);
    thread.map_err(|error| error.to_string())?;
    receiver.recv_timeout(PATIENCE).map_err(|_| {
        let seconds = PATIENCE.as_secs();
        format!("the regular expression took over {seconds} s on this output; make it simpler")
    })
}
