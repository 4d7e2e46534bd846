//! Finds a sub-case that is wrong after others, and right alone.

use super::rerun::FailedCase;
use crate::judge::Worker;
use crate::model::{Finding, Verdict};
use crate::suite::CaseData;
use crate::text::Blob;

const LARGEST: u64 = 8 << 20;

pub fn finding(failure: FailedCase, output: &Blob, worker: &mut Worker) -> Option<Finding> {
    let settings = &failure.prepared.suite.settings;
    if !failure.data.is_pair(settings)
        || settings.checker.is_some()
        || settings.interactor.is_some()
    {
        return None;
    }
    let input = small_text(&failure.data.input())?;
    let expected = small_text(failure.data.answer()?)?;
    let got = small_text(output)?;
    let lines: Vec<_> = input
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let count: usize = lines
        .first()?
        .trim()
        .parse()
        .ok()
        .filter(|&count| count > 1)?;
    let expected = answers(&expected, count)?;
    let got = answers(&got, count)?;
    let wrong = (0..count).find(|&nth| {
        !expected[nth]
            .split_whitespace()
            .eq(got[nth].split_whitespace())
    });
    let wrong = wrong.filter(|&nth| nth > 0)?;
    let mut passes_alone = |parts: &[&[&str]], nth: usize| {
        let input = format!("1\n{}\n", parts[nth].join("\n"));
        let answer = expected[nth].replacen(&format!("#{}", nth + 1), "#1", 1);
        let data = CaseData::pair(
            settings,
            input.as_str().into(),
            Some(answer.as_str().into()),
        );
        failure.again(worker, &data).judgement.result.verdict == Verdict::Ac
    };
    // The one before shows that the input was cut in the right places.
    let is_left = splits(&lines[1..], count)
        .iter()
        .take(2)
        .any(|parts| passes_alone(parts, wrong) && passes_alone(parts, wrong - 1));
    is_left.then(|| {
        Finding::new(format!(
            "sub-case {} is wrong here and right by itself, so something is left over from an earlier sub-case: a variable or an array that is not reset, or input that is not read",
            wrong + 1
        ))
    })
}

fn small_text(blob: &Blob) -> Option<String> {
    if blob.len() > LARGEST {
        return None;
    }
    String::from_utf8(blob.read(0..LARGEST).ok()?).ok()
}

/// The output of each sub-case: from one `#k` to the next, or else equally many lines.
fn answers(text: &str, count: usize) -> Option<Vec<String>> {
    let lines: Vec<_> = text.trim_end().lines().collect();
    let is_numbered = |line: &str| line.trim_start_matches("Case ").starts_with('#');
    let parts: Vec<_> = if is_numbered(lines.first()?) {
        lines.chunk_by(|_, next| !is_numbered(next)).collect()
    } else {
        lines.chunks(lines.len().div_ceil(count)).collect()
    };
    (parts.len() == count).then(|| parts.iter().map(|part| part.join("\n") + "\n").collect())
}

/// The ways to cut `lines` into `count` parts whose lengths are equal, or follow from their first lines.
fn splits<'a>(lines: &'a [&'a str], count: usize) -> Vec<Vec<&'a [&'a str]>> {
    let mut found = Vec::new();
    // A part's length is one of the first numbers on its first line, and a few lines more.
    for field in 0..3 {
        for more in 0..4 {
            found.extend(cut(lines, count, |first| {
                let number: usize = first.split_whitespace().nth(field)?.parse().ok()?;
                number.checked_add(more)
            }));
        }
    }
    found.extend(cut(lines, count, |_| Some(lines.len() / count)));
    found.dedup();
    found
}

/// Cuts all of `lines` into `count` parts. `length_of` gives a part's length from its first line.
fn cut<'a>(
    mut lines: &'a [&'a str],
    count: usize,
    length_of: impl Fn(&str) -> Option<usize>,
) -> Option<Vec<&'a [&'a str]>> {
    let mut parts = Vec::new();
    for _ in 0..count {
        let length = length_of(lines.first()?).filter(|&length| length > 0)?;
        parts.push(lines.split_off(..length)?);
    }
    lines.is_empty().then_some(parts)
}
