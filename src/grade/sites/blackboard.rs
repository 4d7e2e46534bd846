//! Blackboard: `Assignment_username_attempt_2026-09-14-23-10-05_original.ext`, and the Grade Center's file.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use chrono::NaiveDateTime;
use regex::{Captures, Regex};

use super::site::{Claim, Download, Owner, Site, pattern};
use crate::grade::column::{self, GradeColumn};
use crate::grade::directory::Directory;
use crate::grade::lateness::Unreadable;
use crate::grade::person::PersonColumns;
use crate::grade::table::{CsvRow, Table, key};
use crate::model::{CourseSite, SubmissionName};
use crate::text::show;

pub struct Blackboard;

/// The word `attempt` is in the site's language.
static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?<time>\d{4}(?:-\d\d){5})";
    let word = "(?i:attempt|poging|versuch|tentative|tentativa|tentativo|intento|försök|시도|확인)";
    pattern(&format!(
        r"^(?<head>.+?_.+?)_{word}_{time}(?:\.txt|_(?<file>.+))$"
    ))
});

/// `Homework 1 [Total Pts: 100 Score] |12345`
static HEADING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<title>.+?) *(?:\[[^\[\]:]*: *(?<scale>[^\[\]]*)\])? *\|\d+$"));

impl Site for Blackboard {
    fn kind(&self) -> Option<CourseSite> {
        Some(CourseSite::Blackboard)
    }

    fn name(&self) -> &'static str {
        "Blackboard"
    }

    fn owners(&self, download: &Download) -> Vec<Option<Owner>> {
        let entries = download.entries.iter();
        let found: Vec<_> = entries.map(|entry| ENTRY.captures(entry.name)).collect();
        let heads: Vec<_> = found.iter().flatten().map(|parts| &parts["head"]).collect();
        let start = start_of_usernames(&heads, download.roster);
        let owner = |parts: &Captures| {
            let time = NaiveDateTime::parse_from_str(&parts["time"], "%Y-%m-%d-%H-%M-%S");
            let file = parts.name("file").map(|file| file.as_str());
            Owner {
                name: parts["head"][start..].into(),
                id: parts["head"][start..].into(),
                original: file.unwrap_or_default().into(),
                time: Some(time.map_err(|_| Unreadable(parts["time"].into()))),
                // Typed text is in the receipt.
                typed: file.is_none(),
                is_receipt: file.is_none(),
                ..Owner::default()
            }
        };
        found
            .iter()
            .map(|parts| parts.as_ref().map(owner))
            .collect()
    }

    fn claim(&self, submission: &SubmissionName, roster: &Directory, _ids_agree: bool) -> Claim {
        match roster.by_site_id(CourseSite::Blackboard, &submission.id) {
            None => Claim::of_group(&submission.name, None, roster),
            owner => Claim::of(owner),
        }
    }

    fn is_roster(&self, header: &CsvRow, _rows: &[CsvRow]) -> bool {
        let has_grades = header.cells.iter().any(|cell| title(cell.trim()).is_some());
        let is_export = header.has_any(&["lastaccess"]) && header.has_any(&["availability"]);
        header.cells.len() > 1 && (has_grades || is_export)
    }

    /// In every language, the file starts with the last name, the first name and the username.
    fn person_columns(&self, table: &Table) -> PersonColumns {
        let mut columns = PersonColumns::by_headings(table);
        let username = table.column(&["username"]);
        if username.is_none() && columns.names.len() < 2 {
            columns.names = vec![1, 0];
        }
        columns.with_first_id(username.unwrap_or(2))
    }

    fn grade_column(&self, table: &Table, wanted: &str) -> Result<GradeColumn> {
        let place = column::find_existing(table, wanted, self.name(), title)?;
        let heading = table.header.cell(place);
        let scale = HEADING
            .captures(&heading)
            .and_then(|parts| parts.name("scale"));
        let Some(scale) = scale else {
            return GradeColumn::at(place, "");
        };
        // A column that shows percentages or letters reads an upload as such.
        match scale.as_str().split_once(' ') {
            Some((maximum, display)) if key(display) == "score" => {
                GradeColumn::at(place, &without_thousands(maximum))
            }
            _ => bail!(
                "the column `{}` does not take points; in Blackboard, set its primary display to Score, and download the grades in English",
                show(&heading)
            ),
        }
    }

    fn is_waiting_mark(&self, cell: &str) -> bool {
        ["needsgrading", "needsmarking", "inprogress"].contains(&key(cell).as_str())
    }

    fn upload_advice(&self) -> Option<&'static str> {
        Some("upload it in Blackboard's Grade Center, under Work Offline")
    }
}

fn title(heading: &str) -> Option<&str> {
    Some(HEADING.captures(heading)?.name("title")?.as_str())
}

/// The English heading writes a thousand as `1,000`.
fn without_thousands(maximum: &str) -> String {
    match maximum.split_once(',') {
        Some((_, rest)) if rest.len() >= 3 => maximum.replace(',', ""),
        _ => maximum.into(),
    }
}

/// An assignment's title and a username may both hold `_`. The title is what all `heads` share,
/// and the roster says how much of that it is.
fn start_of_usernames(heads: &[&str], roster: Option<&Directory>) -> usize {
    let first = heads.first().copied().unwrap_or_default();
    let starts = first.match_indices('_').map(|(at, _)| at + 1);
    let is_shared = |&start: &usize| heads.iter().all(|head| head.starts_with(&first[..start]));
    let starts: Vec<_> = starts.filter(is_shared).collect();
    let known = |start: usize| {
        let person = |head: &&str| roster?.by_site_id(CourseSite::Blackboard, &head[start..]);
        heads.iter().filter_map(person).count()
    };
    // Of equally good starts, this takes the one with the longest usernames.
    let best = starts.iter().rev().max_by_key(|&&start| known(start));
    let by_roster = best.filter(|&&start| known(start) > 0);
    by_roster.or(starts.last()).copied().unwrap_or(0)
}
