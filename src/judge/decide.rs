//! The verdict on what a solver left.

use std::io;

use super::Trial;
use crate::check::{self, Output};
use crate::model::{CaseResult, Verdict};
use crate::process::Runner;
use crate::text::{Blob, Excerpt};

/// For a solver that ended well. The first output that is not right decides.
pub fn by_outputs(helper: &mut Runner, outputs: &[Output], trial: Trial) -> io::Result<CaseResult> {
    let mut checker = trial.checker();
    for (output, (_, answer)) in outputs.iter().zip(&trial.data.expectation.outputs) {
        let result = match (checker.take(), answer) {
            (Some(checker), _) => {
                checker.check(helper, trial.data, &output.blob, &trial.rules.checker_args)?
            }
            (None, Some(answer)) => check::compare(trial.rules.comparison, answer, output)?,
            (None, None) => CaseResult::new(
                Verdict::Na,
                "there is no answer to judge by; add one, or write it with `harness bless`",
            ),
        };
        if result.verdict.is_bad() {
            return with_both_sides(result, &output.blob, &answer.clone().unwrap_or_default());
        }
    }
    Ok(CaseResult::new(Verdict::Ac, ""))
}

fn with_both_sides(mut result: CaseResult, output: &Blob, answer: &Blob) -> io::Result<CaseResult> {
    let detail = result.detail_mut();
    if detail.diff.is_none() {
        detail.quote("output", Excerpt::head(output, 10)?);
        detail.quote("answer", Excerpt::head(answer, 10)?);
    }
    if result.verdict == Verdict::Wa {
        result.output = Some(check::digest(output)?);
    }
    Ok(result)
}

/// Adds to a crash or an overrun what had been printed by then.
pub fn with_output(
    mut fault: CaseResult,
    outputs: &[Output],
    trial: Trial,
) -> io::Result<CaseResult> {
    let Some(output) = outputs.first().filter(|output| !output.blob.is_empty()) else {
        return Ok(fault);
    };
    if let (None, Some(answer)) = (trial.checker(), trial.data.answer())
        && check::agrees(trial.rules.comparison, answer, output)?
    {
        fault.message += "; the output was right";
    } else {
        fault
            .detail_mut()
            .quote("output", Excerpt::head(&output.blob, 5)?);
    }
    Ok(fault)
}
