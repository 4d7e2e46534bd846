//! Who in a class needs a person, and who failed alike.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::{Outcome, Report, Run, Status, Verdict};
use crate::report::class;
use crate::text::{count, show};

/// Each kind that the run is of, with the particulars. `class.js` has the kinds' titles.
pub fn needs(run: &Run) -> BTreeMap<String, String> {
    let mut needs = BTreeMap::new();
    let mut add = |kind: &str, text: String| _ = needs.insert(kind.to_string(), text);
    if let Some(case) = run.cases.iter().find(|case| case.verdict == Verdict::Ce) {
        add("uncompiled", case.message.clone());
    }
    let Some(student) = &run.student else {
        return needs;
    };
    match student.status {
        Status::Graded if run.score.is_none() => add("unmarked", student.reason.clone()),
        Status::Graded | Status::Excused => {}
        status => add(&status.to_string(), student.reason.clone()),
    }
    if let Some(doubt) = &student.unmatched {
        add("unmatched", doubt.clone());
    }
    // An older report shows an override only in its effect.
    let steps = class::steps(run);
    if student.overridden || student.status == Status::Excused || steps != student.steps {
        let said = match student.status {
            _ if !student.note.is_empty() => student.note.clone(),
            Status::Excused => "excused".into(),
            _ => steps.join("; "),
        };
        add("overridden", said);
    }
    if let (Some(before), Some(now)) = (student.previous_score, run.score) {
        add("changed", format!("from {before} to {now}"));
    }
    needs
}

#[derive(Serialize)]
pub struct CommonMistake {
    title: String,
    text: String,
    /// Places among the runs.
    students: Vec<usize>,
}

/// Those with one diagnosis, and those who fail the same cases in the same way. The commonest come first.
pub fn mistakes(report: &Report) -> Vec<CommonMistake> {
    let mut diagnosed = BTreeMap::new();
    let mut alike = BTreeMap::new();
    let new = |title, text| CommonMistake {
        title,
        text,
        students: Vec::new(),
    };
    for (nth, run) in report.runs.iter().enumerate() {
        for found in &run.diagnosis {
            let mistake = || new(found.mistake.clone(), found.explanation.clone());
            diagnosed
                .entry((&found.suite, &found.mistake))
                .or_insert_with(mistake)
                .students
                .push(nth);
        }
        let failed = run.cases.iter().filter(|case| {
            case.verdict.outcome() == Outcome::Failed && case.verdict != Verdict::Ce
        });
        let failed: Vec<_> = failed.collect();
        let Some(first) = failed.first() else {
            continue;
        };
        // Other messages hold measured figures.
        let marks = failed.iter().map(|case| {
            (
                &case.id,
                case.verdict,
                &case.output,
                matches!(case.verdict, Verdict::Re | Verdict::Pc).then_some(&case.message),
            )
        });
        let mistake = || {
            new(
                format!("{} failed alike", count(failed.len(), "case")),
                format!("{}: {}", show(&first.id), first.message),
            )
        };
        alike
            .entry(Vec::from_iter(marks))
            .or_insert_with(mistake)
            .students
            .push(nth);
    }
    let is_new = |one: &CommonMistake| {
        one.students.len() > 1
            && diagnosed
                .values()
                .all(|known| known.students != one.students)
    };
    let alike: Vec<_> = alike.into_values().filter(is_new).collect();
    let mut all: Vec<_> = diagnosed.into_values().chain(alike).collect();
    all.sort_by_key(|mistake| std::cmp::Reverse(mistake.students.len()));
    all
}
