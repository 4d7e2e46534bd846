//! A student's files as HTML, with the grader's comments and edits.

use super::parts::{HtmlPart, NumberedLine};
use crate::model::{Run, SourceInfo, Student};
use crate::text::{Excerpt, brief, show};

/// Lines on each side of a comment, in the feedback.
const CONTEXT: u32 = 3;

fn commented_lines(path: &str, text: &Excerpt, run: &Run, faults: &[u32]) -> Vec<NumberedLine> {
    let line =
        |(number, text): (u32, &String)| NumberedLine::new(number, text, faults.contains(&number));
    let mut lines: Vec<_> = (1..).zip(&text.lines).map(line).collect();
    let comments = run.student.iter().flat_map(|student| &student.comments);
    for comment in comments.filter(|comment| comment.file == path) {
        let place = (comment.line as usize).clamp(1, lines.len().max(1)) - 1;
        if let Some(line) = lines.get_mut(place) {
            line.comments.push(comment.text.clone());
        }
    }
    lines
}

pub fn judged(source: &SourceInfo, run: &Run) -> HtmlPart {
    let path = &source.path;
    let Some(text) = &source.text else {
        return HtmlPart::sentence("omitted", format!("{} is not in this report", show(path)));
    };
    let mut edits = run.student.iter().flat_map(|student| &student.edits);
    // The lines at fault are then those of the edited copy.
    let is_edited = edits.any(|edit| edit.file == *path);
    let places = run
        .cases
        .iter()
        .filter_map(|case| case.detail.as_ref()?.at.as_ref());
    let faults = places.filter(|at| at.file == *path && !is_edited);
    let faults: Vec<_> = faults.map(|at| at.line).collect();
    HtmlPart::lines("source", path, commented_lines(path, text, run, &faults))
}

/// Each stretch of source that has comments.
pub fn around_comments(run: &Run) -> Vec<HtmlPart> {
    let mut parts = Vec::new();
    let mut unshown = Vec::from_iter(run.student.iter().flat_map(|student| &student.comments));
    for source in run.programs.iter().flat_map(|program| &program.sources) {
        let Some(text) = source.text.as_ref().filter(|text| !text.is_empty()) else {
            continue;
        };
        let own: Vec<_> = unshown
            .extract_if(.., |it| it.file == source.path)
            .collect();
        let mut lines = commented_lines(&source.path, text, run, &[]);
        lines.retain(|line| {
            let mut distances = own.iter().map(|it| line.number.abs_diff(it.line.into()));
            !line.comments.is_empty() || distances.any(|distance| distance <= CONTEXT.into())
        });
        for stretch in lines.chunk_by(|line, next| line.number + 1 == next.number) {
            parts.push(HtmlPart::lines("commented", &source.path, stretch.to_vec()));
        }
    }
    // Another file may have been chosen as the program since.
    for comment in unshown {
        let text = format!(
            "{}, line {}: {}",
            show(&comment.file),
            comment.line,
            comment.text
        );
        parts.push(HtmlPart::sentence("comment", text));
    }
    parts
}

pub fn edits(student: &Student) -> Vec<HtmlPart> {
    let mut parts = Vec::new();
    for edit in &student.edits {
        let side = |class, title, lines: &[(u32, String)]| {
            let lines = lines
                .iter()
                .map(|(number, text)| NumberedLine::new(*number, text, true));
            HtmlPart::lines(class, title, lines)
        };
        let text = format!(
            "The grader edited a copy of {}. The results are that copy's.",
            edit.file
        );
        parts.push(HtmlPart::sentence("notice", text));
        parts.push(side("got", "As handed in", &edit.removed));
        parts.push(side("expected", "After the edit", &edit.added));
    }
    parts
}

pub fn other_files(student: &Student) -> Vec<HtmlPart> {
    let mut parts = Vec::new();
    let mut names = Vec::new();
    for file in &student.other_files {
        match &file.text {
            Some(text) => parts.push(HtmlPart::numbered("source", &file.path, text)),
            None => names.push(file.path.as_str()),
        }
    }
    if !names.is_empty() {
        let text = format!("Also handed in: {}", brief(names.join(", "), 600));
        parts.push(HtmlPart::sentence("omitted", text));
    }
    parts
}
