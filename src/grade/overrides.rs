//! The grader's last word, from a CSV or an `.xlsx` file.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::class::Class;
use super::identity;
use super::names::Names;
use super::override_row::{MarkColumn, Override, mark_columns};
use super::overrides_file::{OverridesFile, unguarded};
use super::submission::FileChoice;
use super::table::{CsvRow, Table, key};
use crate::fingerprint::Fingerprint;
use crate::suite::Suite;
use crate::text::{brief, show, show_path};
use crate::unpack::is_named_as_archive;

/// The first two say whose a row is.
const COLUMNS: [&str; 11] = [
    "student",
    "id",
    "submission",
    "file",
    "suite",
    "score",
    "adjust",
    "note",
    "late",
    "extension",
    "excused",
];

/// By student's name.
#[derive(Default)]
pub struct Overrides(HashMap<String, Override>);

impl Overrides {
    /// Gives the students the submissions and the files that the rows choose. Returns warnings too.
    pub fn read(
        file: &OverridesFile,
        class: &mut Class,
        suites: &[Suite],
    ) -> Result<(Self, Vec<String>)> {
        let OverridesFile { path, table } = file;
        let reader = OverridesReader {
            marks: mark_columns(table, suites),
            columns: COLUMNS.map(|heading| table.column(&[heading])),
            file,
            table,
            suites,
        };
        let place = |row: &CsvRow| format!("{}, line {}", show_path(path), row.line);
        let rows: Vec<_> = table
            .rows
            .iter()
            .filter(|row| !row.is_blank() && row.cells != table.header.cells)
            .collect();

        let names = Names::of(class);
        let mut pairs = Vec::new();
        for row in &rows {
            let found = reader.assignment(row, class, &names);
            pairs.extend(found.with_context(|| place(row))?);
        }
        identity::assign(&mut class.submissions, &pairs);

        let names = Names::of(class);
        let mut overrides = Self::default();
        for row in &rows {
            let added = reader.add(row, class, &names, &mut overrides);
            added.with_context(|| place(row))?;
        }
        for nth in 0..class.submissions.len() {
            if let Some(own) = overrides.of(&class.submissions[nth].name)
                && !own.files.is_empty()
            {
                let staged = class.stage_files(nth, &own.files);
                staged.with_context(|| show_path(path))?;
            }
        }
        Ok((overrides, reader.warnings(path)))
    }

    pub fn of(&self, name: &str) -> Option<&Override> {
        self.0.get(name)
    }
}

struct OverridesReader<'a> {
    file: &'a OverridesFile,
    table: &'a Table,
    /// The place of each of `COLUMNS`.
    columns: [Option<usize>; COLUMNS.len()],
    marks: Vec<MarkColumn>,
    suites: &'a [Suite],
}

