//! Fills a suite into a pattern such as `{suite}/main.*`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::config::{Languages, Spec};
use crate::process::os::is_executable;
use crate::suite::Suite;
use crate::text::{quote, show, show_path};

pub fn is_pattern(spec: &Spec) -> bool {
    let templated = spec.text.contains("{suite}") || spec.text.contains("{name}");
    let starred = spec.text.contains('*') && !spec.text.contains(char::is_whitespace);
    (templated || starred) && !spec.base.join(&spec.text).exists()
}

/// The program that `spec` names for `suite`.
pub fn expand(spec: &Spec, suite: &Suite, languages: &Languages) -> Result<Spec> {
    let name = suite.name.as_str();
    let folder = suite.folder.as_path();
    let one_word = !spec.text.contains(char::is_whitespace);
    if !is_pattern(spec) {
        return Ok(spec.clone());
    }
    // `{suite}/…` means the suite's own folder, wherever that is.
    let folder = folder
        .strip_prefix(&spec.base)
        .unwrap_or(folder)
        .to_string_lossy();
    let folder = if folder.is_empty() {
        ".".into()
    } else {
        folder
    };
    let fill = |word: &str| {
        let (start, rest) = word
            .strip_prefix("{suite}/")
            .map_or((String::new(), word), |rest| (format!("{folder}/"), rest));
        start
            + &rest
                .replace("{suite}", name)
                .replace("{name}", name.rsplit('/').next().unwrap_or(name))
    };
    let named = |text: String| {
        Ok(Spec {
            text,
            ..spec.clone()
        })
    };
    let (pattern, by_name) = (fill(&spec.text), spec.text.replace("{suite}", name));
    let mut found = matching(&spec.base, &pattern);
    if found.is_empty() {
        found = matching(&spec.base, &by_name);
    }
    if found.is_empty() && !one_word {
        let words = crate::text::split_words(&spec.text).unwrap_or_default();
        return named(
            words
                .iter()
                .map(|word| quote(&fill(word)))
                .collect::<Vec<_>>()
                .join(" "),
        );
    }
    // A source wins over the binary, the notes and the backup beside it.
    if found.iter().any(|path| languages.of(path).is_some()) {
        found.retain(|path| languages.of(path).is_some());
    } else if spec.text.contains('*') {
        found.retain(|path| is_executable(path));
    }
    match &found[..] {
        [only] => named(crate::text::slashed(
            only.strip_prefix(&spec.base).unwrap_or(only),
        )),
        [] => bail!(
            "no program matches {}; add one, or set `skip` for this suite",
            show(&pattern)
        ),
        several => bail!(
            "several programs match {}: {}; name one in this suite's harness.toml",
            show(&pattern),
            several
                .iter()
                .map(|path| show_path(path))
                .collect::<Vec<_>>()
                .join(", ")
        ),
    }
}

/// Only the last part of `pattern` may hold a `*`.
fn matching(base: &Path, pattern: &str) -> Vec<PathBuf> {
    let path = base.join(pattern);
    if path.exists() {
        return vec![path];
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let glob = name
        .split('*')
        .map(globset::escape)
        .collect::<Vec<_>>()
        .join("*");
    let Ok(glob) = globset::GlobBuilder::new(&glob)
        .case_insensitive(true)
        .build()
    else {
        return Vec::new();
    };
    let (glob, folder) = (glob.compile_matcher(), path.parent().unwrap_or(base));
    let names = Path::new(".")
        .join(folder)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name());
    let wanted =
        names.filter(|name| glob.is_match(name) && !name.as_encoded_bytes().starts_with(b"."));
    let mut found: Vec<_> = wanted.map(|name| folder.join(name)).collect();
    found.sort();
    found
}
