//! Samsung's files hold many cases in one, with answers that start `#1`, `#2` and so on.

use std::collections::HashMap;
use std::io;

use super::whole::mismatch;
use crate::config::Equality;
use crate::text::Blob;

const LARGEST: u64 = 8 << 20;
const LISTED: usize = 12;

/// How many match and which don't, if the answer is of that kind.
pub fn tally(mode: Equality, answer: &Blob, output: &Blob) -> io::Result<Option<String>> {
    if number(&answer.read(0..16)?).is_none() || answer.len().max(output.len()) > LARGEST {
        return Ok(None);
    }
    let (answer, output) = (answer.read(0..LARGEST)?, output.read(0..LARGEST)?);
    let expected = sections(&answer);
    let got: HashMap<_, _> = sections(&output).into_iter().rev().collect();
    let mut wrong = Vec::new();
    for (number, text) in &expected {
        let printed = got.get(number).copied().unwrap_or_default();
        if printed != *text
            && mismatch(mode, &text.to_vec().into(), &printed.to_vec().into(), 0)?.is_some()
        {
            wrong.push(*number);
        }
    }
    let tally = format!(
        "{} of {} numbered cases match",
        expected.len() - wrong.len(),
        expected.len()
    );
    Ok((expected.len() > 1).then(|| match wrong.is_empty() {
        true => format!("{tally}, but there is other output"),
        false => format!("{tally}, wrong: {}", list(&wrong)),
    }))
}

pub fn list(cases: &[u32]) -> String {
    let first: Vec<_> = cases
        .iter()
        .take(LISTED)
        .map(|case| format!("#{case}"))
        .collect();
    match cases.len() - first.len() {
        0 => first.join(" "),
        more => format!("{} and {more} more", first.join(" ")),
    }
}

fn number(line: &[u8]) -> Option<u32> {
    let first = line
        .strip_prefix(b"#")?
        .split(u8::is_ascii_whitespace)
        .next()?;
    str::from_utf8(first).ok()?.parse().ok()
}

/// Each number, with its line and the lines up to the next number.
fn sections(text: &[u8]) -> Vec<(u32, &[u8])> {
    let line_starts = [0]
        .into_iter()
        .chain(memchr::memchr_iter(b'\n', text).map(|at| at + 1));
    let starts: Vec<_> = line_starts
        .filter_map(|at| Some((number(&text[at..])?, at)))
        .collect();
    let ends = starts.iter().skip(1).map(|&(_, at)| at).chain([text.len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(&(number, start), end)| (number, &text[start..end]))
        .collect()
}
