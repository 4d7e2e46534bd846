//! One student's page. It has no script, and nothing of hidden groups or of anyone else.

use std::io::{self, Write};

use askama::Template;

use crate::model::{CaseResult, Run, SuiteInfo};
use crate::report::{Tone, class, evidence, listing, summary};
use crate::text::{show, show_name};

/// So many failures are unfolded from the start.
const OPEN: usize = 3;

#[derive(Template)]
#[template(path = "feedback.html")]
struct Feedback<'a> {
    title: String,
    run: &'a Run,
    cases: Vec<(&'a CaseResult, Fold)>,
}

enum Fold {
    /// There is no failure to unfold.
    Nothing,
    Open,
    Closed,
}

pub fn write(run: &Run, suites: &[SuiteInfo], out: &mut dyn Write) -> io::Result<()> {
    let run = &run.clone().for_student(suites);
    let (mut cases, mut failures) = (Vec::new(), 0);
    for case in &run.cases {
        failures += usize::from(case.verdict.is_bad());
        let fold = match (case.verdict.is_bad(), failures) {
            (false, _) => Fold::Nothing,
            (true, ..=OPEN) => Fold::Open,
            (true, _) => Fold::Closed,
        };
        cases.push((case, fold));
    }
    Feedback {
        title: format!("Feedback for {}", show_name(&run.name)),
        run,
        cases,
    }
    .write_into(out)
}

/// Whether the file is such a page, and not something that the grader put beside them.
pub fn is_ours(path: &std::path::Path) -> bool {
    std::fs::read_to_string(path).is_ok_and(|page| page.contains("\n<title>Feedback for "))
}
