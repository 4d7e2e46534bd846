//! What a grading folder remembers of the command that last filled it.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::fingerprint::FileHashes;
use crate::grade::Policy;
use crate::report::Destination;
use crate::resolve::Project;
use crate::terminal::Console;
use crate::text::{RealPath, show_path};

const FILE: &str = "state/command.json";

/// `grade` does not repeat limits and filters, since a forgotten one would change grades unseen.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Remembered {
    pub submissions: Option<PathBuf>,
    pub cases: Vec<PathBuf>,
    pub roster: Option<PathBuf>,
    pub config: Option<PathBuf>,
    /// The stored paths start from the grading folder. Release 4ce4c93 stored absolute ones.
    pub is_relative: bool,
    /// As flags gave it.
    pub policy: Policy,
    /// As harness.toml gave it then.
    pub settings_policy: Option<Policy>,
    /// The other flags that bore on verdicts, only to say that they are not repeated.
    pub flags: String,
    /// `None` after a grading of less than the whole class.
    pub replay: Option<Replay>,
}

/// What `harness review` needs in order to repeat the grading exactly.
#[derive(Serialize, Deserialize)]
pub struct Replay {
    /// Where the command was run.
    pub folder: PathBuf,
    pub options: Vec<String>,
    /// Of harness.toml.
    pub settings_hash: Option<String>,
    pub overrides: Option<PathBuf>,
}

pub fn settings_hash(project: &Project) -> Result<Option<String>> {
    let Some(file) = &project.config.file else {
        return Ok(None);
    };
    let hash =
        FileHashes::of_file(file).with_context(|| format!("can't read {}", show_path(file)))?;
    Ok(Some(hash.to_string()))
}

impl Remembered {
    pub fn read(out: &Path) -> Result<Self> {
        let path = out.join(FILE);
        let Ok(json) = std::fs::read(&path) else {
            return Ok(Self::default());
        };
        let mut remembered: Self = serde_json::from_slice(&json).with_context(|| {
            format!(
                "{} is damaged; remove it, and give the whole command again",
                show_path(&path)
            )
        })?;
        for path in remembered.paths() {
            *path = from_stored(path, out)?;
        }
        Ok(remembered)
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let files = [&mut self.submissions, &mut self.roster, &mut self.config];
        let replayed = self.replay.iter_mut().flat_map(|replay| {
            [&mut replay.folder]
                .into_iter()
                .chain(&mut replay.overrides)
        });
        files
            .into_iter()
            .flatten()
            .chain(&mut self.cases)
            .chain(replayed)
    }

    pub fn is_same_command(&self, other: &Self) -> bool {
        self.command() == other.command()
    }

    fn command(&self) -> impl PartialEq {
        let options = self
            .replay
            .as_ref()
            .map(|it| (&it.options, &it.settings_hash));
        let paths = (&self.submissions, &self.cases, &self.roster, &self.config);
        (paths, self.policy, options)
    }

    /// Absolute paths in a copy of a course's folder would lead back to the original.
    pub fn check_is_not_copied(&self, out: &Path) -> Result<()> {
        let Some(cases) = self.config.as_ref().or(self.cases.first()) else {
            return Ok(());
        };
        let beside_out = out.join("..");
        let homes = [Path::new("."), &beside_out].map(|folder| folder.real_path());
        let real_cases = cases.real_path().unwrap_or(cases.clone());
        if !self.is_relative && !homes.iter().flatten().any(|it| real_cases.starts_with(it)) {
            let [out, cases] = [out, cases].map(show_path);
            bail!(
                "{out} was last graded with {cases}, and may have been copied from there; give the whole command again"
            );
        }
        Ok(())
    }

    /// Warns if the last grading had options that this one lacks.
    pub fn warn_of_dropped_options(&self, rerun_options: &str, console: &Console) {
        if !self.flags.is_empty() && self.flags != rerun_options {
            console.warn(&format!(
                "the last grading had{}, which is not remembered; put lasting settings in harness.toml",
                self.flags
            ));
        }
    }

    pub fn write(mut self, out: &Path) -> Result<()> {
        for path in self.paths() {
            *path = to_stored(path, out)?;
        }
        // A path that is not text can't be remembered, and is asked for again.
        let json = serde_json::to_vec(&self).or_else(|_| {
            serde_json::to_vec(&Self {
                policy: self.policy,
                settings_policy: self.settings_policy,
                ..Self::default()
            })
        })?;
        Destination::prepare(&out.join(FILE))?.write(|out| out.write_all(&json))
    }
}

/// `path` as seen from the grading folder, so that a copy of the course's folder refers to its own files.
pub fn to_stored(path: &Path, out: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    // The last part may be a link, which is to be followed anew each time.
    let path = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => folder.real_path()?.join(name),
        _ => path.real_path()?,
    };
    let mut stored = PathBuf::new();
    for folder in out.real_path()?.ancestors() {
        if let Ok(rest) = path.strip_prefix(folder) {
            return Ok(stored.join(rest));
        }
        stored.push("..");
    }
    // It is on another drive.
    Ok(path)
}

pub fn from_stored(stored: &Path, out: &Path) -> Result<PathBuf> {
    if stored.is_absolute() {
        return Ok(stored.into());
    }
    let mut path = out.real_path()?;
    for part in stored.components() {
        if part == Component::ParentDir {
            path.pop();
        } else {
            path.push(part);
        }
    }
    Ok(path)
}
