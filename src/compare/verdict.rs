//! A comparison's verdict, with all that explains it.

use std::io;

use super::capture::Output;
use super::whole::mismatch;
use super::{any_order, diff, hints, json, loose, numbered, sentence};
use crate::config::{Equality, Matching, Rules};
use crate::model::{CaseResult, Detail, Hint, Verdict, VerdictReason};
use crate::text::{Blob, brief, pattern};

/// An unlabelled result: `AC`, or `WA` with its explanation.
pub fn compare(rules: &Rules, answer: &Blob, output: &Output) -> io::Result<CaseResult> {
    // A pattern's letters are not all letters, so it is not changed.
    if !rules.ignore_case || matches!(rules.matching, Matching::Regex | Matching::JavaScriptRegex) {
        return as_written(rules, answer, output);
    }
    let mut result = as_written(
        rules,
        &loose::lower_case(answer)?,
        &loose::lower_case(&output.blob)?.into(),
    )?;
    if let Some(detail) = result
        .detail
        .as_mut()
        .filter(|detail| detail.diff.is_some())
    {
        detail.hint(Hint::for_anyone(
            "letter case is ignored, so both sides are shown in lower case",
        ));
    }
    Ok(result)
}

fn as_written(rules: &Rules, answer: &Blob, output: &Output) -> io::Result<CaseResult> {
    if let Matching::Whole(mode) = rules.matching {
        return whole(mode, answer, output);
    }
    let (answer, output) = (
        answer.read(0..u64::MAX)?,
        unix_lines(&output.blob.read(0..u64::MAX)?),
    );
    let fault = match rules.matching {
        Matching::Json(tolerance) => {
            if let Some(fault) = json::difference(&answer, &output, tolerance)? {
                let mut result = CaseResult::new(Verdict::Wa, fault);
                if any_order::difference(&answer, &output, tolerance).is_none() {
                    result.detail_mut().hint(hints::for_order());
                }
                return Ok(result);
            }
            None
        }
        Matching::AnyOrder(tolerance) => any_order::difference(&answer, &output, tolerance),
        Matching::Whole(_) | Matching::Trimmed | Matching::Marks => {
            let trimmed = |text: &[u8]| Blob::from([text.trim_ascii(), b"\n"].concat());
            let mut result = whole(Equality::Exact, &trimmed(&answer), &trimmed(&output).into())?;
            // A course site's list chooses its own modes.
            result
                .detail
                .iter_mut()
                .for_each(|detail| detail.hints.clone_from(&detail.student_hints));
            return Ok(result);
        }
        Matching::TrimmedLines => {
            let output = trimmed_lines(&output).into();
            return whole(Equality::Lines, &trimmed_lines(&answer), &output);
        }
        Matching::Contains => loose::missing_line(&answer, &output, false),
        Matching::Numbers(tolerance) => loose::wrong_number(&answer, &output, tolerance),
        Matching::Substring => {
            let is_missing = memchr::memmem::find(&output, &answer).is_none();
            is_missing.then(|| format!("the output does not hold {}", brief(&answer, 80)))
        }
        Matching::Regex | Matching::JavaScriptRegex => {
            let text = String::from_utf8_lossy(&answer);
            let is_found = match rules.matching {
                Matching::Regex => {
                    pattern::compile(&text, rules.ignore_case).map(|it| it.is_match(&output))
                }
                _ => pattern::matches_javascript(&text, output.trim_ascii()),
            };
            let shown = brief(text.trim_end_matches('\n'), 80);
            (!is_found.map_err(io::Error::other)?)
                .then(|| format!("the output does not match {shown}"))
        }
    };
    Ok(fault.map_or(CaseResult::new(Verdict::Ac, ""), |fault| {
        CaseResult::new(Verdict::Wa, fault)
    }))
}

fn trimmed_lines(text: &[u8]) -> Blob {
    let lines = text.trim_ascii().split(|&byte| byte == b'\n');
    let lines: Vec<_> = lines.map(<[u8]>::trim_ascii).collect();
    lines.join(&b'\n').into()
}

fn unix_lines(text: &[u8]) -> Vec<u8> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines
        .flat_map(|line| {
            line.strip_suffix(b"\r\n")
                .map_or([line, b""], |line| [line, b"\n"])
        })
        .flatten()
        .copied()
        .collect()
}

pub(super) fn whole(mode: Equality, answer: &Blob, output: &Output) -> io::Result<CaseResult> {
    let Some(at) = mismatch(mode, answer, &output.blob, output.agreed)? else {
        return Ok(CaseResult::new(Verdict::Ac, ""));
    };
    let mut message = sentence::describe(mode, answer, &output.blob, at)?;
    if let Some(tally) = numbered::tally(mode, answer, &output.blob)? {
        message = format!("{message}; {tally}");
    }
    let mut detail = Detail {
        diff: Some(diff::window(mode, answer, &output.blob, at)?),
        ..Detail::default()
    };
    if let Some(hint) = hints::for_mismatch(mode, answer, output)? {
        detail.hint(hint);
    }
    let may_be_right = detail.hints.is_empty() && hints::has_same_shape(answer, &output.blob)?;
    Ok(CaseResult {
        reason: may_be_right.then_some(VerdictReason::SameShape),
        detail: Some(detail.into()),
        ..CaseResult::new(Verdict::Wa, message)
    })
}
