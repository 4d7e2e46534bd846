//! Reads the names that course sites give to students' work.

use std::sync::LazyLock;

use regex::Regex;

/// Whose an entry at the top of an export is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Owner {
    pub name: String,
    /// The site's id, if the name has one.
    pub id: String,
    pub late: bool,
    /// What the student called the entry. It is empty for a folder that stands for the student.
    pub original: String,
    /// Canvas renames a file that is handed in again.
    pub renumbered: bool,
}

/// `problems` are the suites' names, which may end a plain file's name: `kim_forest.py`.
pub fn owner(entry: &str, is_folder: bool, problems: &[&str]) -> Owner {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"^(.+)_([0-9]+)_assignsubmission_(?:file|onlinetext)_?(.*)$",
            r"^(.+?)_(LATE_|late_)?([0-9]+)_[0-9]+_(.+)$",
        ]
        .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    if let Some(moodle) = PATTERNS[0].captures(entry) {
        return Owner {
            name: moodle[1].into(),
            id: moodle[2].into(),
            original: moodle[3].into(),
            ..Owner::default()
        };
    }
    if let Some(canvas) = PATTERNS[1].captures(entry) {
        let (name, id, original) = (canvas[1].into(), canvas[3].into(), canvas[4].into());
        return Owner {
            name,
            id,
            late: canvas.get(2).is_some(),
            original,
            renumbered: true,
        };
    }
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
    let name = problems
        .iter()
        .filter(|_| problems.len() > 1)
        .filter_map(without)
        .min_by_key(|name| name.len());
    Owner {
        name: name.unwrap_or(stem).into(),
        original: entry.into(),
        ..Owner::default()
    }
}

/// `Main-1.java` as `Main.java`.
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
        .all(|folder| folder[prefix.len()..].contains(char::is_alphabetic));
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
