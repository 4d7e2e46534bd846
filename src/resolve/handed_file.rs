//! One file that a student handed in, and what its name says about it.

use std::fs;
use std::path::{Path, PathBuf};

use super::source::{has_helper_name, stem};
use crate::suite::Suite;
use crate::text::has_extension;
use crate::text::words;

#[rustfmt::skip]
const DOCUMENTS: &[&str] = &[
    "pdf", "doc", "docx", "odt", "hwp", "hwpx", "ppt", "pptx", "md", "html", "png", "jpg", "jpeg", "gif", "mp4", "mov",
];
#[rustfmt::skip]
const ACCESSORIES: &[&str] = &[
    "in", "out", "ans", "csv", "log", "exe", "o", "obj", "pdb", "class", "pyc", "iml", "sln", "vcxproj", "filters",
    "user", "lock", "toml", "json", "xml", "yml", "yaml", "mod",
];
#[rustfmt::skip]
const USUAL_NAMES: &[&str] = &["input", "output", "license", "requirements", "makefile", "cmakelists"];

#[derive(Clone)]
pub struct HandedFile {
    /// Where its copy is, or would be.
    pub path: PathBuf,
    /// Its path as the student gave it, within their own work.
    pub given: String,
    /// Its path in the course site's download.
    pub origin: String,
}

/// A file that the grader chose.
#[derive(Clone)]
pub struct Pick {
    /// Among the student's files.
    pub place: usize,
    pub suite: Option<String>,
    /// The choice gave the file its name in the build, so it may be a helper and not the program.
    pub is_placed: bool,
}

/// It is for people to read, and no build needs it.
pub fn is_document(path: &Path) -> bool {
    stem(path).eq_ignore_ascii_case("readme") || has_extension(path, DOCUMENTS)
}

impl HandedFile {
    pub fn is_document(&self) -> bool {
        is_document(&self.path)
    }

    pub fn has_helper_name(&self) -> bool {
        has_helper_name(&self.path)
    }

    /// It often lies beside a program, and is never one: a document, test data, or what a tool made.
    pub fn is_accessory(&self) -> bool {
        let name = words(&stem(&self.path));
        let is_usual = name
            .first()
            .is_some_and(|word| USUAL_NAMES.contains(&word.as_str()));
        self.is_document() || has_extension(&self.path, ACCESSORIES) || is_usual
    }

    /// Its path as it was given, and then from each folder in that path.
    pub fn inner_paths(&self) -> impl Iterator<Item = &str> {
        let slashes = self.given.match_indices('/');
        let inner = slashes.map(|(at, _)| &self.given[at + 1..]);
        [self.given.as_str()].into_iter().chain(inner)
    }

    pub(super) fn is_copy_of(&self, other: &Self) -> bool {
        self.path.extension() == other.path.extension()
            && self.path.parent() == other.path.parent()
            && fs::read(&self.path).ok() == fs::read(&other.path).ok()
    }

    /// By the suite's pattern, or else by the suite's name standing as whole words in the path.
    pub(super) fn is_named_for(&self, suite: &Suite) -> bool {
        if let Some(pattern) = &suite.settings.submission {
            let staged_name = self.path.file_name().unwrap_or_default().to_string_lossy();
            let matches =
                |name: &str| pattern.0.is_match(name) || pattern.0.is_match(name.to_lowercase());
            return matches(&staged_name) || self.inner_paths().any(matches);
        }
        let wanted = words(suite.name.rsplit('/').next().unwrap_or_default()).concat();
        let path = self
            .given
            .rsplit_once('.')
            .map_or(&*self.given, |(stem, _)| stem);
        path.split('/').map(words).any(|words| {
            let mut runs =
                (0..words.len()).flat_map(|start| (start..words.len()).map(move |end| start..=end));
            runs.any(|run| words[run].concat() == wanted)
        })
    }
}
