//! Reads the trace that Python, Java, JavaScript, Rust or Go prints as it crashes.

use super::causes::{self, TOO_DEEP};
use super::code::{Code, Line, commonest};
use crate::model::Finding;

pub struct Crash {
    /// The solver's own, from the innermost.
    pub calls: Vec<Line>,
    /// In the runtime's words.
    pub error: String,
}

impl Crash {
    pub fn read(stderr: &str, code: &Code) -> Option<Self> {
        let lines: Vec<_> = stderr.lines().collect();
        let (error, calls) = match code.0.first()?.language.name.as_str() {
            "python" => python(&lines)?,
            "java" | "kotlin" => java(&lines)?,
            "javascript" => javascript(&lines)?,
            "rust" => rust(&lines)?,
            "go" => go(&lines)?,
            _ => return None,
        };
        Some(Self {
            calls: code.lines_in(calls.into_iter()),
            error: error.into(),
        })
    }

    pub fn finding(&self, code: &Code) -> Option<Finding> {
        let cause = causes::in_words(&self.error);
        // Which call finds the stack full is chance.
        let line = match cause.starts_with(TOO_DEEP) {
            true => commonest(self.calls.iter().copied())?.0,
            false => *self.calls.first()?,
        };
        Some(code.finding(line, cause))
    }
}

/// The error, and the lines that may name calls, from the innermost.
type Trace<'a> = Option<(&'a str, Vec<&'a str>)>;

fn python<'a>(lines: &[&'a str]) -> Trace<'a> {
    let start = lines
        .iter()
        .rposition(|line| line.ends_with("Traceback (most recent call last):"))?
        + 1;
    let end = start
        + lines[start..]
            .iter()
            .position(|line| !line.starts_with(' '))?;
    let mut calls = Vec::new();
    for line in &lines[start..end] {
        if line.starts_with("  File ") {
            calls.push(*line);
        } else if line.starts_with("  [Previous line repeated") {
            calls.extend(calls.last().copied());
        }
    }
    calls.reverse();
    Some((lines[end], calls))
}

/// The last cause is the first thing that went wrong. It leaves out the calls that it shares with those before.
fn java<'a>(lines: &[&'a str]) -> Trace<'a> {
    let start = lines
        .iter()
        .position(|line| line.contains("Exception in thread \""))?;
    let causes: Vec<_> = lines[start..]
        .chunk_by(|_, next| !next.starts_with("Caused by: "))
        .collect();
    let heading = causes.last()?[0];
    let error = heading
        .strip_prefix("Caused by: ")
        .or_else(|| Some(heading.split_once("\" ")?.1))?;
    let calls = causes.iter().rev().flat_map(|cause| cause.iter().copied());
    Some((
        error,
        calls.filter(|line| line.starts_with("\tat ")).collect(),
    ))
}

fn javascript<'a>(lines: &[&'a str]) -> Trace<'a> {
    let is_call = |line: &&str| line.starts_with("    at ");
    let end = lines.iter().rposition(is_call)? + 1;
    let start = lines[..end].iter().rposition(|line| !is_call(line))? + 1;
    let error = lines[..start].iter().rfind(|line| line.contains("Error"))?;
    Some((error, lines[start..end].into()))
}

/// A panic in a thread is followed by one in whatever waited for it.
fn rust<'a>(lines: &[&'a str]) -> Trace<'a> {
    let start = lines
        .iter()
        .position(|line| line.contains(" panicked at "))?;
    let rest = lines[start + 1..]
        .iter()
        .take_while(|line| !line.contains(" panicked at "));
    let calls = rest.filter(|line| line.trim_start().starts_with("at "));
    Some((
        lines.get(start + 1)?,
        [&lines[start]].into_iter().chain(calls).copied().collect(),
    ))
}

fn go<'a>(lines: &[&'a str]) -> Trace<'a> {
    let start = lines
        .iter()
        .position(|line| line.starts_with("panic: ") || line.starts_with("fatal error: "))?;
    Some((
        lines[start],
        lines[start..]
            .iter()
            .copied()
            .filter(|line| line.starts_with('\t'))
            .collect(),
    ))
}
