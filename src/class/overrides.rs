//! The grader's last word, from a CSV file.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Submission;
use super::table::{self, Row, Table, key};
use crate::fingerprint::Fingerprint;
use crate::model::{Points, Run};
use crate::suite::Suite;
use crate::text::{natural, nfc, show, show_name, show_path};

const COLUMNS: [&str; 7] = ["student", "id", "file", "suite", "score", "adjust", "note"];

/// By student's name.
#[derive(Default)]
pub struct Overrides(HashMap<String, Override>);

#[derive(Default)]
pub struct Override {
    /// Each chosen file's place in the submission, and the suite that it is for.
    pub files: Vec<(usize, Option<String>)>,
    score: Option<Points>,
    adjust: f64,
    notes: Vec<String>,
}

impl Overrides {
    /// Gives warnings too.
    pub fn read(
        path: &Path,
        submissions: &[Submission],
        suites: &[Suite],
    ) -> Result<(Self, Vec<String>)> {
        let find_header = |rows: &[Row]| rows.iter().position(|row| row.has_any(&COLUMNS[..2]));
        let advice = "it has no header row; write one such as: student,file,score,adjust,note";
        let table = Table::read(path, find_header, advice)?;
        let mut warnings = Vec::new();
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
        if table.columns(&COLUMNS[2..]).is_empty() && !table.rows.iter().all(Row::is_blank) {
            warnings.push(format!(
                "{} changes nothing; its columns can be {}",
                show_path(path),
                COLUMNS.join(", ")
            ));
        }
        let (mut overrides, class) = (Self::default(), Names::of(submissions));
        for row in table.rows.iter().filter(|row| !row.is_blank()) {
            let added = overrides.add(&table, row, &class, suites);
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

    fn add(&mut self, table: &Table, row: &Row, class: &Names, suites: &[Suite]) -> Result<()> {
        if row
            .cells
            .iter()
            .skip(table.header.cells.len())
            .any(|cell| !cell.trim().is_empty())
        {
            bail!("it has more cells than the header; put a note with a comma in quotation marks");
        }
        let [student, id, file, suite, score, adjust, note] = COLUMNS.map(|name| {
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
        Ok(())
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
        } = self;
        Fingerprint::of("override")
            .add("files", files)
            .add("score", score)
            .add("adjust", adjust)
            .add("notes", notes)
            .finish()
    }

    /// No adjustment takes a score below 0.
    pub fn apply(&self, run: &mut Run) {
        let adjusted =
            |score: Points| Points::try_from((score.as_f64() + self.adjust).clamp(0.0, 1e9)).ok();
        run.score = self.score.or(run.score).and_then(adjusted);
        run.student.get_or_insert_default().note = self.notes.join("; ");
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
