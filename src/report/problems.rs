//! The table at the end of a run over a repository: one line for each solution.

use std::collections::BTreeMap;

use super::{Page, Tone};
use crate::model::{CaseResult, Outcome, Run, Verdict};
use crate::text::{count, pad, show, width};

const WIDEST_NAME: usize = 70;

/// A failure says more than a case that could not be judged.
fn telling_case(cases: &[CaseResult]) -> &CaseResult {
    let with = |outcome| cases.iter().find(|case| case.verdict.outcome() == outcome);
    let ranked = [Outcome::Failed, Outcome::Unjudged, Outcome::Skipped];
    ranked.into_iter().find_map(with).unwrap_or(&cases[0])
}

/// The passes come first, so that the rest are still on the screen at the end.
pub fn page(run: &Run) -> Page {
    let suites = run.cases.chunk_by(|one, next| one.suite == next.suite);
    let mut rows: Vec<_> = suites.map(|cases| (telling_case(cases), cases)).collect();
    rows.sort_by_key(|(case, _)| (case.verdict != Verdict::Ac, case.verdict.is_bad()));
    let widest = rows
        .iter()
        .map(|(case, _)| width(&case.suite))
        .max()
        .unwrap_or(0);
    let mut page = Page::default();
    let mut tally = BTreeMap::new();
    for (case, cases) in &rows {
        *tally.entry(case.verdict).or_insert(0) += 1;
        let passed = cases.iter().filter(|it| it.verdict == Verdict::Ac).count();
        let remark = match case.verdict {
            Verdict::Skip | Verdict::Je if passed == 0 => case.message.clone(),
            _ => format!("{passed} of {} passed", cases.len()),
        };
        page.line(Tone::of(case.verdict), format!("{:<4} ", case.verdict));
        page.put(
            Tone::Plain,
            pad(&show(&case.suite), widest.min(WIDEST_NAME)),
        );
        page.put(Tone::Faint, format!("  {remark}"));
    }
    let tally: Vec<_> = tally
        .iter()
        .map(|(verdict, rows)| format!("{rows} {verdict}"))
        .collect();
    page.gap()
        .line(Tone::Strong, format!("{}: ", count(rows.len(), "solution")));
    page.put(Tone::Plain, tally.join(", "));
    page
}
