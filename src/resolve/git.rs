//! Runs git, and follows a repository's links without ever leaving the repository.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::process::os;
use crate::text::{brief, show};

/// For one problem. A loop of links would never end.
const MOST_LINKS: usize = 2000;
const MOST_LINKS_IN_A_PATH: usize = 40;
const MOST_FILES: usize = 20_000;

/// What git prints.
pub fn git(folder: &Path, words: &str, more: &[&str]) -> Result<String> {
    let mut command = Command::new("git");
    // Inside a git hook, these name the user's own repository.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(name);
    }
    if !words.starts_with("clone") {
        command.arg("--git-dir=.git");
    }
    command
        .current_dir(folder)
        .args(words.split(' '))
        .args(more);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let output = os::spawn(&mut command)
        .context("can't run git; install it")?
        .wait_with_output()?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let line = said
            .lines()
            .find(|line| line.starts_with("fatal:"))
            .unwrap_or(said.trim());
        bail!("git says: {}", brief(line, 300));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

enum Entry {
    File,
    /// With the id of the object that holds its target.
    Link(String),
    /// With its target, once that has been fetched.
    ReadLink(String),
}

/// The paths in a clone's last commit.
pub struct Tree<'a> {
    clone: &'a Path,
    entries: BTreeMap<String, Entry>,
}

/// A file as it is seen at `path`. Its bytes are those of `source`, which passes through no link.
pub struct SeenFile {
    pub path: String,
    pub source: String,
}

impl<'a> Tree<'a> {
    pub fn read(clone: &'a Path) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for line in git(clone, "ls-tree -r -z HEAD", &[])?.split('\0') {
            let Some((about, path)) = line.split_once('\t') else {
                continue;
            };
            let mut parts = Path::new(path).components();
            if !parts.all(|part| matches!(part, Component::Normal(_))) {
                bail!("the path {} leads out of the repository", show(path));
            }
            match about.split(' ').collect::<Vec<_>>()[..] {
                ["120000", _, id] => entries.insert(path.into(), Entry::Link(id.into())),
                [_, "blob", _] => entries.insert(path.into(), Entry::File),
                _ => None,
            };
        }
        Ok(Self { clone, entries })
    }

    /// The file at `path`, or all those below it. There are none if nothing is there.
    pub fn files_at(&mut self, path: &str) -> Result<Vec<SeenFile>> {
        let mut files = Vec::new();
        // Each path as it is seen, and the path of its entry.
        let mut pending = vec![(path.to_string(), path.to_string())];
        let mut links = 0;
        while let Some((seen, own)) = pending.pop() {
            let real = self.resolve(&own)?;
            if self.entries.contains_key(&real) {
                files.push(SeenFile {
                    path: seen,
                    source: real,
                });
                continue;
            }
            let prefix = format!("{real}/");
            let later = self.entries.range(prefix.clone()..).map(|(path, _)| path);
            let below: Vec<_> = later.take_while(|it| it.starts_with(&prefix)).collect();
            if below.is_empty() && self.entries.contains_key(&own) {
                bail!("the link {} leads nowhere", show(&own));
            }
            links += usize::from(real != own);
            if links > MOST_LINKS || files.len() + pending.len() + below.len() > MOST_FILES {
                bail!("{} holds too many files, or a loop of links", show(path));
            }
            for inner in below {
                pending.push((format!("{seen}/{}", &inner[prefix.len()..]), inner.clone()));
            }
        }
        Ok(files)
    }

    /// `path`, with each link in it replaced by its target.
    fn resolve(&mut self, path: &str) -> Result<String> {
        let leads_out = || format!("the link {} leads out of the repository", show(path));
        let mut done: Vec<String> = Vec::new();
        let mut left: Vec<String> = path.rsplit('/').map(Into::into).collect();
        let mut links = 0;
        while let Some(part) = left.pop() {
            match &*part {
                "" | "." => continue,
                ".." => _ = done.pop().with_context(leads_out)?,
                _ => done.push(part),
            }
            let Some(target) = self.target(&done.join("/"))? else {
                continue;
            };
            links += 1;
            if target.starts_with('/') {
                bail!(leads_out());
            } else if links > MOST_LINKS_IN_A_PATH {
                bail!("the link {} leads into a loop", show(path));
            }
            done.pop();
            left.extend(target.rsplit('/').map(Into::into));
        }
        Ok(done.join("/"))
    }

    /// Where `path` leads, if it is a link.
    fn target(&mut self, path: &str) -> Result<Option<String>> {
        let Some(entry) = self.entries.get_mut(path) else {
            return Ok(None);
        };
        if let Entry::Link(id) = entry {
            *entry = Entry::ReadLink(git(self.clone, "cat-file blob", &[id])?);
        }
        Ok(match entry {
            Entry::ReadLink(target) => Some(target.clone()),
            _ => None,
        })
    }
}
