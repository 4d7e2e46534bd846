//! `--fill`: writes scores into a roster, so that it can be uploaded unread.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Journal;
use super::column::{GradeColumn, Maximum};
use super::fill_cell::{CellAction, ScoreCell};
use super::person::Person;
use super::roster::Roster;
use super::table::{CsvRow, key};
use crate::model::{Outcome, Points, Report, Run};
use crate::report::{Destination, Page, Tone};
use crate::text::{brief, count, show, show_path};

const BACKUP: &str = "state/roster-as-given.csv";

pub struct Fill<'a> {
    pub roster: &'a Roster,
    pub heading: &'a str,
    /// Replaces what other people typed too, and fills even if the whole class fails alike.
    pub force: bool,
}

impl Fill<'_> {
    /// Finds the column, or says why the roster can't be filled.
    pub fn check(&self) -> Result<()> {
        self.column().map(drop)
    }

    fn column(&self) -> Result<GradeColumn> {
        let Roster {
            table, site, path, ..
        } = self.roster;
        let path = show_path(path);
        if table.is_workbook {
            bail!("--fill does not write to a workbook; save {path} as CSV, and give that file");
        }
        let column = site.grade_column(table, self.heading);
        let column = column.with_context(|| format!("can't fill {path}"))?;
        let identifies = |place| site.person_columns(table).identifies(table, place);
        if column.place.is_some_and(identifies) {
            bail!(
                "--fill {} would overwrite the roster's names or ids; name another column",
                show(self.heading)
            );
        }
        Ok(column)
    }

    /// Stops where the whole report is in doubt.
    fn check_report(&self, report: &Report) -> Result<()> {
        let is_stale = |run: &&Run| run.student.as_ref().is_some_and(|it| it.stale_override);
        let stale = report.runs.iter().filter(is_stale);
        let stale: Vec<_> = stale.map(|run| run.name.as_str()).collect();
        if !stale.is_empty() {
            bail!(
                "nothing was filled: the overrides of {} were written for another assignment or for older files; run `harness grade` to see what to do",
                brief(stale.join(", "), 200)
            );
        }
        for suite in report
            .suites
            .iter()
            .filter(|it| it.lacks_reference && !self.force)
        {
            if let Some(students) = fail_alike(report, &suite.name) {
                bail!(
                    "nothing was filled: nobody passes a case of {}, and {students} programs fail alike, so the fault may be in the cases or the provided files. Set `solver` in harness.toml to your own solution and check it with `harness`, or give --force",
                    show(&suite.name)
                );
            }
        }
        Ok(())
    }

    /// `last_scores` has the last gradebook's, by name. The page says what was done.
    pub fn write(
        &self,
        report: &Report,
        last_scores: &HashMap<String, Points>,
        state: Option<(&mut Journal, &Path)>,
    ) -> Result<Page> {
        self.check_report(report)?;
        let Roster { table, path, .. } = self.roster;
        let column = self.column()?;
        let place = column.place.unwrap_or(table.header.cells.len());
        let heading = table
            .header
            .cells
            .get(place)
            .map_or(self.heading, String::as_str);
        let subject = format!("filled {}", key(heading));
        let written = state
            .as_ref()
            .and_then(|(journal, _)| journal.get(&subject));
        let mut written: HashMap<String, String> = written.unwrap_or_default();

        let mut rows = BTreeMap::new();
        if column.place.is_none() {
            // Canvas refuses a file in which a row is shorter than the header.
            let filled = table.rows.iter().filter(|row| row.cells.len() > 1);
            rows.extend(filled.map(|row| (row.line, row.with(place, &row.cell(place)))));
            rows.insert(table.header.line, table.header.with(place, self.heading));
        }
        let found = self.roster.runs_of(report);
        let mut page = Page::default();
        let mut changed = 0;
        let mut unchanged = 0;
        let people = self.roster.people().iter().zip(self.roster.names());
        for ((person, name), run) in people.zip(found.runs) {
            let keys = journal_keys(person);
            let cell = ScoreCell {
                text: person.row.cell(place),
                run,
                site: self.roster.site,
                maximum: column.maximum.as_ref(),
                written: keys.iter().find_map(|key| written.get(key)),
                last_score: run.and_then(|run| last_scores.get(&run.name)).copied(),
            };
            let action = cell.action(self.force, found.doubts.is_empty());
            page.append(0, cell.describe(&name, &action));
            match action {
                CellAction::Write(text) => {
                    changed += 1;
                    rows.insert(person.row.line, person.row.with(place, &text));
                    written.insert(keys[0].clone(), text);
                }
                // A score of ours must not outlive its cause.
                CellAction::Withhold(_) if cell.is_written() => {
                    changed += 1;
                    rows.insert(person.row.line, person.row.with(place, ""));
                    for key in &keys {
                        written.remove(key);
                    }
                }
                CellAction::Nothing => unchanged += 1,
                CellAction::Keep(_) | CellAction::Withhold(_) => {}
            }
        }
        for doubt in found.doubts {
            page.line(Tone::Warning, "not matched: ");
            page.put(Tone::Plain, doubt);
        }

        let rows: Vec<CsvRow> = rows.into_values().collect();
        let bytes = table.with(&rows, &[]).with_context(|| show_path(path))?;
        if let Some((_, out)) = &state
            && !out.join(BACKUP).exists()
        {
            Destination::prepare(&out.join(BACKUP))?.write(|out| out.write_all(&table.bytes))?;
        }
        Destination::prepare(path)?.write(|out| out.write_all(&bytes))?;
        if let Some((journal, _)) = state {
            journal.update(&subject, &written)?;
        }
        let tally = format!(
            "{} changed, {unchanged} right already",
            count(changed, "cell")
        );
        page.append(0, self.ending(heading, &column, &tally, report));
        Ok(page)
    }

    fn ending(&self, heading: &str, column: &GradeColumn, tally: &str, report: &Report) -> Page {
        let verb = match column.place {
            Some(_) => "filled in",
            None => "added",
        };
        let path = show_path(&self.roster.path);
        let start = format!("{verb} the column {} of {path}: ", show(heading));
        let mut page = Page::of(Tone::Strong, start);
        page.put(Tone::Plain, tally);
        if let (Some(Maximum { points, .. }), Some(run)) = (&column.maximum, report.runs.first()) {
            let from = run.max_score;
            let scale = format!("; scaled from {from} points to its maximum of {points}");
            page.put(Tone::Plain, scale);
        }
        if let Some(advice) = self.roster.site.upload_advice() {
            page.line(Tone::Plain, advice);
        }
        page
    }
}

