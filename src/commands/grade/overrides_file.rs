//! Which overrides a grading folder uses.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::fingerprint::{FileHashes, Fingerprint};
use crate::grade::{Journal, Overrides};
use crate::suite::Selection;
use crate::text::{RealPath, brief, show_path};

/// Once given, the file applies to every later run, so that a forgotten flag can't undo a decision.
pub fn find(given: Option<&Path>, out: &Path, journal: &mut Journal) -> Result<Option<PathBuf>> {
    let remembered: Option<PathBuf> = journal.get("overrides");
    if let Some(given) = given {
        let given = given
            .real_path()
            .with_context(|| format!("can't find {}", show_path(given)))?;
        if remembered.as_ref() != Some(&given) {
            journal.put("overrides", &given)?;
        }
        return Ok(Some(given));
    }
    let usual = Some(out.join("overrides.csv")).filter(|path| path.exists());
    match (remembered, usual) {
        (Some(one), Some(other)) if one.exists() && one != other.real_path()? => {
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

/// Says so if the overrides were last written, or named, for cases that have nothing in common with these.
pub fn warning_if_stale(
    path: &Path,
    is_named: bool,
    overrides: &Overrides,
    selection: &Selection,
    journal: &mut Journal,
) -> Result<Option<String>> {
    const SUBJECT: &str = "what the overrides are for";
    let mut now = BTreeSet::new();
    for (suite, case) in selection.cases() {
        let input = FileHashes::of_file(&case.path).ok();
        let mark = Fingerprint::of("input")
            .add("suite", &selection.suites[suite].name)
            .add("bytes", input)
            .finish();
        now.insert(format!("{mark:.8}"));
    }
    let file = FileHashes::of_file(path)?.to_string();
    let last: Option<(String, BTreeSet<String>)> = journal.get(SUBJECT);
    if let Some((_, before)) = last.filter(|(last_file, _)| *last_file == file) {
        let names = overrides.names();
        if !is_named && !names.is_empty() && before.is_disjoint(&now) {
            return Ok(Some(format!(
                "{0} was written for other cases, and has rows for {1}; empty it, or confirm it with --overrides {0}",
                show_path(path),
                brief(names.join(", "), 200),
            )));
        }
        now.extend(before);
    }
    journal.update(SUBJECT, &(file, now))?;
    Ok(None)
}
