//! Who in a class needs a person, and who failed alike.

use std::collections::BTreeMap;

use serde::Serialize;

use super::parts::meaning;
use crate::fingerprint::Fingerprint;
use crate::model::{CaseResult, Outcome, Report, Run, Status, Verdict};
use crate::report::class;
use crate::text::{brief, count, show};

/// By kind, the particulars. `class.js` has the kinds' titles.
type Kinds = BTreeMap<String, String>;

/// What only a person can settle. Settling it takes it off this list.
pub fn needs(run: &Run) -> Kinds {
    let mut needs = Kinds::new();
    let Some(student) = run.student.as_ref() else {
        return needs;
    };
    let is_excused = student.status == Status::Excused;
    if run.score.is_none() && !is_excused {
        let kind = match student.status {
            Status::Graded => "unmarked".into(),
            status => status.to_string(),
        };
        needs.insert(kind, student.reason.clone());
    }
    if let Some(doubt) = student
        .unmatched
        .as_ref()
        .filter(|_| student.on_roster || !is_excused)
    {
        needs.insert("unmatched".into(), doubt.clone());
    }
    if student.stale_override {
        let text =
            "their rows in the overrides were written for another assignment or for older files";
        needs.insert("stale".into(), text.into());
    }
    needs
}

/// What is worth a look, though nothing waits for it.
pub fn notes(run: &Run) -> Kinds {
    let mut notes = Kinds::new();
    let mut add = |kind: &str, text: String| _ = notes.insert(kind.to_string(), text);
    if let Some(case) = run.cases.iter().find(|case| case.verdict == Verdict::Ce) {
        add("uncompiled", case.message.clone());
    }
    let Some(student) = &run.student else {
        return notes;
    };
    if student.status == Status::Missing && run.score.is_some() {
        add("missing", student.id.clone());
    }
    // An older report shows an override only in its effect.
    let steps = class::steps(run);
    let is_excused = student.status == Status::Excused;
    if student.overridden || is_excused || !student.edits.is_empty() || steps != student.steps {
        let said = match student.status {
            _ if !student.note.is_empty() => student.note.clone(),
            Status::Excused => "excused".into(),
            _ => steps.join("; "),
        };
        add("overridden", said);
    }
    if let (Some(before), Some(now)) = (student.previous_score, run.score)
        && before != now
    {
        add("changed", format!("from {before} to {now}"));
    }
    notes
}

#[derive(Serialize)]
pub struct CommonMistake {
    /// For links. It stays the same when the class is graded again.
    key: String,
    title: String,
    text: String,
    /// Places among the runs.
    students: Vec<usize>,
}

/// Those with one diagnosis, and those who fail the same cases in the same way. The commonest come first.
pub fn mistakes(report: &Report) -> Vec<CommonMistake> {
    let mut diagnosed = BTreeMap::new();
    let mut alike = BTreeMap::new();
    let new = |key: Fingerprint, title, text| CommonMistake {
        key: format!("{key:.8}"),
        title,
        text,
        students: Vec::new(),
    };
    for (nth, run) in report.runs.iter().enumerate() {
        for found in &run.diagnosis {
            let mistake = || {
                let key = key_of((&found.suite, &found.mistake));
                new(key, found.mistake.clone(), found.explanation.clone())
            };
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
        let marks = Vec::from_iter(marks);
        alike
            .entry(marks)
            .or_insert_with_key(|marks| {
                let cases = count(failed.len(), "case");
                let text = format!(
                    "They fail {cases} in the same way, such as {}.",
                    show(&first.id)
                );
                new(key_of(marks), cause(&failed), text)
            })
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

fn key_of(identity: impl Serialize) -> Fingerprint {
    Fingerprint::of("mistake").add("of", identity).finish()
}

/// The most telling thing that is known of some failures.
fn cause(failed: &[&CaseResult]) -> String {
    let mut findings = failed.iter().flat_map(|case| case.findings());
    let details = failed.iter().filter_map(|case| case.detail.as_ref());
    let hint = details.flat_map(|detail| &detail.student_hints).next();
    let finding = findings.find(|finding| !finding.aside).map(|it| &it.text);
    let said = finding.or(hint).unwrap_or(&failed[0].message);
    format!("{}: {}", meaning(&failed[0].verdict), brief(said, 100))
}
