//! Answers that check nothing, so that a wrong output would pass.

use super::loose;
use crate::config::Matching;
use crate::text::pattern;

/// Whether some answers check nothing in this mode.
pub fn may_be_vacuous(matching: Matching) -> bool {
    matches!(
        matching,
        Matching::Contains
            | Matching::Substring
            | Matching::Numbers(_)
            | Matching::Regex
            | Matching::JavaScriptRegex
    )
}

/// Why `answer` checks nothing, and what to do about it.
pub fn why_vacuous(matching: Matching, answer: &[u8]) -> Option<&'static str> {
    let is_blank = answer.trim_ascii().is_empty();
    match matching {
        Matching::Contains | Matching::Substring if is_blank => Some(
            "the expected output is empty, so any output would contain it; write the expected output, or compare this case exactly",
        ),
        // An empty answer does say something: that no number is printed.
        Matching::Numbers(_) if !is_blank && loose::numbers(answer).next().is_none() => Some(
            "the expected output has no numbers, so an empty output would pass; compare this case by `contains` or `lines`",
        ),
        Matching::Regex | Matching::JavaScriptRegex if matches_anything(answer, matching) => Some(
            r"the answer's pattern matches any output; make it stricter, or write \A\z for no output",
        ),
        _ => None,
    }
}

/// A pattern that matches an empty output may still be strict, as `\A\z` is. So it must match noise too.
fn matches_anything(answer: &[u8], matching: Matching) -> bool {
    let answer = String::from_utf8_lossy(answer);
    let line: Vec<u8> = (b' '..=b'~').chain(*b"\n").collect();
    let noise = line.repeat(20);
    if matching == Matching::JavaScriptRegex {
        let matches = |text| pattern::matches_javascript(&answer, text) == Ok(true);
        return matches(b"") && matches(noise.trim_ascii());
    }
    pattern::compile(&answer, false).is_ok_and(|it| it.is_match(b"") && it.is_match(&noise))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_answer_that_checks_nothing_is_vacuous() {
        let regex = Matching::Regex;
        let whole_regex = Matching::JavaScriptRegex;
        let table = [
            (Matching::Contains, " \n\n", true),
            (Matching::Contains, "\n0\n", false),
            (Matching::Substring, "", true),
            (Matching::Trimmed, "", false),
            (Matching::Numbers(0.0), "Invalid input\n", true),
            (Matching::Numbers(0.0), "num1\n", true),
            (Matching::Numbers(0.0), "total: 0\n", false),
            (Matching::Numbers(0.0), "\n", false),
            (regex, "\n", true),
            (regex, ".*", true),
            (regex, r"\d*", true),
            (regex, "yes|", true),
            // It matches after the last newline of any output.
            (regex, "^$", true),
            (whole_regex, "^$", false),
            (regex, r"\A\z", false),
            (regex, r"\A[^#]*\z", false),
            (regex, r"\A(\d+\n)*\z", false),
            (regex, ".+", false),
        ];
        for (matching, answer, is_vacuous) in table {
            let why = why_vacuous(matching, answer.as_bytes());
            assert_eq!(why.is_some(), is_vacuous, "{matching:?} {answer:?}");
            assert!(may_be_vacuous(matching) || !is_vacuous);
        }
    }
}
