//! The plain pairs in a folder that is refused, and the options that would judge them all the same.

use std::path::{Path, PathBuf};

use super::names::{self, ParsedName};
use super::search::Search;
use crate::config::{Pattern, Patterns};
use crate::text::{count, name_below, quote, show, words};

const SAMPLE_WORDS: &[&str] = &["sample", "samples", "example", "examples", "statement"];

pub struct LoosePairs {
    folder: PathBuf,
    /// Each input and its answer, by their paths below the folder.
    pairs: Vec<(String, Option<String>)>,
}

impl LoosePairs {
    pub fn in_folder(folder: &Path) -> Self {
        let mut pairs = search(folder, &names::read);
        pairs.retain(|(_, answer)| answer.is_some());
        Self {
            folder: folder.into(),
            pairs,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// Such as `3 pairs`.
    pub fn count(&self) -> String {
        count(self.pairs.len(), "pair")
    }

    /// Whether there are some, and each one's path calls it a sample.
    pub fn are_samples(&self) -> bool {
        let is_sample = |path: &str| words(path).iter().any(|it| SAMPLE_WORDS.contains(&&**it));
        !self.is_empty() && self.pairs.iter().all(|(input, _)| is_sample(input))
    }

    /// A step that has just these pairs judged.
    pub fn how_to_judge(&self) -> String {
        let Some((input, Some(answer))) = self.patterns() else {
            return "copy the inputs and answers into a new folder, and name that folder".into();
        };
        let word = |Pattern((before, after))| show(quote(&format!("{before}{{name}}{after}")));
        let (input, answer) = (word(input), word(answer));
        format!("add --input-pattern {input} --answer-pattern {answer}")
    }

    /// Patterns that were tried, and find these pairs and no others.
    fn patterns(&self) -> Option<Patterns> {
        let (input, answer) = self.pairs.first()?;
        guesses(input, answer.as_ref()?).into_iter().find(|guess| {
            search(&self.folder, &|path| names::read_by_pattern(path, guess)) == self.pairs
        })
    }
}

fn search(
    folder: &Path,
    parse: &dyn Fn(&str) -> Option<ParsedName>,
) -> Vec<(String, Option<String>)> {
    let search = Search {
        folder,
        parse,
        enter: &|_| true,
    };
    let mut pairs = Vec::new();
    for pair in search.run().unwrap_or_default().pairs {
        let answer = pair.answer.unwrap_or_default();
        let answer = answer.map(|path| name_below(folder, &path));
        pairs.push((name_below(folder, &pair.input), answer));
    }
    pairs.sort();
    pairs
}

/// Patterns that fit one pair, the widest first.
fn guesses(input: &str, answer: &str) -> Vec<Patterns> {
    let file = input.rsplit('/').next().unwrap_or(input);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let mut names = vec![stem];
    names.extend(stem.split(|letter: char| !letter.is_ascii_digit()).rev());
    names.extend(stem.split(|letter: char| !letter.is_alphanumeric()));
    names.retain(|name| !name.is_empty());
    // A pattern matches in any folder, so the folders that both lie in can be left out.
    let starts = input.rmatch_indices('/').map(|(slash, _)| slash + 1);
    let starts = starts.filter(|&start| answer.starts_with(&input[..start]));
    let mut all = Vec::new();
    for start in starts.chain([0]) {
        for name in &names {
            if let Some(input) = around(&input[start..], name)
                && let Some(answer) = around(&answer[start..], name)
            {
                all.push((input, Some(answer)));
            }
        }
    }
    all
}

/// `path`, with `{name}` where its file's name first has `name`.
fn around(path: &str, name: &str) -> Option<Pattern> {
    let file = path.rfind('/').map_or(0, |slash| slash + 1);
    let at = file + path[file..].find(name)?;
    Some(Pattern((path[..at].into(), path[at + name.len()..].into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_advice_finds_each_pair_and_nothing_else() {
        #[rustfmt::skip]
        let table = [
            ("a/1.in a/1.out b/x.in b/x.out", Some("{name}.in {name}.out")),
            ("in/abc1a.in out/abc1a.out in/abc2.in out/abc2.out", Some("in/{name}.in out/{name}.out")),
            ("input/input00.txt output/output00.txt input/input01.txt output/output01.txt", Some("input/input{name}.txt output/output{name}.txt")),
            ("tests/01 tests/01.a check.cpp", Some("tests/{name} tests/{name}.a")),
            ("s/p_input_example.txt s/p_output_example.txt", Some("{name}_input_example.txt {name}_output_example.txt")),
            ("1.in 1.out 2.in 2.ans", None),
        ];
        for (files, wanted) in table {
            let folder = tempfile::tempdir().unwrap();
            for file in files.split(' ') {
                let path = folder.path().join(file);
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, "1").unwrap();
            }
            let text = |Pattern((before, after))| format!("{before}{{name}}{after}");
            let found = LoosePairs::in_folder(folder.path()).patterns();
            let found = found.map(|(input, answer)| text(input) + " " + &text(answer.unwrap()));
            assert_eq!(found.as_deref(), wanted, "{files}");
        }
    }
}
