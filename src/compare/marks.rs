//! Samsung's professional test. Its input starts `T MARK`, and its driver, which finds the right
//! values in the input, prints `#k MARK` for each case that passes.

use std::collections::BTreeMap;
use std::io;

use super::numbered::list;
use crate::model::{CaseResult, Verdict};
use crate::text::Blob;

/// The number of cases, and the mark if the input gives one.
pub fn heading(input: &Blob) -> Option<(u32, Option<u32>)> {
    let start = input.read(0..64).ok()?;
    let line = String::from_utf8_lossy(&start);
    let numbers = line
        .lines()
        .next()?
        .split_whitespace()
        .map(|word| word.parse().ok());
    match numbers.collect::<Option<Vec<_>>>()?[..] {
        [cases @ 1..=100_000] => Some((cases, None)),
        [cases @ 1..=100_000, mark @ 1..=u32::MAX] => Some((cases, Some(mark))),
        _ => None,
    }
}

pub fn judge(input: &Blob, output: &Blob) -> io::Result<CaseResult> {
    let Some((cases, mark)) = heading(input) else {
        let fault = "to be judged by marks, its input must start with the number of cases and the mark, such as 25 100";
        return Ok(CaseResult::new(Verdict::Je, fault));
    };
    let (mark, output) = (mark.unwrap_or(100), output.read(0..u64::MAX)?);
    // The driver has the last word on each case, whatever the solver prints before it.
    let marks: BTreeMap<_, _> = String::from_utf8_lossy(&output)
        .lines()
        .filter_map(score)
        .collect();
    let wrong: Vec<_> = (1..=cases)
        .filter(|case| marks.get(case) != Some(&mark))
        .collect();
    if wrong.is_empty() {
        return Ok(CaseResult::new(Verdict::Ac, ""));
    }
    let passed = cases as usize - wrong.len();
    let message = format!(
        "{passed} of {cases} numbered cases get {mark} marks, wrong: {}",
        list(&wrong)
    );
    Ok(CaseResult::new(Verdict::Wa, message))
}

/// A debug print with no newline may stand before it.
fn score(line: &str) -> Option<(u32, u32)> {
    let (case, mark) = line.rsplit_once('#')?.1.split_once([' ', '\t', ':'])?;
    let mark = mark.trim().trim_start_matches(':').trim_start();
    case.parse().ok().zip(mark.parse().ok())
}

/// Whether an output looks like such a driver's, for an input that gives a mark.
pub fn could_judge(input: &Blob, output: &Blob) -> io::Result<bool> {
    let Some((_, Some(mark))) = heading(input) else {
        return Ok(false);
    };
    let start = output.read(0..64 << 10)?;
    let start = String::from_utf8_lossy(&start);
    Ok(start
        .lines()
        .filter_map(score)
        .any(|(_, given)| given == mark || given == 0))
}
