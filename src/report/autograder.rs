//! The results of one submission, for a service that ran us: Gradescope's `results.json`, or
//! Classroom 50's `result.json`. A hidden case is there with its verdict alone.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::page::{Page, Tone};
use super::{evidence, summary};
use crate::model::{CaseResult, Points, Report, Run, Verdict};

/// A group, or a case outside every group.
struct ScoredTest {
    name: String,
    score: Points,
    max_score: Points,
    passed: bool,
    output: String,
}

fn tests(run: &Run) -> Vec<ScoredTest> {
    let describe = |case: &CaseResult| {
        format!(
            "{} {}\n{}",
            case.verdict,
            case.id,
            evidence::of_case(case).indented(2).plain()
        )
    };
    let mut tests = Vec::new();
    for group in &run.groups {
        let cases = run
            .cases
            .iter()
            .filter(|case| (&case.suite, &case.group) == (&group.suite, &group.group));
        if group.group.is_some() {
            tests.push(ScoredTest {
                name: group.title(),
                score: group.score,
                max_score: group.max_score,
                passed: group.passed == group.cases,
                output: cases.map(describe).collect(),
            });
            continue;
        }
        tests.extend(cases.map(|case| ScoredTest {
            name: case.id.clone(),
            score: case.earned(),
            max_score: case.worth(),
            passed: case.verdict == Verdict::Ac,
            output: describe(case),
        }));
    }
    tests
}

pub fn gradescope(report: &Report, run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let run = run.clone().for_student(&report.suites);
    let Some(score) = run.score else {
        // With no score, Gradescope shows that the autograder failed, and gives no zero.
        let reason = run
            .student
            .map(|student| student.reason)
            .unwrap_or_default();
        return writeln!(
            out,
            "{:#}",
            json!({ "output": reason, "output_format": "text" })
        );
    };
    let mut output = Page::of(Tone::Plain, summary::tally(&run).1);
    if let Some(student) = &run.student {
        for remark in student.steps.iter().chain([&student.reason, &student.note]) {
            if !remark.is_empty() {
                output.line(Tone::Plain, remark);
            }
        }
    }
    output.append(0, evidence::of_run(&run));
    let tests: Vec<_> = tests(&run).iter().map(gradescope_test).collect();
    let result = json!({
        "score": score,
        "output": output.plain(),
        "output_format": "text",
        "tests": tests,
    });
    writeln!(out, "{result:#}")
}

fn gradescope_test(test: &ScoredTest) -> Value {
    json!({
        "name": test.name,
        "score": test.score,
        "max_score": test.max_score,
        "status": if test.passed { "passed" } else { "failed" },
        "output": test.output,
        "output_format": "text",
        "visibility": "visible",
    })
}

/// Classroom 50's schema takes whole points only.
fn whole(points: Points) -> u64 {
    points.as_f64().round() as u64
}

fn classroom50_test(test: &ScoredTest) -> Value {
    json!({
        "test-name": test.name,
        "passed": test.passed,
        "score": whole(test.score),
        "max-score": whole(test.max_score),
        "output": test.output,
    })
}

/// Classroom 50's runner says in environment variables whose submission this is.
pub fn classroom50(report: &Report, run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let run = run.clone().for_student(&report.suites);
    let variable = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
    };
    let text = |names: &[&str]| variable(names).unwrap_or_default();
    let result = json!({
        "schema": "classroom50/result/v1",
        "classroom": text(&["CLASSROOM"]),
        "assignment": text(&["ASSIGNMENT"]),
        "assignment_type": variable(&["MODE"]).unwrap_or("individual".into()),
        "owner": text(&["OWNER", "USERNAME"]),
        "submission": text(&["SUBMISSION_TAG"]),
        "commit": text(&["COMMIT_URL"]),
        "release": text(&["RELEASE_URL"]),
        "review": text(&["REVIEW_URL", "COMMIT_URL"]),
        "datetime": chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true),
        "score": whole(run.score.unwrap_or_default().min(run.max_score)),
        "max-score": whole(run.max_score),
        "tests": Vec::from_iter(tests(&run).iter().map(classroom50_test)),
    });
    writeln!(out, "{result:#}")
}
