//! Moodle: `Full Name_id_assignsubmission_file/`, and the grading worksheet in any language.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::site::{Claim, Download, Owner, Site, TopEntry, pattern};
use crate::grade::column::GradeColumn;
use crate::grade::directory::{Directory, is_same_name, only};
use crate::grade::lateness::{DAY_SECONDS, Timing, Unreadable, read_time};
use crate::grade::person::{HandInStatus, Person, PersonColumns};
use crate::grade::table::{CsvRow, Table, key};
use crate::model::{CourseSite, SubmissionName};
use crate::text::{name_words, show};

pub struct Moodle;

#[rustfmt::skip]
const STATUS: &[&str] = &["status", "statut", "estado", "estatus", "stato", "상태", "状态", "ステータス"];

impl Site for Moodle {
    fn kind(&self) -> Option<CourseSite> {
        Some(CourseSite::Moodle)
    }

    fn name(&self) -> &'static str {
        "Moodle"
    }

    fn owners(&self, download: &Download) -> Vec<Option<Owner>> {
        download.entries.iter().map(owner).collect()
    }

    fn has_texts_beside_files(&self) -> bool {
        true
    }

    /// Groups and participants are numbered apart, so a number counts only beside its participant's name.
    fn claim(&self, submission: &SubmissionName, roster: &Directory, ids_agree: bool) -> Claim {
        let name = &submission.name;
        let numbered = roster.by_site_id(CourseSite::Moodle, &submission.id);
        let is_named = |name: &str, nth: usize| {
            let person = &roster.people[nth];
            // Under blind marking, the name is the word for a participant.
            let mut words = person.ids.iter().filter_map(|id| identifier(id));
            let is_blind = words.any(|(word, _)| key(word) == key(name));
            is_blind || !person.name.is_empty() && is_same_name(&person.name, name)
        };
        let is_group = !roster.members_of(name).is_empty();
        // A group may have a participant's name, and by chance their number. Only the worksheet of a
        // group assignment has groups, so there the group decides.
        let is_surely_group = is_group && roster.site == self.kind();
        if let Some(person) = numbered.filter(|&nth| is_named(name, nth) && !is_surely_group) {
            return Claim::of(Some(person));
        }
        if is_group {
            return Claim::of_group(name, None, roster);
        }
        if !ids_agree && let Some(person) = only(&roster.by_name(name)) {
            return Claim::of(Some(person));
        }
        // Older releases put the group's name before a member's.
        for (at, _) in name.match_indices(['-', '_']) {
            let (group, member) = (&name[..at], &name[at + 1..]);
            if let Some(person) = numbered.filter(|&nth| is_named(member, nth)) {
                return Claim {
                    members: roster.members_of(group),
                    ..Claim::of(Some(person))
                };
            }
            let person = only(&roster.by_name(member));
            let is_member = person.is_some_and(|it| roster.members_of(group).contains(&it));
            if is_member || person.is_some() && name[at..].starts_with('_') {
                return Claim::of_group(group, person, roster);
            }
        }
        Claim::default()
    }

    fn feedback_zip(&self) -> Option<&'static str> {
        Some("moodle-feedback.zip")
    }

    /// Moodle finds the owner by the number, which must be the second part.
    fn feedback_name(&self, submission: &SubmissionName) -> Option<String> {
        let name = submission.name.replace(['_', '/', '\\'], " ");
        let id = &submission.id;
        (!id.is_empty()).then(|| format!("{name}_{id}_assignsubmission_file_feedback.html"))
    }

    fn is_roster(&self, header: &CsvRow, rows: &[CsvRow]) -> bool {
        let sheet = Worksheet::new(header, rows);
        let filled = rows.iter().filter(|row| !row.is_blank()).count();
        if 2 * sheet.participants.len() < filled.max(1) || identifier(&header.cell(0)).is_some() {
            return false;
        }
        // A teacher's own list may have logins such as `student7`.
        sheet.is_english && header.has_any(&["grade", "status", "fullname"])
            || sheet.maximum_column().is_some()
            || sheet.time_column().is_some() && header.has_any(STATUS)
    }

    fn person_columns(&self, table: &Table) -> PersonColumns {
        let sheet = Worksheet::new(&table.header, &table.rows);
        let mut columns = PersonColumns::by_headings(table).with_first_id(sheet.identifiers);
        // The name comes second, unless the marking is blind.
        let is_blind = sheet.is_english || table.column(STATUS) == Some(1);
        if columns.names.is_empty() && !is_blind && !columns.ids.contains(&1) {
            columns.names.push(1);
        }
        columns
    }

    fn people(&self, table: &Table) -> Vec<Person> {
        let sheet = Worksheet::new(&table.header, &table.rows);
        let status_column = table.column(STATUS);
        let time_column = sheet.time_column();
        let mut people = Vec::new();
        for mut person in self.person_columns(table).people(table) {
            let whole = person.ids[0].clone();
            let Some((_, number)) = identifier(&whole) else {
                continue;
            };
            person.ids[0] = number.into();
            person.ids.push(whole);
            let cell = |column: Option<usize>| column.map(|at| person.row.cell(at));
            let status = cell(status_column).unwrap_or_default();
            let time = cell(time_column).filter(|time| has_year(time));
            person.hand_in = hand_in_status(&status, time.is_some());
            person.timing = timing(&status, sheet.is_english);
            person.timing.handed_in = time.as_deref().map(read_time);
            people.push(person);
        }
        people
    }

    fn grade_column(&self, table: &Table, wanted: &str) -> Result<GradeColumn> {
        let sheet = Worksheet::new(&table.header, &table.rows);
        let maximum = sheet.maximum_column();
        let place = table
            .column(&["grade"])
            .or(maximum.and_then(|at| at.checked_sub(1)));
        let Some(place) = place.filter(|_| table.column(&["scale"]).is_none()) else {
            bail!(
                "this Moodle assignment is not graded in points; set its grade type to Point, and download the worksheet again"
            );
        };
        let heading = table.header.cell(place);
        if key(wanted) != "grade" && !name_words(&heading).starts_with(&name_words(wanted)) {
            bail!(
                "Moodle takes scores only from the column `{}`; give --fill Grade",
                show(heading)
            );
        }
        let maximum = maximum.and_then(|at| sheet.cells(at).find(|cell| !cell.is_empty()));
        GradeColumn::at(place, &maximum.unwrap_or_default())
    }

    fn upload_advice(&self) -> Option<&'static str> {
        Some(
            "upload it with Moodle's \"Upload grading worksheet\". Moodle skips a grade that it has changed since this worksheet's download, as after an earlier upload, unless you tick \"Allow updating records that have been modified more recently\"",
        )
    }
}

