//! One row of a roster.

use super::lateness::Timing;
use super::table::{self, CsvRow, Table, key};

#[rustfmt::skip]
const IDS: &[&str] = &[
    "id", "studentid", "학번", "identifier", "식별자", "idnumber", "studentnumber", "sid", "userid",
    "sisuserid", "sisloginid", "githubusername", "orgdefinedid", "username", "login", "아이디",
];
const NAMES: &[&str] = &["student", "name", "fullname", "studentname", "이름", "성명"];
const NAME_PARTS: &[&str] = &["firstname", "lastname", "surname"];
#[rustfmt::skip]
const GROUPS: &[&str] = &[
    "group", "groups", "groupname", "team", "gruppe", "groupe", "grupo", "gruppo", "groep", "모둠", "그룹",
];

pub struct Person {
    pub row: CsvRow,
    pub name: String,
    /// One for each column of ids. On a site's own roster, the site's id is the first.
    pub ids: Vec<String>,
    pub group: String,
    pub hand_in: HandInStatus,
    pub timing: Timing,
}

/// What the roster says that a person has handed in.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum HandInStatus {
    #[default]
    NothingKnown,
    /// Nothing yet, and an extension has not run out.
    StillToCome,
    /// Nothing, but a member of their group has handed in under their own name.
    MaybeByGroup,
    Draft,
    Submitted,
}

impl Person {
    pub fn id(&self) -> &str {
        let first = self.ids.iter().find(|id| !id.is_empty());
        first.map_or("", String::as_str)
    }

    pub fn title(&self) -> &str {
        if self.name.is_empty() {
            self.id()
        } else {
            &self.name
        }
    }
}

/// Whether a row has a usual heading for ids or names.
pub fn is_header(row: &CsvRow) -> bool {
    row.has_any(IDS) || row.has_any(NAMES) || row.has_any(NAME_PARTS)
}

/// The columns that say who a row is.
pub struct PersonColumns {
    pub ids: Vec<usize>,
    /// Their cells are joined.
    pub names: Vec<usize>,
    pub group: Option<usize>,
}

impl PersonColumns {
    pub fn by_headings(table: &Table) -> Self {
        let names = match table.column(NAMES) {
            Some(whole) => vec![whole],
            None => table.columns(NAME_PARTS),
        };
        Self {
            ids: table.columns(IDS),
            names,
            group: table.column(GROUPS),
        }
    }

    pub fn with_first_id(mut self, column: usize) -> Self {
        self.ids.retain(|&other| other != column);
        self.ids.insert(0, column);
        self
    }

    /// Whether a score in this column would replace a name or an id.
    pub fn identifies(&self, table: &Table, column: usize) -> bool {
        let name_parts = table.columns(NAME_PARTS);
        let mut all = self.ids.iter().chain(&self.names).chain(&name_parts);
        all.any(|&other| other == column) || table.columns(NAMES).contains(&column)
    }

    pub fn people(&self, table: &Table) -> Vec<Person> {
        let mut people = Vec::new();
        for row in &table.rows {
            let names: Vec<_> = self.names.iter().map(|&column| row.cell(column)).collect();
            let id = |&column| table::id(&row.cell(column)).to_string();
            let person = Person {
                row: row.clone(),
                name: names.join(" ").trim().into(),
                ids: self.ids.iter().map(id).collect(),
                group: self.group.map(|at| row.cell(at)).unwrap_or_default(),
                hand_in: HandInStatus::NothingKnown,
                timing: Timing::default(),
            };
            // Canvas puts a row of maximum points under its header, and a pasted table may end in a fence.
            let is_nobody = ["", "pointspossible"].contains(&key(person.title()).as_str())
                && (person.id().is_empty() || row.cells.len() < table.header.cells.len());
            if !is_nobody {
                people.push(person);
            }
        }
        people
    }
}
