//! What the teacher should do after a grading.

use std::path::Path;

use crate::grade::settling_rows;
use crate::model::{Report, Verdict};
use crate::report::{Page, Tone};
use crate::text::show_path;

pub fn page(report: &Report, overrides_file: &Path) -> Page {
    let mut page = Page::default();
    let mut students = report.runs.iter().flat_map(|run| &run.student);
    if students.any(|student| !student.choices.is_empty()) {
        let file = show_path(overrides_file);
        page.line(Tone::Warning, "to choose: ");
        page.put(
            Tone::Plain,
            format!("keep one of each student's rows, in {file}"),
        );
        for row in settling_rows(overrides_file, report) {
            page.line(Tone::Plain, format!("  {row}"));
        }
    }
    if report.runs.len() > 2 && nothing_compiles(report) {
        page.line(Tone::Warning, "nobody's work builds; name a right `solver` in harness.toml, which shows whether the fault is yours");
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
