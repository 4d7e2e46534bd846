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
    path.ancestors().any(|above| above.ends_with("src/test"))
        || stem.starts_with("test_")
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

/// `main`, and those of `paths` that go with it. Another of the `starts` does only if it is used.
pub fn with_helpers(main: &Path, paths: &[PathBuf], starts: &[PathBuf]) -> Vec<PathBuf> {
    let is_framework_test = |path: &Path| {
        path.ancestors().any(|above| above.ends_with("src/test"))
            || has_ending(path, "java") && text(path).contains("import org.junit")
    };
    let others = paths
        .iter()
        .filter(|path| *path != main && !is_framework_test(path));
    let (mut unused, helpers): (Vec<_>, Vec<_>) =
        others.cloned().partition(|path| starts.contains(path));
    let mut all = [vec![main.to_path_buf()], helpers].concat();
    let mut next = 0;
    while let Some(user) = all.get(next).filter(|_| !unused.is_empty()).cloned() {
        let code = text(&user);
        let is_used = |path: &mut PathBuf| {
            let name = regex::escape(&stem(path));
            let usage = if has_ending(path, "java") {
                format!(r"\b{name}\s*[.(<]")
            } else {
                format!(r#"["/<]{name}\.h(pp)?[">]"#)
            };
            stem(path) != stem(main)
                && stem(path) != stem(&user)
                && Regex::new(&usage).is_ok_and(|usage| usage.is_match(code.as_bytes()))
        };
        all.extend(unused.extract_if(.., is_used).collect::<Vec<_>>());
        next += 1;
    }
    all
}

fn text(path: &Path) -> String {
    crate::text::read_text(path).unwrap_or_default()
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// Those of `paths` in which a program could start. If none could, all of them.
pub fn entry_points<'p>(paths: &'p [PathBuf], languages: &Languages) -> Vec<&'p PathBuf> {
    if paths.len() < 2 {
        return paths.iter().collect();
    }
    let found = marked_entry_points(paths, languages);
    if found.is_empty() {
        paths.iter().collect()
    } else {
        found
    }
}

pub fn marked_entry_points<'p>(paths: &'p [PathBuf], languages: &Languages) -> Vec<&'p PathBuf> {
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
    found
}