/// The name and the id are a participant's, or a group's. The default group has no id.
fn owner(entry: &TopEntry) -> Option<Owner> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(.+?)(?:_([0-9]+))?_assignsubmission_(file|onlinetext)_?(.*)$")
    });
    let parts = NAME.captures(entry.name)?;
    Some(Owner {
        name: parts[1].into(),
        id: parts.get(2).map_or("", |id| id.as_str()).into(),
        original: parts[4].into(),
        typed: &parts[3] == "onlinetext",
        ..Owner::default()
    })
}

/// `Participant 7`, `Teilnehmer/in7` or `참가자 7`, as its word and its number.
fn identifier(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &cell[word.len()..];
    let word = word.trim();
    let is_word = word.len() > 6 && !word.contains(|c: char| c.is_ascii_digit());
    (is_word && !number.is_empty()).then_some((word, number))
}

/// A grading worksheet. Outside English, its columns are known by what they hold.
struct Worksheet<'a> {
    header: &'a CsvRow,
    is_english: bool,
    /// The column of `Participant 7`.
    identifiers: usize,
    /// Without a row of totals, or any other that somebody added.
    participants: Vec<&'a CsvRow>,
}

impl<'a> Worksheet<'a> {
    fn new(header: &'a CsvRow, rows: &'a [CsvRow]) -> Self {
        let english = header.position(&["identifier"]);
        let identifiers = english.unwrap_or(0);
        let word = |row: &CsvRow| Some(identifier(&row.cell(identifiers))?.0.to_string());
        let first = rows.iter().find_map(word);
        let participants = rows
            .iter()
            .filter(|row| first.is_some() && word(row) == first);
        Self {
            header,
            is_english: english.is_some(),
            identifiers,
            participants: participants.collect(),
        }
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = String> {
        self.participants.iter().map(move |row| row.cell(column))
    }

    /// It follows the grade's column, and has the same number in every row.
    fn maximum_column(&self) -> Option<usize> {
        static DECIMALS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9]+[.,][0-9]{2,}$"));
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9]+([.,][0-9]+)?$"));
        if self.is_english {
            return self.header.position(&["maximumgrade"]);
        }
        // A spreadsheet drops the decimals, and then only the worksheet's times vouch for the column.
        let time = self.time_column();
        let number = if time.is_some() { &NUMBER } else { &DECIMALS };
        let is_constant = |&at: &usize| {
            let first = self.cells(at).next().unwrap_or_default();
            number.is_match(&first) && self.cells(at).all(|cell| cell == first)
        };
        // A class may all have the same grade, so the last such column is the maximum.
        (2..time.unwrap_or(self.header.cells.len())).rfind(is_constant)
    }

    /// "Last modified (submission)": the first column whose cells are all a time or a dash.
    fn time_column(&self) -> Option<usize> {
        if self.is_english {
            return self.header.position(&["lastmodifiedsubmission"]);
        }
        let status = self.header.position(STATUS);
        let is_time = |cell: String| cell.trim_start_matches('\'') == "-" || has_year(&cell);
        let mut columns = 2..self.header.cells.len();
        columns.find(|&at| Some(at) != status && self.cells(at).all(is_time))
    }
}

