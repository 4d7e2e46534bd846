//! Canvas: `name_[LATE_]userid_fileid_original.ext`, and the gradebook's export.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::site::{Claim, Download, Owner, Site, pattern, title_before_number};
use crate::grade::column::{self, GradeColumn};
use crate::grade::directory::{Directory, only};
use crate::grade::person::Person;
use crate::grade::table::{CsvRow, Table, key};
use crate::model::{CourseSite, SubmissionName};
use crate::text::{name_words, show};

pub struct Canvas;

impl Site for Canvas {
    fn kind(&self) -> Option<CourseSite> {
        Some(CourseSite::Canvas)
    }

    fn name(&self) -> &'static str {
        "Canvas"
    }

    fn owners(&self, download: &Download) -> Vec<Option<Owner>> {
        let entries = download.entries.iter();
        let mut owners: Vec<_> = entries.map(|it| owner(it.name, download.roster)).collect();
        let is_one_scheme = is_one_scheme(owners.iter().flatten());
        for owner in &mut owners {
            owner.take_if(|it| is_one_scheme || is_numbered_assignment(it, download.problems));
        }
        owners
    }

    /// A file that is handed in again gains a number or a UUID before its extension.
    fn original_name(&self, name: &str) -> Option<String> {
        static RENAMED: LazyLock<Regex> = LazyLock::new(|| {
            let uuid = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
            pattern(&format!(r"^(.+?)-(?:{uuid}|[1-9][0-9]?)(\.[^.]+|)$"))
        });
        let parts = RENAMED.captures(name)?;
        Some(format!("{}{}", &parts[1], &parts[2]))
    }

    /// The id decides. A group's submission has the group's name, and the id of one member.
    fn claim(&self, submission: &SubmissionName, roster: &Directory, ids_agree: bool) -> Claim {
        let name = &submission.name;
        let has_canvas_ids = ids_agree || roster.site == self.kind();
        let Some(person) = roster.by_site_id(CourseSite::Canvas, &submission.id) else {
            if has_canvas_ids {
                return Claim::default();
            }
            return Claim::of_person_or_group(name, roster);
        };
        let is_named =
            *name == submission.id || could_be_named(name, &roster.people[person].name, roster);
        if !is_named && !has_canvas_ids && !roster.by_name(name).is_empty() {
            // The roster's ids are the school's, and one happens to equal this id.
            return Claim::of(only(&roster.by_name(name)));
        }
        if is_named && !roster.members_of(name).contains(&person) {
            return Claim::of(Some(person));
        }
        Claim::of_group(name, Some(person), roster)
    }

    fn feedback_zip(&self) -> Option<&'static str> {
        Some("canvas-feedback.zip")
    }

    /// Canvas takes the first two parts that are all digits for the user's id and the file's.
    fn feedback_name(&self, submission: &SubmissionName) -> Option<String> {
        let SubmissionName {
            name, id, file_id, ..
        } = submission;
        if file_id.is_empty() {
            return None;
        }
        if id.is_empty() {
            return Some(format!("{name}_{file_id}_feedback.html"));
        }
        let mut name = key(name);
        if !name.contains(char::is_alphabetic) || name == "anon" {
            name.insert_str(0, "student");
        }
        Some(format!("{name}_{id}_{file_id}_feedback.html"))
    }

    fn is_roster(&self, header: &CsvRow, rows: &[CsvRow]) -> bool {
        let has_own_headings = header.has_any(&["sisloginid"]) && header.has_any(&["section"]);
        header.has_any(&["id"]) && (has_own_headings || maximums(rows).is_some())
    }

    /// Canvas's own rows, and a row of totals, have no id.
    fn people(&self, table: &Table) -> Vec<Person> {
        let mut people = self.person_columns(table).people(table);
        let has_ids = people.iter().any(|person| !person.id().is_empty());
        people.retain(|person| !has_ids || !person.id().is_empty());
        people
    }

    /// Canvas makes an assignment of a column that it does not know.
    fn grade_column(&self, table: &Table, wanted: &str) -> Result<GradeColumn> {
        static RESERVED: LazyLock<Regex> = LazyLock::new(|| {
            pattern("(?i)(Current|Final) (Score|Points|Grade)$|^(Notes|Section|Override .*)$")
        });
        let place = column::find(table, wanted, title_before_number)?;
        let heading = place.map_or(wanted.into(), |place| table.header.cell(place));
        if RESERVED.is_match(&heading) {
            let heading = show(heading);
            bail!("Canvas takes no scores from a column `{heading}`; name an assignment's column");
        }
        let Some(place) = place else {
            return Ok(GradeColumn::default());
        };
        let maximum = maximums(&table.rows).map(|row| row.cell(place));
        GradeColumn::at(place, &maximum.unwrap_or_default())
    }

    fn excused_mark(&self) -> Option<&'static str> {
        Some("EX")
    }

    fn upload_advice(&self) -> Option<&'static str> {
        Some("upload it in Canvas under Grades, Import")
    }
}

/// The row of maximum points, which may be below a row about posting.
fn maximums(rows: &[CsvRow]) -> Option<&CsvRow> {
    let mut first = rows.iter().filter(|row| !row.is_blank()).take(3);
    first.find(|row| row.has_any(&["pointspossible", "readonly"]))
}

