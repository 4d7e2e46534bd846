//! Finds a roster's people by id, by name and by group. Where a key could mean two, it means neither.

use std::collections::{BTreeSet, HashMap};

use super::person::Person;
use super::table::key;
use crate::model::CourseSite;
use crate::text::{name_words, words};

/// Places in the roster.
pub type People = BTreeSet<usize>;

/// The people who go by each key.
#[derive(Default)]
struct PeopleByKey(HashMap<String, People>);

impl PeopleByKey {
    fn add(&mut self, key: String, person: usize) {
        if !key.is_empty() {
            self.0.entry(key).or_default().insert(person);
        }
    }

    fn all(&self, key: &str) -> People {
        self.0.get(key).cloned().unwrap_or_default()
    }
}

pub fn only(people: &People) -> Option<usize> {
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

/// A name's words run together, starting from each of them: sites differ in where the family name goes.
fn spellings(name: &str) -> Vec<String> {
    let mut words = name_words(name);
    let mut all = Vec::new();
    for _ in 0..words.len().min(8) {
        all.push(words.concat());
        words.rotate_left(1);
    }
    all
}

/// Whether two spellings of a name differ only in order, case, accents and punctuation.
pub fn is_same_name(one: &str, other: &str) -> bool {
    let sorted = |name| BTreeSet::from_iter(name_words(name));
    spellings(one).contains(&name_words(other).concat()) || sorted(one) == sorted(other)
}

#[derive(Default)]
pub struct Directory {
    pub people: Vec<Person>,
    /// The site that exported the roster.
    pub site: Option<CourseSite>,
    /// One for each column of ids.
    ids: Vec<PeopleByKey>,
    bare_ids: Vec<PeopleByKey>,
    names: PeopleByKey,
    spellings: PeopleByKey,
    family_names: PeopleByKey,
    groups: PeopleByKey,
}

impl Directory {
    pub fn new(people: Vec<Person>, site: Option<CourseSite>) -> Self {
        let mut directory = Self::default();
        for (nth, person) in people.iter().enumerate() {
            for (column, id) in person.ids.iter().enumerate() {
                if directory.ids.len() == column {
                    directory.ids.push(PeopleByKey::default());
                    directory.bare_ids.push(PeopleByKey::default());
                }
                directory.ids[column].add(id.clone(), nth);
                directory.bare_ids[column].add(bare(id), nth);
            }
            directory.names.add(key(&person.name), nth);
            for spelling in spellings(&person.name) {
                directory.spellings.add(spelling, nth);
            }
            if let Some((family, _)) = person.name.split_once(',') {
                directory.family_names.add(name_words(family).concat(), nth);
            }
            directory.groups.add(key(&person.group), nth);
        }
        Self {
            people,
            site,
            ..directory
        }
    }

    /// The person with an id of `site`. On that site's own roster, no other column of ids counts.
    pub fn by_site_id(&self, site: CourseSite, id: &str) -> Option<usize> {
        let columns = if self.site == Some(site) {
            1
        } else {
            self.ids.len()
        };
        let exact = self.ids.iter().take(columns).map(|column| column.all(id));
        let loose = self.bare_ids.iter().take(columns);
        let mut found = exact.chain(loose.map(|column| column.all(&bare(id))));
        only(&found.find(|people| !people.is_empty())?)
    }

    fn by_any_id(&self, id: &str) -> People {
        let exact: People = self.ids.iter().flat_map(|column| column.all(id)).collect();
        if !exact.is_empty() {
            return exact;
        }
        let columns = self.bare_ids.iter();
        columns.flat_map(|column| column.all(&bare(id))).collect()
    }

    /// Everyone with this name, in any order of its words and with any accents.
    pub fn by_name(&self, name: &str) -> People {
        self.spellings.all(&name_words(name).concat())
    }

    /// Everyone whom the name of a file or a folder could mean: as an id, by a long number in it, or as a name.
    pub fn by_label(&self, label: &str) -> People {
        let mut people = self.names.all(&key(label));
        if people.is_empty() {
            people = self.by_name(label);
        }
        people.extend(self.by_any_id(label));
        for word in words(label) {
            if word.len() > 3 && word.starts_with(char::is_numeric) {
                people.extend(self.by_any_id(&word));
            }
        }
        // A pair's file may have one id and both names.
        if let Some(owner) = only(&people) {
            let own_words = name_words(&self.people[owner].name);
            let label = name_words(label);
            let runs = (2..=4).flat_map(|len| label.windows(len));
            for run in runs.filter(|run| !run.iter().any(|word| own_words.contains(word))) {
                people.extend(self.spellings.all(&run.concat()));
            }
        }
        people
    }

    /// Only a roster that writes `Family, Given` shows family names.
    pub fn is_family_name(&self, letters: &str) -> bool {
        self.family_names.0.contains_key(letters)
    }

    pub fn members_of(&self, group: &str) -> People {
        self.groups.all(&key(group))
    }
}
