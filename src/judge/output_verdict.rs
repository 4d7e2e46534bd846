//! The verdict on what a solver left.

use std::io;

use super::Trial;
use crate::compare::{self, Output, test_report, unit_test};
use crate::config::{Matching, PROGRAMMERS};
use crate::model::{CaseResult, Hint, Verdict, VerdictReason};
use crate::process::Runner;
use crate::suite::Channel;
use crate::text::{Blob, Excerpt, show};

/// For a solver that ended well. The first output that is not right decides.
pub fn by_outputs(helper: &mut Runner, outputs: &[Output], trial: Trial) -> io::Result<CaseResult> {
    let mut checker = trial.checker();
    let mut passed = CaseResult::new(Verdict::Ac, "");
    for (output, (channel, answer)) in outputs.iter().zip(&trial.data.expectation.outputs) {
        if let Channel::TestReport(points) = channel {
            return Ok(by_tests(&output.blob, *points));
        }
        let mut result = match (checker.take(), answer) {
            (Some(checker), _) => checker.check(helper, trial.question(), &output.blob)?,
            (None, _) if trial.rules.matching == Matching::Marks => {
                compare::marks::judge(&trial.data.input(), &output.blob)?
            }
            (None, Some(answer)) => {
                let result = compare::compare(trial.rules, answer, output)?;
                let lacks_quotes =
                    result.verdict == Verdict::Wa && may_lack_quotes(trial, answer, &output.blob)?;
                let doubt = lacks_quotes
                    .then_some("some of the site's tables leave out a string's quotation marks");
                in_doubt(result, trial.rules.doubt.as_deref().or(doubt))
            }
            (None, None) => without_answer(&trial.data.input(), &output.blob)?,
        };
        if result.verdict.is_bad() {
            if result.verdict == Verdict::Wa && !trial.data.is_pair(&trial.prepared.suite.settings)
            {
                let part = match channel {
                    Channel::File(name) => format!("the file {}", show(name)),
                    Channel::Stderr => "stderr".into(),
                    Channel::Stdout | Channel::TestReport(_) => "stdout".into(),
                };
                result.message = format!("{part}: {}", result.message);
                if *channel == Channel::Stderr {
                    result.reason = Some(VerdictReason::WrongStderr);
                }
            }
            return with_both_sides(result, &output.blob, &answer.clone().unwrap_or_default());
        }
        passed.judge_message = passed.judge_message.or(result.judge_message);
    }
    Ok(passed)
}

/// Whether a function returned as a string what a table of Programmers gives as a number.
fn may_lack_quotes(trial: Trial, answer: &Blob, output: &Blob) -> io::Result<bool> {
    let problem = trial.prepared.suite.problem.as_ref();
    if !trial.rules.is_call || problem.is_none_or(|problem| problem.site != PROGRAMMERS) {
        return Ok(false);
    }
    let quoted = [b"\"", answer.read(0..100)?.trim_ascii(), b"\""].concat();
    Ok(output.read(0..100)?.trim_ascii() == quoted)
}

/// Where other answers may be right too, a different output is not known to be wrong.
fn in_doubt(mut result: CaseResult, doubt: Option<&str>) -> CaseResult {
    if let (Verdict::Wa, Some(doubt)) = (result.verdict, doubt) {
        result.verdict = Verdict::Na;
        result.message = format!(
            "{}; it may still be right, since {doubt} and there is no checker",
            result.message
        );
    }
    result
}

fn without_answer(input: &Blob, output: &Blob) -> io::Result<CaseResult> {
    let mut result = CaseResult::new(
        Verdict::Na,
        "there is no expected output; add one, or have a solver that you trust write it with `harness bless -s`",
    );
    if compare::marks::could_judge(input, output)? {
        let hint = "if a driver prints these `#k MARK` lines, --compare marks judges by them";
        result.detail_mut().hint(Hint::for_grader(hint));
    }
    Ok(result)
}

fn by_tests(report: &Blob, points: u32) -> CaseResult {
    let tests = test_report::read(report, &Default::default()).tests;
    let results = tests
        .iter()
        .map(|it| (&*it.id, unit_test::verdict(it, None)));
    by_share(results.collect(), points)
}

/// The share of `tests` that pass. It is rounded to whole `points` as Classroom 50 does, unless those are 0.
pub fn by_share(tests: Vec<(&str, CaseResult)>, points: u32) -> CaseResult {
    let total = tests.len();
    let mut failures = tests;
    failures.retain(|(_, result)| result.verdict != Verdict::Ac);
    let passed = total - failures.len();
    failures.sort_by_key(|(_, result)| result.verdict != Verdict::Je);
    let (id, first) = match failures.into_iter().next() {
        None if total == 0 => return CaseResult::new(Verdict::Wa, "no test ran"),
        None => return CaseResult::new(Verdict::Ac, ""),
        Some((_, fault)) if fault.verdict == Verdict::Je => return fault,
        Some(failure) => failure,
    };
    let mut share = passed as f64 / total as f64;
    if points > 0 {
        let points = f64::from(points);
        share = (points * share).round_ties_even().min(points - 1.0) / points;
    }
    CaseResult {
        verdict: if share > 0.0 {
            Verdict::Pc
        } else {
            Verdict::Wa
        },
        credit: (share > 0.0).then_some(share),
        message: format!(
            "{passed} of {total} tests pass; {}: {}",
            show(id),
            first.message
        ),
        ..first
    }
}

fn with_both_sides(mut result: CaseResult, output: &Blob, answer: &Blob) -> io::Result<CaseResult> {
    let detail = result.detail_mut();
    if detail.diff.is_none() {
        detail.quote("output", Excerpt::head(output, 10)?);
        detail.quote("answer", Excerpt::head(answer, 10)?);
    }
    if result.verdict == Verdict::Wa {
        result.output = Some(compare::digest(output)?);
    }
    Ok(result)
}

/// Adds to a crash or an overrun what had been printed by then.
pub fn with_output(
    mut fault: CaseResult,
    outputs: &[Output],
    trial: Trial,
) -> io::Result<CaseResult> {
    let is_report = matches!(
        trial.data.expectation.outputs[..],
        [(Channel::TestReport(_) | Channel::Stderr, _), ..]
    );
    let Some(output) = outputs
        .first()
        .filter(|output| !output.blob.is_empty() && !is_report)
    else {
        return Ok(fault);
    };
    if let (None, Some(answer)) = (trial.checker(), trial.data.answer())
        && compare::compare(trial.rules, answer, output)?.verdict == Verdict::Ac
    {
        fault.message += "; the output was right";
    } else if trial.data.expectation.outputs.is_empty() {
        // A test runner sums up at its end.
        let end = output
            .blob
            .read(output.blob.len().saturating_sub(4096)..u64::MAX)?;
        fault
            .detail_mut()
            .quote("output", Excerpt::tail(&end, output.blob.len(), 15));
    } else {
        fault
            .detail_mut()
            .quote("output", Excerpt::head(&output.blob, 5)?);
    }
    Ok(fault)
}
