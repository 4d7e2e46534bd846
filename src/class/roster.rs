//! The list of who should have handed something in, and the file that their scores go back into.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Submission;
use super::program::words;
use super::table::{Row, Table, key};
use crate::model::{Report, Status, Student};
use crate::report::Destination;
use crate::text::{show, show_path};

#[rustfmt::skip]
const IDS: &[&str] = &[
    "id", "studentid", "학번", "identifier", "idnumber", "studentnumber", "sid", "userid", "sisuserid", "sisloginid",
    "githubusername", "username", "login", "아이디",
];
const NAMES: &[&str] = &["student", "name", "fullname", "studentname", "이름", "성명"];
const NAME_PARTS: &[&str] = &["firstname", "lastname", "surname"];

pub struct Roster {
    pub path: PathBuf,
    table: Table,
    people: Vec<Person>,
}

struct Person {
    row: Row,
    name: String,
    ids: Vec<String>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let table = Table::read(
            path,
            &[IDS, NAMES].concat(),
            "it has no header row; head one column `id` and another `name`",
        )?;
        let id_columns = table.columns(IDS);
        let name_columns = table
            .columns(NAMES)
            .first()
            .map_or_else(|| table.columns(NAME_PARTS), |&column| vec![column]);
        let mut people: Vec<Person> = Vec::new();
        for row in &table.rows {
            let ids: Vec<_> = id_columns
                .iter()
                .map(|&column| {
                    row.cell(column)
                        .trim_start_matches("Participant ")
                        .to_string()
                })
                .collect();
            let name = name_columns
                .iter()
                .map(|&column| row.cell(column))
                .collect::<Vec<_>>()
                .join(" ");
            // Canvas puts a row of maximum points under its header.
            if ids.concat().is_empty() && matches!(name.trim(), "" | "Points Possible") {
                continue;
            }
            if let Some(twin) = people.iter().find(|other| {
                other
                    .ids
                    .first()
                    .is_some_and(|id| !id.is_empty() && *id == ids[0])
            }) {
                bail!(
                    "{}: lines {} and {} have the same id, {}; correct one",
                    show_path(path),
                    twin.row.line,
                    row.line,
                    show(&ids[0])
                );
            }
            people.push(Person {
                row: row.clone(),
                name,
                ids,
            });
        }
        Ok(Self {
            path: path.into(),
            table,
            people,
        })
    }

    /// For each name and id, the person that it alone fits.
    fn identify(&self, students: &[(&str, &str)]) -> Vec<Option<usize>> {
        let only = |fits: &dyn Fn(&Person) -> bool| match self
            .people
            .iter()
            .enumerate()
            .filter(|(_, person)| fits(person))
            .collect::<Vec<_>>()[..]
        {
            [(nth, _)] => Some(nth),
            _ => None,
        };
        let columns = self.people.first().map_or(0, |person| person.ids.len());
        let by_id = |id: &str| {
            // Excel drops an id's leading zeros.
            let bare = |id: &str| id.trim_start_matches('0').to_lowercase();
            let exactly = (0..columns).find_map(|column| only(&|person| person.ids[column] == id));
            exactly
                .or_else(|| {
                    only(&|person| {
                        person
                            .ids
                            .iter()
                            .any(|own| !own.is_empty() && bare(own) == bare(id))
                    })
                })
                .filter(|_| !id.is_empty())
        };
        // When the roster has the site's ids, a student with another id is somebody else.
        let ids_agree = students.iter().any(|(_, id)| by_id(id).is_some());
        let by_name = |name: &str| {
            let within = || {
                words(name)
                    .iter()
                    .filter(|word| word.len() > 3 && word.starts_with(char::is_numeric))
                    .find_map(|word| by_id(word))
            };
            by_id(name).or_else(within).or_else(|| {
                only(&|person| !person.name.is_empty() && key(&person.name) == key(name))
            })
        };
        let found: Vec<_> = students
            .iter()
            .map(|(name, id)| {
                by_id(id).or_else(|| by_name(name).filter(|_| id.is_empty() || !ids_agree))
            })
            .collect();
        found
            .iter()
            .map(|one| one.filter(|_| found.iter().filter(|other| *other == one).count() == 1))
            .collect()
    }

    /// Adds those who handed in nothing, and warns of work that fits nobody.
    pub fn add_missing_students(&self, submissions: &mut Vec<Submission>) -> Vec<String> {
        let found = self.identify(
            &submissions
                .iter()
                .map(|one| (one.name.as_str(), one.student.id.as_str()))
                .collect::<Vec<_>>(),
        );
        let id_of = |person: &Person| {
            show(
                person
                    .ids
                    .iter()
                    .find(|id| !id.is_empty())
                    .map_or("", String::as_str),
            )
        };
        let mut warnings = Vec::new();
        for (submission, found) in submissions.iter_mut().zip(&found) {
            match found {
                Some(nth) if submission.student.id.is_empty() => {
                    submission.student.id = id_of(&self.people[*nth])
                }
                Some(_) => {}
                None => warnings.push(format!(
                    "{} does not fit exactly one row of {}, and is graded all the same",
                    submission.name,
                    show_path(&self.path)
                )),
            }
        }
        for (_, person) in self
            .people
            .iter()
            .enumerate()
            .filter(|(nth, _)| !found.contains(&Some(*nth)))
        {
            let student = Student {
                id: id_of(person),
                status: Status::Missing,
                reason: "nothing was handed in".into(),
                ..Student::default()
            };
            let name = if person.name.trim().is_empty() {
                id_of(person)
            } else {
                show(&person.name)
            };
            submissions.push(Submission {
                name,
                student,
                ..Submission::default()
            });
        }
        warnings
    }

    /// Canvas heads a column `Homework 1 (4711)`, and the name before the number will do.
    fn column(&self, heading: &str) -> Option<usize> {
        let cells = &self.table.header.cells;
        let numbered = |cell: &String| {
            cell.rsplit_once(" (")
                .is_some_and(|(name, _)| key(name) == key(heading))
        };
        cells
            .iter()
            .position(|cell| cell.trim() == heading)
            .or(cells.iter().position(|cell| key(cell) == key(heading)))
            .or(cells.iter().position(numbered))
    }

    pub fn check_column(&self, heading: &str) -> Result<()> {
        if self.column(heading).is_some_and(|column| {
            self.table
                .columns(&[IDS, NAMES, NAME_PARTS].concat())
                .contains(&column)
        }) {
            bail!(
                "--fill {} would overwrite the roster's names or ids; name another column",
                show(heading)
            );
        }
        Ok(())
    }

    /// Writes the scores into the file. A student with no score keeps the cell as it was.
    pub fn fill(&self, heading: &str, report: &Report, backup: Option<&Path>) -> Result<()> {
        let students: Vec<_> = report
            .runs
            .iter()
            .map(|run| {
                (
                    run.name.as_str(),
                    run.student
                        .as_ref()
                        .map_or("", |student| student.id.as_str()),
                )
            })
            .collect();
        let found = self.identify(&students);
        let column = self
            .column(heading)
            .unwrap_or(self.table.header.cells.len());
        let set = |row: &Row, text: Option<String>| {
            let mut row = row.clone();
            row.cells
                .resize(row.cells.len().max(column + 1), String::new());
            row.cells[column] = text.unwrap_or(row.cells[column].clone());
            row
        };
        let score = |row: &Row| {
            let person = self
                .people
                .iter()
                .position(|person| person.row.line == row.line)?;
            Some(
                report.runs[found.iter().position(|&one| one == Some(person))?]
                    .score?
                    .to_string(),
            )
        };
        let header = self
            .column(heading)
            .is_none()
            .then(|| set(&self.table.header, Some(heading.into())));
        let rows = self
            .table
            .rows
            .iter()
            .map(|row| (row, set(row, score(row))))
            .filter(|(old, new)| old.cells != new.cells)
            .map(|(_, new)| new);
        let bytes = self
            .table
            .with(&header.into_iter().chain(rows).collect::<Vec<_>>())
            .with_context(|| show_path(&self.path))?;
        if let Some(backup) = backup.filter(|backup| !backup.exists()) {
            Destination::prepare(backup)?.write(|out| out.write_all(&self.table.bytes))?;
        }
        Destination::prepare(&self.path)?.write(|out| out.write_all(&bytes))
    }
}
