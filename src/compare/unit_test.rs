//! The verdict on one unit test, from what its runner said.

use crate::frameworks::{EndedTest, TestOutcome};
use crate::model::{CaseResult, Verdict};
use crate::text::{Excerpt, brief, units};

const SHOWN_LINES: usize = 14;

/// `worth` is the points that the reference's run gave it, of which its score is a share.
pub fn verdict(test: &EndedTest, worth: Option<f64>) -> CaseResult {
    let said = one_line(&test.message).unwrap_or("the test failed".into());
    let mut result = match test.outcome {
        TestOutcome::Passed => CaseResult::new(Verdict::Ac, ""),
        TestOutcome::Failed => CaseResult::new(Verdict::Wa, said),
        TestOutcome::Error => CaseResult::new(Verdict::Re, said),
        TestOutcome::Skipped => CaseResult::new(Verdict::Wa, "the test was skipped"),
    };
    if let (Some(score), Some(worth @ 0.000_001..)) = (test.score, worth) {
        let [earned, most] = [score, worth].map(|points| units::decimal(points, 4));
        let message = match one_line(&test.message) {
            Some(said) => format!("{earned} of {most} points: {said}"),
            None => format!("{earned} of {most} points"),
        };
        if score >= worth - 1e-9 {
            result = CaseResult::new(Verdict::Ac, "");
        } else if score > 0.0 {
            result = CaseResult::new(Verdict::Pc, message);
            result.credit = Some(score / worth);
        } else if result.verdict == Verdict::Ac {
            result = CaseResult::new(Verdict::Wa, message);
        }
    }
    if result.verdict.is_bad() {
        result.detail_mut().quote("test", own_lines(&test.log));
    }
    let ms = test.seconds.map(|seconds| seconds * 1000.0);
    result.wall_ms = ms.filter(|ms| ms.is_finite());
    result
}

/// For a test whose module could not be imported, or whose class could not be set up.
pub fn not_loaded(message: &str, log: &str) -> CaseResult {
    let message = match one_line(message) {
        Some(said) => format!("the test did not run: {said}"),
        None => "the test did not run".into(),
    };
    let mut result = CaseResult::new(Verdict::Re, message);
    result.detail_mut().quote("test", own_lines(log));
    with_cause(result, log)
}

/// Takes from `log` why the tests could not be loaded. Code that does not parse is `CE`.
pub fn with_cause(mut result: CaseResult, log: &str) -> CaseResult {
    let last = |kinds: &[&str]| {
        let mut lines = log.lines().map(|line| line.trim_start_matches(['E', ' ']));
        let found = lines.rfind(|line| kinds.iter().any(|kind| line.starts_with(kind)));
        found.map(|line| brief(line, 200))
    };
    if result.verdict != Verdict::Re {
        return result;
    }
    if let Some(line) = last(&["SyntaxError: ", "IndentationError: ", "TabError: "]) {
        result.message = line;
        result.verdict = Verdict::Ce;
    } else if let Some(line) = last(&["ImportError: ", "ModuleNotFoundError: ", "NameError: "]) {
        result.message = format!("{}: {line}", result.message);
    }
    result
}

fn one_line(text: &str) -> Option<String> {
    let words: Vec<_> = text.split_whitespace().take(200).collect();
    (!words.is_empty()).then(|| brief(words.join(" "), 200))
}

/// Without the frames of the runner itself.
pub fn own_lines(log: &str) -> Excerpt {
    let foreign = ["org.junit", "java.", "jdk.", "org.apache.", "org.gradle"];
    let is_foreign = |line: &str| {
        let frame = line.trim_start().strip_prefix("at ").unwrap_or_default();
        let frame = frame.trim_start_matches("app//");
        foreign.iter().any(|start| frame.starts_with(start))
    };
    let lines = log.lines().filter(|line| !line.trim().is_empty());
    let own: Vec<_> = lines.filter(|line| !is_foreign(line)).collect();
    let whole = own.join("\n");
    // Python ends with the cause, and the others start with it.
    let is_pythons = |line: &&str| line.starts_with("E ") || line.starts_with("Traceback");
    match own.iter().any(is_pythons) {
        true => Excerpt::tail(whole.as_bytes(), whole.len() as u64, SHOWN_LINES),
        false => Excerpt::head(&whole.as_str().into(), SHOWN_LINES).unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use TestOutcome::*;

    use super::*;

    #[test]
    fn a_runners_score_decides_over_its_outcome() {
        // The outcome, the score, what the test is worth, and the verdict with its share.
        let table = [
            (Passed, None, Some(10.0), "AC 1"),
            (Passed, Some(0.0), Some(10.0), "WA 0"),
            (Passed, Some(2.5), Some(10.0), "PC 0.25"),
            (Error, Some(2.5), Some(10.0), "PC 0.25"),
            (Error, Some(0.0), Some(10.0), "RE 0"),
            (Passed, Some(12.0), Some(10.0), "AC 1"),
            (Failed, Some(0.0), Some(0.0), "WA 0"),
            (Skipped, None, None, "WA 0"),
        ];
        for (outcome, score, worth, wanted) in table {
            let test = EndedTest {
                outcome,
                score,
                ..EndedTest::default()
            };
            let result = verdict(&test, worth);
            assert_eq!(format!("{} {}", result.verdict, result.fraction()), wanted);
        }
    }
}
