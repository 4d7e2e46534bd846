//! What a grading folder remembers of the command that last filled it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::grade::Policy;
use crate::report::Destination;
use crate::terminal::Console;
use crate::text::show_path;

const FILE: &str = "state/command.json";

/// Limits and filters are left out, since a forgotten one would change grades unseen.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Remembered {
    pub submissions: Option<PathBuf>,
    pub cases: Vec<PathBuf>,
    pub roster: Option<PathBuf>,
    pub config: Option<PathBuf>,
    /// As flags gave it.
    pub policy: Policy,
    /// The other flags that bore on verdicts, only to say that they are not repeated.
    pub flags: String,
}

impl Remembered {
    pub fn read(out: &Path) -> Result<Self> {
        let path = out.join(FILE);
        let Ok(json) = std::fs::read(&path) else {
            return Ok(Self::default());
        };
        serde_json::from_slice(&json).with_context(|| {
            format!(
                "{} is damaged; remove it, and give the whole command again",
                show_path(&path)
            )
        })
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
        let files = [&mut self.submissions, &mut self.roster, &mut self.config];
        for path in files.into_iter().flatten().chain(&mut self.cases) {
            *path = std::path::absolute(&path)?;
        }
        // A path that is not text can't be remembered, and is asked for again.
        let json = serde_json::to_vec(&self).or_else(|_| {
            serde_json::to_vec(&Self {
                policy: self.policy,
                ..Self::default()
            })
        })?;
        Destination::prepare(&out.join(FILE))?.write(|out| out.write_all(&json))
    }
}
