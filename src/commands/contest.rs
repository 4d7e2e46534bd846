//! Tells the problems in one folder apart: `A_1.in` is for `A.cpp`, and `B_1.in` for `B.py`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::text::words;

pub fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// The ids of each problem's cases, by its program's name or else its letter, if `ids` are a contest's.
pub fn problems(ids: &[String], programs: &[PathBuf]) -> Option<BTreeMap<String, HashSet<String>>> {
    let names: Vec<_> = programs
        .iter()
        .map(|path| (words(&stem(path)), stem(path)))
        .filter(|(own, _)| !own.is_empty())
        .collect();
    let has_letters = names.iter().any(|(own, _)| is_letter(&own[0]));
    let mut problems: BTreeMap<_, HashSet<_>> = BTreeMap::new();
    for id in ids {
        let all = words(id);
        // The first name in the id, and the longest there.
        let named = (0..all.len()).find_map(|start| {
            let fitting = names
                .iter()
                .filter(|(own, _)| all[start..].starts_with(own));
            fitting
                .max_by_key(|(own, _)| own.len())
                .map(|(_, name)| name.clone())
        });
        let letter = || {
            all.iter()
                .find(|word| has_letters && is_letter(word))
                .map(|word| word.to_uppercase())
        };
        problems
            .entry(named.or_else(letter)?)
            .or_default()
            .insert(id.clone());
    }
    let has_program = problems
        .keys()
        .any(|name| names.iter().any(|(_, own)| own == name));
    (has_program && (problems.len() > 1 || programs.len() > 1)).then_some(problems)
}

pub fn is_letter(word: &str) -> bool {
    word.len() == 1 && word.starts_with(|letter: char| letter.is_ascii_alphabetic())
}
