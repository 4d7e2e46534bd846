//! The grader's last word, from a CSV file.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Submission;
use super::table::{self, CsvRow, Table, key};
use crate::fingerprint::Fingerprint;
use crate::model::{GroupInfo, Points, Report, Scoring};
use crate::suite::Suite;
use crate::text::{natural, nfc, show, show_name, show_path};

const COLUMNS: [&str; 10] = [
    "student",
    "id",
    "file",
    "suite",
    "score",
    "adjust",
    "note",
    "late",
    "extension",
    "excused",
];

/// The column of a part that a person marks.
struct MarkColumn {
    column: usize,
    /// The suite, and the group.
    part: (String, String),
    most: Points,
}

/// A part's heading is its name, or its suite's and its own where several have that name.
fn mark_columns(table: &Table, suites: &[Suite]) -> Vec<MarkColumn> {
    let groups = suites.iter().flat_map(|suite| {
        suite
            .settings
            .groups
            .iter()
            .map(move |(group, _)| (suite, group))
    });
    let parts: Vec<_> = groups
        .filter(|(_, group)| group.scoring == Scoring::Manual)
        .collect();
    let column = |&(suite, group): &(&Suite, &GroupInfo)| {
        let is_alone = parts
            .iter()
            .filter(|(_, other)| other.name == group.name)
            .count()
            == 1;
        let (full, short) = (
            key(&format!("{} {}", suite.name, group.name)),
            key(&group.name),
        );
        let column = *table
            .columns(&[&full, if is_alone { &short } else { &full }])
            .first()?;
        Some(MarkColumn {
            column,
            part: (suite.name.clone(), group.name.clone()),
            most: group.points?,
        })
    };
    parts.iter().filter_map(column).collect()
}

fn yes_or_no(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "yes" | "y" | "true" | "x" | "ex" | "excused" => Some(true),
        "no" | "n" | "false" => Some(false),
        _ => None,
    }
}

/// A number of days, or `yes` for so many.
fn days(cell: &str, yes: f64) -> Result<f64> {
    let number =
        table::number(cell.trim_end_matches(['d', 'a', 'y', 's'])).filter(|days| *days >= 0.0);
    let answer = yes_or_no(cell).map(|is_so| if is_so { yes } else { 0.0 });
    answer
        .or(number)
        .with_context(|| format!("`{}` is not a number of days, `yes` or `no`", show(cell)))
}

/// For each file that could be an `ambiguous` student's program, the row that chooses it. A
/// header comes first, unless the overrides at `path` have one that will do.
pub fn settling_rows(path: &Path, report: &Report) -> Vec<String> {
    let wanted = if report.suites.len() > 1 {
        &["student", "file", "suite"][..]
    } else {
        &["student", "file"]
    };
    let table = Table::read(path, find_header, "")
        .ok()
        .filter(|table| table.columns(wanted).len() == wanted.len());
    let (columns, delimiter) = table.as_ref().map_or((vec![0, 1, 2], b','), |table| {
        (table.columns(wanted), table.delimiter)
    });
    let mut rows = Vec::from_iter(table.is_none().then(|| wanted.join(",")));
    for run in &report.runs {
        for (suite, file) in run.student.iter().flat_map(|student| &student.choices) {
            let mut cells = vec![
                "";
                table
                    .as_ref()
                    .map_or(wanted.len(), |table| table.header.cells.len())
            ];
            columns
                .iter()
                .zip([&run.name, file, suite])
                .take(wanted.len())
                .for_each(|(&column, text)| cells[column] = text);
            let mut writer = csv::WriterBuilder::new()
                .delimiter(delimiter)
                .from_writer(Vec::new());
            _ = writer.write_record(cells);
            rows.push(
                String::from_utf8_lossy(&writer.into_inner().unwrap_or_default())
                    .trim_end_matches('\n')
                    .into(),
            );
        }
    }
    rows
}

fn find_header(rows: &[CsvRow]) -> Option<usize> {
    rows.iter().position(|row| row.has_any(&COLUMNS[..2]))
}

/// By student's name.
#[derive(Default)]
pub struct Overrides(HashMap<String, Override>);

