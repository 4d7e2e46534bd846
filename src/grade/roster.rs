//! The list of who should have handed something in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::table::{self, CsvRow, Table, key};
use crate::text::{show, show_path};

#[rustfmt::skip]
const IDS: &[&str] = &[
    "id", "studentid", "학번", "identifier", "식별자", "idnumber", "studentnumber", "sid", "userid",
    "sisuserid", "sisloginid", "githubusername", "username", "login", "아이디",
];
const NAMES: &[&str] = &["student", "name", "fullname", "studentname", "이름", "성명"];
const NAME_PARTS: &[&str] = &["firstname", "lastname", "surname"];
const GROUPS: &[&str] = &[
    "group",
    "groups",
    "groupname",
    "team",
    "gruppe",
    "groupe",
    "grupo",
    "모둠",
    "그룹",
];

pub struct Roster {
    pub path: PathBuf,
    pub(super) table: Table,
    pub(super) people: Vec<Person>,
    /// What Moodle's worksheet calls a participant, in the site's language.
    pub(super) participant: Option<String>,
    /// The columns that say who a row is.
    pub(super) identifying: Vec<usize>,
}

pub struct Person {
    pub row: CsvRow,
    pub name: String,
    /// One for each column of ids.
    pub ids: Vec<String>,
    pub group: String,
}

impl Person {
    pub fn id(&self) -> &str {
        self.ids
            .iter()
            .find(|id| !id.is_empty())
            .map_or("", String::as_str)
    }

    pub fn title(&self) -> &str {
        if self.name.is_empty() {
            self.id()
        } else {
            &self.name
        }
    }
}

/// `Participant 7`, `Teilnehmer/in7` or `참가자 7`, as its word and its number.
fn identifier(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &cell[word.len()..];
    let word = word.trim();
    let is_word = word.len() > 6 && !word.contains(|c: char| c.is_ascii_digit());
    (is_word && !number.is_empty()).then_some((word, number))
}

/// The word that all of `rows` start with, if they are those of Moodle's worksheet.
fn participant(rows: &[CsvRow]) -> Option<String> {
    let mut cells = rows
        .iter()
        .filter(|row| !row.is_blank())
        .map(|row| row.cell(0));
    let word = identifier(&cells.next()?)?.0.to_string();
    cells
        .all(|cell| identifier(&cell).is_some_and(|(own, _)| own == word))
        .then_some(word)
}

fn find_header(rows: &[CsvRow]) -> Option<usize> {
    let by_heading = rows
        .iter()
        .position(|row| row.has_any(IDS) || row.has_any(NAMES) || row.has_any(NAME_PARTS));
    // Moodle's headings are in the site's language, but its first column gives it away.
    let above_participants = |&nth: &usize| {
        rows[nth].cells.len() > 3
            && identifier(&rows[nth].cell(0)).is_none()
            && participant(&rows[nth + 1..]).is_some()
    };
    by_heading.or_else(|| (0..rows.len()).find(above_participants))
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let table = Table::read(
            path,
            find_header,
            "it has no header row; head one column `id` and another `name`",
        )?;
        let mut id_columns = table.columns(IDS);
        let mut name_columns = table.columns(NAMES);
        name_columns.truncate(1);
        if name_columns.is_empty() {
            name_columns = table.columns(NAME_PARTS);
        }
        let participant = if name_columns.contains(&0) {
            None
        } else {
            participant(&table.rows)
        };
        if participant.is_some() {
            id_columns.retain(|&column| column != 0);
            id_columns.insert(0, 0);
            // The name comes second, unless the marking is blind.
            let varies = |column| {
                table
                    .rows
                    .iter()
                    .any(|row| row.cell(column) != table.rows[0].cell(column))
            };
            let is_foreign =
                !table.header.has_any(&["status", "grade"]) || table.header.cell(0) != "Identifier";
            if name_columns.is_empty()
                && is_foreign
                && !id_columns.contains(&1)
                && (varies(1) || table.rows.len() == 1)
            {
                name_columns.push(1);
            }
        }
        let group_column = table.columns(GROUPS).first().copied();
        let mut people = Vec::new();
        for row in &table.rows {
            let mut ids: Vec<_> = id_columns
                .iter()
                .map(|&column| table::id(&row.cell(column)).to_string())
                .collect();
            if participant.is_some()
                && let Some((_, number)) = identifier(&row.cell(0))
            {
                // As it stands, it may be a login such as `student7`.
                let whole = std::mem::replace(&mut ids[0], number.into());
                ids.push(whole);
            }
            let names: Vec<_> = name_columns
                .iter()
                .map(|&column| row.cell(column))
                .collect();
            let group = group_column
                .map(|column| row.cell(column))
                .unwrap_or_default();
            let person = Person {
                row: row.clone(),
                name: names.join(" ").trim().into(),
                ids,
                group,
            };
            // Canvas puts a row of maximum points under its header, and a pasted table may end in a fence.
            let is_nobody = ["", "pointspossible"].contains(&key(person.title()).as_str())
                && (person.id().is_empty() || row.cells.len() < table.header.cells.len());
            if !is_nobody {
                people.push(person);
            }
        }
        check_ids(path, &people)?;
        let identifying = [
            id_columns,
            name_columns,
            table.columns(NAMES),
            table.columns(NAME_PARTS),
        ]
        .concat();
        Ok(Self {
            path: path.into(),
            table,
            people,
            participant,
            identifying,
        })
    }
}

fn check_ids(path: &Path, people: &[Person]) -> Result<()> {
    static ROUNDED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[0-9][.,][0-9]+[Ee]\+[0-9]+$").expect("a valid pattern"));
    let mut lines = HashMap::new();
    for person in people {
        let Some(id) = person.ids.first().filter(|id| !id.is_empty()) else {
            continue;
        };
        let line = person.row.line;
        let shown = show(id);
        if ROUNDED.is_match(id) {
            bail!(
                "{}, line {line}: a spreadsheet has rounded the id to {shown}; export it again, with that column as text",
                show_path(path)
            );
        }
        if let Some(twin) = lines.insert(id, line) {
            bail!(
                "{}: lines {twin} and {line} have the same id, {shown}; correct one",
                show_path(path)
            );
        }
    }
    Ok(())
}
