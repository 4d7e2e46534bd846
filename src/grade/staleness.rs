//! Notices overrides that were written for another assignment than the one being graded.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Class, Journal, Overrides};
use crate::fingerprint::{FileHashes, Fingerprint};
use crate::suite::Selection;

const SUBJECT: &str = "what each override is for";
const FOR_ANOTHER_ASSIGNMENT: &str = "their override was written for other cases or submissions; remove the row, or confirm it with --overrides";

/// What an assignment was when an override was first seen. All are short fingerprints.
#[derive(Clone, Serialize, Deserialize)]
pub struct AssignmentMarks {
    case_ids: BTreeSet<String>,
    cases: BTreeSet<String>,
    submissions: BTreeSet<String>,
    /// Of the keys of those submissions.
    #[serde(default)]
    owners: BTreeSet<String>,
    /// Each submission's mark, by its key.
    #[serde(skip)]
    by_key: BTreeMap<String, String>,
}

/// The names of the students whose overrides need a second look.
#[derive(Default)]
pub struct StaleOverrides {
    pub for_another_assignment: Vec<String>,
    /// They have replaced the files to which a row gave points. The row applies, but must not be uploaded unseen.
    pub with_old_points: Vec<String>,
    /// They have handed in files since their row was written, and the row still applies.
    pub for_older_files: Vec<String>,
}

/// Each row has its own record, so that a new row does not vouch for the old ones.
#[derive(Default, Serialize, Deserialize)]
struct OverrideHistory {
    assignments: Vec<AssignmentMarks>,
    /// By a row's fingerprint, its place in `assignments`.
    written_for: BTreeMap<String, usize>,
    /// The tests for which the grader was last asked to confirm.
    asked_about: Option<BTreeSet<String>>,
}

fn short(fingerprint: Fingerprint) -> String {
    format!("{fingerprint:.12}")
}

fn owner_mark(key: &str) -> String {
    short(Fingerprint::of("owner").add("key", key).finish())
}

/// Whether most of the smaller set is not in the other. So more or fewer of the same is no change.
fn is_mostly_new(before: &BTreeSet<String>, now: &BTreeSet<String>) -> bool {
    2 * before.intersection(now).count() < before.len().min(now.len())
}

impl AssignmentMarks {
    /// `class` must be as it was downloaded, before any override chooses among its files.
    pub fn of(class: &Class, selection: &Selection) -> Self {
        let id_mark = |id: &str| short(Fingerprint::of("case").add("id", id).finish());
        let cases = || selection.cases().map(|(_, case)| case);
        let contents = class.contents().into_iter();
        let by_key: BTreeMap<_, _> = contents.map(|(key, mark)| (key, short(mark))).collect();
        Self {
            case_ids: cases().map(|case| id_mark(&case.id)).collect(),
            cases: cases()
                .map(|case| short(case.content_fingerprint()))
                .collect(),
            submissions: by_key.values().cloned().collect(),
            owners: by_key.keys().map(|key| owner_mark(key)).collect(),
            by_key,
        }
    }

    /// One mended test or one new hand-in is no change, even if it is the only one.
    fn differs_from(&self, before: &Self) -> bool {
        let is_one_test_mended = self.case_ids == before.case_ids && self.cases.len() == 1;
        let has_new_tests = is_mostly_new(&before.cases, &self.cases) && !is_one_test_mended;
        let replaced = before.submissions.difference(&self.submissions).count();
        has_new_tests || replaced > 1 && is_mostly_new(&before.submissions, &self.submissions)
    }
}

/// The overrides, and the assignment that they are now applied to.
pub struct StalenessCheck<'a> {
    pub path: &'a Path,
    /// The command names the file. That confirms it only after we have asked, since a script names it every time.
    pub is_named: bool,
    pub overrides: &'a Overrides,
    pub selection: &'a Selection,
    pub now: AssignmentMarks,
}

impl StalenessCheck<'_> {
    /// Marks the students whose overrides are stale. One whose overrides are for another assignment has no score.
    pub fn run(self, class: &mut Class, journal: &mut Journal) -> Result<StaleOverrides> {
        let history: Option<OverrideHistory> = journal.get(SUBJECT);
        let mut before = history.unwrap_or_default();
        let is_confirmed = self.is_named && before.asked_about.as_ref() == Some(&self.now.cases);
        let mut is_all_stale =
            before.assignments.is_empty() && self.is_stale_by_old_record(journal);
        if is_confirmed {
            before = OverrideHistory::default();
            is_all_stale = false;
        }
        let assignments = before.assignments.iter();
        let differs: Vec<_> = assignments.map(|it| self.now.differs_from(it)).collect();

        let mut after = OverrideHistory::default();
        let mut new_places = BTreeMap::new();
        let mut stale = StaleOverrides::default();
        for one in &mut class.submissions {
            let Some(own) = self.overrides.of(&one.name) else {
                continue;
            };
            let rows = &own.rows;
            let mut has_new_files = false;
            let mut has_old_points = false;
            one.student.stale_override = is_all_stale && !rows.is_empty();
            for row in rows.iter().filter(|_| !is_all_stale) {
                let known = before.written_for.get(&short(*row)).copied();
                let known = known.filter(|&place| place < differs.len());
                one.student.stale_override |= known.is_some_and(|place| differs[place]);
                if let (Some(place), Some(mark)) = (known, self.now.by_key.get(&one.key))
                    && !before.assignments[place].submissions.contains(mark)
                {
                    has_new_files = true;
                    let owners = &before.assignments[place].owners;
                    has_old_points |= own.rows_with_points.contains(row)
                        && owners.contains(&owner_mark(&one.key));
                }
                let place = *new_places.entry(known).or_insert_with(|| {
                    let assignment = known.map_or(&self.now, |place| &before.assignments[place]);
                    after.assignments.push(assignment.clone());
                    after.assignments.len() - 1
                });
                after.written_for.insert(short(*row), place);
            }
            if one.student.stale_override {
                one.override_doubt = Some(FOR_ANOTHER_ASSIGNMENT);
                stale.for_another_assignment.push(one.name.clone());
            } else if has_old_points {
                one.student.stale_override = true;
                stale.with_old_points.push(one.name.clone());
            } else if has_new_files && (own.score.is_some() || !own.files.is_empty()) {
                stale.for_older_files.push(one.name.clone());
            }
        }
        if !stale.for_another_assignment.is_empty() {
            after.asked_about = Some(self.now.cases);
        }
        journal.update(SUBJECT, &after)?;
        Ok(stale)
    }

    /// Release 4ce4c93 recorded the file's hash and the inputs that it was used with.
    fn is_stale_by_old_record(&self, journal: &Journal) -> bool {
        let record: Option<(String, BTreeSet<String>)> = journal.get("what the overrides are for");
        let Some((hash, inputs)) = record else {
            return false;
        };
        let is_same_file = FileHashes::of_file(self.path).is_ok_and(|now| now.to_string() == hash);
        let mut cases = self.selection.cases();
        let has_same_input = cases.any(|(suite, case)| {
            let mark = Fingerprint::of("input")
                .add("suite", &self.selection.suites[suite].name)
                .add("bytes", FileHashes::of_file(&case.path).ok())
                .finish();
            inputs.contains(&format!("{mark:.8}"))
        });
        is_same_file && !has_same_input
    }
}
