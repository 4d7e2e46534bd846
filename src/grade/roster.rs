//! The list of who should have handed something in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::directory::Directory;
use super::person::{self, Person};
use super::sites::{self, Site};
use super::table::{CsvRow, Table};
use crate::text::{show, show_name, show_path};

pub struct Roster {
    pub path: PathBuf,
    pub(super) table: Table,
    /// The site that exported it.
    pub(super) site: &'static dyn Site,
    pub(super) directory: Directory,
}

fn site_of(header: &CsvRow, rows: &[CsvRow]) -> Option<&'static dyn Site> {
    let mut all = sites::ALL.into_iter();
    all.find(|site| site.is_roster(header, rows))
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let is_header = |row: &CsvRow, below: &[CsvRow]| {
            person::is_header(row) || site_of(row, below).is_some()
        };
        let advice = "it has no header row; add a first row with the headings `id` and `name`";
        let table = Table::read(path, &is_header, advice)?;
        let site = site_of(&table.header, &table.rows).unwrap_or(sites::PLAIN);
        let people = site.people(&table);
        check_ids(path, &people)?;
        Ok(Self {
            path: path.into(),
            table,
            site,
            directory: Directory::new(people, site.kind()),
        })
    }

    pub(super) fn people(&self) -> &[Person] {
        &self.directory.people
    }

    /// What every output calls each person. Namesakes are told apart by their ids, or else by their rows.
    pub(super) fn names(&self) -> Vec<String> {
        let mut uses = HashMap::new();
        for person in self.people() {
            *uses.entry(person.title()).or_insert(0) += 1;
        }
        let name = |person: &Person| {
            let name = show_name(person.title());
            match person.id() {
                _ if uses[person.title()] == 1 => name,
                "" => format!("{name} (line {})", person.row.line),
                id => format!("{name} ({})", show(id)),
            }
        };
        self.people().iter().map(name).collect()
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
