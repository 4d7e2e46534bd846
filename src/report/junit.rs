//! JUnit XML, as Jenkins' schema has it.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::evidence;
use crate::model::{CaseResult, Outcome, Report};
use crate::text::show;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut whole = quick_junit::Report::new("harness");
    whole.set_time(duration(report.elapsed_ms));
    let several = report.class.is_some() || report.runs.len() > 1;
    for run in &report.runs {
        let owner = if several {
            format!("{}/", run.name)
        } else {
            String::new()
        };
        for cases in run.cases.chunk_by(|a, b| a.suite == b.suite) {
            let name = show(format!("{owner}{}", cases[0].suite));
            let mut suite = TestSuite::new(name.as_str());
            suite.set_time(duration(cases.iter().filter_map(|case| case.wall_ms).sum()));
            if !report.complete {
                suite.add_property(("complete", "false"));
            }
            suite.test_cases.reserve_exact(cases.len());
            suite.add_test_cases(cases.iter().map(|case| test_case(&name, case)));
            whole.add_test_suite(suite);
        }
    }
    // The schema allows `skipped` on each suite, but not on the root, where the crate also puts it.
    let xml = whole.to_string().map_err(io::Error::other)?;
    let (before, after) = xml
        .split_once(&format!(" skipped=\"{}\"", whole.skipped))
        .unwrap_or((&xml, ""));
    write!(out, "{before}{after}")
}

fn test_case(suite: &str, case: &CaseResult) -> TestCase {
    let failure = |kind| {
        let body = evidence::of_case(case)
            .plain()
            .replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
        let mut status = TestCaseStatus::non_success(kind);
        status
            .set_type(case.verdict.to_string())
            .set_description(body);
        status
    };
    let mut status = match case.verdict.outcome() {
        Outcome::Passed => TestCaseStatus::success(),
        Outcome::Skipped => TestCaseStatus::skipped(),
        Outcome::Failed => failure(NonSuccessKind::Failure),
        Outcome::Unjudged => failure(NonSuccessKind::Error),
    };
    status.set_message(show(&case.message));
    let mut test = TestCase::new(show(&case.id), status);
    test.set_classname(suite)
        .set_time(duration(case.wall_ms.unwrap_or(0.0)));
    test
}

/// A report that was read from a file may hold any number.
fn duration(ms: f64) -> Duration {
    Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default()
}
