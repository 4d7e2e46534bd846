//! Withholds a wrong answer that may come from the way that we read the source's encoding.

use std::io;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Judgement, Task};
use crate::build::{Build, LegacyText};
use crate::compare;
use crate::config::Rules;
use crate::model::Verdict;
use crate::suite::CaseData;
use crate::text::{Blob, is_legacy};

/// A larger output or answer keeps its verdict.
const LARGEST: u64 = 64 << 20;

/// Turns `WA` into `JE`, if the output is wrong only in text that an encoding may have garbled.
pub fn withhold_if_garbled(judgement: &mut Judgement, task: Task, data: &CaseData) {
    if judgement.result.verdict == Verdict::Wa
        && let Some(build) = task.solver.build()
        && let Some(answer) = data.answer()
        && let Ok(Some(message)) = doubt(build, &task.case.rules, answer, &judgement.output)
    {
        judgement.result.verdict = Verdict::Je;
        judgement.result.message = message;
    }
}

fn doubt(build: &Build, rules: &Rules, answer: &Blob, output: &Blob) -> io::Result<Option<String>> {
    let printable: Vec<_> = build
        .plan
        .legacy_texts()
        .iter()
        .filter(|text| text.is_in_code)
        .collect();
    if printable.is_empty() || answer.len().max(output.len()) > LARGEST {
        return Ok(None);
    }
    let answer = answer.read(0..LARGEST)?;
    let output = output.read(0..LARGEST)?;
    let Some(reason) = printable.iter().find_map(|text| reason(text, &answer)) else {
        return Ok(None);
    };
    if !differ_only_in_non_ascii(rules, &answer, &output)? {
        return Ok(None);
    }
    Ok(Some(format!(
        "the output is wrong only in its non-ASCII text, and {reason}"
    )))
}

fn reason(text: &LegacyText, answer: &[u8]) -> Option<String> {
    let file = &text.file_name;
    let encoding = text.encoding.name();
    if !text.is_stated {
        Some(format!(
            "{file} is not UTF-8 (our guess is {encoding}); save it as UTF-8, or name its encoding with --encoding or the `encoding` key"
        ))
    } else if text.is_malformed {
        Some(format!(
            "{file} is not valid {encoding}; save it as UTF-8, or correct `encoding`"
        ))
    } else if is_legacy(answer) {
        Some(format!(
            "`encoding` converted {file} to UTF-8, but the expected output is not UTF-8; save the cases as UTF-8"
        ))
    } else {
        None
    }
}

fn differ_only_in_non_ascii(rules: &Rules, answer: &[u8], output: &[u8]) -> io::Result<bool> {
    // In CP949, GBK, Big5 and Shift_JIS, a character's second byte may look like an ASCII letter.
    static NON_ASCII: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r"(?-u)[\x80-\xFF]+", r"(?-u)(?:[\x80-\xFF][@-~]?)+"]
            .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    let agree = |answer: &[u8], output: &[u8]| {
        let answer = Blob::from(answer.to_vec());
        let output = Blob::from(output.to_vec());
        let result = compare::compare(rules, &answer, &output.into())?;
        io::Result::Ok(result.verdict == Verdict::Ac)
    };
    // Then something else was wrong, such as the exit code.
    if agree(answer, output)? {
        return Ok(false);
    }
    let blank = "\u{FFFD}".as_bytes();
    let answer = NON_ASCII[0].replace_all(answer, blank);
    for pattern in &*NON_ASCII {
        if agree(&answer, &pattern.replace_all(output, blank))? {
            return Ok(true);
        }
    }
    Ok(false)
}
