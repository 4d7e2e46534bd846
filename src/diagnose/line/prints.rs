//! Finds a debug print or a prompt that spoils a right output.

use super::code::{Code, Line};
use super::rerun::FailedCase;
use crate::compare;
use crate::judge::Worker;
use crate::model::{Finding, Verdict};
use crate::text::tokens::{self, Lines};
use crate::text::{Blob, brief};

const LARGEST: u64 = 1 << 20;
const MOST_FILES: usize = 8;
const MOST_TEXTS: usize = 100;

pub fn finding(
    failure: FailedCase,
    output: &Blob,
    code: &Code,
    worker: &mut Worker,
) -> Option<Finding> {
    let settings = &failure.prepared.suite.settings;
    let answer = failure.data.answer()?;
    if settings.checker.is_some()
        || settings.interactor.is_some()
        || output.len().max(answer.len()) > LARGEST
    {
        return None;
    }
    let text =
        |blob: &Blob| Some(String::from_utf8_lossy(&blob.read(0..LARGEST).ok()?).into_owned());
    let got = text(output)?;
    let expected = text(answer)?;
    let passes = |output: &str| {
        compare::compare(failure.rules, answer, &Blob::from(output).into())
            .is_ok_and(|result| result.verdict == Verdict::Ac)
    };
    let mut literals = literals(code);
    literals.retain(|(_, printed)| got.contains(printed));
    for (line, printed) in literals.into_iter().take(MOST_TEXTS) {
        let shown = brief(printed.trim(), 40);
        let without_text = got
            .replace(&format!("{printed}\n"), "")
            .replace(&printed, "");
        if passes(&without_text) {
            let text = format!(
                "the output is right without \"{shown}\"; do not print it here, even as a prompt or label"
            );
            return Some(code.finding(line, text));
        }
        let other_lines = got
            .split_inclusive('\n')
            .filter(|own| !own.contains(&printed));
        if passes(&other_lines.collect::<String>()) {
            let text = format!(
                "the output is right without the lines that have \"{shown}\"; send debug prints to stderr"
            );
            return Some(code.finding(line, text));
        }
    }
    super::extra_lines::finding(failure, &expected, &got, code, worker)
}

/// Of each string in the code, the start that is printed as it stands.
fn literals(code: &Code) -> Vec<(Line, String)> {
    let mut literals = Vec::new();
    for (file, source) in code.files.iter().enumerate().take(MOST_FILES) {
        let lines = Lines::of(&source.text);
        for token in tokens::of(&source.text, source.support.comments()) {
            let Some(text) = token.string() else {
                continue;
            };
            let plain = text.split(['%', '{', '$', '\\']).next().unwrap_or_default();
            let is_text = plain
                .chars()
                .any(|letter| !letter.is_ascii_digit() && !letter.is_whitespace());
            if is_text && plain.len() > 1 {
                let number = lines.number(token.at);
                literals.push((Line { file, number }, plain.into()));
            }
        }
    }
    literals
}
