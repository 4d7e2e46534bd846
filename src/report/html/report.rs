//! The grader's page, for a class or for one run. It shows everything that the report holds.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::io::{self, Write};

use askama::Template;
use serde::Serialize;
use serde_json::{Value, json};

use super::advice::AdviceSection;
use super::parts::HtmlPart;
use super::score::Score;
use super::{attention, parts};
use crate::model::{Report, Run, Verdict};
use crate::report::{class, settling, summary};
use crate::text::{count, show};

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    title: String,
    report: &'a Report,
    single: bool,
    /// What the scripts draw: JSON in which every `<` is markup of ours.
    data: String,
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

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let single = report.class.is_none() && report.runs.len() == 1;
    let title = match &report.runs[..] {
        [run] if single => format!("Results of {}", show(&run.name)),
        runs => format!("Results of {}", count(runs.len(), "student")),
    };
    let data = script_data(report)?;
    ReportPage {
        title,
        report,
        single,
        data,
    }
    .write_into(out)
}

fn script_data(report: &Report) -> io::Result<String> {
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
    let text = serde_json::to_string(&(cases, runs, attention::mistakes(report), meanings))?;
    let html = serde_json::to_string(&pieces.in_order())?;
    Ok(format!("[{},{html}]", text.replace('<', "\\u003c")))
}

/// All that the page shows of a run, apart from its cases.
fn about_run(run: &Run, report: &Report, pieces: &mut Deduplicated<String>) -> Value {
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
        "override": override_rows(run, report),
        "standing": pieces.place_of(score.to_string()),
        "advice": pieces.place_of(AdviceSection { run }.to_string()),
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

/// Each program's files, and how it was compiled.
fn source_parts(run: &Run) -> Vec<HtmlPart> {
    let mut found = Vec::new();
    for program in &run.programs {
        for source in &program.sources {
            found.push(parts::of_source(source, run));
        }
        for line in program
            .compile_command
            .iter()
            .chain(&program.compiler_version)
        {
            found.push(HtmlPart::sentence("omitted", line));
        }
    }
    found
}

/// A header, and then the rows that would settle the student, or one that adjusts the score.
fn override_rows(run: &Run, report: &Report) -> String {
    if run.student.is_none() {
        return String::new();
    }
    let mut rows = settling::rows(run, report);
    if rows.is_empty() {
        rows.push(settling::adjustment(run));
    }
    settling::lines(&rows, None).join("\n")
}
