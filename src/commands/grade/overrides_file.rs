//! Which overrides a grading folder uses.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::remembered::{from_stored, to_stored};
use crate::grade::Journal;
use crate::terminal::Console;
use crate::text::{RealPath, show_path};

const SUBJECT: &str = "overrides";

/// The file that is named, or else the one that was last named, or else the one in `out`.
pub fn find(
    given: Option<&Path>,
    out: &Path,
    journal: &Journal,
    console: &Console,
) -> Result<Option<PathBuf>> {
    if let Some(given) = given {
        let found = given.real_path();
        return Ok(Some(
            found.with_context(|| format!("can't find {}", show_path(given)))?,
        ));
    }
    let stored: Option<PathBuf> = journal.get(SUBJECT);
    let remembered = stored.map(|path| from_stored(&path, out)).transpose()?;
    let usual = ["overrides.csv", "overrides.xlsx"].map(|name| out.join(name));
    let mut found = Vec::new();
    for path in usual.iter().chain(&remembered) {
        if let Ok(path) = path.real_path()
            && !found.contains(&path)
        {
            found.push(path);
        }
    }
    match (&found[..], remembered) {
        ([], None) => Ok(None),
        ([], Some(gone)) => bail!(
            "the overrides in {} are gone; give their new place with --overrides. To drop them, give a file that has only a header",
            show_path(&gone)
        ),
        ([only], _) => {
            if !usual.iter().any(|path| path.exists()) {
                console.note(&format!(
                    "remembered from the last grading: overrides {}",
                    show_path(only)
                ));
            }
            Ok(Some(only.clone()))
        }
        ([one, other, ..], _) => {
            let [one, other] = [one, other].map(|path| show_path(path));
            bail!("both {one} and {other} could be the overrides; name one with --overrides")
        }
    }
}

/// Once given, the file applies to every later run, so that a forgotten flag can't undo a decision.
pub fn remember(file: &Path, out: &Path, journal: &mut Journal) -> Result<()> {
    journal.update(SUBJECT, &to_stored(file, out)?)
}
