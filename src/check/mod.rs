//! Decides whether an output is right: by comparing, by a checker or by an interactor.

mod capture;
mod compare;
mod diff;
mod hints;
mod judge_program;
mod numbered;
mod numbers;
mod protocol;
mod sentence;
mod words;

use std::io;

use crate::config::Comparison;
use crate::model::{CaseResult, Detail, Verdict};
use crate::text::Blob;
pub use capture::{Capture, Output, digest};
pub use judge_program::JudgeProgram;

/// An unlabelled result: `AC`, or `WA` with its explanation.
pub fn compare(mode: Comparison, answer: &Blob, output: &Output) -> io::Result<CaseResult> {
    let Some(at) = compare::mismatch(mode, answer, &output.blob, output.agreed)? else {
        return Ok(CaseResult::new(Verdict::Ac, ""));
    };
    let mut message = sentence::describe(mode, answer, &output.blob, at)?;
    if let Some(tally) = numbered::tally(mode, answer, &output.blob)? {
        message = format!("{message}; {tally}");
    }
    let detail = Detail {
        diff: Some(diff::window(mode, answer, &output.blob, at)?),
        hints: hints::for_mismatch(mode, answer, output)?,
        ..Detail::default()
    };
    Ok(CaseResult { detail: Some(detail.into()), ..CaseResult::new(Verdict::Wa, message) })
}

pub fn agrees(mode: Comparison, answer: &Blob, output: &Output) -> io::Result<bool> {
    Ok(compare::mismatch(mode, answer, &output.blob, output.agreed)?.is_none())
}
