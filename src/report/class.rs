//! The end of a class's grading, in a terminal.

use std::collections::BTreeMap;

use super::{Page, Tone, summary};
use crate::model::{Points, Report, Run, Status};
use crate::text::units::{decimal, millis};
use crate::text::{count, pad, width};

/// In a larger class, only those who need the grader's attention get a line.
const SMALL_CLASS: usize = 40;

fn score(score: Option<Points>) -> String {
    score.map_or("none".into(), |score| score.to_string())
}

pub fn status(run: &Run) -> Status {
    run.student
        .as_ref()
        .map_or(Status::Graded, |student| student.status)
}

/// The automatic score of a student whose other parts a person has yet to mark.
pub fn score_so_far(run: &Run) -> Option<Points> {
    let is_unmarked = run.score.is_none() && status(run) == Status::Graded;
    run.student
        .as_ref()
        .filter(|_| is_unmarked)?
        .automatic_score
}

/// How many students made each mistake, the commonest first.
fn mistakes(report: &Report) -> Vec<(&str, usize)> {
    let mut counts = BTreeMap::new();
    for diagnosis in report.runs.iter().flat_map(|run| &run.diagnosis) {
        *counts.entry(diagnosis.mistake.as_str()).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, students)| std::cmp::Reverse(students));
    counts
}

/// How the score was reached, where more than the cases went into it.
pub fn steps(run: &Run) -> Vec<String> {
    let Some(student) = &run.student else {
        return Vec::new();
    };
    let is_set_by_hand = run.score.is_some() && student.automatic_score != run.score;
    if student.steps.is_empty() && is_set_by_hand {
        let automatic = score(student.automatic_score);
        return vec![format!(
            "the grader set the score; the automatic one is {automatic}"
        )];
    }
    student.steps.clone()
}

/// How a student came by the score, and what was judged.
pub fn remarks(run: &Run) -> Page {
    let mut page = Page::default();
    if let Some(student) = &run.student {
        if !student.reason.is_empty() {
            page.line(Tone::Warning, format!("{}: ", student.status))
                .put(Tone::Plain, &student.reason);
        }
        for step in steps(run) {
            page.line(Tone::Plain, step);
        }
        if !student.note.is_empty() {
            page.line(Tone::Strong, "the grader's note: ")
                .put(Tone::Plain, &student.note);
        }
    }
    for program in &run.programs {
        for source in &program.sources {
            page.line(
                Tone::Faint,
                format!("{} (blake3 {:.12})", source.path, source.blake3),
            );
        }
        for line in program
            .compile_command
            .iter()
            .chain(&program.compiler_version)
        {
            page.line(Tone::Faint, line);
        }
    }
    page
}

/// The students, the common mistakes and the totals. `everyone` lists all of a large class too.
pub fn page(report: &Report, everyone: bool) -> Page {
    let mut page = student_lines(report, everyone);
    let mistakes: Vec<_> = mistakes(report)
        .iter()
        .map(|(mistake, students)| format!("{mistake} ({students})"))
        .collect();
    if !mistakes.is_empty() {
        page.line(Tone::Warning, "mistakes: ");
        page.put(Tone::Plain, mistakes.join(", "));
    }
    page.append(0, totals(report));
    let is_waiting = |run: &&Run| run.score.is_none() && status(run) != Status::Excused;
    let waiting = report.runs.iter().filter(is_waiting).count();
    if waiting > 0 {
        page.line(
            Tone::Warning,
            format!("no score yet for {}", count(waiting, "student")),
        );
    }
    if !report.complete {
        page.line(
            Tone::Warning,
            "interrupted: run the same command to continue",
        );
    }
    page
}

/// Why the student needs the grader's attention, or an empty string.
fn reason(run: &Run) -> &str {
    run.student.as_ref().map_or("", |student| &student.reason)
}

fn student_lines(report: &Report, everyone: bool) -> Page {
    let mut shown: Vec<_> = report.runs.iter().collect();
    if !everyone && shown.len() > SMALL_CLASS {
        shown.retain(|run| !reason(run).is_empty());
    }
    let widest_name = shown.iter().map(|run| width(&run.name)).max().unwrap_or(0);
    let mut page = Page::default();
    for run in &shown {
        page.line(Tone::Plain, pad(&run.name, widest_name.min(40)));
        let so_far = score_so_far(run);
        let points = score(run.score.or(so_far));
        let remark = if so_far.is_some() { " so far" } else { "" };
        page.put(
            Tone::Strong,
            format!("  {points:>7} / {}{remark}  ", run.max_score),
        );
        match status(run) {
            Status::Graded => {
                let (tone, tally) = summary::tally(run);
                page.put(tone, tally);
                page.put(Tone::Warning, format!("  {}", reason(run)));
            }
            Status::Excused => {
                page.put(Tone::Warning, "excused");
            }
            status => {
                page.put(Tone::Warning, format!("{status}: "));
                page.put(Tone::Plain, reason(run));
            }
        }
    }
    if !shown.is_empty() {
        page.gap();
    }
    page
}

/// One line: the number of students with each status, the time and the mean score.
fn totals(report: &Report) -> Page {
    let mut by_status = BTreeMap::new();
    let mut scores = Vec::new();
    for run in &report.runs {
        *by_status.entry(status(run)).or_insert(0) += 1;
        scores.extend(run.score.or(score_so_far(run)).map(Points::as_f64));
    }
    let statuses: Vec<_> = by_status
        .iter()
        .map(|(status, students)| format!("{students} {status}"))
        .collect();
    let students = count(report.runs.len(), "student");
    let mut page = Page::of(Tone::Strong, format!("{students}: {}", statuses.join(", ")));
    page.put(Tone::Plain, format!(" in {}", millis(report.elapsed_ms)));
    if !scores.is_empty() {
        let mean = decimal(scores.iter().sum::<f64>() / scores.len() as f64, 1);
        let max_score = report.runs[0].max_score;
        page.put(Tone::Plain, format!("; mean score {mean} of {max_score}"));
        if report.runs.iter().any(|run| score_so_far(run).is_some()) {
            page.put(Tone::Plain, " so far");
        }
    }
    page
}
