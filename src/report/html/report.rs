//! The grader's page, for a class or for one run. It shows everything that the report holds.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::io::{self, Write};

use askama::Template;
use serde::Serialize;
use serde_json::{Value, json};

use super::advice::AdviceSection;
use super::parts::HtmlPart;
use super::score::Score;
use super::{attention, parts, sources};
use crate::model::{Report, Run, Student, Verdict, manual_parts};
use crate::report::{class, summary};
use crate::text::{count, show};

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    title: String,
    report: &'a Report,
    single: bool,
    /// What the scripts draw: JSON in which every `<` is markup of ours.
    data: String,
    /// What `harness review` adds, as JSON.
    review: Option<String>,
}

/// Students fail the same cases in the same few ways, so each thing is stored once and named by its place.
struct Deduplicated<T>(HashMap<T, usize>);

impl<T: Hash + Eq> Deduplicated<T> {
    fn place_of(&mut self, thing: T) -> usize {
        let next = self.0.len();
        *self.0.entry(thing).or_insert(next)
    }

    fn in_order(self) -> Vec<T> {
        let mut all: Vec<_> = self.0.into_iter().collect();
        all.sort_by_key(|&(_, place)| place);
        all.into_iter().map(|(thing, _)| thing).collect()
    }
}

/// The case, the verdict, the time, its limit, the memory and the parts.
#[derive(Serialize)]
struct ResultCell(
    usize,
    Verdict,
    Option<f64>,
    Option<u64>,
    Option<u64>,
    Vec<usize>,
);

type Pieces = Deduplicated<String>;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_page(report, None, out)
}

/// The same page, with the controls that change it. `state` is for their scripts.
pub fn write_for_review(report: &Report, state: &Value, out: &mut dyn Write) -> io::Result<()> {
    write_page(report, Some(as_script(state)?), out)
}

fn as_script(data: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(data)?.replace('<', "\\u003c"))
}

fn write_page(report: &Report, review: Option<String>, out: &mut dyn Write) -> io::Result<()> {
    let mut report = Cow::Borrowed(report);
    let single = report.class.is_none() && report.runs.len() == 1;
    if single && conceals_hidden_cases(&report) {
        let Report { runs, suites, .. } = report.to_mut();
        runs[0] = std::mem::take(&mut runs[0]).with_hidden_cases_concealed(suites);
    }
    let title = match &report.runs[..] {
        [run] if single => format!("Results of {}", show(&run.name)),
        runs => format!("Results of {}", count(runs.len(), "student")),
    };
    let (text, pieces) = script_data(&report);
    let data = format!(
        "[{},{}]",
        as_script(&text)?,
        serde_json::to_string(&pieces)?
    );
    let report = &report;
    ReportPage {
        title,
        report,
        single,
        data,
        review,
    }
    .write_into(out)
}

/// Without `--show-hidden`, a run keeps no figures of its hidden cases.
fn conceals_hidden_cases(report: &Report) -> bool {
    let cases = report.runs.iter().flat_map(|run| &run.cases);
    let hidden: Vec<_> = cases
        .filter(|case| case.is_hidden(&report.suites))
        .collect();
    !hidden.is_empty() && hidden.iter().all(|case| !case.has_run())
}

/// What an open page needs in order to show another grading.
pub fn report_data(report: &Report) -> Value {
    json!(script_data(report))
}

/// What an open page needs in order to show new marks and comments on some runs.
pub fn runs_data(report: &Report, places: impl Iterator<Item = usize>) -> Value {
    let mut pieces = Deduplicated(HashMap::new());
    let about = |place| (place, about_run(&report.runs[place], report, &mut pieces));
    let runs: Vec<_> = places.map(about).collect();
    json!((runs, pieces.in_order()))
}

