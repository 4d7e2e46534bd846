//! `marking.json`: the rubric, and the marks, comments and edits that `harness review` has saved.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::model::{LineComment, Points, SubmissionVersion};
use crate::report::Destination;
use crate::text::{decode, show, show_path};

pub const MARKING: &str = "marking.json";
const FORMAT: u32 = 1;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marking {
    pub items: Vec<RubricItem>,
    pub marks: Vec<Mark>,
    pub comments: Vec<Comment>,
    pub edits: Vec<Edit>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RubricItem {
    /// The items are listed in the order of their ids.
    pub id: u64,
    /// The title of a manual part: `suite/group`.
    pub part: String,
    pub text: String,
    pub points_off: Points,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    #[serde(flatten)]
    pub on: SubmissionVersion,
    pub part: String,
    /// `None` says that the part is marked, with nothing taken off.
    pub item: Option<u64>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    #[serde(flatten)]
    pub on: SubmissionVersion,
    #[serde(flatten)]
    pub comment: LineComment,
}

/// A text that is judged in place of one of the student's files.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    #[serde(flatten)]
    pub on: SubmissionVersion,
    pub file: String,
    pub text: String,
    /// In the suite's points.
    pub penalty: Points,
}

/// What to take out and what to put in. The same change with the two swapped undoes it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Change<T> {
    pub remove: T,
    pub add: T,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

pub const CHANGED_ELSEWHERE: &str =
    "that was changed elsewhere in the meantime; look at it again, and then repeat your change";

/// The one of `paths` that `saved` stands for. A site puts a new id before a file's name at each upload.
pub fn same_file(saved: &str, paths: &[String]) -> Option<usize> {
    let shared_end = |path: &String| {
        let pairs = path.chars().rev().zip(saved.chars().rev());
        (
            path == saved,
            pairs.take_while(|(one, other)| one == other).count(),
        )
    };
    let ends: Vec<_> = paths.iter().map(shared_end).collect();
    let longest = ends.iter().max().filter(|(_, letters)| *letters > 0)?;
    let place = ends.iter().position(|end| end == longest);
    place.filter(|_| place == ends.iter().rposition(|end| end == longest))
}

/// Removes only what is just as the page saw it, so that one tab can't overwrite another.
fn change_list<T: PartialEq + Clone>(list: &mut Vec<T>, remove: &[T], add: &[T]) -> Result<()> {
    for entry in remove {
        let place = list.iter().position(|known| known == entry);
        list.remove(place.context(CHANGED_ELSEWHERE)?);
    }
    for entry in add {
        if !list.contains(entry) {
            list.push(entry.clone());
        }
    }
    Ok(())
}

impl Marking {
    /// An absent file is an empty marking.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MARKING);
        let parse = || {
            let text = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
                bytes => decode(&bytes?).0,
            };
            let advice = "it is damaged; correct that place, or restore a copy of the file";
            let Stored::<()> { format, .. } =
                serde_json::from_slice(text.as_bytes()).context(advice)?;
            if format != FORMAT {
                bail!(
                    "it is in format {format}, and this harness reads format {FORMAT}; use the harness that wrote it, or a newer one"
                );
            }
            let marking: Self = serde_json::from_slice(text.as_bytes()).context(advice)?;
            marking.check()?;
            Ok(marking)
        };
        parse().with_context(|| format!("can't read {}", show_path(&path)))
    }

    pub fn with(mut self, Change { remove, add }: &Change<Self>) -> Result<Self> {
        change_list(&mut self.items, &remove.items, &add.items)?;
        change_list(&mut self.marks, &remove.marks, &add.marks)?;
        change_list(&mut self.comments, &remove.comments, &add.comments)?;
        change_list(&mut self.edits, &remove.edits, &add.edits)?;
        self.items.sort_by_key(|item| item.id);
        self.check().context(CHANGED_ELSEWHERE)?;
        Ok(self)
    }

    /// Changes the file as it is now. When this returns, the change is on the disk.
    pub fn save(folder: &Path, change: &Change<Self>) -> Result<Self> {
        let _lock = lock(folder).with_context(|| format!("can't lock {}", show_path(folder)))?;
        let content = Self::read(folder)?.with(change)?;
        let stored = Stored {
            format: FORMAT,
            content,
        };
        let json = serde_json::to_string_pretty(&stored)? + "\n";
        Destination::prepare(&folder.join(MARKING))?.save(json.as_bytes())?;
        Ok(stored.content)
    }

    fn check(&self) -> Result<()> {
        let mut ids = HashSet::new();
        if let Some(item) = self.items.iter().find(|item| !ids.insert(item.id)) {
            bail!("two items have the id {}", item.id);
        }
        let items: HashSet<_> = self.items.iter().map(|it| (it.id, &it.part)).collect();
        for Mark { on, part, item } in &self.marks {
            if item.is_some_and(|id| !items.contains(&(id, part))) {
                let [name, part] = [&on.submission, part].map(show);
                bail!("{name} has an item that the rubric of {part} lacks");
            }
        }
        let mut edited = HashSet::new();
        for edit in &self.edits {
            if !edited.insert((&edit.on, &edit.file)) {
                bail!("{} has two edits", show(&edit.file));
            }
        }
        Ok(())
    }
}

/// It is not the journal's lock, which a long grading holds.
fn lock(folder: &Path) -> std::io::Result<File> {
    fs::create_dir_all(folder.join("state"))?;
    let file = File::create(folder.join("state/marking.lock"))?;
    file.lock()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marking(items: &[(u64, u8)], marks: &[u64]) -> Marking {
        let item = |&(id, points): &(u64, u8)| RubricItem {
            id,
            part: "style".into(),
            text: String::new(),
            points_off: f64::from(points).try_into().unwrap(),
        };
        let mark = |&id| Mark {
            on: SubmissionVersion::default(),
            part: "style".into(),
            item: Some(id),
        };
        Marking {
            items: items.iter().map(item).collect(),
            marks: marks.iter().map(mark).collect(),
            ..Marking::default()
        }
    }

    #[test]
    fn a_change_that_would_lose_another_tabs_is_refused() {
        let now = marking(&[(1, 2), (2, 1)], &[1]);
        let none = marking(&[], &[]);
        for (why, remove, add, is_taken) in [
            (
                "new points",
                marking(&[(1, 2)], &[]),
                marking(&[(1, 3)], &[]),
                true,
            ),
            (
                "from stale points",
                marking(&[(1, 5)], &[]),
                marking(&[(1, 3)], &[]),
                false,
            ),
            (
                "an item in use",
                marking(&[(1, 2)], &[]),
                none.clone(),
                false,
            ),
            (
                "with its marks",
                marking(&[(1, 2)], &[1]),
                none.clone(),
                true,
            ),
            ("a deleted item", none.clone(), marking(&[], &[3]), false),
            ("a taken id", none.clone(), marking(&[(2, 4)], &[]), false),
        ] {
            assert_eq!(
                now.clone().with(&Change { remove, add }).is_ok(),
                is_taken,
                "{why}"
            );
        }
    }

    #[test]
    fn a_change_with_its_sides_swapped_undoes_it() {
        proptest::proptest!(crate::testing::seeded(200), |(old in 0..9u8, new in 0..9u8, id in 1..4u64)| {
            let before = marking(&[(1, old), (2, old), (3, old)], &[]);
            let (remove, add) = (marking(&[(id, old)], &[]), marking(&[(id, new)], &[id]));
            let undo = Change { remove: add.clone(), add: remove.clone() };
            let after = before.clone().with(&Change { remove, add }).unwrap();
            assert!(after != before && after.with(&undo).unwrap() == before);
        });
    }
}