impl OverridesReader<'_> {
    fn cell(&self, row: &CsvRow, heading: &str) -> Option<String> {
        let nth = COLUMNS.iter().position(|known| *known == heading)?;
        Some(unguarded(row.cell(self.columns[nth]?))).filter(|cell| !cell.is_empty())
    }

    fn students(&self, row: &CsvRow, names: &Names) -> Result<Vec<usize>> {
        let mut beyond = row.cells.iter().skip(self.table.header.cells.len());
        if beyond.any(|cell| !cell.trim().is_empty()) {
            bail!("it has more cells than the header; put a note with a comma in quotation marks");
        }
        match (self.cell(row, "student"), self.cell(row, "id")) {
            (Some(name), Some(id)) => names.find_by_both(&name, &id),
            (Some(one), None) | (None, Some(one)) => names.find(&one),
            (None, None) => bail!("it names no student; fill in its `student` or `id`"),
        }
    }

    /// The student of a row with a `submission`, and a student who holds that submission now.
    fn assignment(
        &self,
        row: &CsvRow,
        class: &Class,
        names: &Names,
    ) -> Result<Option<(usize, usize)>> {
        let Some(submission) = self.cell(row, "submission") else {
            return Ok(None);
        };
        let holder = names.find_submission(&submission)?;
        match self.students(row, names)?[..] {
            [student] if class.submissions[student].student.on_roster => {
                Ok(Some((student, holder)))
            }
            _ => bail!(
                "a row with `submission` needs the name or the id of one student on the roster"
            ),
        }
    }

    fn add(&self, row: &CsvRow, class: &Class, names: &Names, all: &mut Overrides) -> Result<()> {
        let suite = self.cell(row, "suite");
        let known: Vec<_> = self.suites.iter().map(|it| it.name.as_str()).collect();
        if let Some(suite) = suite.as_deref().filter(|name| !known.contains(name)) {
            let [suite, known] = [suite, &known.join(", ")].map(show);
            bail!("there is no suite {suite}; the suites are {known}");
        }
        for student in self.students(row, names)? {
            let name = &class.submissions[student].name;
            let own = all.0.entry(name.clone()).or_default();
            if let Some(submission) = self.cell(row, "submission")
                && own.submission.replace(submission).is_some()
            {
                bail!("{name} is given two submissions; remove one");
            }
            if let Some(file) = self.cell(row, "file") {
                own.files
                    .push(file_choice(&file, suite.clone(), class, student)?);
            } else if suite.is_some() {
                bail!(
                    "a row with `suite` needs a `file` too; a score is always for the whole assignment"
                );
            }
            let points_before = own.points_given();
            own.add_cells(|heading| self.cell(row, heading))?;
            own.add_marks(row, &self.marks)?;
            if own.points_given() > points_before {
                // Only new points or a new note vouch for them, and an extension does not.
                let points = self.fingerprint(row, &["student", "id", "score", "note"]);
                own.rows_with_points.push(points);
                own.rows.push(points);
            }
            own.rows.push(self.fingerprint(row, &COLUMNS));
            own.cells.push(self.file.cells_of(row));
        }
        Ok(())
    }

    /// Of the marks and the cells under `headings`. It stays the same when columns are added or moved, or the file is
    /// saved in another format.
    fn fingerprint(&self, row: &CsvRow, headings: &[&str]) -> Fingerprint {
        let all = COLUMNS.iter().zip(&self.columns);
        let wanted = all.filter(|(heading, _)| headings.contains(heading));
        let known = wanted.filter_map(|(_, column)| column.as_ref());
        let columns = known.chain(self.marks.iter().map(|mark| &mark.column));
        let mut fields = Fingerprint::of("row");
        for &column in columns.filter(|&&column| !row.cell(column).is_empty()) {
            fields.add(
                "cell",
                (key(&self.table.header.cell(column)), row.cell(column)),
            );
        }
        fields.finish()
    }

    fn warnings(&self, path: &Path) -> Vec<String> {
        let path = show_path(path);
        let mut warnings = Vec::new();
        let unknown = self.table.header.cells.iter();
        for heading in unknown.filter(|cell| !COLUMNS.contains(&key(cell).as_str())) {
            let is_near = |known: &&str| {
                strsim::jaro_winkler(known, &key(heading)) > 0.85
                    && self.table.column(&[known]).is_none()
            };
            if let Some(known) = COLUMNS.into_iter().find(is_near) {
                let heading = show(heading);
                warnings.push(format!(
                    "{path}: the column `{heading}` is ignored; did you mean `{known}`?"
                ));
            }
        }
        let has_effect = self.table.column(&COLUMNS[2..]).is_some() || !self.marks.is_empty();
        if !has_effect && !self.table.rows.iter().all(CsvRow::is_blank) {
            let columns = COLUMNS.join(", ");
            warnings.push(format!(
                "{path} changes nothing; its columns can be {columns}"
            ));
        }
        warnings
    }
}

/// Reads a cell such as `b.py`, or `answer.txt as main.py`.
fn file_choice(
    cell: &str,
    suite: Option<String>,
    class: &Class,
    student: usize,
) -> Result<FileChoice> {
    let mut found = class.files_named(student, cell);
    let mut new_name = None;
    if let (true, Some((file, name))) = (found.is_empty(), cell.rsplit_once(" as ")) {
        let name = name.trim();
        if name.contains(['/', '\\']) || name.starts_with('.') || ["", "NAME"].contains(&name) {
            bail!("`as` takes a plain file name, such as main.py");
        }
        found = class.files_named(student, file.trim());
        new_name = Some(name.to_string());
    }
    let one = &class.submissions[student];
    let [origin] = &found[..] else {
        let names = brief(class.files_named(student, "").join(", "), 600);
        bail!(
            "{} does not name exactly one of {}'s files, which are: {names}",
            show(cell),
            one.name
        );
    };
    let path = Path::new(new_name.as_ref().unwrap_or(origin));
    if one.files.unread.iter().any(|it| origin.ends_with(it)) && is_named_as_archive(path) {
        bail!(
            "{} can't be unpacked; unpack it yourself in the folder of submissions, or give a `score`",
            show(cell)
        );
    }
    if !class.can_judge(path) {
        bail!(
            "the name {0} does not say its language; write `{0} as main.py`, with the right extension",
            show(cell)
        );
    }
    Ok(FileChoice {
        origin: origin.clone(),
        new_name,
        suite,
    })
}
