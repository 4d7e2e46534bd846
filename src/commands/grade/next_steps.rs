//! What the teacher should do after a grading.

use std::path::Path;

use crate::grade::OverridesFile;
use crate::model::{Report, Verdict};
use crate::report::{Page, Tone, class, settling};
use crate::text::{as_word, show_path};

/// A whole class may wait for its marks, and a few rows show the form.
const MOST_UNMARKED: usize = 3;

pub fn page(report: &Report, out: &Path, overrides_file: &Path) -> Page {
    let mut page = Page::default();
    let mut rows = Vec::new();
    let mut unmarked = 0;
    for run in report.runs.iter().filter(|_| report.complete) {
        let is_unmarked = class::score_so_far(run).is_some();
        unmarked += usize::from(is_unmarked);
        if !is_unmarked || unmarked <= MOST_UNMARKED {
            rows.extend(settling::rows(run, report));
        }
    }
    if !rows.is_empty() {
        let file = show_path(overrides_file);
        page.line(Tone::Warning, "to settle: ");
        page.put(
            Tone::Plain,
            format!("run `harness review{}`, or put the rows that apply in {file}, and replace the words in capitals", as_word(out)),
        );
        let in_use = OverridesFile::read(overrides_file).ok();
        for line in settling::lines(&rows, in_use.map(|file| file.header())) {
            page.line(Tone::Plain, format!("  {line}"));
        }
    }
    if report.runs.len() > 2 && nothing_compiles(report) {
        page.line(Tone::Warning, "no submission compiles; set `solver` in harness.toml to your own solution, to see whether your files are at fault");
    }
    page
}

fn nothing_compiles(report: &Report) -> bool {
    let cases = report.runs.iter().flat_map(|run| &run.cases);
    let mut tried = cases
        .filter(|case| case.verdict != Verdict::Skip)
        .peekable();
    tried.peek().is_some() && tried.all(|case| case.verdict == Verdict::Ce)
}