/// Anonymous work has a code in place of the name and the id.
fn owner(entry: &str, roster: Option<&Directory>) -> Option<Owner> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let anonymous = "(?<early>LATE_|late_)?(?<code>anon_[0-9A-Za-z]{5})";
        let named = "(?<name>.*?)_(?<late>LATE_|late_)?(?<id>[0-9]+)";
        let file = r"(?<file_id>[0-9]+)_(?<file>.+)|(?<typed>(?:text|link)\.html)";
        pattern(&format!("^(?:{anonymous}|{named})_(?:{file})$"))
    });
    let parts = NAME.captures(entry)?;
    let part = |names: &[&str]| {
        let found = names.iter().find_map(|name| parts.name(name));
        found.map(|part| part.as_str().to_string())
    };
    let owner = Owner {
        // Old releases drop every letter that is not Latin.
        name: part(&["code", "name"])
            .filter(|it| !it.is_empty())
            .or(part(&["id"]))?,
        id: part(&["id"]).unwrap_or_default(),
        file_id: part(&["file_id"]).unwrap_or_default(),
        late: part(&["early", "late"]).is_some(),
        original: part(&["file", "typed"])?,
        typed: part(&["typed"]).is_some(),
        ..Owner::default()
    };
    Some(as_numbered_group(&owner, roster).unwrap_or(owner))
}

/// `team_1_4711_901_a.py` is from the group `team_1`, but `kim_4711_901_1_a.py` is Kim's `1_a.py`.
fn as_numbered_group(first: &Owner, roster: Option<&Directory>) -> Option<Owner> {
    if first.late || first.id.is_empty() {
        return None;
    }
    let is_typed = ["text.html", "link.html"].contains(&first.original.as_str());
    let (file_id, original) = match first.original.split_once('_') {
        Some((number, rest)) if number.parse::<u64>().is_ok() => (number, rest),
        _ if is_typed && !first.typed => ("", first.original.as_str()),
        _ => return None,
    };
    let group = format!("{}_{}", first.name, first.id);
    let number = |digits: &str| digits.parse::<u64>().unwrap_or(u64::MAX);
    let mut is_group = number(&first.id) < 100 && number(file_id) > number(&first.file_id);
    if let Some(roster) = roster {
        let person = |id: &str| roster.by_site_id(CourseSite::Canvas, id);
        let is_named = |nth: usize| could_be_named(&first.name, &roster.people[nth].name, roster);
        let members = roster.members_of(&group);
        let is_member = person(&first.file_id).is_some_and(|nth| members.contains(&nth));
        if !is_member && person(&first.id).is_some_and(is_named) {
            return None;
        }
        is_group |= person(&first.file_id).is_some();
    }
    is_group.then(|| Owner {
        name: group,
        id: first.file_id.clone(),
        file_id: file_id.into(),
        original: original.into(),
        typed: file_id.is_empty(),
        ..Owner::default()
    })
}

/// Whether `label` is a person's name, and not a group's. Canvas runs the family name and the given
/// name together, and either may differ from the roster's: `smithbob` is Robert Smith.
fn could_be_named(label: &str, name: &str, roster: &Directory) -> bool {
    static GROUP: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"team|group|grupp?[eo]|equip|squad|[0-9]|팀|조$"));
    let label = name_words(label).concat();
    let mut words = name_words(name);
    words.sort_by_key(|word| std::cmp::Reverse(word.len()));
    let mut rest = label.clone();
    for word in &words {
        rest = rest.replacen(word, "", 1);
    }
    if words.is_empty() || rest.is_empty() {
        return true;
    }
    let is_about_a_group = |other: &str| {
        let joined = other.strip_prefix("and").or(other.strip_suffix("and"));
        GROUP.is_match(other)
            || roster.is_family_name(other)
            || joined.is_some_and(|other| {
                !roster.by_name(other).is_empty() || roster.is_family_name(other)
            })
    };
    words.iter().filter(|word| word.len() > 1).any(|word| {
        let other = label.strip_prefix(word).or(label.strip_suffix(word));
        other.is_some_and(|other| !is_about_a_group(other))
    })
}

/// In `hw_1_20231234_kim.py`, what stands where Canvas puts a student is the assignment.
fn is_numbered_assignment(owner: &Owner, problems: &[&str]) -> bool {
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "hw", "homework", "assignment", "lab", "project", "pa", "ex", "exercise", "problem", "task",
        "quiz", "exam", "week", "과제", "실습",
    ];
    let name = owner.name.to_lowercase();
    let last_word = name.rsplit(['_', '-', ' ']).next().unwrap_or_default();
    has_small_id(owner) && (WORDS.contains(&last_word) || problems.contains(&name.as_str()))
}

fn has_small_id(owner: &Owner) -> bool {
    matches!(owner.id.len(), 1 | 2) && !owner.late && !owner.typed
}

/// Whether the entries follow a teacher's scheme such as `sort_1_20231234_kim.py`: read as Canvas's
/// names, the whole class would be one student, whose id is tiny beside the ids of their files.
fn is_one_scheme<'a>(owners: impl Iterator<Item = &'a Owner>) -> bool {
    let mut names = HashSet::new();
    let mut student_numbers = HashSet::new();
    for owner in owners {
        if !has_small_id(owner) || owner.file_id.len() < 6 {
            return false;
        }
        names.insert(owner.name.to_lowercase());
        student_numbers.insert(&owner.file_id);
    }
    names.len() == 1 && student_numbers.len() > 1
}
