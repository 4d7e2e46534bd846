//! A case's result, or a source file, as labelled pieces of HTML.

use std::collections::HashMap;

use askama::Template;

use crate::model::{CaseFiles, CaseResult, Detail, Diff, Finding, Place, Run, Side, Verdict};
use crate::text::{Excerpt, count};

/// A part with more lines scrolls by itself.
const TALL: usize = 12;

#[derive(Template)]
#[template(path = "part.html")]
pub enum HtmlPart {
    Sentence {
        class: &'static str,
        text: String,
    },
    Lines {
        class: &'static str,
        title: String,
        lines: Vec<NumberedLine>,
        omitted: String,
    },
    /// Its lines have no known numbers.
    Text {
        title: String,
        excerpt: Excerpt,
    },
    /// Folded away, in a field that it can be copied from.
    WholeInput {
        text: String,
    },
}

#[derive(Clone)]
pub struct NumberedLine {
    pub number: u64,
    /// It differs from the other side, or is at fault.
    marked: bool,
    spans: Vec<(String, bool)>,
    pub comments: Vec<String>,
}

impl NumberedLine {
    pub fn new(number: impl Into<u64>, text: &str, marked: bool) -> Self {
        Self {
            number: number.into(),
            marked,
            spans: vec![(text.into(), false)],
            comments: Vec::new(),
        }
    }
}

impl HtmlPart {
    pub fn sentence(class: &'static str, text: impl Into<String>) -> Self {
        Self::Sentence {
            class,
            text: text.into(),
        }
    }

    pub fn lines(
        class: &'static str,
        title: impl Into<String>,
        lines: impl IntoIterator<Item = NumberedLine>,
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
            .map(|(number, text)| NumberedLine::new(number, text, false));
        Self::Lines {
            class,
            title: title.into(),
            lines: lines.collect(),
            omitted: excerpt.omitted.clone(),
        }
    }

    pub fn has_marked_line(&self) -> bool {
        matches!(self, Self::Lines { lines, .. } if lines.iter().any(|line| line.marked))
    }

    /// The title says how long it is, since a tall part shows only its first lines until it is scrolled.
    fn input(excerpt: &Excerpt) -> Self {
        let lines = count(excerpt.lines.len(), "line");
        let title = match excerpt.lines.len() {
            ..=TALL => "Input".into(),
            _ if excerpt.omitted.is_empty() => format!("Input, {lines}"),
            _ => format!("Input, the first {lines}"),
        };
        Self::numbered("input", &title, excerpt)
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
        Verdict::Na => "No expected output",
        Verdict::Skip => "Not run",
    }
}

/// The compiler's log for each suite, which only one of its cases carries.
pub struct Logs<'a>(HashMap<&'a str, &'a Detail>);

impl<'a> Logs<'a> {
    pub fn of(run: &'a Run) -> Self {
        let mut logs = HashMap::new();
        for case in &run.cases {
            if case.verdict == Verdict::Ce
                && let Some(detail) = case.detail.as_deref()
            {
                logs.entry(case.suite.as_str()).or_insert(detail);
            }
        }
        Self(logs)
    }
}

/// `files` gives the input and the answer where the result itself does not.
pub fn of_case(case: &CaseResult, logs: &Logs, files: Option<&CaseFiles>) -> Vec<HtmlPart> {
    let no_detail = Detail::default();
    let detail = match case.verdict {
        Verdict::Ce => logs.0.get(&*case.suite).copied(),
        _ => case.detail.as_deref(),
    };
    let detail = detail.unwrap_or(&no_detail);
    let files = match files {
        Some(files) if case.verdict.is_bad() && case.verdict != Verdict::Ce => files,
        _ => &CaseFiles::default(),
    };
    let excerpt = |wanted: &str| {
        let found = detail.excerpts.iter().find(|(title, _)| title == wanted);
        found.map(|(_, excerpt)| excerpt)
    };

    let mut parts = Vec::new();
    if !case.message.is_empty() {
        parts.push(HtmlPart::sentence("message", &case.message));
    }
    parts.extend(detail.findings.iter().map(of_finding));
    if let Some(command) = excerpt("command") {
        parts.push(HtmlPart::text("Command", command));
    }
    if let Some(arguments) = excerpt("arguments") {
        parts.push(HtmlPart::text("Arguments", arguments));
    }
    let input = excerpt("input").unwrap_or(&files.input);
    if !input.is_empty() {
        parts.push(HtmlPart::input(input));
    }
    parts.extend(
        files
            .whole_input
            .clone()
            .map(|text| HtmlPart::WholeInput { text }),
    );
    if let Some(diff) = &detail.diff {
        parts.extend(of_diff(diff));
    } else {
        let answer = excerpt("answer").unwrap_or(&files.answer);
        if !answer.is_empty() {
            parts.push(HtmlPart::numbered("expected", "Expected", answer));
        }
        match excerpt("output") {
            Some(output) if output.is_tail() => parts.push(HtmlPart::text("Got", output)),
            Some(output) => parts.push(HtmlPart::numbered("got", "Got", output)),
            None => {}
        }
    }
    let already_shown = ["command", "arguments", "input", "answer", "output"];
    for (title, excerpt) in &detail.excerpts {
        if !already_shown.contains(&title.as_str()) {
            parts.push(HtmlPart::text(title, excerpt));
        }
    }
    if let Some(excerpt) = &detail.for_grader {
        parts.push(HtmlPart::text("For the grader", excerpt));
    }
    for hint in &detail.hints {
        parts.push(HtmlPart::sentence("hint", hint));
    }
    parts
}

fn of_finding(finding: &Finding) -> HtmlPart {
    let Some(Place { file, line }) = &finding.at else {
        return HtmlPart::sentence("finding", &finding.text);
    };
    let code = finding
        .code
        .iter()
        .map(|(number, text)| NumberedLine::new(*number, text, number == line));
    HtmlPart::lines("finding", format!("{file}:{line}: {}", finding.text), code)
}

fn of_diff(diff: &Diff) -> Vec<HtmlPart> {
    let without = |other| {
        diff.rows
            .iter()
            .filter(move |row| row.side != other)
            .map(move |row| NumberedLine {
                number: row
                    .answer_line
                    .filter(|_| other == Side::Got)
                    .unwrap_or(row.line),
                comments: Vec::new(),
                marked: row.side != Side::Both,
                spans: row
                    .spans
                    .iter()
                    .map(|span| (span.0.clone(), span.1))
                    .collect(),
            })
    };
    let mut parts = vec![
        HtmlPart::lines("expected", "Expected", without(Side::Got)),
        HtmlPart::lines("got", "Got", without(Side::Expected)),
    ];
    if !diff.omitted.is_empty() {
        parts.push(HtmlPart::sentence("omitted", &diff.omitted));
    }
    parts
}