/// The data, and the pieces of HTML that it names by their places.
fn script_data(report: &Report) -> (impl Serialize, Vec<String>) {
    let mut pieces = Deduplicated(HashMap::new());
    let mut cases = Deduplicated(HashMap::new());
    let mut meanings = BTreeMap::new();
    let mut runs = Vec::new();
    for run in &report.runs {
        let logs = parts::Logs::of(run);
        let mut cells = Vec::with_capacity(run.cases.len());
        for case in &run.cases {
            meanings.insert(case.verdict, parts::meaning(&case.verdict));
            let place = cases.place_of((&case.id, case.is_hidden(&report.suites)));
            let mut shown = Vec::new();
            if let Some(title) = &case.title {
                shown.push(pieces.place_of(HtmlPart::sentence("omitted", title).to_string()));
            }
            for part in parts::of_case(case, &logs, report.files.get(&case.id)) {
                shown.push(pieces.place_of(part.to_string()));
            }
            cells.push(ResultCell(
                place,
                case.verdict,
                case.cpu_ms,
                case.time_limit_ms,
                case.memory_kib,
                shown,
            ));
        }
        runs.push((about_run(run, report, &mut pieces), cells));
    }
    let cases: Vec<_> = cases
        .in_order()
        .into_iter()
        .map(|(id, hidden)| (show(id), hidden))
        .collect();
    let suites: Vec<_> = report.suites.iter().map(|suite| &suite.name).collect();
    let parts = manual_parts(&report.suites).into_iter();
    let parts: Vec<_> = parts.map(|part| (part.title(), part.max_score)).collect();
    let mistakes = attention::mistakes(report);
    (
        (cases, runs, mistakes, meanings, suites, parts),
        pieces.in_order(),
    )
}

/// All that the page shows of a run, apart from its cases.
fn about_run(run: &Run, report: &Report, pieces: &mut Pieces) -> Value {
    let mut sources = Vec::new();
    for part in source_parts(run) {
        let place = pieces.place_of(part.to_string());
        if !sources.contains(&place) {
            sources.push(place);
        }
    }
    let score = Score {
        run,
        suites: &report.suites,
    };
    json!({
        "name": run.name,
        "id": run.student.as_ref().map_or("", |student| &student.id),
        "aliases": aliases(run),
        "late": run.student.as_ref().is_some_and(|student| student.late),
        "status": class::status(run),
        "score": run.score,
        "max": run.max_score,
        "tally": summary::tally(run).1,
        "needs": attention::needs(run),
        "notes": attention::notes(run),
        "student": run.student.as_ref().map(|student| about_student(run, student)),
        "standing": pieces.place_of(score.to_string()),
        "advice": pieces.place_of(AdviceSection { run, is_for_student: false }.to_string()),
        "sources": sources,
    })
}

/// The download's name and id, which select the student in a link.
fn aliases(run: &Run) -> Vec<&str> {
    let submission = run.student.iter().flat_map(|student| &student.submission);
    let names = submission.flat_map(|it| [&it.name, &it.id].into_iter().chain(&it.entries));
    let names = names.filter(|name| !name.is_empty() && **name != run.name);
    names.map(String::as_str).collect()
}

/// What the list's scores and the controls of `harness review` need.
fn about_student(run: &Run, student: &Student) -> Value {
    let judged = run.programs.iter().flat_map(|program| &program.sources);
    let shown = judged
        .clone()
        .filter_map(|it| Some((&it.path, it.text.as_ref()?.lines.len())));
    let others = student.other_files.iter().map(|file| &file.path);
    let basis = student.basis.as_ref();
    json!({
        "points": student.suite_score,
        "maximum": basis.map(|basis| basis.maximum),
        "total": basis.and_then(|basis| basis.total),
        "typedMarks": basis.map(|basis| &basis.typed_marks),
        "version": student.version,
        "onRoster": student.on_roster,
        "download": student.submission.as_ref().map(|it| it.entries.first().unwrap_or(&it.name)),
        "choices": student.choices,
        "asks": student.asks_for,
        "rows": student.override_rows,
        "judged": Vec::from_iter(shown),
        "files": Vec::from_iter(judged.map(|source| &source.path).chain(others)),
    })
}

/// Each program's files, with one that is at fault first. Then the edits, the other files and the compiler.
fn source_parts(run: &Run) -> Vec<HtmlPart> {
    let sources = run.programs.iter().flat_map(|program| &program.sources);
    let mut found: Vec<_> = sources.map(|source| sources::judged(source, run)).collect();
    found.sort_by_key(|part| !part.has_marked_line());
    if let Some(student) = &run.student {
        found.extend(sources::edits(student));
        found.extend(sources::other_files(student));
    }
    for program in &run.programs {
        let lines = program
            .compile_command
            .iter()
            .chain(&program.compiler_version);
        found.extend(lines.map(|line| HtmlPart::sentence("omitted", line)));
    }
    found
}
