//! A source file, and what its code shows of its place in a program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{Language, Languages};
use crate::language;
use crate::text::tokens::{self, Kind, Token};
use crate::text::{natural, read_text, words};

const MOST_IN_A_FOLDER: usize = 3000;
const LARGEST: u64 = 32 << 20;

pub struct Source {
    pub path: PathBuf,
    pub language: Arc<Language>,
    pub code: String,
}

pub fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into()
}

pub const GENERATORS: &[&str] = &["gen", "generator", "generate"];
pub const REFERENCES: &[&str] = &["brute", "bruteforce", "naive"];
const OTHER_HELPERS: &[&str] = &["checker", "validator", "interactor", "stress", "template"];

/// Whether one of `stems` is its whole stem, in any case and without `_` or `-`.
pub fn has_stem_among(path: &Path, stems: &[&str]) -> bool {
    stems.contains(&&*stem(path).to_lowercase().replace(['_', '-'], ""))
}

pub fn has_helper_name(path: &Path) -> bool {
    let kinds = [GENERATORS, REFERENCES, OTHER_HELPERS];
    kinds.iter().any(|stems| has_stem_among(path, stems))
}

/// Such a name never chooses a file, but we ask before we pass over one.
pub fn has_solver_name(path: &Path) -> bool {
    ["main", "sol", "solution", "solve"].contains(&&*stem(path).to_lowercase())
}

/// The source files directly in `folder`, in natural order.
pub fn paths_in(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .map(|entry| entry.path())
        .filter(|path| languages.of(path).is_some() && path.is_file())
        .take(MOST_IN_A_FOLDER)
        .collect();
    paths.sort_by(|a, b| natural(&a.to_string_lossy(), &b.to_string_lossy()));
    paths
}

impl Source {
    /// A file that can't be read counts as empty here. Building it gives the error.
    pub fn read(path: &Path, languages: &Languages) -> Option<Self> {
        let language = languages.of(path)?.clone();
        let mut code = String::new();
        if path.metadata().is_ok_and(|file| file.len() <= LARGEST) {
            code = read_text(path).unwrap_or_default();
        }
        Some(Self {
            path: path.into(),
            language,
            code,
        })
    }

    pub fn read_all(paths: &[PathBuf], languages: &Languages) -> Vec<Self> {
        let sources = paths.iter().map(|path| Self::read(path, languages));
        sources.flatten().collect()
    }

    /// The other sources in its folder and its language.
    pub fn neighbours(&self, languages: &Languages) -> Vec<Self> {
        let mut paths = paths_in(self.path.parent().unwrap_or(&self.path), languages);
        paths.retain(|path| path.file_name() != self.path.file_name());
        paths.retain(|path| languages.of(path).is_some_and(|its| self.is_in(its)));
        Self::read_all(&paths, languages)
    }

    pub fn is_in(&self, language: &Language) -> bool {
        self.language.name == language.name
    }

    pub fn stem(&self) -> String {
        stem(&self.path)
    }

    pub fn tokens(&self) -> Vec<Token<'_>> {
        tokens::of(&self.code, language::of(&self.language).comments())
    }

    /// Whether it is run from its text, so that any file could be started.
    pub fn is_script(&self) -> bool {
        let mut run = self.language.run.iter();
        !run.any(|word| word.contains("{output}"))
    }

    /// Whether a script reads, prints or calls its own code when it is loaded. `None` if we can't tell.
    pub fn acts(&self) -> Option<bool> {
        language::of(&self.language).acts(&self.code, &self.tokens())
    }

    /// Whether it is written for a test framework. A name alone never shows that.
    pub fn is_unit_test(&self) -> bool {
        let stem = self.stem();
        let is_mark = |word: &String| ["test", "tests", "unittest", "spec"].contains(&&**word);
        let has_name = stem.to_lowercase().starts_with("test")
            || stem.contains("Test")
            || words(&stem).iter().any(is_mark);
        self.path
            .ancestors()
            .any(|above| above.ends_with("src/test"))
            || has_name && language::of(&self.language).is_unit_test(&self.code, &self.tokens())
    }

    /// The stems of the sources that it imports or includes.
    pub fn imports(&self) -> Vec<String> {
        language::of(&self.language).imports(&self.tokens())
    }

    /// The names that it offers to other files at link time.
    pub fn definitions(&self) -> HashSet<&str> {
        let found = language::of(&self.language).definitions(&self.code, &self.tokens());
        found.into_iter().collect()
    }

    /// The names in its code that it does not define itself.
    pub fn references(&self) -> HashSet<&str> {
        let own = self.definitions();
        let tokens = self.tokens().into_iter();
        let words = tokens.filter(|token| token.kind == Kind::Word);
        let words = words.map(|token| token.text);
        words.filter(|word| !own.contains(word)).collect()
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.code.contains(word) && self.tokens().iter().any(|token| token.text == word)
    }

    /// Whether it imports `part`, or refers to a name that `part` defines.
    pub fn uses(&self, part: &Self) -> bool {
        self.imports().contains(&part.stem()) || !self.references().is_disjoint(&part.definitions())
    }
}

/// Those of `modules` that the `sources` import, by themselves or through each other.
pub fn imported_files(
    sources: &[PathBuf],
    mut modules: Vec<PathBuf>,
    languages: &Languages,
) -> Vec<PathBuf> {
    let mut pending = sources.to_vec();
    let mut imported = Vec::new();
    while let Some(path) = pending.pop() {
        let names = Source::read(&path, languages).map_or(Vec::new(), |source| source.imports());
        let is_imported = |module: &mut PathBuf| {
            let name = match module.ends_with("__init__.py") {
                true => stem(module.parent().unwrap_or(module)),
                false => stem(module),
            };
            names.contains(&name)
        };
        for module in modules.extract_if(.., is_imported) {
            pending.push(module.clone());
            imported.push(module);
        }
    }
    imported
}
