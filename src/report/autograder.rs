//! The results of one submission, for a service that ran us: Gradescope's `results.json`, or
//! Classroom 50's `result.json`. A hidden case is there with its verdict alone.

use std::io::{self, Write};

use serde_json::json;

use super::page::{Page, Tone};
use super::{evidence, summary};
use crate::model::{CaseResult, Points, Report, Run, Verdict};

/// A group, or a case outside every group.
struct Test {
    name: String,
    score: Points,
    max_score: Points,
    passed: bool,
    output: String,
}

fn tests(run: &Run) -> Vec<Test> {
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
            let (passed, output) = (group.passed == group.cases, cases.map(describe).collect());
            tests.push(Test {
                name: group.title(),
                score: group.score,
                max_score: group.max_score,
                passed,
                output,
            });
            continue;
        }
        tests.extend(cases.map(|case| Test {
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
    let test = |Test {
                    name,
                    score,
                    max_score,
                    passed,
                    output,
                }| {
        let status = if passed { "passed" } else { "failed" };
        json!({
            "name": name, "score": score, "max_score": max_score, "status": status,
            "output": output, "output_format": "text", "visibility": "visible",
        })
    };
    let mut output = Page::of(Tone::Plain, summary::tally(&run).1);
    let remarks = run
        .student
        .iter()
        .flat_map(|student| student.steps.iter().chain([&student.reason, &student.note]));
    for remark in remarks.filter(|remark| !remark.is_empty()) {
        output.line(Tone::Plain, remark);
    }
    output.append(0, evidence::of_run(&run));
    let tests: Vec<_> = tests(&run).into_iter().map(test).collect();
    writeln!(
        out,
        "{:#}",
        json!({ "score": score, "output": output.plain(), "output_format": "text", "tests": tests })
    )
}

/// Its runner says in variables whose work this is. Its schema takes whole points only.
pub fn classroom50(report: &Report, run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let run = run.clone().for_student(&report.suites);
    let whole = |points: Points| points.as_f64().round() as u64;
    let test = |Test {
                    name,
                    score,
                    max_score,
                    passed,
                    output,
                }| {
        json!({ "test-name": name, "passed": passed, "score": whole(score), "max-score": whole(max_score), "output": output })
    };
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
        "tests": Vec::from_iter(tests(&run).into_iter().map(test)),
    });
    writeln!(out, "{result:#}")
}
