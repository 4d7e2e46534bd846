//! One student's page. It has no script, and nothing of hidden groups or of anyone else.

use std::io::{self, Write};

use askama::Template;

use super::advice::AdviceSection;
use super::parts::{self, HtmlPart};
use super::score::Score;
use crate::model::{CaseResult, Outcome, Report, Run, Verdict};
use crate::report::listing;
use crate::text::{count, show, show_name};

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
}

struct FailedCase<'a> {
    case: &'a CaseResult,
    /// The number of later cases with just this result.
    alike: usize,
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

    /// The least is the one to learn most from.
    fn rank(&self) -> impl Ord + use<> {
        let has_input = self
            .case
            .detail
            .iter()
            .flat_map(|detail| &detail.excerpts)
            .any(|(title, _)| title == "input");
        (
            self.case.verdict != Verdict::Ce,
            self.is_hidden,
            self.case.findings().is_empty(),
            !has_input,
        )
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
    for alike in others.chunk_by(|first, next| next.repeats(first)) {
        let case = alike[0];
        let is_hidden = case.is_hidden(&report.suites);
        // The name that a hidden case is given here may be another hidden case's own.
        let files = if !is_hidden && case.verdict.outcome() == Outcome::Failed {
            report.files.get(&case.id)
        } else {
            None
        };
        failures.push(FailedCase {
            case,
            alike: alike.len() - 1,
            is_hidden,
            parts: parts::of_case(case, &logs, files),
        });
    }
    let own_faults =
        (0..failures.len()).filter(|&nth| failures[nth].case.verdict.outcome() == Outcome::Failed);
    let first = own_faults.min_by_key(|&nth| failures[nth].rank());
    Feedback {
        title: format!("Feedback for {}", show_name(&run.name)),
        run,
        score: Score {
            run,
            suites: &report.suites,
        },
        advice: AdviceSection { run },
        first: first.map(|nth| failures.remove(nth)),
        failures,
        passes,
    }
    .write_into(out)
}

/// Whether the file is such a page, and not something that the grader put beside them.
pub fn is_ours(path: &std::path::Path) -> bool {
    std::fs::read_to_string(path).is_ok_and(|page| page.contains("\n<title>Feedback for "))
}