#[derive(Default)]
pub struct Override {
    /// Each chosen file's place in the submission, and the suite that it is for.
    pub files: Vec<(usize, Option<String>)>,
    pub score: Option<Points>,
    pub adjust: f64,
    pub notes: Vec<String>,
    /// In days, like the extension.
    pub late: Option<f64>,
    pub extension: f64,
    pub excused: bool,
    /// By suite and group.
    pub marks: BTreeMap<(String, String), Points>,
}

impl Overrides {
    /// Gives warnings too.
    pub fn read(
        path: &Path,
        submissions: &[Submission],
        suites: &[Suite],
    ) -> Result<(Self, Vec<String>)> {
        let advice = "it has no header row; write one such as: student,file,score,adjust,note";
        let table = Table::read(path, find_header, advice)?;
        let (mut warnings, marks) = (Vec::new(), mark_columns(&table, suites));
        for heading in table
            .header
            .cells
            .iter()
            .filter(|cell| !COLUMNS.contains(&key(cell).as_str()))
        {
            let is_near = |known: &&str| {
                strsim::jaro_winkler(known, &key(heading)) > 0.85
                    && table.columns(&[known]).is_empty()
            };
            if let Some(known) = COLUMNS.into_iter().find(is_near) {
                let (path, heading) = (show_path(path), show(heading));
                warnings.push(format!(
                    "{path}: the column `{heading}` is ignored; did you mean `{known}`?"
                ));
            }
        }
        if table.columns(&COLUMNS[2..]).is_empty()
            && marks.is_empty()
            && !table.rows.iter().all(CsvRow::is_blank)
        {
            warnings.push(format!(
                "{} changes nothing; its columns can be {}",
                show_path(path),
                COLUMNS.join(", ")
            ));
        }
        let (mut overrides, class) = (Self::default(), Names::of(submissions));
        for row in table.rows.iter().filter(|row| !row.is_blank()) {
            let added = overrides
                .add(&table, row, &class, suites)
                .and_then(|own| own.add_marks(row, &marks));
            added.with_context(|| format!("{}, line {}", show_path(path), row.line))?;
        }
        Ok((overrides, warnings))
    }

    /// The students that it has rows for.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.0.keys().map(String::as_str).collect();
        names.sort_by(|a, b| natural(a, b));
        names
    }

    fn add(
        &mut self,
        table: &Table,
        row: &CsvRow,
        class: &Names,
        suites: &[Suite],
    ) -> Result<&mut Override> {
        if row
            .cells
            .iter()
            .skip(table.header.cells.len())
            .any(|cell| !cell.trim().is_empty())
        {
            bail!("it has more cells than the header; put a note with a comma in quotation marks");
        }
        let [
            student,
            id,
            file,
            suite,
            score,
            adjust,
            note,
            late,
            extension,
            excused,
        ] = COLUMNS.map(|name| {
            table
                .columns(&[name])
                .first()
                .map(|&column| row.cell(column))
                .filter(|cell| !cell.is_empty())
        });
        let submission = class.find(
            id.as_ref()
                .or(student.as_ref())
                .context("it names no student")?,
        )?;
        if let (Some(id), Some(name)) = (&id, &student)
            && class
                .find(name)
                .is_ok_and(|other| other.name != submission.name)
        {
            bail!(
                "the id {} is {}'s, not {}'s; correct one",
                show(id),
                submission.name,
                show(name)
            );
        }
        let own = self.0.entry(submission.name.clone()).or_default();
        if let Some(suite) = suite
            .as_ref()
            .filter(|name| suites.iter().all(|suite| suite.name != **name))
        {
            bail!(
                "there is no suite {}; the suites are {}",
                show(suite),
                show(
                    suites
                        .iter()
                        .map(|suite| suite.name.as_str())
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            );
        }
        if let Some(file) = file {
            let [nth] = submission.files_named(&file)[..] else {
                let names: Vec<_> = submission
                    .files
                    .iter()
                    .map(|file| file.origin.as_str())
                    .collect();
                bail!(
                    "{} does not name exactly one of {}'s files, which are: {}",
                    show(&file),
                    submission.name,
                    show(names.join(", "))
                );
            };
            own.files.push((nth, suite));
        } else if suite.is_some() {
            bail!("`suite` goes with `file`; a score is for the whole assignment");
        }
        let number = |text: &str| {
            table::number(text).with_context(|| format!("`{}` is not a number", show(text)))
        };
        if let Some(score) = score {
            if score.starts_with(['+', '-', '−']) || own.score.is_some() {
                bail!(
                    "`score` sets the score, once; to add or take away points, use the column `adjust`"
                );
            }
            own.score = Points::try_from(number(&score)?).ok();
        }
        own.adjust += adjust
            .map(|adjust| number(&adjust))
            .transpose()?
            .unwrap_or(0.0);
        own.notes.extend(note.map(show));
        own.late = late.map(|cell| days(&cell, 1.0)).transpose()?.or(own.late);
        own.extension += extension
            .map(|cell| days(&cell, 1e9))
            .transpose()?
            .unwrap_or(0.0);
        own.excused |= excused
            .map(|cell| days(&cell, 1.0))
            .transpose()
            .context("`excused` takes `yes` or `no`")?
            > Some(0.0);
        Ok(own)
    }

    pub fn of(&self, name: &str) -> Option<&Override> {
        self.0.get(name)
    }
}

