//! `--fill`: writes scores into a roster, so that it can be uploaded unread.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Journal;
use super::matching::{Matches, plain};
use super::roster::{Person, Roster};
use super::table::{key, number};
use crate::model::{CourseSite, Points, Report, Run, Status, Student};
use crate::report::{Destination, Page, Tone};
use crate::text::{count, show, show_name, show_path};

pub struct Fill<'a> {
    pub roster: &'a Roster,
    pub heading: &'a str,
    /// Replaces what other people typed too.
    pub force: bool,
}

/// The most that a column's cells may hold, as the roster says it.
struct Maximum {
    points: Points,
    decimal_comma: bool,
}

enum Action {
    Write(String),
    /// It has this score already, or has none to be given.
    Nothing,
    /// Somebody typed the cell, which would have become this.
    Keep(String),
    Withhold(&'static str),
}

impl Fill<'_> {
    /// Canvas heads a column `Homework 1 (4711)`, and the name before the number will do.
    fn column(&self) -> Result<Option<usize>> {
        let (cells, wanted) = (&self.roster.table.header.cells, key(self.heading));
        let tests: [&dyn Fn(&str) -> bool; 3] = [
            &|cell| cell.trim() == self.heading,
            &|cell| key(cell) == wanted,
            &|cell| {
                cell.rsplit_once(" (")
                    .is_some_and(|(name, _)| key(name) == wanted)
            },
        ];
        for fits in tests {
            match (0..cells.len())
                .filter(|&column| fits(&cells[column]))
                .collect::<Vec<_>>()[..]
            {
                [] => {}
                [column] => return Ok(Some(column)),
                [one, other, ..] => {
                    let [heading, one, other] =
                        [self.heading, &cells[one], &cells[other]].map(show);
                    bail!(
                        "--fill {heading} could mean `{one}` or `{other}`; give the whole heading"
                    )
                }
            }
        }
        Ok(None)
    }

    pub fn check(&self) -> Result<()> {
        if self
            .column()?
            .is_some_and(|column| self.roster.identifying.contains(&column))
        {
            bail!(
                "--fill {} would overwrite the roster's names or ids; name another column",
                show(self.heading)
            );
        }
        Ok(())
    }

    /// Canvas has a row of maximums, and Moodle a column, which follows the grade's in any language.
    fn maximum(&self, column: usize, report: &Report) -> Result<Option<Maximum>> {
        let Roster {
            table,
            people,
            participant,
            path,
            ..
        } = self.roster;
        let is_moodle = |run: &Run| {
            run.student
                .as_ref()
                .is_some_and(|student| student.site == Some(CourseSite::Moodle))
        };
        let is_worksheet = participant.is_some() && report.runs.iter().any(is_moodle);
        let named = table.columns(&["maximumgrade"]).first().copied();
        let (row, column) = match table
            .rows
            .iter()
            .find(|row| row.has_any(&["pointspossible"]))
        {
            Some(row) => (row, column),
            None => match (people.first(), named) {
                (Some(person), Some(named)) => (&person.row, named),
                (Some(person), None)
                    if is_worksheet && number(&person.row.cell(column + 1)).is_some() =>
                {
                    (&person.row, column + 1)
                }
                _ => return Ok(None),
            },
        };
        let cell = row.cell(column);
        if cell.is_empty() {
            return Ok(None);
        }
        let points = number(&cell).and_then(|number| Points::try_from(number).ok()).with_context(|| {
            format!("{}, line {}: the maximum `{}` is not a number; fill a column that takes points", show_path(path), row.line, show(&cell))
        })?;
        Ok((points > Points::default()).then_some(Maximum {
            points,
            decimal_comma: cell.contains(','),
        }))
    }

