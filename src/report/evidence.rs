//! Why a case failed, and why a solver did. Every format but HTML shows this same text.

use super::{Page, Tone, diff};
use crate::model::{CaseResult, Diagnosis, Finding, Run, Suggestion};
use crate::text::{Excerpt, show};

/// All that is known of it.
pub fn of_case(case: &CaseResult) -> Page {
    let mut page = as_judged(case, None);
    page.append(0, findings(case));
    page
}

pub fn findings(case: &CaseResult) -> Page {
    let mut page = Page::default();
    for finding in case.findings() {
        page.append(0, of_finding(finding));
    }
    page
}

/// The message, and the detail that came with the verdict. `columns` asks for a side-by-side diff of at most that width.
pub fn as_judged(case: &CaseResult, columns: Option<usize>) -> Page {
    let mut page = Page::default();
    if !case.message.is_empty() {
        page.line(Tone::Plain, &case.message);
    }
    if let Some(note) = repeats(case) {
        page.line(Tone::Faint, note);
    }
    let Some(detail) = &case.detail else {
        return page;
    };
    if let Some(diff) = &detail.diff {
        page.append(0, diff::page(diff, columns));
    }
    for (title, excerpt) in &detail.excerpts {
        page.append(0, quoted(title, excerpt));
    }
    if let Some(excerpt) = &detail.for_grader {
        page.append(0, quoted("for the grader", excerpt));
    }
    for hint in &detail.hints {
        page.line(Tone::Warning, "hint: ").put(Tone::Plain, hint);
    }
    page
}

/// Why the case was run more than once, if it was.
pub fn repeats(case: &CaseResult) -> Option<String> {
    let mut notes = Vec::new();
    for (before, attempt) in case.attempts.iter().zip(case.attempts.get(1..)?) {
        notes.push(format!(
            "run again after {}: {}",
            before.verdict,
            attempt.reason?.describe()
        ));
    }
    Some(notes.join("; "))
}

pub fn of_finding(finding: &Finding) -> Page {
    let Some(at) = &finding.at else {
        return Page::of(Tone::Plain, &finding.text);
    };
    let mut page = Page::of(Tone::Strong, format!("{}:{}: ", at.file, at.line));
    page.put(Tone::Plain, &finding.text);
    let digits = finding
        .code
        .last()
        .map_or(0, |(number, _)| number.to_string().len());
    for (number, text) in &finding.code {
        let (mark, tone) = if *number == at.line {
            ('>', Tone::Warning)
        } else {
            (' ', Tone::Faint)
        };
        page.line(tone, format!("{mark} {number:>digits$} │ "))
            .put(Tone::Plain, text);
    }
    page
}

pub fn of_suggestion(
    Suggestion {
        file,
        line,
        before,
        after,
    }: &Suggestion,
) -> Page {
    let mut page = Page::of(Tone::Warning, "suggestion: ");
    page.put(Tone::Strong, format!("{file}:{line}: "))
        .put(
            Tone::Plain,
            "every case passes after this edit; work out why before you make it",
        )
        .line(Tone::Red, format!("  - {}", before.trim()))
        .line(Tone::Green, format!("  + {}", after.trim()));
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
    let mut page = Page::of(Tone::Warning, format!("{}: ", diagnosis.heading()));
    page.put(Tone::Strong, &diagnosis.mistake);
    for sentence in diagnosis.explanation.split_inclusive(". ") {
        page.line(Tone::Plain, format!("  {}", sentence.trim_end()));
    }
    if let Some(example) = &diagnosis.example {
        let culprit = if diagnosis.phase {
            "the solver"
        } else {
            "that mistake"
        };
        let title = format!(
            "on this input the answer is {}, and {culprit} gives {}",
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

/// The diagnoses and the suggestion, each with an empty line after it.
pub fn of_run(run: &Run) -> Page {
    let mut page = Page::default();
    for diagnosis in &run.diagnosis {
        page.append(0, of_diagnosis(diagnosis)).gap();
    }
    if let Some(suggestion) = &run.suggestion {
        page.append(0, of_suggestion(suggestion)).gap();
    }
    page
}
