//! Finds problems in the user's archive, and fetches them if that is a git URL.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::fetch::fetch;
use crate::config::{ProblemId, RunOptions, Spec};
use crate::text::{show, show_path};

const PUBLIC_ARCHIVE: &str = "https://github.com/testcase-ac/testcase-ac";

pub struct Archive {
    place: Option<Spec>,
    /// By problem, its folder if the archive has one.
    known: HashMap<ProblemId, Option<PathBuf>>,
}

/// The line to type, in this system's usual shell.
pub fn how_to_set_one() -> String {
    let line = if cfg!(windows) {
        format!("$env:HARNESS_ARCHIVE = '{PUBLIC_ARCHIVE}'")
    } else {
        format!("export HARNESS_ARCHIVE={PUBLIC_ARCHIVE}")
    };
    format!(
        "Baekjoon's cases come from a copy of the testcase.ac repository, and none is set. Give --archive, or run: {line}"
    )
}

impl Archive {
    pub fn new(options: &RunOptions) -> Self {
        let named = std::env::var("HARNESS_ARCHIVE")
            .ok()
            .filter(|text| !text.is_empty());
        Self {
            place: options.archive.clone().or(named.map(Spec::from)),
            known: HashMap::new(),
        }
    }

    pub fn is_set(&self) -> bool {
        self.place.is_some()
    }

    /// Looks for many at once, since each visit to a git URL takes long.
    pub fn look_up(&mut self, problems: &[&ProblemId]) -> Result<()> {
        let mut problems = problems.to_vec();
        problems.retain(|problem| problem.is_for_archive() && !self.known.contains_key(problem));
        let Some(place) = self.place.as_ref().filter(|_| !problems.is_empty()) else {
            return Ok(());
        };
        let folder = place.base.join(&place.text);
        let ids: Vec<_> = problems.iter().map(ToString::to_string).collect();
        let found = if folder.is_dir() {
            let tops = [folder.join("testcase"), folder];
            let find = |id: &String| {
                tops.iter()
                    .map(|top| top.join(id))
                    .find(|path| path.is_dir())
            };
            ids.iter().map(find).collect()
        } else if place.text.contains(':') {
            let context = || format!("can't fetch {} from {}", ids[0], show(&place.text));
            fetch(&place.text, &ids).with_context(context)?
        } else {
            bail!(
                "the archive {} is neither a folder nor a git URL; correct --archive or HARNESS_ARCHIVE",
                show_path(&folder)
            );
        };
        self.known.extend(problems.into_iter().cloned().zip(found));
        Ok(())
    }

    pub fn find(&mut self, problem: &ProblemId) -> Result<Option<PathBuf>> {
        self.look_up(&[problem])?;
        let found = self.known.get(problem).cloned().flatten();
        Ok(found.map(std::path::absolute).transpose()?)
    }

    /// For a problem that the command can't do without.
    pub fn require(&mut self, problem: &ProblemId) -> Result<PathBuf> {
        if !problem.is_for_archive() {
            bail!("this command needs a problem of the archive, and {problem} is not one");
        }
        let shown = show(&self.place.as_ref().with_context(how_to_set_one)?.text);
        self.find(problem)?
            .with_context(|| format!("the archive {shown} has no problem {problem}"))
    }
}
