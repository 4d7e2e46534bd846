//! What the grader needs to know of a course site.

use anyhow::Result;
use regex::Regex;

use crate::grade::column::{self, GradeColumn};
use crate::grade::directory::{Directory, People, only};
use crate::grade::lateness::SiteTime;
use crate::grade::person::{Person, PersonColumns};
use crate::grade::table::{CsvRow, Table};
use crate::model::{CourseSite, SubmissionName};

/// A file or a folder at the top of a download.
pub struct TopEntry<'a> {
    pub name: &'a str,
    pub is_folder: bool,
}

/// A site sees all the names at once, since one name alone can often be split in several ways.
pub struct Download<'a> {
    pub entries: Vec<TopEntry<'a>>,
    /// The suites' names, which may end a plain file's name: `kim_forest.py`.
    pub problems: &'a [&'a str],
    pub has_clones: bool,
    pub roster: Option<&'a Directory>,
}

/// Whose an entry at the top of a download is.
#[derive(Clone, Default)]
pub struct Owner {
    pub name: String,
    /// The site's id, if the name has one.
    pub id: String,
    pub file_id: String,
    /// What the student called the entry. It is empty for a folder that stands for the student.
    pub original: String,
    pub site: Option<CourseSite>,
    pub late: bool,
    /// When this attempt was made, if the download holds every attempt.
    pub time: Option<SiteTime>,
    /// It is a text or a link that was typed into the site.
    pub typed: bool,
    /// The site wrote it, as a record of the attempt.
    pub is_receipt: bool,
}

/// The people whom a submission's name points to.
#[derive(Default)]
pub struct Claim {
    pub owner: Option<usize>,
    pub members: People,
    /// It may be a group's, and the roster does not say who else is in that group.
    pub lacks_members: bool,
}

impl Claim {
    pub fn of(owner: Option<usize>) -> Self {
        Self {
            owner,
            ..Self::default()
        }
    }

    /// By the name alone. A group beats a person of the same name.
    pub fn of_person_or_group(name: &str, roster: &Directory) -> Self {
        let members = roster.members_of(name);
        if members.is_empty() {
            return Self::of(only(&roster.by_name(name)));
        }
        Self {
            members,
            ..Self::default()
        }
    }

    /// `owner` is the member who handed it in, if the name says so.
    pub fn of_group(group: &str, owner: Option<usize>, roster: &Directory) -> Self {
        let members = roster.members_of(group);
        Self {
            owner,
            lacks_members: members.is_empty() && owner.is_some(),
            members,
        }
    }
}

/// The defaults suit files and rosters that a teacher named.
pub trait Site: Sync {
    fn kind(&self) -> Option<CourseSite>;

    fn name(&self) -> &'static str;

    /// For each entry, its owner if this site named it.
    fn owners(&self, download: &Download) -> Vec<Option<Owner>>;

    /// Whether the site adds a file of this name to its downloads.
    fn is_own_file(&self, _name: &str) -> bool {
        false
    }

    /// Whether a typed text is an entry of its own, so that its presence means that something was typed.
    fn has_texts_beside_files(&self) -> bool {
        false
    }

    /// What a file was called, if the site may have renamed it.
    fn original_name(&self, _name: &str) -> Option<String> {
        None
    }

    /// With `ids_agree`, the roster has this download's ids, so another id means somebody else.
    fn claim(&self, submission: &SubmissionName, roster: &Directory, _ids_agree: bool) -> Claim {
        match only(&roster.by_label(&submission.name)) {
            None => Claim::of_group(&submission.name, None, roster),
            owner => Claim::of(owner),
        }
    }

    /// Our file for the site's bulk upload of feedback, if it has one.
    fn feedback_zip(&self) -> Option<&'static str> {
        None
    }

    /// The name under which the site's bulk upload gives a feedback page to its student.
    fn feedback_name(&self, _submission: &SubmissionName) -> Option<String> {
        None
    }

    /// Whether this is the header of a roster that the site exported.
    fn is_roster(&self, _header: &CsvRow, _rows: &[CsvRow]) -> bool {
        false
    }

    fn person_columns(&self, table: &Table) -> PersonColumns {
        PersonColumns::by_headings(table)
    }

    fn people(&self, table: &Table) -> Vec<Person> {
        self.person_columns(table).people(table)
    }

    /// The column that `--fill wanted` writes to, with its scale.
    fn grade_column(&self, table: &Table, wanted: &str) -> Result<GradeColumn> {
        let Some(place) = column::find(table, wanted, title_before_number)? else {
            return Ok(GradeColumn::default());
        };
        let maximum = table.column(&["maximumgrade"]);
        let mut maximums = table.rows.iter().filter_map(|row| Some(row.cell(maximum?)));
        let first = maximums.find(|cell| !cell.is_empty());
        GradeColumn::at(place, &first.unwrap_or_default())
    }

    /// What a grade cell holds for an excused student.
    fn excused_mark(&self) -> Option<&'static str> {
        None
    }

    /// Whether the site writes this in the grade cell of a submission that waits for its grade.
    fn is_waiting_mark(&self, _cell: &str) -> bool {
        false
    }

    /// How to give the filled roster back.
    fn upload_advice(&self) -> Option<&'static str> {
        None
    }
}

/// `Homework 1` of `Homework 1 (4711)`.
pub fn title_before_number(heading: &str) -> Option<&str> {
    let (title, number) = heading
        .strip_suffix([')', '）'])?
        .rsplit_once(['(', '（'])?;
    number.parse::<u64>().is_ok().then_some(title.trim_end())
}

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}