fn has_year(cell: &str) -> bool {
    static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"20[0-9]{2}.*[0-9][:.][0-9]{2}"));
    TIME.is_match(cell)
}

fn hand_in_status(status: &str, has_time: bool) -> HandInStatus {
    #[rustfmt::skip]
    const DRAFTS: &[&str] = &["draft", "entwurf", "brouillon", "borrador", "bozza", "rascunho", "concept", "초안", "草稿", "下書き"];
    let status = key(status);
    if DRAFTS.iter().any(|word| status.starts_with(word)) {
        HandInStatus::Draft
    } else if has_time || status.starts_with("submitted") || status.starts_with("reopened") {
        HandInStatus::Submitted
    } else if status.contains("extensiongranted") && !status.contains("overdue") {
        HandInStatus::StillToCome
    } else {
        HandInStatus::NothingKnown
    }
}

/// `Submitted for grading - 2 days 3 hours late`. Moodle counts from the student's extension, if there is one.
fn timing(status: &str, is_english: bool) -> Timing {
    static LATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)((?:[0-9]+ [a-z]+ )*)\blate\b"));
    static SPAN: LazyLock<Regex> = LazyLock::new(|| pattern("([0-9]+) ([a-z]+)"));
    if !is_english {
        // Only lateness and extensions put numbers in a status.
        let has_number = status.contains(|letter: char| letter.is_ascii_digit());
        return Timing {
            handed_in: None,
            days_late: has_number.then(|| Err(Unreadable(status.into()))),
            has_extension: has_number,
        };
    }
    let days = |text: &str| {
        // However little, it is late.
        let mut seconds: f64 = 0.0;
        for span in SPAN.captures_iter(text) {
            let unit = match span[2].trim_end_matches('s') {
                "year" => 365.0 * DAY_SECONDS,
                "day" => DAY_SECONDS,
                "hour" => 3600.0,
                "min" => 60.0,
                _ => 1.0,
            };
            seconds += unit * span[1].parse::<f64>().unwrap_or_default();
        }
        seconds.max(1.0) / DAY_SECONDS
    };
    Timing {
        handed_in: None,
        days_late: LATE.captures(status).map(|late| Ok(days(&late[1]))),
        has_extension: key(status).contains("extensiongranted"),
    }
}
