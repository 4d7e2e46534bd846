//! The grader's page: it shows everything that the report holds.

use std::collections::HashMap;
use std::io::{self, Write};

use askama::Template;
use serde_json::json;

use crate::model::{Report, Run};
use crate::report::{Page, class, evidence, summary};
use crate::text::{count, show};

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage {
    title: String,
    /// What `report.js` draws: JSON with no `<` in it.
    data: String,
}

/// Students fail in the same few ways, so each piece of HTML is stored once.
#[derive(Default)]
struct Texts(HashMap<String, usize>);

impl Texts {
    fn place_of(&mut self, page: &Page) -> usize {
        let next = self.0.len();
        *self.0.entry(page.html()).or_insert(next)
    }

    fn in_order(self) -> Vec<String> {
        let mut texts: Vec<_> = self.0.into_iter().collect();
        texts.sort_by_key(|&(_, place)| place);
        texts.into_iter().map(|(html, _)| html).collect()
    }
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let single = report.class.is_none() && report.runs.len() == 1;
    let title = match &report.runs[..] {
        [run] if single => format!("{}: {}", show(&run.name), summary::tally(run).1),
        runs => format!("Results of {}", count(runs.len(), "student")),
    };
    let (mut texts, mut runs) = (Texts::default(), Vec::new());
    for run in &report.runs {
        let mut cells = Vec::with_capacity(run.cases.len());
        for case in &run.cases {
            let text = texts.place_of(&evidence::of_case(case));
            cells.push((
                case.verdict,
                case.cpu_ms,
                case.time_limit_ms,
                case.memory_kib,
                text,
            ));
        }
        let about = json!({
            "name": run.name,
            "score": run.score,
            "max": run.max_score,
            "status": status(run),
            "remarks": texts.place_of(&class::feedback(run)),
        });
        runs.push((about, cells));
    }
    let first_cases = report.runs.iter().take(1).flat_map(|run| &run.cases);
    let ids: Vec<_> = first_cases.map(|case| show(&case.id)).collect();
    let about = json!({ "complete": report.complete, "single": single, "mistakes": class::mistakes(report) });
    let data =
        serde_json::to_string(&(about, ids, runs, texts.in_order()))?.replace('<', "\\u003c");
    ReportPage { title, data }.write_into(out)
}

fn status(run: &Run) -> Option<String> {
    let student = run.student.as_ref()?;
    Some(format!(
        "{}{}",
        student.status,
        if student.late { ", late" } else { "" }
    ))
}
