//! Which overrides a grading folder uses.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::class::Journal;
use crate::text::show_path;

/// Once given, the file applies to every later run, so that a forgotten flag can't undo a decision.
pub fn find(given: Option<&Path>, out: &Path, journal: &mut Journal) -> Result<Option<PathBuf>> {
    let remembered: Option<PathBuf> = journal.get("overrides");
    if let Some(given) = given {
        let given = given
            .canonicalize()
            .with_context(|| format!("can't find {}", show_path(given)))?;
        if remembered.as_ref() != Some(&given) {
            journal.put("overrides", &given)?;
        }
        return Ok(Some(given));
    }
    let usual = Some(out.join("overrides.csv")).filter(|path| path.exists());
    match (remembered, usual) {
        (Some(one), Some(other)) if one.exists() && one != other.canonicalize()? => {
            let (one, other) = (show_path(&one), show_path(&other));
            bail!("both {one} and {other} could be the overrides; name one with --overrides")
        }
        (Some(gone), None) if !gone.exists() => bail!(
            "the overrides in {} are gone; name the file with --overrides, or one with only a header to drop them",
            show_path(&gone)
        ),
        (remembered, usual) => Ok(usual.or(remembered)),
    }
}
