//! Pages that are one file each and need no network.

pub mod feedback;

use std::collections::HashMap;
use std::io::{self, Write};

use quick_xml::escape::escape;
use serde_json::{Value, json};

use super::{Page, class, evidence, summary};
use crate::model::{Report, Run};
use crate::text::{count, show};

fn head(title: &str, out: &mut dyn Write) -> io::Result<()> {
    write!(
        out,
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n<meta name=viewport content=\"width=device-width\">\n\
         <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>{0}</title>\n<style>\n{1}</style>\n<h1>{0}</h1>\n",
        escape(show(title)),
        include_str!("style.css")
    )
}

fn remarks(run: &Run) -> Page {
    let mut page = summary::scores(run);
    for diagnosis in &run.diagnosis {
        page.append(0, evidence::of_diagnosis(diagnosis));
    }
    page.append(0, class::remarks(run));
    page
}

/// The grader's page: it shows everything that the report holds.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let title = match &report.runs[..] {
        [run] if report.class.is_none() => format!("{}: {}", run.name, summary::tally(run).1),
        runs => format!("Results of {}", count(runs.len(), "student")),
    };
    head(&title, out)?;
    // Students fail in the same few ways, so each text is stored once.
    let mut texts: HashMap<String, usize> = HashMap::new();
    let mut text = |html: String| {
        let next = texts.len();
        *texts.entry(html).or_insert(next)
    };
    let mut runs = Vec::new();
    for run in &report.runs {
        let cells: Vec<_> = run
            .cases
            .iter()
            .map(|case| {
                (
                    case.verdict,
                    case.cpu_ms,
                    case.time_limit_ms,
                    case.memory_kib,
                    text(evidence::of_case(case, None).html()),
                )
            })
            .collect();
        let status = run
            .student
            .as_ref()
            .map(|student| format!("{}{}", student.status, if student.late { ", late" } else { "" }));
        let about = json!({ "name": run.name, "score": run.score, "max": run.max_score, "status": status, "remarks": text(remarks(run).html()) });
        runs.push((about, cells));
    }
    let mut texts: Vec<_> = texts.into_iter().collect();
    texts.sort_by_key(|&(_, index)| index);
    let ids: Vec<_> =
        report.runs.iter().take(1).flat_map(|run| &run.cases).map(|case| show(&case.id)).collect();
    let about: Value = json!({ "complete": report.complete, "single": report.class.is_none() && runs.len() == 1, "mistakes": class::mistakes(report) });
    let data =
        serde_json::to_string(&(about, ids, runs, texts.iter().map(|(html, _)| html).collect::<Vec<_>>()))?;
    write!(
        out,
        "{}<script type=application/json id=data>{}</script>\n<script>\n{}</script>\n",
        include_str!("body.html"),
        data.replace('<', "\\u003c"),
        include_str!("report.js")
    )
}
