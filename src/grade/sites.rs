//! Reads the names that course sites give to students' work.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::CourseSite;

/// Whose an entry at the top of an export is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Owner {
    pub name: String,
    /// The site's id, if the name has one.
    pub id: String,
    pub late: bool,
    /// What the student called the entry. It is empty for a folder that stands for the student.
    pub original: String,
    pub site: Option<CourseSite>,
    /// It is a text or a link that was typed into the site, not a file.
    pub typed: bool,
}

/// `problems` are the suites' names, which may end a plain file's name: `kim_forest.py`.
pub fn owner(entry: &str, is_folder: bool, problems: &[&str]) -> Owner {
    if let Some(owner) = moodle(entry) {
        return owner;
    }
    match canvas(entry) {
        Some(owner) if !is_numbered_assignment(&owner, problems) => owner,
        _ => plain_owner(entry, is_folder, problems),
    }
}

/// In `hw_1_20231234_kim.py`, what stands where Canvas puts a student is the assignment.
fn is_numbered_assignment(owner: &Owner, problems: &[&str]) -> bool {
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "hw", "homework", "assignment", "lab", "project", "pa", "ex", "exercise", "problem", "task",
        "quiz", "exam", "week", "과제", "실습",
    ];
    let name = owner.name.to_lowercase();
    let last_word = name.rsplit(['_', '-', ' ']).next().unwrap_or_default();
    has_small_id(owner) && (WORDS.contains(&last_word) || problems.contains(&name.as_str()))
}

fn has_small_id(owner: &Owner) -> bool {
    matches!(owner.id.len(), 1 | 2) && !owner.late && !owner.typed
}

/// Whether the entries follow a teacher's scheme such as `sort_1_20231234_kim.py`: read as Canvas's
/// names, the whole class would be one student, whose id is tiny beside the ids of their files.
pub fn is_one_scheme<'a>(entries: impl Iterator<Item = &'a str>) -> bool {
    let mut names = HashSet::new();
    let mut student_numbers = HashSet::new();
    for entry in entries {
        if moodle(entry).is_some() {
            return false;
        }
        let Some(owner) = canvas(entry) else { continue };
        let before_file = entry.strip_suffix(&owner.original).unwrap_or_default();
        let number = before_file.rsplit('_').nth(1).unwrap_or_default();
        if !has_small_id(&owner) || number.len() < 6 {
            return false;
        }
        names.insert(owner.name.to_lowercase());
        student_numbers.insert(number);
    }
    names.len() == 1 && student_numbers.len() > 1
}

/// The owner of an entry that no site has named.
pub fn plain_owner(entry: &str, is_folder: bool, problems: &[&str]) -> Owner {
    if is_folder {
        return Owner {
            name: entry.into(),
            ..Owner::default()
        };
    }
    let stem = entry.rsplit_once('.').map_or(entry, |(stem, _)| stem);
    let without = |problem: &&str| {
        stem.strip_suffix(*problem)?
            .strip_suffix(['_', '-', ' ', '.'])
            .filter(|name| !name.is_empty())
    };
    let endings = if problems.len() > 1 { problems } else { &[] };
    let name = endings
        .iter()
        .filter_map(without)
        .min_by_key(|name| name.len());
    Owner {
        name: name.unwrap_or(stem).into(),
        original: entry.into(),
        ..Owner::default()
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// The name and the id are a participant's, or a group's. The default group has no id.
fn moodle(entry: &str) -> Option<Owner> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(.+?)(?:_([0-9]+))?_assignsubmission_(file|onlinetext)_?(.*)$")
    });
    let parts = NAME.captures(entry)?;
    Some(Owner {
        name: parts[1].into(),
        id: parts.get(2).map_or("", |id| id.as_str()).into(),
        late: false,
        original: parts[4].into(),
        site: Some(CourseSite::Moodle),
        typed: &parts[3] == "onlinetext",
    })
}

/// A group's name comes with the id of one member, and anonymous work with a code in place of both.
fn canvas(entry: &str) -> Option<Owner> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let anonymous = "(?<early>LATE_|late_)?(?<code>anon_[0-9A-Za-z]{5})";
        let named = "(?<name>.+?)_(?<late>LATE_|late_)?(?<id>[0-9]+)";
        pattern(&format!(
            r"^(?:{anonymous}|{named})_(?:[0-9]+_(?<file>.+)|(?<typed>(?:text|link)\.html))$"
        ))
    });
    let parts = NAME.captures(entry)?;
    let part = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| parts.name(name))
            .map(|part| part.as_str().to_string())
    };
    Some(Owner {
        name: part(&["code", "name"])?,
        id: part(&["id"]).unwrap_or_default(),
        late: part(&["early", "late"]).is_some(),
        original: part(&["file", "typed"])?,
        site: Some(CourseSite::Canvas),
        typed: part(&["typed"]).is_some(),
    })
}

/// `Main-1.java` as `Main.java`: Canvas renames a file that is handed in again.
pub fn unnumbered(name: &str) -> Option<String> {
    let (stem, extension) = name.rsplit_once('.')?;
    let (stem, number) = stem.rsplit_once('-')?;
    (number.parse::<u8>().is_ok() && !stem.is_empty()).then(|| format!("{stem}.{extension}"))
}

/// The `assignment-` that GitHub Classroom puts before each clone's username.
pub fn classroom_prefix<'a>(folders: &[&'a str], are_clones: bool) -> Option<&'a str> {
    let (first, others) = folders
        .split_first()
        .filter(|(_, others)| !others.is_empty())?;
    let prefixes = first.match_indices('-').map(|(at, _)| &first[..=at]);
    let prefix = prefixes
        .rev()
        .find(|prefix| others.iter().all(|other| other.starts_with(prefix)))?;
    // Without that, `kim-minsu` and `kim-jiho`, or `student-1` and `student-2`, would lose their names.
    let names_work = ["hw", "assignment", "lab", "project"]
        .iter()
        .any(|word| prefix.to_lowercase().contains(word));
    let usernames = folders
        .iter()
        .any(|folder| folder[prefix.len()..].contains(char::is_alphabetic));
    (usernames && (are_clones || names_work)).then_some(prefix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_of_a_sites_name_are_read_back() {
        let names = proptest::sample::select(&["kim", "김 민수", "o'neil_jr", "a-b.c"][..]);
        let originals =
            proptest::sample::select(&["Main-1.java", "hw_1_2_final.py", "sol (1).cpp"][..]);
        proptest::proptest!(crate::testing::seeded(500), |(name in names, original in originals, id in "0[0-9]{1,10}", late: bool)| {
            let canvas =
                owner(&format!("{name}_{}{id}_77_{original}", if late { "LATE_" } else { "" }), false, &[]);
            assert_eq!(
                (&*canvas.name, &canvas.id, canvas.late, &*canvas.original),
                (name, &id, late, original)
            );
            let moodle = owner(&format!("{name}_{id}_assignsubmission_file_{original}"), false, &[]);
            assert_eq!((&*moodle.name, &moodle.id, &*moodle.original), (name, &id, original));
        });
    }
}
