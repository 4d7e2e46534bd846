//! The grader's page, for a class or for one run. It shows everything that the report holds.

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;
use std::io::{self, Write};

use askama::Template;
use serde::Serialize;
use serde_json::json;

use super::advice::Advice;
use super::score::Score;
use super::{attention, parts};
use crate::model::{Report, Run, Verdict};
use crate::report::{class, gradebook, summary};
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
struct Store<T>(HashMap<T, usize>);

impl<T: Hash + Eq> Store<T> {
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
struct Cell(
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
    let (mut pieces, mut cases) = (Store(HashMap::new()), Store(HashMap::new()));
    let mut piece = |html: &dyn Display| pieces.place_of(html.to_string());
    let (mut runs, mut meanings) = (Vec::new(), std::collections::BTreeMap::new());
    for run in &report.runs {
        let (mut cells, logs) = (Vec::with_capacity(run.cases.len()), parts::Logs::of(run));
        for case in &run.cases {
            meanings.insert(case.verdict, parts::meaning(&case.verdict));
            let place = cases.place_of((&case.id, case.is_hidden(&report.suites)));
            let title = case
                .title
                .iter()
                .map(|title| parts::Part::sentence("omitted", title));
            let parts = title.chain(parts::of_case(case, &logs, report.files.get(&case.id)));
            let parts = parts.map(|part| piece(&part)).collect();
            cells.push(Cell(
                place,
                case.verdict,
                case.cpu_ms,
                case.time_limit_ms,
                case.memory_kib,
                parts,
            ));
        }
        let mut sources = Vec::new();
        for program in &run.programs {
            let files = program
                .sources
                .iter()
                .map(|source| parts::of_source(source, run));
            let built = program
                .compile_command
                .iter()
                .chain(&program.compiler_version);
            for part in files.chain(built.map(|line| parts::Part::sentence("omitted", line))) {
                let place = piece(&part);
                sources.extend((!sources.contains(&place)).then_some(place));
            }
        }
        let about = json!({
            "name": run.name,
            "id": run.student.as_ref().map_or("", |student| &student.id),
            "late": run.student.as_ref().is_some_and(|student| student.late),
            "status": class::status(run),
            "score": run.score,
            "max": run.max_score,
            "tally": summary::tally(run).1,
            "needs": attention::needs(run),
            "override": override_rows(run, report)?,
            "standing": piece(&Score { run, suites: &report.suites }),
            "advice": piece(&Advice { run }),
            "sources": sources,
        });
        runs.push((about, cells));
    }
    let cases: Vec<_> = cases
        .in_order()
        .into_iter()
        .map(|(id, hidden)| (show(id), hidden))
        .collect();
    let text = serde_json::to_string(&(cases, runs, attention::mistakes(report), meanings))?;
    let data = format!(
        "[{},{}]",
        text.replace('<', "\\u003c"),
        serde_json::to_string(&pieces.in_order())?
    );
    ReportPage {
        title,
        report,
        single,
        data,
    }
    .write_into(out)
}

/// A header, and then a row for each file that could be the program or one that adjusts the score.
fn override_rows(run: &Run, report: &Report) -> io::Result<String> {
    let Some(student) = &run.student else {
        return Ok(String::new());
    };
    let (mut csv, name) = (
        csv::Writer::from_writer(Vec::new()),
        gradebook::text(&run.name),
    );
    if student.choices.is_empty() {
        csv.write_record(["student", "adjust", "note"])?;
        csv.write_record([&name, "+0", ""])?;
    } else {
        let columns = if report.suites.len() > 1 { 3 } else { 2 };
        csv.write_record(&["student", "file", "suite"][..columns])?;
        for (suite, file) in &student.choices {
            csv.write_record(&[&name, file, suite][..columns])?;
        }
    }
    csv.flush()?;
    Ok(String::from_utf8_lossy(csv.get_ref()).trim_end().into())
}
