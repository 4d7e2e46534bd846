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
    let text = |blob: &Blob| {
        String::from_utf8(
            (blob.len() <= LARGEST)
                .then(|| blob.read(0..LARGEST))?
                .ok()?,
        )
        .ok()
    };
    let (input, expected, got) = (
        text(&failure.data.input())?,
        text(failure.data.answer()?)?,
        text(output)?,
    );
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
    let (expected, got) = (answers(&expected, count)?, answers(&got, count)?);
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
            "sub-case {} is wrong here and right by itself, so something is left over from those before it: a variable or an array that is not reset, or input that is not read",
            wrong + 1
        ))
    })
}

/// The output of each sub-case: from one `#k` to the next, or else equally many lines.
fn answers(text: &str, count: usize) -> Option<Vec<String>> {
    let lines: Vec<_> = text.trim_end().lines().collect();
    let is_numbered = |line: &str| line.trim_start_matches("Case ").starts_with('#');
    let parts: Vec<_> = match is_numbered(lines.first()?) {
        true => lines.chunk_by(|_, next| !is_numbered(next)).collect(),
        false => lines.chunks(lines.len().div_ceil(count)).collect(),
    };
    (parts.len() == count).then(|| parts.iter().map(|part| part.join("\n") + "\n").collect())
}

/// The ways to cut `lines` into `count` parts whose lengths are equal, or follow from their first lines.
fn splits<'a>(lines: &'a [&'a str], count: usize) -> Vec<Vec<&'a [&'a str]>> {
    let cut = |length: &dyn Fn(&str) -> Option<usize>| {
        let mut rest = lines;
        let parts = (0..count)
            .map(|_| rest.split_off(..length(rest.first()?).filter(|&length| length > 0)?));
        parts
            .collect::<Option<Vec<_>>>()
            .filter(|_| rest.is_empty())
    };
    let mut found = Vec::new();
    for (field, more) in (0..3).flat_map(|field| (0..4).map(move |more| (field, more))) {
        found.extend(cut(&|first| {
            first
                .split_whitespace()
                .nth(field)?
                .parse::<usize>()
                .ok()?
                .checked_add(more)
        }));
    }
    found.extend(cut(&|_| Some(lines.len() / count)));
    found.dedup();
    found
}