/// The keys under which a person's cell may have been recorded. The first is the one to write.
fn journal_keys(person: &Person) -> Vec<String> {
    let ids = [person.id()]
        .into_iter()
        .chain(person.ids.iter().map(String::as_str));
    let known = ids
        .enumerate()
        .filter(|(nth, id)| *nth == 0 || !id.is_empty());
    known
        .map(|(_, id)| format!("{id} {}", person.name))
        .collect()
}

/// How many programs fail a suite with the same verdicts, if they are three or more and nobody passes a case.
fn fail_alike(report: &Report, suite: &str) -> Option<usize> {
    let mut programs = HashMap::new();
    for run in &report.runs {
        let cases = run.cases.iter().filter(|case| case.suite == suite);
        let mut verdicts: Vec<_> = cases.map(|case| case.verdict).collect();
        verdicts.retain(|verdict| verdict.outcome() != Outcome::Skipped);
        if verdicts.iter().any(|it| it.outcome() == Outcome::Passed) {
            return None;
        }
        if !verdicts.is_empty() {
            // A group's members share one program.
            let submission = run
                .student
                .as_ref()
                .and_then(|it| it.submission_name(&run.name));
            programs.insert(submission, verdicts);
        }
    }
    let mut alike = BTreeMap::new();
    for verdicts in programs.into_values() {
        *alike.entry(verdicts).or_insert(0) += 1;
    }
    alike.into_values().max().filter(|&students| students >= 3)
}
