//! Tells the problems in one folder apart: `A_1.in` is for `A.cpp`, and `B_1.in` for `B.py`.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::source::stem;
use crate::text::words;

/// The ids of each problem's cases, by its program's name or else its letter.
pub type Contest = BTreeMap<String, HashSet<String>>;

/// The problems, if every id has a program's name or a letter, and some id has a program's name.
pub fn problems(ids: &[String], programs: &[PathBuf]) -> Option<Contest> {
    let mut names: Vec<_> = programs.iter().map(|path| stem(path)).collect();
    names.retain(|name| !words(name).is_empty());
    let split_names: Vec<_> = names.iter().map(|name| (name, words(name))).collect();
    let has_letters = split_names.iter().any(|(_, own)| is_letter(&own[0]));
    let mut problems = Contest::new();
    for id in ids {
        let id_words = words(id);
        // The first name in the id, and the longest there.
        let mut problem = (0..id_words.len()).find_map(|start| {
            let rest = &id_words[start..];
            let fitting = split_names.iter().filter(|(_, own)| rest.starts_with(own));
            let longest = fitting.max_by_key(|(_, own)| own.len())?;
            Some(longest.0.clone())
        });
        if problem.is_none() && has_letters {
            let letter = id_words.iter().find(|word| is_letter(word));
            problem = letter.map(|letter| letter.to_uppercase());
        }
        problems.entry(problem?).or_default().insert(id.clone());
    }
    let has_program = names.iter().any(|name| problems.contains_key(name));
    (has_program && (problems.len() > 1 || programs.len() > 1)).then_some(problems)
}

/// Whether the names are too regular to be chance, as `test.py` beside `test/1.in` is.
pub fn is_certain(contest: &Contest, programs: &[PathBuf]) -> bool {
    let names: HashSet<_> = programs.iter().map(|path| stem(path)).collect();
    let solved = names.iter().filter(|name| contest.contains_key(*name));
    solved.count() > 1 || names.iter().all(|name| is_letter(name))
}

pub fn is_letter(word: &str) -> bool {
    word.len() == 1 && word.starts_with(|letter: char| letter.is_ascii_alphabetic())
}
