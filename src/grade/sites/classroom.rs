//! GitHub Classroom: a clone `assignment-username/` for each student.

use super::site::{Claim, Download, Owner, Site, TopEntry};
use crate::grade::directory::{Directory, only};
use crate::grade::person::PersonColumns;
use crate::grade::table::{CsvRow, Table};
use crate::model::{CourseSite, SubmissionName};

pub struct Classroom;

impl Site for Classroom {
    fn kind(&self) -> Option<CourseSite> {
        Some(CourseSite::Classroom)
    }

    fn name(&self) -> &'static str {
        "GitHub Classroom"
    }

    fn owners(&self, download: &Download) -> Vec<Option<Owner>> {
        let folders = download.entries.iter().filter(|entry| entry.is_folder);
        let folders: Vec<_> = folders.map(|entry| entry.name).collect();
        let prefix = prefix(&folders, download);
        let owner = |entry: &TopEntry| {
            let username = entry.name.strip_prefix(prefix?)?;
            entry.is_folder.then(|| Owner {
                name: username.into(),
                id: username.into(),
                ..Owner::default()
            })
        };
        download.entries.iter().map(owner).collect()
    }

    fn claim(&self, submission: &SubmissionName, roster: &Directory, _ids_agree: bool) -> Claim {
        let name = &submission.name;
        let by_username = roster.by_site_id(CourseSite::Classroom, name);
        // Only a roster with no usernames is searched by name: `jo-doe` need not be Jo Doe.
        let by_label = || match roster.site {
            Some(CourseSite::Classroom) => None,
            _ => only(&roster.by_label(name)),
        };
        match by_username.or_else(by_label) {
            None => Claim::of_group(name, None, roster),
            owner => Claim::of(owner),
        }
    }

    fn is_roster(&self, header: &CsvRow, _rows: &[CsvRow]) -> bool {
        header.has_any(&["githubusername"]) && header.has_any(&["githubid"])
    }

    fn person_columns(&self, table: &Table) -> PersonColumns {
        let username = table.column(&["githubusername"]).unwrap_or_default();
        PersonColumns::by_headings(table).with_first_id(username)
    }
}

/// The `assignment-` before each username.
fn prefix<'a>(folders: &[&'a str], download: &Download) -> Option<&'a str> {
    let first = folders.first()?;
    let prefixes = first.match_indices('-').map(|(at, _)| &first[..=at]);
    let is_shared = |prefix: &&str| folders.iter().all(|folder| folder.starts_with(prefix));
    let shared: Vec<_> = prefixes.filter(is_shared).collect();
    if let Some(roster) = download.roster {
        let known = |prefix: &str| {
            let usernames = folders.iter().map(|folder| &folder[prefix.len()..]);
            let people =
                usernames.filter_map(|name| roster.by_site_id(CourseSite::Classroom, name));
            people.count()
        };
        // Usernames may share their own start, as `cs-kim` and `cs-lee` do.
        let best = shared
            .iter()
            .rev()
            .copied()
            .max_by_key(|prefix| known(prefix));
        if let Some(prefix) = best
            && known(prefix) > 0
            && roster.site == Some(CourseSite::Classroom)
        {
            return Some(prefix);
        }
    }
    let prefix = *shared.last().filter(|_| folders.len() > 1)?;
    // Without that, `kim-minsu` and `kim-jiho`, or `student-1` and `student-2`, would lose their names.
    let names_work = ["hw", "assignment", "lab", "project"]
        .iter()
        .any(|word| prefix.to_lowercase().contains(word));
    let usernames = folders
        .iter()
        .any(|folder| folder[prefix.len()..].contains(char::is_alphabetic));
    (usernames && (download.has_clones || names_work)).then_some(prefix)
}