    /// For each person on the roster their run, and the work whose owner is in doubt.
    fn runs<'r>(&self, report: &'r Report) -> (Vec<Option<&'r Run>>, Vec<String>) {
        let nobody = Student::default();
        let work = report
            .runs
            .iter()
            .map(|run| (run.name.as_str(), run.student.as_ref().unwrap_or(&nobody)));
        let work: Vec<_> = work.collect();
        let Matches {
            work: places,
            doubts,
        } = self.roster.identify(&work);
        let mut missing = HashMap::new();
        for (nth, (name, student)) in work.iter().enumerate() {
            if student.is_absent() {
                missing.insert((plain(name, student).to_string(), student.id.clone()), nth);
            }
        }
        let run_of = |(person, place): (&Person, Option<usize>)| {
            let absent = || {
                missing
                    .get(&(show_name(person.title()), show(person.id())))
                    .copied()
            };
            Some(&report.runs[place.or_else(absent)?])
        };
        let doubt = |&(nth, doubt): &(usize, &str)| format!("{} {doubt}", report.runs[nth].name);
        (
            self.roster.people.iter().zip(places).map(run_of).collect(),
            doubts.iter().map(doubt).collect(),
        )
    }

    /// `before` has the last gradebook's scores, by name. The page says what was done.
    pub fn write(
        &self,
        report: &Report,
        before: &HashMap<String, Points>,
        state: Option<(&mut Journal, &Path)>,
    ) -> Result<Page> {
        let Roster {
            table,
            people,
            path,
            ..
        } = self.roster;
        let known = self.column()?;
        let column = known.unwrap_or(table.header.cells.len());
        let maximum = known
            .map(|column| self.maximum(column, report))
            .transpose()?
            .flatten();
        let (runs, doubts) = self.runs(report);
        let takes_ex = table
            .rows
            .iter()
            .any(|row| row.has_any(&["pointspossible"]));
        let heading = table
            .header
            .cells
            .get(column)
            .map_or(self.heading, String::as_str);
        let subject = format!("filled {}", key(heading));
        let written = state
            .as_ref()
            .and_then(|(journal, _)| journal.get(&subject));
        let mut written: HashMap<String, String> = written.unwrap_or_default();

        let mut rows = Vec::from_iter(
            known
                .is_none()
                .then(|| table.header.with(column, self.heading)),
        );
        let (mut page, mut unchanged, mut changed) = (Page::default(), 0, 0);
        for (person, run) in people.iter().zip(runs) {
            let who = identity(person);
            let cell = ScoreCell {
                text: person.row.cell(column),
                run,
                maximum: maximum.as_ref(),
                written: written.get(&who),
                takes_ex,
            };
            let action = cell.action(before, self.force, !doubts.is_empty());
            page.append(0, cell.describe(&show_name(person.title()), &action));
            match action {
                Action::Write(text) => {
                    changed += 1;
                    rows.push(person.row.with(column, &text));
                    written.insert(who, text);
                }
                // A score of ours must not outlive its cause.
                Action::Withhold(_) if known.is_none() || cell.is_written() => {
                    rows.push(person.row.with(column, ""));
                    written.remove(&who);
                }
                Action::Nothing => unchanged += 1,
                Action::Keep(_) | Action::Withhold(_) => {}
            }
        }
        for doubt in doubts {
            page.line(Tone::Warning, "not matched: ")
                .put(Tone::Plain, doubt);
        }

        let bytes = table.with(&rows).with_context(|| show_path(path))?;
        if let Some((_, out)) = &state
            && !out.join(BACKUP).exists()
        {
            Destination::prepare(&out.join(BACKUP))?.write(|out| out.write_all(&table.bytes))?;
        }
        Destination::prepare(path)?.write(|out| out.write_all(&bytes))?;
        state
            .map(|(journal, _)| journal.update(&subject, &written))
            .transpose()?;

        let verb = if known.is_some() {
            "filled in"
        } else {
            "added"
        };
        let (heading, path) = (show(self.heading), show_path(path));
        let tally = format!(
            "{} changed, {unchanged} right already",
            count(changed, "cell")
        );
        page.line(
            Tone::Strong,
            format!("{verb} the column {heading} of {path}: "),
        )
        .put(Tone::Plain, tally);
        if let (Some(Maximum { points, .. }), Some(run)) = (maximum, report.runs.first()) {
            page.put(
                Tone::Plain,
                format!(
                    "; scaled from {} points to its maximum of {points}",
                    run.max_score
                ),
            );
        }
        Ok(page)
    }
}

