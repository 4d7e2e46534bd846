//! Says whose each submission is. Where it could be two people's, it is neither's.

use std::collections::{BTreeSet, HashMap};

use super::roster::{Person, Roster};
use super::submission::Submission;
use super::table::key;
use crate::model::{CourseSite, Status, Student};
use crate::text::words;
use crate::text::{nfc, show, show_name, show_path};

pub struct Matches {
    /// For each person on the roster, the place of their work.
    pub work: Vec<Option<usize>>,
    /// The places of work whose owners are not all known, each with the reason.
    pub doubts: Vec<(usize, &'static str)>,
}

/// Who a submission's name points to.
#[derive(Default)]
struct NameMatch {
    owner: Option<usize>,
    members: Vec<usize>,
    doubt: Option<&'static str>,
}

const UNMATCHED: &str = "does not fit exactly one row";
const GROUP: &str = "may be a group's work, and its other members are not marked in any row";

/// The people who go by each key.
#[derive(Default)]
struct PeopleByKey(HashMap<String, BTreeSet<usize>>);

impl PeopleByKey {
    fn add(&mut self, key: String, person: usize) {
        if !key.is_empty() {
            self.0.entry(key).or_default().insert(person);
        }
    }

    fn all(&self, key: &str) -> BTreeSet<usize> {
        self.0.get(key).cloned().unwrap_or_default()
    }
}

fn only(people: &BTreeSet<usize>) -> Option<usize> {
    if people.len() == 1 {
        people.first().copied()
    } else {
        None
    }
}

/// Excel drops an id's leading zeros.
fn bare(id: &str) -> String {
    id.trim_start_matches('0').to_lowercase()
}

struct Directory<'a> {
    roster: &'a Roster,
    /// One for each column of ids.
    ids: Vec<PeopleByKey>,
    bare_ids: PeopleByKey,
    names: PeopleByKey,
    groups: PeopleByKey,
}

impl<'a> Directory<'a> {
    fn new(roster: &'a Roster) -> Self {
        let (ids, bare_ids, names, groups) = Default::default();
        let mut directory = Self {
            roster,
            ids,
            bare_ids,
            names,
            groups,
        };
        for (nth, person) in roster.people.iter().enumerate() {
            for (column, id) in person.ids.iter().enumerate() {
                if directory.ids.len() == column {
                    directory.ids.push(PeopleByKey::default());
                }
                directory.ids[column].add(id.clone(), nth);
                directory.bare_ids.add(bare(id), nth);
            }
            directory.names.add(key(&person.name), nth);
            directory.groups.add(key(&person.group), nth);
        }
        directory
    }

    /// A site's own id is in the first column that has it.
    fn by_id(&self, id: &str) -> Option<usize> {
        self.ids
            .iter()
            .find_map(|column| only(&column.all(id)))
            .or_else(|| only(&self.bare_ids.all(&bare(id))))
    }

    /// Everyone whom a plain name could mean: as an id, by a long number in it, or as a name.
    fn by_name(&self, name: &str) -> BTreeSet<usize> {
        let with_id = |id: &str| {
            let exactly: BTreeSet<_> = self.ids.iter().flat_map(|column| column.all(id)).collect();
            if exactly.is_empty() {
                self.bare_ids.all(&bare(id))
            } else {
                exactly
            }
        };
        let mut people = with_id(name);
        people.extend(self.names.all(&key(name)));
        for word in words(name)
            .iter()
            .filter(|word| word.len() > 3 && word.starts_with(char::is_numeric))
        {
            people.extend(with_id(word));
        }
        people
    }

    /// With `ids_agree`, the roster has the site's ids, so a student with another id is somebody else.
    fn claim(&self, name: &str, student: &Student, ids_agree: bool) -> NameMatch {
        let by_id = self.by_id(&student.id);
        let by_name = || {
            if student.id.is_empty() || !ids_agree {
                only(&self.by_name(name))
            } else {
                None
            }
        };
        let owner = match (student.site, by_id) {
            (Some(CourseSite::Moodle), _) => return self.moodle_claim(name, by_id, by_name()),
            (Some(CourseSite::Canvas), Some(person))
                if !is_spelt_from(name, &self.roster.people[person]) =>
            {
                // Canvas names a group's work after the group, with one member's id.
                let is_someone_else = !self.names.all(&key(name)).is_empty();
                return self.group_claim(name, if is_someone_else { None } else { by_id });
            }
            _ => by_id.or_else(by_name),
        };
        NameMatch {
            owner,
            ..NameMatch::default()
        }
    }

