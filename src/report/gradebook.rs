//! One row a student, for a spreadsheet.

use std::io::{self, Write};

use crate::model::{Points, Report};

/// A spreadsheet would run a cell that starts like a formula.
pub fn text(cell: &str) -> String {
    let guard = if cell.trim_start().starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("{guard}{cell}")
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // Without the mark, Excel reads Korean names in the local code page.
    out.write_all("\u{FEFF}".as_bytes())?;
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    let groups = report
        .runs
        .first()
        .map(|run| &run.groups[..])
        .unwrap_or_default();
    let titles = groups.iter().map(|group| text(&group.title()));
    let first = ["student", "score", "max_score", "id", "late", "status"].map(String::from);
    let last = ["automatic_score", "note", "reason", "diagnosis"].map(String::from);
    csv.write_record(first.into_iter().chain(titles).chain(last))?;
    for run in &report.runs {
        let student = run.student.clone().unwrap_or_default();
        let points =
            |points: Option<Points>| points.map(|points| points.to_string()).unwrap_or_default();
        let late = if student.late { "yes" } else { "no" };
        let first = [
            text(&run.name),
            points(run.score),
            points(Some(run.max_score)),
            text(&student.id),
            late.into(),
            student.status.to_string(),
        ];
        let known = if run.has_group_scores() {
            &run.groups[..]
        } else {
            &[]
        };
        let marked = |nth: usize| known.get(nth).filter(|group| !group.unmarked);
        let scores = (0..groups.len()).map(|nth| points(marked(nth).map(|group| group.score)));
        let mistakes: Vec<_> = run
            .diagnosis
            .iter()
            .map(|diagnosis| diagnosis.mistake.as_str())
            .collect();
        let last = [
            points(student.automatic_score),
            text(&student.note),
            text(&student.reason),
            text(&mistakes.join(" ")),
        ];
        csv.write_record(first.into_iter().chain(scores).chain(last))?;
    }
    csv.flush()
}
