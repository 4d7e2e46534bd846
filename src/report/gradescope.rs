//! Gradescope's `results.json`, for one submission.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Page, evidence, summary};
use crate::model::{CaseResult, Report, Run, Verdict};

/// Every test is `visible`: a hidden case is there with its verdict alone.
pub fn write(report: &Report, run: &Run, out: &mut dyn Write) -> io::Result<()> {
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
    let describe = |case: &CaseResult| {
        format!(
            "{} {}\n{}",
            case.verdict,
            case.id,
            evidence::of_case(case, None).indented(2).plain()
        )
    };
    let mut tests = Vec::new();
    for group in &run.groups {
        let cases = run
            .cases
            .iter()
            .filter(|case| (&case.suite, &case.group) == (&group.suite, &group.group));
        if group.group.is_some() {
            let output: String = cases.map(describe).collect();
            tests.push(test(
                &group.title(),
                json!(group.score),
                json!(group.max_score),
                group.passed == group.cases,
                &output,
            ));
        } else {
            tests.extend(cases.map(|case| {
                test(
                    &case.id,
                    json!(case.earned()),
                    json!(1),
                    case.verdict == Verdict::Ac,
                    &describe(case),
                )
            }));
        }
    }
    let mut output = Page::of(super::Tone::Plain, summary::tally(&run).1);
    for remark in run
        .student
        .iter()
        .flat_map(|student| [&student.reason, &student.note])
        .filter(|remark| !remark.is_empty())
    {
        output.line(super::Tone::Plain, remark);
    }
    for diagnosis in &run.diagnosis {
        output.append(0, evidence::of_diagnosis(diagnosis));
    }
    let results = json!({ "score": score, "output": output.plain(), "output_format": "text", "tests": tests });
    writeln!(out, "{results:#}")
}

fn test(name: &str, score: Value, max_score: Value, passed: bool, output: &str) -> Value {
    json!({
        "name": name,
        "score": score,
        "max_score": max_score,
        "status": if passed { "passed" } else { "failed" },
        "output": output,
        "output_format": "text",
        "visibility": "visible",
    })
}