impl Override {
    pub fn fingerprint(&self) -> Fingerprint {
        let Self {
            files,
            score,
            adjust,
            notes,
            late,
            extension,
            excused,
            marks,
        } = self;
        Fingerprint::of("override")
            .add("files", files)
            .add("score", score)
            .add("adjust", adjust)
            .add("notes", notes)
            .add("lateness", (late, extension))
            .add("excused", excused)
            .add("marks", Vec::from_iter(marks))
            .finish()
    }

    fn add_marks(&mut self, row: &CsvRow, columns: &[MarkColumn]) -> Result<()> {
        for MarkColumn { column, part, most } in columns
            .iter()
            .filter(|mark| !row.cell(mark.column).is_empty())
        {
            let cell = row.cell(*column);
            let mark = table::number(&cell)
                .and_then(|mark| Points::try_from(mark).ok())
                .filter(|mark| mark <= most);
            let mark = mark.with_context(|| {
                format!(
                    "{} takes a number from 0 to {most}, not `{}`",
                    show(&part.1),
                    show(&cell)
                )
            })?;
            if self
                .marks
                .insert(part.clone(), mark)
                .is_some_and(|before| before != mark)
            {
                bail!(
                    "{} is marked twice for this student; remove one",
                    show(&part.1)
                );
            }
        }
        Ok(())
    }
}

/// The class by name and by id.
pub struct Names<'a> {
    all: &'a [Submission],
    places: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Names<'a> {
    pub fn of(all: &'a [Submission]) -> Self {
        let mut places: HashMap<_, Vec<_>> = HashMap::new();
        for (nth, one) in all.iter().enumerate() {
            places.entry(one.name.as_str()).or_default().push(nth);
            if one.student.id != one.name {
                places.entry(one.student.id.as_str()).or_default().push(nth);
            }
        }
        Self { all, places }
    }

    pub fn find(&self, wanted: &str) -> Result<&'a Submission> {
        let wanted = show_name(&nfc(wanted));
        // The gradebook guards a name that starts like a formula. An earlier release escaped more in names.
        let unescaped = wanted
            .replace(r"\u{00A0}", "\u{A0}")
            .replace(r"\u{200D}", "\u{200D}")
            .replace(r"\u{200C}", "\u{200C}");
        let spellings = [
            &wanted,
            wanted.trim_start_matches('\''),
            table::id(&wanted),
            &unescaped,
        ];
        match spellings
            .into_iter()
            .find_map(|name| self.places.get(name))
            .map(Vec::as_slice)
        {
            Some(&[nth]) => Ok(&self.all[nth]),
            Some(_) => {
                bail!("{wanted} fits several students; use the name as the gradebook has it")
            }
            None => {
                let likeness = |one: &&Submission| strsim::jaro_winkler(&one.name, &wanted);
                let nearest = self
                    .all
                    .iter()
                    .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
                let advice: String = nearest
                    .iter()
                    .map(|one| format!("; the nearest is {}", one.name))
                    .collect();
                bail!("no student has the name or id {wanted}{advice}")
            }
        }
    }
}
