//! Why a case failed, and why a solver did. Every format shows this same text.

use super::{Page, Tone, diff};
use crate::model::{CaseResult, Diagnosis};
use crate::text::{Excerpt, show};

/// The message and all the detail. `columns` asks for a side-by-side diff of at most that width.
pub fn of_case(case: &CaseResult, columns: Option<usize>) -> Page {
    let mut page = Page::default();
    if !case.message.is_empty() {
        page.line(Tone::Plain, &case.message);
    }
    let Some(detail) = &case.detail else {
        return page;
    };
    if let Some(diff) = &detail.diff {
        page.append(0, diff::page(diff, columns));
    }
    let private = detail
        .for_grader
        .iter()
        .map(|excerpt| ("for the grader", excerpt));
    for (title, excerpt) in detail
        .excerpts
        .iter()
        .map(|(title, excerpt)| (title.as_str(), excerpt))
        .chain(private)
    {
        page.append(0, quoted(title, excerpt));
    }
    for hint in &detail.hints {
        page.line(Tone::Warning, "hint: ").put(Tone::Plain, hint);
    }
    page
}

pub fn quoted(title: &str, excerpt: &Excerpt) -> Page {
    let omitted = if excerpt.omitted.is_empty() {
        String::new()
    } else {
        format!(" ({})", excerpt.omitted)
    };
    let mut page = Page::of(Tone::Faint, format!("{title}{omitted}:"));
    for line in &excerpt.lines {
        page.line(Tone::Faint, "│ ").put(Tone::Plain, line);
    }
    page
}

pub fn of_compile_error(message: &str, log: &Excerpt) -> Page {
    let mut page = Page::of(Tone::Bad, "  CE ");
    page.put(Tone::Plain, message)
        .append(2, quoted("compiler", log));
    page
}

pub fn of_diagnosis(diagnosis: &Diagnosis) -> Page {
    let mut page = Page::of(
        Tone::Warning,
        if diagnosis.certain {
            "diagnosis: "
        } else {
            "likely diagnosis: "
        },
    );
    page.put(Tone::Strong, &diagnosis.mistake);
    for sentence in diagnosis.explanation.split_inclusive(". ") {
        page.line(Tone::Plain, format!("  {}", sentence.trim_end()));
    }
    if let Some(example) = &diagnosis.example {
        let title = format!(
            "on this input the answer is {}, and that mistake gives {}",
            example.expected, example.got
        );
        page.append(
            2,
            quoted(
                &title,
                &Excerpt {
                    lines: example.input.lines().map(show).collect(),
                    omitted: String::new(),
                },
            ),
        );
    }
    page
}