    /// Groups and participants are numbered apart, so an id counts only beside its participant's name.
    fn moodle_claim(&self, name: &str, by_id: Option<usize>, by_name: Option<usize>) -> NameMatch {
        let is_blind = self
            .roster
            .participant
            .as_ref()
            .is_some_and(|word| key(word) == key(name));
        let is_named = |&person: &usize| {
            let (mut given, mut own) = (words(name), words(&self.roster.people[person].name));
            given.sort();
            own.sort();
            is_blind || given == own
        };
        if let Some(owner) = by_id.filter(is_named).or(by_name) {
            return NameMatch {
                owner: Some(owner),
                ..NameMatch::default()
            };
        }
        // Some releases put the group's name before a member's.
        let (group, member) = name.split_once('_').unwrap_or((name, ""));
        self.group_claim(group, only(&self.names.all(&key(member))))
    }

    fn group_claim(&self, group: &str, owner: Option<usize>) -> NameMatch {
        let members = Vec::from_iter(self.groups.all(&key(group)));
        let doubt = (members.is_empty() && owner.is_some()).then_some(GROUP);
        NameMatch {
            owner,
            members,
            doubt,
        }
    }
}

/// Canvas runs a person's names together, in an order of its own.
fn is_spelt_from(name: &str, person: &Person) -> bool {
    let mut parts = words(&person.name);
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    let rest = parts
        .iter()
        .fold(key(name), |rest, part| rest.replacen(part, "", 1));
    parts.is_empty() || rest.is_empty()
}

impl Roster {
    /// `work` has each submission's name and student. Those that are `missing` stand for a row already.
    pub(super) fn identify(&self, work: &[(&str, &Student)]) -> Matches {
        let directory = Directory::new(self);
        let handed_in = || {
            work.iter()
                .enumerate()
                .filter(|(_, (_, student))| !student.is_absent())
        };
        let has_own_id = |name: &str, student: &Student| {
            let person = directory.by_id(&student.id);
            person.is_some_and(|person| {
                student.site.is_some() && is_spelt_from(name, &self.people[person])
            })
        };
        let ids_agree =
            handed_in().any(|(_, (name, student))| has_own_id(plain(name, student), student));
        let claims: Vec<_> = handed_in()
            .map(|(nth, (name, student))| {
                (
                    nth,
                    directory.claim(&nfc(plain(name, student)), student, ids_agree),
                )
            })
            .collect();
        // A person's own work beats their group's.
        let (mut own, mut shared) = (
            vec![Vec::new(); self.people.len()],
            vec![Vec::new(); self.people.len()],
        );
        for (nth, claim) in &claims {
            claim
                .owner
                .iter()
                .for_each(|&person| own[person].push(*nth));
            claim
                .members
                .iter()
                .for_each(|&person| shared[person].push(*nth));
        }
        let candidates = own
            .into_iter()
            .zip(shared)
            .map(|(own, shared)| if own.is_empty() { shared } else { own });
        let places: Vec<_> = candidates
            .map(|places| {
                if let [only] = places[..] {
                    Some(only)
                } else {
                    None
                }
            })
            .collect();
        let used: BTreeSet<_> = places.iter().flatten().collect();
        let doubt = |(nth, claim): &(usize, NameMatch)| {
            Some((
                *nth,
                if used.contains(nth) {
                    claim.doubt?
                } else {
                    UNMATCHED
                },
            ))
        };
        Matches {
            doubts: claims.iter().filter_map(doubt).collect(),
            work: places,
        }
    }

    /// Adds those who handed in nothing, and warns of work that fits nobody.
    pub fn add_missing_students(&self, submissions: &mut Vec<Submission>) -> Vec<String> {
        let work: Vec<_> = submissions
            .iter()
            .map(|one| (one.name.as_str(), &one.student))
            .collect();
        let Matches { work, doubts } = self.identify(&work);
        let warning = |&(nth, doubt): &(usize, &str)| {
            format!(
                "{} {doubt} of {}, and is graded all the same",
                submissions[nth].name,
                show_path(&self.path)
            )
        };
        let warnings = doubts.iter().map(warning).collect();
        for (nth, doubt) in doubts {
            submissions[nth].student.unmatched = Some(format!("{doubt} of the roster"));
        }
        for (person, place) in self.people.iter().zip(work) {
            let id = show(person.id());
            match place.map(|place| &mut submissions[place].student) {
                Some(student) if student.id.is_empty() && student.site.is_none() => student.id = id,
                Some(_) => {}
                None => {
                    let reason = Student::ABSENCE.into();
                    let student = Student {
                        id,
                        status: Status::Missing,
                        reason,
                        ..Student::default()
                    };
                    submissions.push(Submission {
                        name: show_name(person.title()),
                        student,
                        ..Submission::default()
                    });
                }
            }
        }
        warnings
    }
}

/// Without the id that tells namesakes apart in the gradebook.
pub fn plain<'n>(name: &'n str, student: &Student) -> &'n str {
    name.strip_suffix(&format!(" ({})", student.id))
        .unwrap_or(name)
}
