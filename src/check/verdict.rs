//! A comparison's verdict, with all that explains it.

use std::io;

use super::compare::mismatch;
use super::{Output, diff, hints, numbered, sentence};
use crate::config::Comparison;
use crate::model::{CaseResult, Detail, Verdict};
use crate::text::Blob;

/// An unlabelled result: `AC`, or `WA` with its explanation.
pub fn compare(mode: Comparison, answer: &Blob, output: &Output) -> io::Result<CaseResult> {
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
    Ok(CaseResult {
        detail: Some(detail.into()),
        ..CaseResult::new(Verdict::Wa, message)
    })
}
