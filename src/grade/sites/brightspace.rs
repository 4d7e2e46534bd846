//! Brightspace: `userid-folderid - Full Name - Sep 14, 2026 1110 PM/`, and its export of grades.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::site::{Claim, Download, Owner, Site, TopEntry, pattern};
use crate::grade::column::{self, GradeColumn};
use crate::grade::directory::Directory;
use crate::grade::lateness::read_time;
use crate::grade::person::Person;
use crate::grade::table::{CsvRow, Table};
use crate::model::{CourseSite, SubmissionName};
use crate::text::show;

pub struct Brightspace;

/// `HW1 Points Grade <Numeric MaxPoints:100 Weight:10>`
static HEADING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?<title>.+) Points Grade(?: *<(?<scale>.*)>)?$"));

impl Site for Brightspace {
    fn kind(&self) -> Option<CourseSite> {
        Some(CourseSite::Brightspace)
    }

    fn name(&self) -> &'static str {
        "Brightspace"
    }

    fn owners(&self, download: &Download) -> Vec<Option<Owner>> {
        download.entries.iter().map(owner).collect()
    }

    fn is_own_file(&self, name: &str) -> bool {
        name == "index.html"
    }

    /// The ids in the download are the site's inner ones, which no export of grades has.
    fn claim(&self, submission: &SubmissionName, roster: &Directory, _ids_agree: bool) -> Claim {
        Claim::of_person_or_group(&submission.name, roster)
    }

    fn is_roster(&self, header: &CsvRow, _rows: &[CsvRow]) -> bool {
        header.cells.len() > 1 && header.has_any(&["endoflineindicator"])
    }

    fn people(&self, table: &Table) -> Vec<Person> {
        let mut people = self.person_columns(table).people(table);
        for id in people.iter_mut().flat_map(|person| &mut person.ids) {
            *id = id.trim_start_matches('#').into();
        }
        people
    }

    fn grade_column(&self, table: &Table, wanted: &str) -> Result<GradeColumn> {
        let place = column::find_existing(table, wanted, self.name(), title)?;
        let heading = table.header.cell(place);
        let scale = HEADING
            .captures(&heading)
            .and_then(|parts| parts.name("scale"));
        let Some(scale) = scale.map(|scale| scale.as_str()) else {
            return GradeColumn::at(place, "");
        };
        let scale = scale.to_lowercase();
        let Some(rest) = scale.strip_prefix("numeric maxpoints:") else {
            bail!(
                "the column `{}` does not take points; fill a numeric grade item",
                show(&heading)
            );
        };
        GradeColumn::at(place, rest.split(' ').next().unwrap_or_default())
    }

    fn upload_advice(&self) -> Option<&'static str> {
        Some("upload it in Brightspace under Grades, Import")
    }
}

fn title(heading: &str) -> Option<&str> {
    Some(HEADING.captures(heading)?.name("title")?.as_str())
}

/// A group's name is followed by the member who handed it in. Older downloads have no folders, and
/// the file's name comes last.
fn owner(entry: &TopEntry) -> Option<Owner> {
    static IDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([0-9]+)-[0-9]+ ?- (.+)$"));
    static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"20[0-9]{2}.* .*[0-9]"));
    let found = IDS.captures(entry.name)?;
    let parts: Vec<_> = found[2].split(" - ").collect();
    let date = (1..parts.len()).find(|&nth| YEAR.is_match(parts[nth]))?;
    Some(Owner {
        name: parts[0].into(),
        id: found[1].into(),
        original: parts[date + 1..].join(" - "),
        time: Some(read_time(parts[date])),
        ..Owner::default()
    })
}