const BACKUP: &str = "state/roster-as-given.csv";

fn identity(person: &Person) -> String {
    format!("{} {}", person.id(), person.name)
}

/// One person's cell, and all that decides what becomes of it.
struct ScoreCell<'a> {
    text: String,
    run: Option<&'a Run>,
    maximum: Option<&'a Maximum>,
    /// What we last wrote there.
    written: Option<&'a String>,
    /// Canvas has a mark for an excused student.
    takes_ex: bool,
}

impl ScoreCell<'_> {
    fn spell(&self, score: Points, run: &Run) -> String {
        let Some(maximum) = self.maximum else {
            return score.to_string();
        };
        let text = score.scaled(run.max_score, maximum.points).to_string();
        if maximum.decimal_comma {
            text.replace('.', ",")
        } else {
            text
        }
    }

    /// A site rounds to two decimals what it exports again.
    fn holds(&self, text: &str) -> bool {
        let rounded = |text: &str| number(text).map(|number| (number * 100.0).round());
        rounded(&self.text).is_some() && rounded(&self.text) == rounded(text)
    }

    fn describe(&self, name: &str, action: &Action) -> Page {
        let (mut page, old) = (Page::default(), show(&self.text));
        match action {
            Action::Nothing => {}
            Action::Keep(text) => {
                let kept = format!("{name} has {old}, not {text}; --force replaces it");
                page.line(Tone::Warning, "kept: ").put(Tone::Plain, kept);
            }
            Action::Withhold(reason) => {
                page.line(Tone::Warning, "no score: ")
                    .put(Tone::Plain, format!("{name}, {reason}"));
            }
            Action::Write(text) => {
                let was = if old.is_empty() {
                    old
                } else {
                    format!(" from {old}")
                };
                page.line(Tone::Plain, format!("filled: {name}{was} to {text}"));
                if self
                    .maximum
                    .is_some_and(|most| number(text) > Some(most.points.as_f64()))
                {
                    page.put(
                        Tone::Warning,
                        ", which is over the maximum, so Moodle would skip it",
                    );
                }
            }
        }
        page
    }

    fn is_written(&self) -> bool {
        self.written
            .is_some_and(|written| *written == self.text || self.holds(written))
    }

    fn action(
        &self,
        before: &HashMap<String, Points>,
        force: bool,
        work_is_unmatched: bool,
    ) -> Action {
        let Some(run) = self.run else {
            return Action::Withhold("who was not on the roster at the grading");
        };
        if run
            .student
            .as_ref()
            .is_some_and(|student| student.status == Status::Excused)
        {
            let may_change = self.text.is_empty() || self.is_written() || force;
            return match self.takes_ex {
                true if self.text.eq_ignore_ascii_case("EX") => Action::Nothing,
                true if may_change => Action::Write("EX".into()),
                true => Action::Keep("EX".into()),
                false => Action::Withhold("who is excused"),
            };
        }
        let Some(score) = run.score else {
            return Action::Withhold("whose work is not graded yet");
        };
        let by_grader = run
            .student
            .as_ref()
            .is_some_and(|student| student.automatic_score != run.score);
        if work_is_unmatched && score == Points::default() && !by_grader {
            return Action::Withhold("since no zero is given while work is not matched");
        }
        let text = self.spell(score, run);
        // An earlier release wrote scores as they were, unscaled.
        let is_last_score =
            |&last: &Points| self.holds(&self.spell(last, run)) || self.holds(&last.to_string());
        let is_ours = self.is_written() || before.get(&run.name).is_some_and(is_last_score);
        if self.holds(&text) {
            Action::Nothing
        } else if self.text.is_empty() || is_ours || force {
            Action::Write(text)
        } else {
            Action::Keep(text)
        }
    }
}
