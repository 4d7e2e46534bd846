//! The inputs and answers of failed cases, which a report holds once for all students.

use std::collections::{BTreeMap, HashSet};

use crate::judge::Judge;
use crate::model::{CaseFiles, Run, Verdict};
use crate::suite::Selection;
use crate::text::{Blob, Excerpt};

const MOST_LINES: usize = 40;
const MOST_CASES: usize = 500;
const LARGEST_WHOLE_INPUT: u64 = 256 << 10;
const ALL_WHOLE_INPUTS: u64 = 4 << 20;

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
    let mut room = ALL_WHOLE_INPUTS;
    wanted
        .take(MOST_CASES)
        .filter_map(|(suite, case)| {
            let data = case.load(suite.settings.raw, &judge.conversions).ok()?;
            let head = |blob: &Blob| Excerpt::head(blob, MOST_LINES).ok();
            let (input, answer) = (
                head(&data.input())?,
                data.answer().and_then(head).unwrap_or_default(),
            );
            let whole_input = whole_text(&data.input(), &input, &mut room);
            let files = CaseFiles {
                input,
                answer,
                whole_input,
            };
            Some((case.id.clone(), files))
        })
        .collect()
}

/// The text of `input`, if `shown` leaves something out and the text fits in `room`.
fn whole_text(input: &Blob, shown: &Excerpt, room: &mut u64) -> Option<String> {
    if input.len() > LARGEST_WHOLE_INPUT.min(*room) {
        return None;
    }
    let text = String::from_utf8(input.read(0..input.len()).ok()?.to_vec()).ok()?;
    let is_unprintable = |letter: char| letter.is_control() && !"\n\r\t".contains(letter);
    if text.contains(is_unprintable) || text.lines().eq(&shown.lines) {
        return None;
    }
    *room -= input.len();
    Some(text)
}
