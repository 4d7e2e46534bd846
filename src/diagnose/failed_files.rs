//! The inputs and answers of failed cases, which a report holds once for all students.

use std::collections::{BTreeMap, HashSet};

use crate::judge::Judge;
use crate::model::{CaseFiles, Run, Verdict};
use crate::suite::Selection;
use crate::text::{Blob, Excerpt};

const MOST_LINES: usize = 40;
const MOST_CASES: usize = 500;

/// The start of each failed case's files, by the case's id.
pub fn files_of_failures(
    judge: &Judge,
    selection: &Selection,
    runs: &[Run],
    with_hidden: bool,
) -> BTreeMap<String, CaseFiles> {
    let results = runs.iter().flat_map(|run| &run.cases);
    let failed: HashSet<_> = results
        .filter(|case| case.verdict.is_bad() && case.verdict != Verdict::Ce)
        .map(|case| &case.id)
        .collect();
    let cases = selection
        .cases()
        .map(|(suite, case)| (&selection.suites[suite], case));
    let wanted = cases.filter(|(suite, case)| {
        failed.contains(&case.id) && (with_hidden || !suite.is_hidden(case))
    });
    wanted
        .take(MOST_CASES)
        .filter_map(|(suite, case)| {
            let data = case.load(suite.settings.raw, &judge.conversions).ok()?;
            let head = |blob: &Blob| Excerpt::head(blob, MOST_LINES).ok();
            let (input, answer) = (
                head(&data.input())?,
                data.answer().and_then(head).unwrap_or_default(),
            );
            Some((case.id.clone(), CaseFiles { input, answer }))
        })
        .collect()
}
