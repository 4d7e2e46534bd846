//! Which of some source files are programs, and which other files go with a program.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use regex::Regex;

use super::source::{Source, stem};
use crate::config::Languages;

/// The files that a program could start in. If there is none, all of `paths`, so that the compiler can say why.
pub fn programs_or_all(paths: &[PathBuf], languages: &Languages) -> Vec<PathBuf> {
    if paths.len() < 2 {
        return paths.into();
    }
    let found = programs(&Source::read_all(paths, languages));
    if found.is_empty() {
        paths.into()
    } else {
        found
    }
}

/// The files that a solver could be. With a `function`, a solver has no entry point, but has that name.
pub fn solvers(paths: &[PathBuf], function: Option<&str>, languages: &Languages) -> Vec<PathBuf> {
    let (Some(function), [_, _, ..]) = (function, paths) else {
        return programs_or_all(paths, languages);
    };
    let mut sources = Source::read_all(paths, languages);
    sources.retain(|source| source.mentions(function) && !source.is_unit_test());
    if sources.is_empty() {
        return paths.into();
    }
    sources.into_iter().map(|source| source.path).collect()
}

/// The files that a program could start in.
pub fn programs(sources: &[Source]) -> Vec<PathBuf> {
    let sources: Vec<_> = sources.iter().filter(|one| !one.is_unit_test()).collect();
    let mut imported = HashSet::new();
    for script in sources.iter().filter(|source| source.is_script()) {
        let own = script.stem();
        for name in script.imports().into_iter().filter(|name| *name != own) {
            imported.insert((&script.language.name, name));
        }
    }
    let mut markers = EntryMarkers::default();
    let mut found = Vec::new();
    for source in sources {
        let is_marked = markers.is_marked(source);
        let is_program = if source.is_script() {
            // Any script can be run. It is a module only if it is imported and does nothing by itself.
            let is_module = source.stem() == "__init__"
                || imported.contains(&(&source.language.name, source.stem()))
                    && source.acts() != Some(true);
            is_marked == Some(true) || !is_module && !source.code.trim().is_empty()
        } else {
            is_marked.unwrap_or(true)
        };
        if is_program {
            found.push(source.path.clone());
        }
    }
    found
}

/// Whether `source` is known to need another file to start it.
pub fn needs_driver(source: &Source) -> bool {
    if source.is_script() && source.acts() != Some(false) {
        return false;
    }
    let is_marked = EntryMarkers::default().is_marked(source);
    !is_marked.unwrap_or(!source.is_script())
}

/// Each language's `entry` pattern, compiled once.
#[derive(Default)]
struct EntryMarkers(HashMap<String, Option<Regex>>);

impl EntryMarkers {
    /// `None` if its language has no such pattern.
    fn is_marked(&mut self, source: &Source) -> Option<bool> {
        let language = &source.language;
        let marker = self.0.entry(language.name.clone());
        let marker = marker.or_insert_with(|| Regex::new(language.entry.as_ref()?).ok());
        Some(marker.as_ref()?.is_match(&source.code))
    }
}

/// `entry`, then the files of `paths` that are built with it. One of the other `programs` is built only if it is used.
pub fn with_parts(
    entry: &Path,
    paths: &[PathBuf],
    programs: &[PathBuf],
    languages: &Languages,
) -> Vec<PathBuf> {
    let mut files = vec![entry.to_path_buf()];
    let mut other_programs = Vec::new();
    for path in paths.iter().filter(|path| *path != entry) {
        if programs.contains(path) {
            other_programs.push(path.clone());
        } else if !Source::read(path, languages).is_some_and(|part| is_compiled_test(&part)) {
            files.push(path.clone());
        }
    }
    other_programs.retain(|path| stem(path) != stem(entry));
    let mut next = 0;
    while next < files.len() && !other_programs.is_empty() {
        if let Some(user) = Source::read(&files[next], languages) {
            let modules = crate::language::of(&user.language).modules_used(&user.tokens());
            let is_used = |path: &mut PathBuf| {
                let name = stem(path);
                name != user.stem() && modules.contains(&name)
            };
            files.extend(other_programs.extract_if(.., is_used));
        }
        next += 1;
    }
    files
}

/// Such a file would not compile without its framework. A script's test is harmless.
fn is_compiled_test(source: &Source) -> bool {
    let is_in_test_folder = source.path.ancestors().any(|at| at.ends_with("src/test"));
    is_in_test_folder
        || !source.is_script()
            && crate::language::of(&source.language).is_unit_test(&source.code, &source.tokens())
}

/// The first of `files`, and the others that it reaches by imports and by the names that they define.
pub fn reachable(files: &[PathBuf], languages: &Languages) -> Vec<PathBuf> {
    let sources = Source::read_all(files, languages);
    let mut pending: Vec<_> = sources.iter().take(1).collect();
    let mut unreached: Vec<_> = sources
        .iter()
        .skip(1)
        .map(|source| (source, source.definitions()))
        .collect();
    while let Some(user) = pending.pop() {
        let references = user.references();
        let modules = crate::language::of(&user.language).modules_used(&user.tokens());
        let reached = unreached.extract_if(.., |(part, definitions)| {
            modules.contains(&part.stem()) || !references.is_disjoint(definitions)
        });
        pending.extend(reached.map(|(part, _)| part));
    }
    let unreached: HashSet<_> = unreached.iter().map(|(source, _)| &source.path).collect();
    let reached = files.iter().filter(|path| !unreached.contains(path));
    reached.cloned().collect()
}
