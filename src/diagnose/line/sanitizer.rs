//! Reads what the sanitizers and the checked containers of C and C++ report.

use std::sync::LazyLock;

use regex::Regex;

use super::causes;
use super::code::{Code, Line, commonest};
use crate::language::NO_MEMORY;
use crate::model::Finding;

const UNDEFINED: &str = ": runtime error: ";
const MOST_REPORTS: usize = 50;
const FATAL: &str = "ERROR: AddressSanitizer: ";

/// The first fault. A program runs on after one of arithmetic, so that is no reason for a crash.
pub fn finding(stderr: &str, code: &Code, crashed: bool) -> Option<Finding> {
    let lines: Vec<_> = stderr.lines().collect();
    let starts =
        (0..lines.len()).filter(|&at| lines[at].contains(UNDEFINED) || lines[at].contains(FATAL));
    let findings = starts.take(MOST_REPORTS).filter_map(|at| {
        let (before, report) = lines.split_at(at);
        if report[0].contains(UNDEFINED) {
            undefined_behaviour(report, code, crashed)
        } else {
            fatal_error(before, report, code, crashed)
        }
    });
    findings.min_by_key(|finding| finding.aside)
}

/// Reads a report of the undefined-behaviour sanitizer.
fn undefined_behaviour(report: &[&str], code: &Code, crashed: bool) -> Option<Finding> {
    let (place, error) = report[0].split_once(UNDEFINED)?;
    // The address sanitizer's report follows, and says more of these.
    if error.contains("insufficient space") || error.contains("offset") {
        return None;
    }
    let line = code
        .line_in(place)
        .or_else(|| calls(report, code).first().copied())?;
    let is_mild = ["overflow", "shift", "negation", "not a valid value"]
        .iter()
        .any(|word| error.contains(word));
    Some(Finding {
        aside: crashed && is_mild,
        ..code.finding(line, causes::in_words(code.support(), error))
    })
}

/// Reads a report of the address sanitizer. `before` is the rest of stderr up to that report.
fn fatal_error(before: &[&str], report: &[&str], code: &Code, crashed: bool) -> Option<Finding> {
    let (_, kind) = report[0].split_once(FATAL)?;
    let calls = calls(report, code);
    if kind.starts_with("stack-overflow") {
        // The sanitizer's own use of the stack may have filled it.
        if !crashed {
            return None;
        }
        let (line, depth) = commonest(calls.iter().copied())?;
        let cause = if depth > 3 {
            causes::in_words(code.support(), kind)
        } else {
            "its local variables are too large for the stack".into()
        };
        return Some(code.finding(line, cause));
    }
    let cause = match kind.split(' ').next()? {
        "ABRT" => last_words(before, code),
        name => of_memory(name, &report.join("\n")),
    };
    Some(code.finding(*calls.first()?, cause))
}

/// Of the first stack in `lines`.
fn calls(lines: &[&str], code: &Code) -> Vec<Line> {
    let is_call = |line: &&str| line.trim_start().starts_with('#');
    code.lines_in(
        lines
            .iter()
            .copied()
            .skip_while(|line| !is_call(line))
            .take_while(is_call),
    )
}

/// What the library said before it gave up. It wraps its lines.
fn last_words(lines: &[&str], code: &Code) -> String {
    let signs = ["Error: ", "Assertion ", "terminate called"];
    let Some(start) = lines
        .iter()
        .rposition(|line| signs.iter().any(|sign| line.contains(sign)))
    else {
        return "it calls abort".into();
    };
    let said = lines[start..]
        .iter()
        .take_while(|line| !line.is_empty() && !line.starts_with("AddressSanitizer"));
    let words: Vec<_> = said.flat_map(|line| line.split_whitespace()).collect();
    causes::in_words(
        code.support(),
        words.join(" ").trim_start_matches("Error: "),
    )
}

fn of_memory(name: &str, report: &str) -> String {
    static OUTSIDE: LazyLock<Regex> = LazyLock::new(|| {
        let place = r"located (\d+) bytes (to the left of|to the right of|before|after) ";
        Regex::new(&format!(r"{place}(?:(\d+)-byte region|global variable '([^']+)')|'(\w+)' \(line \d+\) <== Memory access"))
            .expect("a valid pattern")
    });
    let verb = if report.contains("WRITE") {
        "writes"
    } else {
        "reads"
    };
    let outside = || {
        let found = OUTSIDE.captures(report)?;
        if let Some(local) = found.get(5) {
            return Some(format!(
                "it {verb} outside the local variable {}",
                local.as_str()
            ));
        }
        let side = if ["to the left of", "before"].contains(&&found[2]) {
            "before the start"
        } else {
            "past the end"
        };
        // An address between two globals is told by both, and either may be the one that was meant.
        let is_sure = OUTSIDE.find_iter(report).count() == 1;
        match (found.get(3), found.get(4)) {
            (Some(bytes), _) => Some(format!(
                "it {verb} {side} of a block of {} bytes",
                bytes.as_str()
            )),
            (_, name) => is_sure.then_some(format!("it {verb} {side} of {}", name?.as_str())),
        }
    };
    match name {
        _ if name.ends_with("-overflow") && name.contains("buffer")
            || name.ends_with("-underflow") =>
        {
            outside().unwrap_or(format!("it {verb} outside an array"))
        }
        "heap-use-after-free" => {
            format!("it {verb} memory that was freed, or that a container has moved out of")
        }
        "stack-use-after-scope" | "stack-use-after-return" => {
            format!("it {verb} a local variable that is gone")
        }
        "attempting" => "it frees memory twice, or memory that it did not allocate".into(),
        "SEGV" if report.contains("zero page") => format!("it {verb} through a null pointer"),
        "SEGV" | "BUS" => {
            format!("it {verb} memory that is not its own, through a bad index or pointer")
        }
        "FPE" => "it divides by zero, or divides the smallest integer by -1".into(),
        "requested" | "allocator" => NO_MEMORY.into(),
        _ => format!(
            "the address sanitizer reports {}",
            crate::text::brief(name, 60)
        ),
    }
}
