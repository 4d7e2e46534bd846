//! One student's page. It has no script, and nothing of hidden groups or of anyone else.

use std::collections::HashMap;
use std::io::{self, Write};

use askama::Template;

use super::advice::AdviceSection;
use super::parts::{self, HtmlPart};
use super::score::Score;
use super::sources;
use crate::model::{CaseResult, Outcome, Report, Run, Verdict};
use crate::report::listing;
use crate::text::{Excerpt, count, show, show_name};

const ALL_WHOLE_INPUTS: usize = 256 << 10;

#[derive(Template)]
#[template(path = "feedback.html")]
struct Feedback<'a> {
    title: String,
    run: &'a Run,
    score: Score<'a>,
    advice: AdviceSection<'a>,
    first: Option<FailedCase<'a>>,
    failures: Vec<FailedCase<'a>>,
    passes: Vec<&'a CaseResult>,
    comments: Vec<HtmlPart>,
    edits: Vec<HtmlPart>,
}

struct FailedCase<'a> {
    case: &'a CaseResult,
    /// The other cases with just this result.
    alike: Vec<&'a CaseResult>,
    is_hidden: bool,
    parts: Vec<HtmlPart>,
}

impl FailedCase<'_> {
    fn lead(&self) -> &'static str {
        match self.case.verdict {
            Verdict::Ce => "Your program did not compile. Start with the compiler's first error.",
            _ if self.is_hidden => {
                "You failed only hidden cases, whose data is not shown. Try the smallest and the largest inputs that the problem allows."
            }
            Verdict::Re => "Your program crashed on this case.",
            Verdict::Tle => "Your program did not finish this case in time.",
            Verdict::Mle => "Your program used more memory than this case allows.",
            Verdict::Ole => "Your program printed more than this case allows.",
            _ => "Your program's result on this case is not the expected one.",
        }
    }
}

fn excerpt<'c>(case: &'c CaseResult, title: &str) -> Option<&'c Excerpt> {
    let mut excerpts = case.detail.iter().flat_map(|detail| &detail.excerpts);
    excerpts
        .find(|(own, _)| own == title)
        .map(|(_, excerpt)| excerpt)
}

/// The least is the one to learn most from.
fn rank(case: &CaseResult, is_hidden: bool) -> impl Ord + use<> {
    let lacks_input = excerpt(case, "input").is_none();
    (
        case.verdict != Verdict::Ce,
        is_hidden,
        case.findings().is_empty(),
        lacks_input,
    )
}

/// One crash, or one reason for not being judged, is told once.
fn grouped<'c>(failures: &[&'c CaseResult], report: &Report) -> Vec<Vec<&'c CaseResult>> {
    let mut groups: Vec<Vec<_>> = Vec::new();
    let mut crashes = HashMap::new();
    for alike in failures.chunk_by(|first, next| next.repeats(first)) {
        let case = alike[0];
        let mut place = groups.len();
        if case.verdict == Verdict::Re && !case.is_hidden(&report.suites) {
            let trace = excerpt(case, "stderr").map(|excerpt| &excerpt.lines);
            place = *crashes
                .entry((&case.suite, &case.message, trace))
                .or_insert(place);
        }
        match groups.get_mut(place) {
            Some(group) => group.extend(alike),
            None => groups.push(alike.to_vec()),
        }
    }
    for group in groups.iter_mut().filter(|it| it[0].verdict == Verdict::Re) {
        group.sort_by_key(|case| rank(case, false));
    }
    groups
}

/// Keeps the whole inputs that fit, from the first failure on.
fn trim_whole_inputs<'f, 'c: 'f>(failures: impl Iterator<Item = &'f mut FailedCase<'c>>) {
    let mut room = ALL_WHOLE_INPUTS;
    for failure in failures {
        failure.parts.retain(|part| match part {
            HtmlPart::WholeInput { text } if text.len() > room => false,
            HtmlPart::WholeInput { text } => {
                room -= text.len();
                true
            }
            _ => true,
        });
    }
}

pub fn write(run: &Run, report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let run = &run.clone().for_student(&report.suites);
    let (passes, others): (Vec<_>, Vec<_>) = run
        .cases
        .iter()
        .partition(|case| case.verdict == Verdict::Ac);
    let logs = parts::Logs::of(run);
    let mut failures = Vec::new();
    for mut alike in grouped(&others, report) {
        let case = alike.remove(0);
        let is_hidden = case.is_hidden(&report.suites);
        // The name that a hidden case is given here may be another hidden case's own.
        let files = if !is_hidden && case.verdict.outcome() == Outcome::Failed {
            report.files.get(&case.id)
        } else {
            None
        };
        failures.push(FailedCase {
            case,
            alike,
            is_hidden,
            parts: parts::of_case(case, &logs, files),
        });
    }
    let own_faults =
        (0..failures.len()).filter(|&nth| failures[nth].case.verdict.outcome() == Outcome::Failed);
    let first = own_faults.min_by_key(|&nth| rank(failures[nth].case, failures[nth].is_hidden));
    let mut first = first.map(|nth| failures.remove(nth));
    trim_whole_inputs(first.iter_mut().chain(&mut failures));
    Feedback {
        title: format!("Feedback for {}", show_name(&run.name)),
        run,
        score: Score {
            run,
            suites: &report.suites,
        },
        advice: AdviceSection {
            run,
            is_for_student: true,
        },
        comments: sources::around_comments(run),
        edits: run.student.iter().flat_map(sources::edits).collect(),
        first,
        failures,
        passes,
    }
    .write_into(out)
}

/// Whether the file is such a page, and not something that the grader put beside them.
pub fn is_ours(path: &std::path::Path) -> bool {
    std::fs::read_to_string(path).is_ok_and(|page| page.contains("\n<title>Feedback for "))
}
