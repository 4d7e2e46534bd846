//! Which of a program's files it could start in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::config::{Language, Languages};
use crate::text::{Blob, clean};

const LARGEST: u64 = 32 << 20;

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn is_test(path: &Path) -> bool {
    let stem = stem(path);
    stem.starts_with("test_")
        || ["_test", ".test", "Test"]
            .iter()
            .any(|end| stem.ends_with(end))
}

/// The names in a script's import lines. `./my-lib.js` gives `my-lib.js`, `my-lib`, `js` and so on.
fn imported(code: &[u8]) -> Vec<&[u8]> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\b(?:import|from|require)\b[^\n]*").expect("a valid pattern")
    });
    let is_name =
        |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_-.".contains(byte);
    let mut names = Vec::new();
    for path in IMPORT
        .find_iter(code)
        .flat_map(|line| line.as_bytes().split(|byte| !is_name(byte)))
    {
        names.push(path);
        names.extend(path.split(|&byte| byte == b'.'));
        names.extend(
            path.iter()
                .rposition(|&byte| byte == b'.')
                .map(|dot| &path[..dot]),
        );
    }
    names
}

/// Those of `paths` in which a program could start. If none could, all of them.
pub fn entry_points<'p>(paths: &'p [PathBuf], languages: &Languages) -> Vec<&'p PathBuf> {
    if paths.len() < 2 {
        return paths.iter().collect();
    }
    let read = |path: &PathBuf| {
        clean(Blob::open(path)?.slice(0..LARGEST))?
            .0
            .read(0..LARGEST)
    };
    let files: Vec<_> = paths
        .iter()
        .map(|path| (path, read(path).unwrap_or_default()))
        .collect();
    let mut importers: HashMap<&[u8], Vec<&PathBuf>> = HashMap::new();
    for (path, code) in &files {
        imported(code)
            .into_iter()
            .for_each(|name| importers.entry(name).or_default().push(path));
    }
    let mut markers: HashMap<&str, Option<Regex>> = HashMap::new();
    let mut found = Vec::new();
    for (path, code) in &files {
        let Some(language) = languages.of(path) else {
            continue;
        };
        let Language {
            name, entry, run, ..
        } = &**language;
        let marker = markers
            .entry(name)
            .or_insert_with(|| Regex::new(entry.as_ref()?).ok());
        let marked = marker.as_ref().map(|marker| marker.is_match(code));
        let starts = if run.iter().any(|word| word.contains("{output}")) {
            marked.unwrap_or(true)
        } else {
            // Any script can be run, so only being imported shows that one is not the program.
            let stem = stem(path);
            let is_imported = importers
                .get(stem.as_bytes())
                .is_some_and(|by| by.iter().any(|other| other != path));
            marked == Some(true) || !code.is_empty() && stem != "__init__" && !is_imported
        };
        if starts {
            found.push(*path);
        }
    }
    if !found.iter().all(|path| is_test(path)) {
        found.retain(|path| !is_test(path));
    }
    if found.is_empty() {
        paths.iter().collect()
    } else {
        found
    }
}
