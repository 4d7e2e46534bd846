//! Lists what a course site exported, and sorts the entries by student.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::directory::Directory;
use super::lateness::SiteTime;
use super::sites::{self, Download, Owner, TopEntry};
use crate::build::FOREIGN;
use crate::text::{FolderNames, RealPath, show_path};
use crate::unpack::{self, Container, Entry, is_clutter};

/// An entry, with its path within its student's submission.
#[derive(Clone)]
pub struct Handed {
    pub entry: Entry,
    pub given: String,
}

/// All that the download holds under one name.
#[derive(Default)]
pub struct Exported {
    pub owner: Owner,
    /// The names of its files and folders at the top of the download.
    pub top_names: BTreeSet<String>,
    /// The earliest first. Most sites give only the latest, with no time.
    pub attempts: BTreeMap<Option<SiteTime>, Upload>,
}

/// What was handed in at one time.
#[derive(Default)]
pub struct Upload {
    pub entries: Vec<Handed>,
    pub late: bool,
    pub typed: bool,
}

/// What helps to read the names in a download.
pub struct NamingClues<'a> {
    /// The download's own name.
    pub label: &'a str,
    pub is_zip: bool,
    pub problems: &'a [&'a str],
    pub roster: Option<&'a Directory>,
}

pub fn list(export: &Path, single: bool, ours: &[PathBuf]) -> Result<(Vec<Entry>, Container)> {
    let root = export.real_path()?;
    if !root.is_dir() && !single {
        bail!("it is neither a folder nor a zip; unpack it, and name the folder");
    }
    let base = if root.is_dir() {
        &root
    } else {
        root.parent().unwrap_or(&root)
    };
    let names = FolderNames::new(&root);
    let mut entries = Vec::new();
    let mut paths = Vec::new();
    let mut walk = WalkDir::new(&root)
        .min_depth(usize::from(root.is_dir()))
        .max_depth(unpack::DEEPEST + 1)
        .sort_by_file_name()
        .into_iter();
    while let Some(found) = walk.next() {
        let path = match found {
            Ok(found) => found.into_path(),
            Err(error) => {
                bail!(
                    "can't list {}; give it read permission",
                    show_path(error.path().unwrap_or(&root))
                )
            }
        };
        let name = names.below(base, &path);
        let file = path.symlink_metadata()?;
        let is_ours = ours.contains(&path);
        if file.is_dir()
            && (is_ours
                || name
                    .split('/')
                    .skip(usize::from(!single))
                    .any(is_passed_over))
        {
            walk.skip_current_dir();
        }
        if !is_ours {
            entries.push(Entry {
                name,
                is_folder: file.is_dir(),
                is_link: !file.is_dir() && !file.is_file(),
                size: file.len(),
                index: paths.len(),
            });
            paths.push(path);
        }
    }
    Ok((entries, Container::Files(paths)))
}

pub fn is_passed_over(part: &str) -> bool {
    is_clutter(part) || FOREIGN.contains(&part) || part == "cases"
}

/// An entry, and the parts of its path.
type Split<'e> = (&'e Entry, Vec<&'e str>);

pub fn by_student(entries: &[Entry], clues: &NamingClues) -> Vec<Exported> {
    let mut all: Vec<Split> = Vec::new();
    let mut has_clones = false;
    for entry in entries {
        let mut parts: Vec<_> = entry.name.split('/').collect();
        parts.retain(|part| !matches!(*part, "" | "."));
        has_clones |= parts.iter().any(|part| part.starts_with(".git"));
        if !parts.is_empty() && !parts.iter().any(|part| is_clutter(part)) {
            all.push((entry, parts));
        }
    }
    if is_wrapped(&all, clues) {
        all.retain_mut(|(_, parts)| {
            parts.remove(0);
            !parts.is_empty()
        });
    }
    let mut by_top: BTreeMap<_, Vec<&Split>> = BTreeMap::new();
    for one @ (entry, parts) in &all {
        // Such an entry is refused later, in a row of its own.
        let top = match parts[0] {
            ".." => (entry.name.as_str(), true),
            name => (name, parts.len() > 1 || entry.is_folder),
        };
        by_top.entry(top).or_default().push(one);
    }
    let tops = by_top.keys();
    let download = Download {
        entries: Vec::from_iter(tops.map(|&(name, is_folder)| TopEntry { name, is_folder })),
        problems: clues.problems,
        has_clones,
        roster: clues.roster,
    };

    let mut students: BTreeMap<(String, String), Exported> = BTreeMap::new();
    for (((top, _), own), owner) in by_top.iter().zip(sites::owners(&download)) {
        let Some(owner) = owner else { continue };
        let student = students.entry((owner.name.clone(), owner.id.clone()));
        let student = student.or_default();
        let upload = student.attempts.entry(owner.time.clone()).or_default();
        upload.late |= owner.late;
        upload.typed |= owner.typed;
        for (entry, parts) in own.iter().filter(|_| !owner.is_receipt) {
            let mut given = parts.clone();
            given[0] = &owner.original;
            given.retain(|part| !part.is_empty());
            upload.entries.push(Handed {
                entry: (*entry).clone(),
                given: given.join("/"),
            });
        }
        student.top_names.insert(top.to_string());
        if student.owner.file_id.is_empty() {
            student.owner = owner;
        }
    }
    students.into_values().collect()
}

/// Whether everything lies in one folder that stands for the class, not for a student.
fn is_wrapped(all: &[Split], clues: &NamingClues) -> bool {
    let Some(top) = all.first().map(|(_, parts)| parts[0]) else {
        return false;
    };
    let children: HashSet<_> = all.iter().filter_map(|(_, parts)| parts.get(1)).collect();
    if children.is_empty() || all.iter().any(|(_, parts)| parts[0] != top) {
        return false;
    }
    let is_work = |child: &&&str| {
        let stem = child.split('.').next().unwrap_or_default().to_lowercase();
        ["main", "sol", "solution", "src"].contains(&stem.as_str())
            || clues.problems.contains(&stem.as_str())
    };
    let named_so = top.to_lowercase().contains("submissions")
        || clues.is_zip && (top == clues.label || children.len() > 1);
    let is_from_site = |name: &str| {
        let download = Download {
            entries: vec![TopEntry {
                name,
                is_folder: true,
            }],
            problems: clues.problems,
            has_clones: false,
            roster: clues.roster,
        };
        let mut owners = sites::owners(&download).into_iter().flatten();
        owners.any(|owner| !owner.id.is_empty())
    };
    named_so && !children.iter().any(is_work) && !is_from_site(top)
}
