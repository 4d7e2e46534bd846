//! Annotations and a job summary for GitHub Actions.

use super::{evidence, summary};
use crate::model::{CaseResult, Report, Run};
use crate::text::{count, show};

/// A step shows no more error annotations than this.
const ANNOTATIONS: usize = 10;
/// A summary over 1 MiB is dropped whole.
const SUMMARY_BYTES: usize = 200 << 10;

/// Breaks up whatever the runner would take for a command in a line of ours.
pub fn defuse(text: &str) -> String {
    let line = |line: &str| {
        let starts_command = anstream::adapter::strip_str(line)
            .to_string()
            .trim_start()
            .starts_with("::");
        format!(
            "{}{}",
            if starts_command { "│" } else { "" },
            line.replace("##[", "##\u{200B}[")
        )
    };
    text.split_inclusive('\n').map(line).collect()
}

/// `file_of` gives the path in the repository that a failure is pinned to.
pub fn annotations(run: &Run, file_of: impl Fn(&CaseResult) -> Option<String>) -> String {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let failures: Vec<_> = run
        .cases
        .iter()
        .filter(|case| case.verdict.is_bad())
        .collect();
    // Those with a line come first, and then each failing suite gets one before any gets two.
    let mut ranked: Vec<_> = failures
        .chunk_by(|a, b| a.suite == b.suite)
        .flat_map(|cases| cases.iter().enumerate())
        .collect();
    let line_of = |case: &CaseResult| Some(case.detail.as_ref()?.at.as_ref()?.line);
    ranked.sort_by_key(|&(rank, case)| (line_of(case).is_none(), rank));
    let annotation = |&(_, case): &(usize, &&CaseResult)| {
        let line = line_of(case)
            .map(|line| format!("line={line},"))
            .unwrap_or_default();
        let file = file_of(case)
            .map(|file| format!("file={},{line}", property(&file)))
            .unwrap_or_default();
        let title = property(&format!("{} {}", case.verdict, show(&case.id)));
        let body = evidence::of_case(case).plain();
        format!("::error {file}title={title}::{}\n", data(body.trim_end()))
    };
    ranked.iter().take(ANNOTATIONS).map(annotation).collect()
}

/// Other people's text goes only inside `<pre>`, where Markdown is not read.
fn preformatted(text: &str) -> String {
    format!(
        "<pre>{}</pre>\n\n",
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
    )
}

pub fn job_summary(report: &Report, run: &Run) -> String {
    let mut text = format!("### harness: {}\n\n", summary::tally(run).1);
    text += &preformatted(&summary::page(report, run).plain());
    let mut failures = run.cases.iter().filter(|case| case.verdict.is_bad());
    while text.len() < SUMMARY_BYTES
        && let Some(case) = failures.next()
    {
        let body = format!(
            "{} {}\n{}",
            case.verdict,
            show(&case.id),
            evidence::of_case(case).plain()
        );
        text += &preformatted(&body);
    }
    if let rest @ 1.. = failures.count() {
        text += &format!("And {}.\n", count(rest, "more failure"));
    }
    text
}
