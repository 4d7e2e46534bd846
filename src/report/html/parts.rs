//! A case's result, or a source file, as labelled pieces of HTML.

use std::collections::HashMap;

use askama::Template;

use crate::model::{
    CaseFiles, CaseResult, Detail, Diff, Finding, Place, Run, Side, SourceInfo, Verdict,
};
use crate::text::{Excerpt, show};

/// A part with more lines scrolls by itself.
const TALL: usize = 12;

#[derive(Template)]
#[template(path = "part.html")]
pub enum Part {
    Sentence {
        class: &'static str,
        text: String,
    },
    Lines {
        class: &'static str,
        title: String,
        lines: Vec<Line>,
        omitted: String,
    },
    /// Its lines have no known numbers.
    Text {
        title: String,
        excerpt: Excerpt,
    },
}

pub struct Line {
    number: u64,
    /// It differs from the other side, or is at fault.
    marked: bool,
    spans: Vec<(String, bool)>,
}

impl Line {
    pub fn new(number: impl Into<u64>, text: &str, marked: bool) -> Self {
        Self {
            number: number.into(),
            marked,
            spans: vec![(text.into(), false)],
        }
    }
}

impl Part {
    pub fn sentence(class: &'static str, text: impl Into<String>) -> Self {
        Self::Sentence {
            class,
            text: text.into(),
        }
    }

    pub fn lines(
        class: &'static str,
        title: impl Into<String>,
        lines: impl IntoIterator<Item = Line>,
    ) -> Self {
        Self::Lines {
            class,
            title: title.into(),
            lines: lines.into_iter().collect(),
            omitted: String::new(),
        }
    }

    pub fn numbered(class: &'static str, title: &str, excerpt: &Excerpt) -> Self {
        let lines = (1_u64..)
            .zip(&excerpt.lines)
            .map(|(number, text)| Line::new(number, text, false));
        Self::Lines {
            class,
            title: title.into(),
            lines: lines.collect(),
            omitted: excerpt.omitted.clone(),
        }
    }

    fn text(title: &str, excerpt: &Excerpt) -> Self {
        Self::Text {
            title: title.into(),
            excerpt: excerpt.clone(),
        }
    }
}

/// In plain words, for those who do not know the letters.
pub fn meaning(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "Passed",
        Verdict::Wa => "Wrong answer",
        Verdict::Pc => "Partly right",
        Verdict::Tle => "Too slow",
        Verdict::Mle => "Too much memory",
        Verdict::Ole => "Too much output",
        Verdict::Re => "Crashed",
        Verdict::Ce => "Did not compile",
        Verdict::Je => "Not judged",
        Verdict::Na => "No answer to judge by",
        Verdict::Skip => "Not run",
    }
}

/// The compiler's log for each suite, which only one of its cases carries.
pub struct Logs<'a>(HashMap<&'a str, &'a Detail>);

impl<'a> Logs<'a> {
    pub fn of(run: &'a Run) -> Self {
        let unbuilt = run
            .cases
            .iter()
            .rev()
            .filter(|case| case.verdict == Verdict::Ce);
        Self(
            unbuilt
                .filter_map(|case| Some((&*case.suite, case.detail.as_deref()?)))
                .collect(),
        )
    }
}

pub fn of_case(case: &CaseResult, logs: &Logs, files: Option<&CaseFiles>) -> Vec<Part> {
    let (none, no_files) = (Detail::default(), CaseFiles::default());
    let detail = match case.verdict {
        Verdict::Ce => logs.0.get(&*case.suite).copied(),
        _ => case.detail.as_deref(),
    };
    let detail = detail.unwrap_or(&none);
    let files = files
        .filter(|_| case.verdict.is_bad() && case.verdict != Verdict::Ce)
        .unwrap_or(&no_files);
    let excerpt = |wanted: &str| {
        detail
            .excerpts
            .iter()
            .find(|(title, _)| title == wanted)
            .map(|(_, excerpt)| excerpt)
    };

    let mut parts = Vec::from_iter(
        (!case.message.is_empty()).then(|| Part::sentence("message", &case.message)),
    );
    parts.extend(detail.findings.iter().map(of_finding));
    parts.extend(excerpt("command").map(|command| Part::text("Command", command)));
    parts.extend(excerpt("arguments").map(|arguments| Part::text("Arguments", arguments)));
    let input = excerpt("input").unwrap_or(&files.input);
    parts.extend((!input.is_empty()).then(|| Part::numbered("input", "Input", input)));
    if let Some(diff) = &detail.diff {
        parts.extend(of_diff(diff));
    } else {
        let answer = excerpt("answer").unwrap_or(&files.answer);
        parts.extend((!answer.is_empty()).then(|| Part::numbered("expected", "Expected", answer)));
        parts.extend(excerpt("output").map(|output| match output.is_tail() {
            true => Part::text("Got", output),
            false => Part::numbered("got", "Got", output),
        }));
    }
    let is_placed =
        |title: &str| ["command", "arguments", "input", "answer", "output"].contains(&title);
    let others = detail
        .excerpts
        .iter()
        .filter(|(title, _)| !is_placed(title));
    parts.extend(others.map(|(title, excerpt)| Part::text(title, excerpt)));
    parts.extend(
        detail
            .for_grader
            .iter()
            .map(|said| Part::text("For the grader", said)),
    );
    parts.extend(detail.hints.iter().map(|hint| Part::sentence("hint", hint)));
    parts
}

fn of_finding(finding: &Finding) -> Part {
    let Some(Place { file, line }) = &finding.at else {
        return Part::sentence("finding", &finding.text);
    };
    let code = finding
        .code
        .iter()
        .map(|(number, text)| Line::new(*number, text, number == line));
    Part::lines("finding", format!("{file}:{line}: {}", finding.text), code)
}

fn of_diff(diff: &Diff) -> Vec<Part> {
    let without = |other| {
        diff.rows
            .iter()
            .filter(move |row| row.side != other)
            .map(|row| Line {
                number: row.line,
                marked: row.side != Side::Both,
                spans: row
                    .spans
                    .iter()
                    .map(|span| (span.0.clone(), span.1))
                    .collect(),
            })
    };
    let mut parts = vec![
        Part::lines("expected", "Expected", without(Side::Got)),
        Part::lines("got", "Got", without(Side::Expected)),
    ];
    parts.extend((!diff.omitted.is_empty()).then(|| Part::sentence("omitted", &diff.omitted)));
    parts
}

pub fn of_source(source: &SourceInfo, run: &Run) -> Part {
    let Some(text) = &source.text else {
        return Part::sentence(
            "omitted",
            format!("{} is not in this report", show(&source.path)),
        );
    };
    let places = run
        .cases
        .iter()
        .filter_map(|case| case.detail.as_ref()?.at.as_ref());
    let faults: Vec<_> = places
        .filter(|at| at.file == source.path)
        .map(|at| at.line)
        .collect();
    let lines = (1..)
        .zip(&text.lines)
        .map(|(number, text)| Line::new(number, text, faults.contains(&number)));
    Part::lines("source", &source.path, lines)
}
