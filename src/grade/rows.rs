//! Finds each row of a roster in a finished report, which may have been graded with another roster or none.

use std::collections::{HashMap, HashSet};

use super::directory::is_same_name;
use super::matching::Doubt;
use super::roster::Roster;
use crate::model::{Report, Run, Status, Student};
use crate::text::show;

pub struct RosterRuns<'r> {
    /// For each person on the roster, their run.
    pub runs: Vec<Option<&'r Run>>,
    /// A sentence for each submission whose owners are not all known.
    pub doubts: Vec<String>,
}

type Graded<'r> = (&'r Run, &'r Student);

impl Roster {
    pub(super) fn runs_of<'r>(&self, report: &'r Report) -> RosterRuns<'r> {
        let mut by_identity = HashMap::new();
        let mut places = HashMap::new();
        let mut submissions = Vec::new();
        let mut holders: Vec<Vec<Graded>> = Vec::new();
        for run in &report.runs {
            let Some(student) = &run.student else {
                continue;
            };
            let mut place = None;
            if let Some(name) = student.submission_name(&run.name) {
                let submission = (student.site, name);
                let known = *places
                    .entry(submission.clone())
                    .or_insert(submissions.len());
                if known == submissions.len() {
                    submissions.push(submission);
                    holders.push(Vec::new());
                }
                holders[known].push((run, student));
                place = Some(known);
            }
            if student.on_roster || place.is_none() {
                by_identity.insert(identity(&run.name, &student.id), (run, place));
            }
        }

        // A student of the grading keeps the identity that it gave them, overrides and all.
        let mut known = Vec::new();
        for (person, name) in self.people().iter().zip(self.names()) {
            known.push(
                by_identity
                    .get(&identity(&name, &show(person.id())))
                    .copied(),
            );
        }
        let settled: HashSet<_> = known
            .iter()
            .flatten()
            .filter_map(|(_, place)| *place)
            .collect();
        let mut used = settled.clone();
        let matches = self.identify(&submissions);
        let mut runs = Vec::new();
        for ((person, known), place) in self.people().iter().zip(known).zip(matches.places) {
            let matched = place.filter(|place| !settled.contains(place));
            let run = match (known, matched) {
                (Some((run, Some(_))), _) => Some(run),
                (_, Some(place)) => {
                    used.insert(place);
                    member(&holders[place], &person.name)
                }
                (Some((run, None)), None) if place.is_none() => Some(run),
                _ => None,
            };
            runs.push(run);
        }

        let mut doubts = Vec::new();
        for (place, (_, submission)) in submissions.iter().enumerate() {
            let (_, student) = holders[place][0];
            let doubt = if settled.contains(&place) {
                student.unmatched.clone()
            } else if used.contains(&place) {
                matches.doubts[place].as_ref().map(Doubt::to_string)
            } else {
                (student.status != Status::Excused).then(|| Doubt::Unmatched.to_string())
            };
            doubts.extend(doubt.map(|doubt| format!("{} {doubt}", submission.name)));
        }
        RosterRuns { runs, doubts }
    }
}

/// The name without the id that tells namesakes apart, and the id.
fn identity(name: &str, id: &str) -> (String, String) {
    let plain = name.strip_suffix(&format!(" ({id})")).unwrap_or(name);
    (plain.into(), id.into())
}

/// The run of the person called `name`, among those who share a submission.
fn member<'r>(holders: &[Graded<'r>], name: &str) -> Option<&'r Run> {
    let is_named = |(run, student): &&Graded| is_same_name(student.plain_name(&run.name), name);
    match holders {
        [(only, _)] => Some(only),
        _ => holders.iter().find(is_named).map(|(run, _)| *run),
    }
}
