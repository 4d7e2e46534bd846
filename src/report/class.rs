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
    match &run.student {
        Some(student)
            if student.steps.is_empty()
                && run.score.is_some()
                && student.automatic_score != run.score =>
        {
            vec![format!(
                "the grader set the score; the automatic one is {}",
                score(student.automatic_score)
            )]
        }
        Some(student) => student.steps.clone(),
        None => Vec::new(),
    }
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
        let built = [&program.compile_command, &program.compiler_version]
            .into_iter()
            .flatten()
            .cloned();
        let sources = program
            .sources
            .iter()
            .map(|source| format!("{} (blake3 {:.12})", source.path, source.blake3));
        sources
            .chain(built)
            .for_each(|line| _ = page.line(Tone::Faint, line));
    }
    page
}

pub fn page(report: &Report, everyone: bool) -> Page {
    let mut page = Page::default();
    let reason = |run: &Run| {
        run.student
            .as_ref()
            .map(|student| student.reason.clone())
            .unwrap_or_default()
    };
    let shown: Vec<_> = report
        .runs
        .iter()
        .filter(|run| everyone || report.runs.len() <= SMALL_CLASS || !reason(run).is_empty())
        .collect();
    let names = shown
        .iter()
        .map(|run| width(&run.name))
        .max()
        .unwrap_or(0)
        .min(40);
    for run in &shown {
        page.line(Tone::Plain, pad(&run.name, names)).put(
            Tone::Strong,
            format!("  {:>7} / {}  ", score(run.score), run.max_score),
        );
        match (status(run), summary::tally(run)) {
            (Status::Graded, (tone, tally)) => page
                .put(tone, tally)
                .put(Tone::Warning, format!("  {}", reason(run))),
            (Status::Excused, _) => page.put(Tone::Warning, "excused"),
            (status, _) => page
                .put(Tone::Warning, format!("{status}: "))
                .put(Tone::Plain, reason(run)),
        };
    }
    if !shown.is_empty() {
        page.gap();
    }
    let mistakes: Vec<_> = mistakes(report)
        .iter()
        .map(|(mistake, students)| format!("{mistake} ({students})"))
        .collect();
    if !mistakes.is_empty() {
        page.line(Tone::Warning, "mistakes: ")
            .put(Tone::Plain, mistakes.join(", "));
    }
    let mut statuses = BTreeMap::new();
    report
        .runs
        .iter()
        .for_each(|run| *statuses.entry(status(run)).or_insert(0) += 1);
    let statuses: Vec<_> = statuses
        .iter()
        .map(|(status, students)| format!("{students} {status}"))
        .collect();
    page.line(
        Tone::Strong,
        format!(
            "{}: {}",
            count(report.runs.len(), "student"),
            statuses.join(", ")
        ),
    );
    page.put(Tone::Plain, format!(" in {}", millis(report.elapsed_ms)));
    let scores: Vec<_> = report
        .runs
        .iter()
        .filter_map(|run| run.score)
        .map(Points::as_f64)
        .collect();
    if let Some(run) = report.runs.first()
        && !scores.is_empty()
    {
        let mean = decimal(scores.iter().sum::<f64>() / scores.len() as f64, 1);
        page.put(
            Tone::Plain,
            format!("; mean score {mean} of {}", run.max_score),
        );
    }
    let waiting = report
        .runs
        .iter()
        .filter(|run| run.score.is_none() && status(run) != Status::Excused)
        .count();
    if waiting > 0 {
        page.line(
            Tone::Warning,
            format!("no score yet for {}", count(waiting, "student")),
        );
    }
    if !report.complete {
        page.line(
            Tone::Warning,
            "interrupted: the same command goes on from here",
        );
    }
    page
}
