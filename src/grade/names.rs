//! Finds the students that a grader means by a name or an id.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};

use super::class::Class;
use super::table;
use crate::text::{name_words, nfc, show_name};

/// Places in the class.
type Students = BTreeSet<usize>;

#[derive(Default)]
struct StudentsByKey(HashMap<String, Students>);

impl StudentsByKey {
    fn add(&mut self, key: &str, student: usize) {
        if !key.is_empty() {
            self.0.entry(key.into()).or_default().insert(student);
        }
    }

    fn all(&self, key: &str) -> Students {
        self.0.get(key).cloned().unwrap_or_default()
    }
}

/// The class by name, by id, and by the names of its folders.
#[derive(Default)]
pub struct Names {
    /// For each student, their name and their submission's place in the download.
    students: Vec<(String, Option<usize>)>,
    names: StudentsByKey,
    ids: StudentsByKey,
    /// The download's names and ids. A group's select all of its members.
    submissions: StudentsByKey,
    /// Looser spellings, for when nothing else fits.
    others: StudentsByKey,
}

/// Without the order of its words, its case and its accents.
fn loosely(name: &str) -> String {
    let mut words = name_words(name);
    words.sort();
    words.join(" ")
}

impl Names {
    pub fn of(class: &Class) -> Self {
        let mut all = Self::default();
        for (nth, one) in class.submissions.iter().enumerate() {
            let student = &one.student;
            all.students.push((one.name.clone(), one.place));
            all.names.add(&one.name, nth);
            all.ids.add(&student.id, nth);
            all.others.add(&loosely(student.plain_name(&one.name)), nth);
            for id in &one.other_ids {
                all.others.add(id, nth);
                all.others.add(id.trim_start_matches('0'), nth);
            }
            if let Some(submission) = &student.submission {
                let names = [&one.key, &submission.name, &submission.id];
                for name in names.into_iter().chain(&submission.entries) {
                    all.submissions.add(name, nth);
                }
            }
        }
        all
    }

    /// One student, or all the members of one group.
    pub fn find(&self, wanted: &str) -> Result<Vec<usize>> {
        let wanted = show_name(&nfc(wanted));
        let [names, ids, submissions, others] = self.candidates(&wanted);
        let is_named = !names.is_empty();
        let own: Students = names.union(&ids).copied().collect();
        // A Moodle group's number may be some participant's too.
        let has_rival = !is_named && !submissions.is_empty() && !own.is_subset(&submissions);
        let (found, is_clear) = if !own.is_empty() {
            let is_clear = own.len() == 1 && !has_rival;
            (own, is_clear)
        } else if !submissions.is_empty() {
            let is_clear = self.share_a_submission(&submissions);
            (submissions, is_clear)
        } else if !others.is_empty() {
            let is_clear = others.len() == 1;
            (others, is_clear)
        } else {
            bail!(
                "no student has the name or id {wanted}{}",
                self.nearest(&wanted)
            );
        };
        if !is_clear {
            bail!("{wanted} fits several students; use the name as the gradebook has it");
        }
        Ok(Vec::from_iter(found))
    }

    /// The students of a row that gives both a name and an id.
    pub(super) fn find_by_both(&self, name: &str, id: &str) -> Result<Vec<usize>> {
        let Ok(named) = self.find(name) else {
            return self.find(id);
        };
        let with_id = self.candidates(&show_name(&nfc(id)));
        let has_id = |student: &usize| with_id.iter().any(|found| found.contains(student));
        if named.iter().any(has_id) {
            return Ok(named);
        }
        let owner = &self.students[self.find(id)?[0]].0;
        let [id, name] = [id, name].map(show_name);
        bail!("the id {id} is {owner}'s, not {name}'s; correct one")
    }

    /// A student who holds the submission that the download calls `wanted`.
    pub(super) fn find_submission(&self, wanted: &str) -> Result<usize> {
        let wanted = show_name(&nfc(wanted));
        let [mut holders, _, submissions, _] = self.candidates(&wanted);
        if !submissions.is_empty() {
            holders = submissions;
        }
        holders.retain(|&student| self.students[student].1.is_some());
        match holders.first() {
            None => bail!("the download has no submission called {wanted}"),
            Some(&holder) if self.share_a_submission(&holders) => Ok(holder),
            Some(_) => {
                bail!("several submissions are called {wanted}; use its file's or folder's name")
            }
        }
    }

    fn candidates(&self, wanted: &str) -> [Students; 4] {
        // The gradebook guards a name that starts like a formula. An earlier release escaped more in names.
        let unescaped = wanted
            .replace(r"\u{00A0}", "\u{A0}")
            .replace(r"\u{200D}", "\u{200D}")
            .replace(r"\u{200C}", "\u{200C}");
        let spellings = [
            wanted,
            wanted.trim_start_matches('\''),
            wanted.trim_start_matches('#'),
            table::id(wanted),
            &unescaped,
        ];
        let indexes = [&self.names, &self.ids, &self.submissions, &self.others];
        let mut found = spellings
            .iter()
            .map(|it| indexes.map(|index| index.all(it)));
        let exact = found.find(|all| all.iter().any(|students| !students.is_empty()));
        exact.unwrap_or_else(|| {
            let mut all: [Students; 4] = Default::default();
            all[3] = self.others.all(&loosely(wanted));
            if all[3].is_empty() {
                // Canvas writes the group `Team 1` as `team1`.
                all[2] = self.submissions.all(&table::key(wanted));
            }
            all
        })
    }

    fn share_a_submission(&self, students: &Students) -> bool {
        let places: BTreeSet<_> = students.iter().map(|&nth| self.students[nth].1).collect();
        places.len() == 1
    }

    fn nearest(&self, wanted: &str) -> String {
        let likeness = |name: &&String| strsim::jaro_winkler(name, wanted);
        let names = self.students.iter().map(|(name, _)| name);
        let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        nearest.map_or(String::new(), |name| format!("; the nearest is {name}"))
    }
}
