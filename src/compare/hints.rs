//! Says so when a wrong output is nearly right.

use std::io;

use super::whole::is_by_lines;
use super::{Output, agrees, loose};
use crate::config::{Equality, IcpcFlags};
use crate::model::Hint;
use crate::text::{Blob, decode, nfc};

const SMALL: u64 = 1 << 20;

pub fn for_mismatch(mode: Equality, answer: &Blob, output: &Output) -> io::Result<Option<Hint>> {
    let any_case = Equality::Icpc(IcpcFlags::default());
    let strict_spaces = super::words::spaces_count(mode);
    let close = "the numbers are close";
    let looser = [
        (
            strict_spaces,
            Equality::Lines,
            "only line ends or trailing blanks differ",
            "--compare lines",
        ),
        (
            strict_spaces || is_by_lines(mode),
            Equality::Tokens,
            "only white space differs",
            "--compare tokens",
        ),
        (
            mode != any_case,
            any_case,
            "only upper and lower case differ",
            "--ignore-case",
        ),
        (true, Equality::Tolerance(1e-9), close, "--tolerance 1e-9"),
        (true, Equality::Tolerance(1e-6), close, "--tolerance 1e-6"),
        (true, Equality::Tolerance(1e-3), close, "--tolerance 1e-3"),
    ];
    for (applies, mode, finding, option) in looser {
        if applies && agrees(mode, answer, output)? {
            return Ok(Some(Hint::new(finding, format!(": {option} would pass"))));
        }
    }
    if answer.len().max(output.blob.len()) > SMALL {
        return Ok(None);
    }
    let (expected, got) = (answer.read(0..SMALL)?, output.blob.read(0..SMALL)?);
    if super::any_order::difference(&expected, &got, 0.0).is_none() {
        return Ok(Some(for_order()));
    }
    if let Some(hint) = for_prompts(&expected, &got) {
        return Ok(Some(hint));
    }
    let text = |blob: &Blob| io::Result::Ok(nfc(&decode(&blob.read(0..SMALL)?).0));
    let (expected, got) = (text(answer)?, text(&output.blob)?);
    // Bytes that decode to nothing sensible all decode alike.
    let readable = !expected.is_empty() && !expected.contains('\u{FFFD}');
    let same = readable
        && agrees(
            Equality::Lines,
            &expected.as_str().into(),
            &Blob::from(got.as_str()).into(),
        )?;
    let hint = "the text is the same, but its encoding or Unicode form is not: use UTF-8 with no BOM for both";
    Ok(same.then(|| Hint::for_anyone(hint)))
}

pub fn for_order() -> Hint {
    Hint::new("only the order differs", ": --compare any-order would pass")
}

/// Whether both have the same number of words, and more than one.
pub fn has_same_shape(answer: &Blob, output: &Blob) -> io::Result<bool> {
    if answer.len().max(output.len()) > SMALL {
        return Ok(false);
    }
    let words = |blob: &Blob| io::Result::Ok(super::any_order::words(&blob.read(0..SMALL)?).len());
    let expected = words(answer)?;
    Ok(expected > 1 && expected == words(output)?)
}

fn for_prompts(answer: &[u8], output: &[u8]) -> Option<Hint> {
    let letters = |text: &[u8]| {
        text.iter()
            .filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
            .count()
    };
    let numbers = |text| loose::numbers(text).count();
    if answer.trim_ascii().is_empty() || letters(output) <= letters(answer) {
        return None;
    }
    // Among enough other values, any answer can be found.
    let mode = if loose::missing_line(answer, output, true).is_none()
        && numbers(output) <= 2 * numbers(answer) + 2
    {
        "contains"
    } else if letters(answer) == 0
        && numbers(answer) > 0
        && loose::wrong_number(answer, output, 0.0).is_none()
    {
        "numbers"
    } else {
        return None;
    };
    Some(Hint::new(
        "the output is right except for prompts or other words",
        format!(": --compare {mode} would pass"),
    ))
}
