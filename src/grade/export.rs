//! Lists what a course site exported, and sorts the entries by student.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::sites::{self, Owner};
use crate::build::FOREIGN;
use crate::text::{FolderNames, RealPath, show_path};
use crate::unpack::{self, Entry, Zip, is_clutter};

pub enum ExportFiles {
    /// By each entry's index, where it lies.
    Folder(Vec<PathBuf>),
    Zip(Zip),
}

pub fn list(export: &Path, single: bool, ours: &[PathBuf]) -> Result<(Vec<Entry>, ExportFiles)> {
    let root = export.real_path()?;
    if !root.is_dir() && !single {
        bail!("it is neither a folder nor a zip");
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
    Ok((entries, ExportFiles::Folder(paths)))
}

pub fn is_passed_over(part: &str) -> bool {
    is_clutter(part) || FOREIGN.contains(&part) || part == "cases"
}

/// Each entry comes with its path within its student's work.
pub fn by_student<'e>(
    entries: &'e [Entry],
    label: &str,
    zipped: bool,
    problems: &[&str],
) -> Vec<(Owner, Vec<(&'e Entry, String)>)> {
    let parts = |entry: &'e Entry| {
        entry
            .name
            .split('/')
            .filter(|part| !matches!(*part, "" | "."))
            .collect::<Vec<_>>()
    };
    let are_clones = entries
        .iter()
        .any(|entry| parts(entry).iter().any(|part| part.starts_with(".git")));
    let mut all: Vec<_> = entries
        .iter()
        .map(|entry| (entry, parts(entry)))
        .filter(|(_, parts)| !parts.is_empty() && !parts.iter().any(|part| is_clutter(part)))
        .collect();
    if is_wrapped(&all, label, zipped, problems) {
        all.retain_mut(|(_, parts)| {
            parts.remove(0);
            !parts.is_empty()
        });
    }
    let is_folder = |(entry, parts): &(&Entry, Vec<&str>)| parts.len() > 1 || entry.is_folder;
    let mut folders: Vec<_> = all
        .iter()
        .filter(|one| is_folder(one))
        .map(|(_, parts)| parts[0])
        .collect();
    folders.sort_unstable();
    folders.dedup();
    let prefix = sites::classroom_prefix(&folders, are_clones);
    let follows_own_scheme = sites::is_one_scheme(all.iter().map(|(_, parts)| parts[0]));

    let mut students: BTreeMap<(String, String), (Owner, Vec<_>)> = BTreeMap::new();
    for one @ (entry, parts) in &all {
        let username = if is_folder(one) {
            prefix.and_then(|prefix| parts[0].strip_prefix(prefix))
        } else {
            None
        };
        let owner = match username {
            // It is refused later, in a row of its own.
            _ if parts[0] == ".." => Owner {
                name: entry.name.clone(),
                ..Owner::default()
            },
            Some(username) => Owner {
                name: username.into(),
                id: username.into(),
                ..Owner::default()
            },
            None if follows_own_scheme => sites::plain_owner(parts[0], is_folder(one), problems),
            None => sites::owner(parts[0], is_folder(one), problems),
        };
        let given: Vec<_> = [owner.original.as_str()]
            .into_iter()
            .filter(|original| !original.is_empty())
            .chain(parts[1..].iter().copied())
            .collect();
        let (known, own) = students
            .entry((owner.name.clone(), owner.id.clone()))
            .or_insert((owner.clone(), Vec::new()));
        known.late |= owner.late;
        known.typed |= owner.typed;
        own.push((*entry, given.join("/")));
    }
    students.into_values().collect()
}

/// Whether everything lies in one folder that stands for the class, not for a student.
fn is_wrapped(all: &[(&Entry, Vec<&str>)], label: &str, zipped: bool, problems: &[&str]) -> bool {
    let Some(top) = all
        .first()
        .map(|(_, parts)| parts[0])
        .filter(|top| all.iter().all(|(_, parts)| parts[0] == *top))
    else {
        return false;
    };
    let children: HashSet<_> = all.iter().filter_map(|(_, parts)| parts.get(1)).collect();
    let is_work = |child: &&&str| {
        let stem = child.split('.').next().unwrap_or_default().to_lowercase();
        ["main", "sol", "solution", "src"].contains(&stem.as_str())
            || problems.contains(&stem.as_str())
    };
    let named_so = top.to_lowercase().contains("submissions")
        || zipped && (top == label || children.len() > 1);
    named_so
        && !children.is_empty()
        && !children.iter().any(is_work)
        && sites::owner(top, true, problems).id.is_empty()
}
