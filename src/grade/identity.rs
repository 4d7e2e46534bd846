//! Gives each student one identity, from the download, the roster and the overrides.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::export::Exported;
use super::lateness::Timing;
use super::matching::Doubt;
use super::person::{HandInStatus, Person};
use super::roster::Roster;
use super::sites::Owner;
use super::submission::Submission;
use super::table::key;
use crate::model::{Status, Student, SubmissionName};
use crate::text::{natural, show, show_name};

/// One student for each name in the download. Namesakes are told apart by their ids.
pub fn named_as_in_download(exported: &[Exported]) -> Vec<Submission> {
    let mut uses = HashMap::new();
    for one in exported {
        *uses.entry(&one.owner.name).or_insert(0) += 1;
    }
    let mut submissions = Vec::new();
    for (
        place,
        Exported {
            owner, top_names, ..
        },
    ) in exported.iter().enumerate()
    {
        let Owner {
            name, id, file_id, ..
        } = owner;
        let mut key = show_name(name);
        if uses[name] > 1 && !id.is_empty() {
            key += &format!(" ({})", show(id));
        }
        let student = Student {
            id: show(id),
            site: owner.site,
            submission: Some(SubmissionName {
                name: show_name(name),
                id: show(id),
                file_id: file_id.clone(),
                entries: top_names.iter().map(|name| show_name(name)).collect(),
            }),
            ..Student::default()
        };
        submissions.push(Submission {
            name: key.clone(),
            key,
            student,
            place: Some(place),
            ..Submission::default()
        });
    }
    submissions
}

/// A person on the roster, as long as no submission is theirs.
fn enrolled(person: &Person, name: &str) -> Submission {
    let mut student = Student {
        id: show(person.id()),
        on_roster: true,
        status: Status::Missing,
        reason: Student::ABSENCE.into(),
        ..Student::default()
    };
    if person.hand_in == HandInStatus::StillToCome {
        student.reason = "nothing was handed in yet, and their extension is still open".into();
    } else if person.hand_in != HandInStatus::NothingKnown {
        student.reason = "the roster shows a submission, but the download has none".into();
    }
    Submission {
        name: name.into(),
        key: name.into(),
        student,
        other_ids: person.ids.iter().map(show).collect(),
        timing: person.timing.clone(),
        hand_in: person.hand_in,
        ..Submission::default()
    }
}

impl Submission {
    /// Keeps who the student is, and takes all that is known of `source`'s files.
    fn take_submission(&mut self, source: &Self) {
        self.key.clone_from(&source.key);
        self.place = source.place;
        self.files = source.files.clone();
        let mut student = source.student.clone();
        student.id.clone_from(&self.student.id);
        student.page.clone_from(&self.student.page);
        student.on_roster = self.student.on_roster;
        self.student = student;
        let by_roster = std::mem::take(&mut self.timing);
        self.timing = Timing {
            handed_in: source.timing.handed_in.clone().or(by_roster.handed_in),
            days_late: source.timing.days_late.clone().or(by_roster.days_late),
            has_extension: by_roster.has_extension,
        };
    }
}

/// Makes one student of each person on the roster and their submission.
pub fn identify(students: &mut Vec<Submission>, roster: &Roster) {
    let mut downloads = std::mem::take(students);
    let name_of = |one: &Submission| {
        let name = one.student.submission.clone();
        (one.student.site, name.unwrap_or_default())
    };
    let matches = roster.identify(&Vec::from_iter(downloads.iter().map(name_of)));
    for (download, doubt) in downloads.iter_mut().zip(&matches.doubts) {
        download.student.unmatched = doubt.as_ref().map(Doubt::to_string);
    }
    let names = roster.names();
    // By group, a member who has a submission. It may be meant for all of them.
    let mut handed_in_by = HashMap::new();
    for ((person, name), place) in roster.people().iter().zip(&names).zip(&matches.places) {
        if place.is_some() && !key(&person.group).is_empty() {
            handed_in_by.entry(key(&person.group)).or_insert(name);
        }
    }
    for ((person, name), place) in roster.people().iter().zip(&names).zip(&matches.places) {
        let mut student = enrolled(person, name);
        if let Some(place) = *place {
            student.take_submission(&downloads[place]);
        } else if person.hand_in == HandInStatus::NothingKnown
            && let Some(mate) = handed_in_by.get(&key(&person.group))
        {
            student.hand_in = HandInStatus::MaybeByGroup;
            student.student.reason = format!(
                "{mate} of their group has handed in; give them that `submission` in the overrides, or a `score` of 0"
            );
        }
        students.push(student);
    }
    let used: HashSet<_> = matches.places.iter().flatten().collect();
    let names: HashSet<_> = names.iter().collect();
    for (place, mut download) in downloads.into_iter().enumerate() {
        if !used.contains(&place) {
            if names.contains(&download.name) {
                download.name += " (not matched)";
            }
            students.push(download);
        }
    }
}

/// Gives submissions to the students whom the overrides name. Each pair is a student and a submission's holder.
pub fn assign(students: &mut Vec<Submission>, pairs: &[(usize, usize)]) {
    let sources = pairs.iter().map(|&(_, holder)| &students[holder]);
    let sources: Vec<_> = sources.cloned().collect();
    for (&(student, _), source) in pairs.iter().zip(&sources) {
        students[student].take_submission(source);
    }
    let settled: HashSet<_> = sources.iter().map(|source| source.place).collect();
    students.retain_mut(|one| {
        if settled.contains(&one.place) {
            one.student.unmatched = None;
        }
        one.student.on_roster || !settled.contains(&one.place)
    });
}

/// Sorts the class, and gives each student a page that no other has.
pub fn sort_and_name_pages(all: &mut [Submission]) {
    all.sort_by(|a, b| natural(&a.name, &b.name));
    // Names that differ only in case are one file on Windows and macOS.
    let mut uses = BTreeMap::new();
    for one in all.iter() {
        *uses.entry(page_name(&one.name).to_lowercase()).or_insert(0) += 1;
    }
    for one in all {
        let mut page = page_name(&one.name);
        if uses[&page.to_lowercase()] > 1 {
            page += &format!("-{:.8}", blake3::hash(one.name.as_bytes()).to_hex());
        }
        one.student.page = crate::text::file_name(&page).into();
    }
}

/// A student's name, cut short and with `_` for each character that a file name should not have.
fn page_name(name: &str) -> String {
    let short: String = name.chars().take(60).collect();
    short.replace(
        |letter: char| !letter.is_alphanumeric() && letter != '-',
        "_",
    )
}
