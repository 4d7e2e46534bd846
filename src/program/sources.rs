//! Gathers a program's source files and local headers. They are read once, so that what is hashed
//! is what is compiled, even if an editor saves meanwhile.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use regex::bytes::Regex;
use walkdir::WalkDir;

use super::java;
use crate::config::{Language, Languages};
use crate::fingerprint::Fingerprint;
use crate::text::{self, show_path};

const MOST_FILES: usize = 1000;
const MOST_BYTES: u64 = 32 << 20;
/// Folders that hold other people's code, or a build's.
pub const FOREIGN: &[&str] = &[
    "__MACOSX",
    "node_modules",
    "__pycache__",
    "venv",
    "target",
    "CMakeFiles",
];

pub struct SourceFile {
    pub path: PathBuf,
    /// Its path in the compiler's folder.
    pub name: PathBuf,
    pub bytes: Vec<u8>,
    /// Of the file as it lies on disk.
    pub hash: Fingerprint,
    /// Given to the compiler, not merely included.
    pub listed: bool,
}

pub struct Sources {
    pub language: Arc<Language>,
    /// The one that the program starts in comes first.
    pub files: Vec<SourceFile>,
    pub class: String,
}

/// The source files in and below `folder`.
fn under(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(12)
        .sort_by_file_name()
        .into_iter();

    let own = walk.filter_entry(|entry| {
        !entry.is_hidden() && !FOREIGN.iter().any(|name| entry.file_name() == *name)
    });
    let files = own
        .flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| entry.into_path());
    files
        .filter(|path| languages.of(path).is_some() && path.is_file())
        .take(MOST_FILES + 1)
        .collect()
}

/// Those of `paths` in which a program could start. If none could, all of them.
pub fn entry_points<'p>(paths: &'p [PathBuf], languages: &Languages) -> Vec<&'p PathBuf> {
    if paths.len() < 2 {
        return paths.iter().collect();
    }
    let files: Vec<_> = paths
        .iter()
        .map(|path| (path, read(path).map(|file| file.bytes).unwrap_or_default()))
        .collect();
    let holds = |pattern: &str, bytes: &[u8]| {
        Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(bytes))
    };
    let stem = |path: &Path| {
        path.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let starts = |(path, bytes): &&(&PathBuf, Vec<u8>)| {
        let Some(language) = languages.of(path) else {
            return false;
        };
        let marked = language.entry.as_ref().map(|entry| holds(entry, bytes));
        if language.run.iter().any(|word| word.contains("{output}")) {
            return marked.unwrap_or(true);
        }
        // Any script can be run, so only being imported shows that one is not the program.
        let import = format!(
            r"\b(?:import|from|require)\b[^\n]*\b{}\b",
            regex::escape(&stem(path))
        );
        let imported = || {
            files
                .iter()
                .any(|(other, bytes)| other != path && holds(&import, bytes))
        };
        marked == Some(true) || !bytes.is_empty() && stem(path) != "__init__" && !imported()
    };
    let mut found: Vec<_> = files.iter().filter(starts).collect();
    let is_test = |path: &Path| {
        stem(path).starts_with("test_")
            || ["_test", ".test", "Test"]
                .iter()
                .any(|end| stem(path).ends_with(end))
    };
    if !found.iter().all(|(path, _)| is_test(path)) {
        found.retain(|(path, _)| !is_test(path));
    }
    if found.is_empty() {
        paths.iter().collect()
    } else {
        found.into_iter().map(|(path, _)| *path).collect()
    }
}

impl Sources {
    /// `may_read` says which included files the compiler is given.
    pub fn gather(
        path: &Path,
        languages: &Languages,
        may_read: impl Fn(&Language, &Path) -> bool,
    ) -> Result<Self> {
        let mut paths = if path.is_dir() {
            under(path, languages)
        } else {
            vec![path.into()]
        };
        let mut starts = entry_points(&paths, languages);
        let others: Vec<_> = starts.iter().map(|&path| path.clone()).collect();
        let named_main = |path: &&PathBuf| {
            path.file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
        };
        if starts.iter().any(named_main) {
            starts.retain(named_main);
        }
        let main = match starts[..] {
            [main] => main.clone(),
            [] => bail!(
                "{} holds no source file in a known language; `harness doctor` lists them",
                show_path(path)
            ),
            ref several => bail!(
                "{} holds several programs ({}); name the one to judge",
                show_path(path),
                several
                    .iter()
                    .take(6)
                    .map(|path| show_path(path))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        };
        paths.retain(|path| !others.contains(path));
        paths.insert(0, main);
        Self::of(&paths, languages, may_read)
    }

    /// The first of `paths`, and the others that are in its language.
    pub fn of(
        paths: &[PathBuf],
        languages: &Languages,
        may_read: impl Fn(&Language, &Path) -> bool,
    ) -> Result<Self> {
        let language = paths
            .first()
            .and_then(|main| languages.of(main))
            .context("no language has its extension")?;
        let own = paths.iter().filter(|path| {
            languages
                .of(path)
                .is_some_and(|other| other.name == language.name)
        });
        let files = own.map(|path| read(path)).collect::<Result<_>>()?;
        let mut sources = Self {
            language: language.clone(),
            files,
            class: String::new(),
        };
        sources.follow_includes(|path| may_read(language, path))?;
        sources.name_files();
        Ok(sources)
    }

    pub fn sample(language: &Arc<Language>) -> Option<Self> {
        let (bytes, path) = (
            language.sample.clone()?.into_bytes(),
            Path::new("/sample").with_extension(language.extensions.first()?),
        );
        let file = SourceFile {
            name: PathBuf::new(),
            path,
            hash: blake3::hash(&bytes).into(),
            bytes,
            listed: true,
        };
        let mut sources = Self {
            language: language.clone(),
            files: vec![file],
            class: String::new(),
        };
        sources.name_files();
        Some(sources)
    }

    fn follow_includes(&mut self, may_read: impl Fn(&Path) -> bool) -> Result<()> {
        let Some(pattern) = &self.language.include_pattern else {
            return Ok(());
        };
        let pattern = Regex::new(pattern)
            .with_context(|| format!("`include-pattern` of {}", self.language.name))?;
        let mut next = 0;
        while let Some(file) = self.files.get(next) {
            next += 1;
            let (folder, stem) = (
                file.path.parent().unwrap_or(&file.path),
                file.path.file_stem().unwrap_or_default(),
            );
            let mut wanted = Vec::new();
            for found in pattern
                .captures_iter(&file.bytes)
                .filter_map(|groups| groups.iter().skip(1).flatten().next())
            {
                for template in &self.language.include_files {
                    let name = String::from_utf8_lossy(found.as_bytes());
                    wanted.push(normal(
                        &folder.join(
                            template
                                .replace("{stem}", &stem.to_string_lossy())
                                .replace("{name}", &name),
                        ),
                    ));
                }
            }
            for path in wanted {
                if let Some(known) = self
                    .files
                    .iter_mut()
                    .skip(1)
                    .find(|known| known.path == path)
                {
                    known.listed = false;
                } else if path != self.files[0].path
                    && path
                        .canonicalize()
                        .is_ok_and(|real| real.is_file() && may_read(&real))
                {
                    self.files.push(SourceFile {
                        listed: false,
                        ..read(&path)?
                    });
                }
            }
            let bytes: u64 = self.files.iter().map(|file| file.bytes.len() as u64).sum();
            if self.files.len() > MOST_FILES || bytes > MOST_BYTES {
                bail!(
                    "{} has over {MOST_FILES} source files or 32 MiB of them",
                    show_path(&self.files[0].path)
                );
            }
        }
        Ok(())
    }

    /// Keeps the files' places towards each other, and renames those that a compiler would refuse.
    fn name_files(&mut self) {
        let holds_all =
            |folder: &&Path| self.files.iter().all(|file| file.path.starts_with(folder));
        let common = self.files[0]
            .path
            .ancestors()
            .skip(1)
            .find(holds_all)
            .unwrap_or(Path::new("/"))
            .to_path_buf();
        for file in &mut self.files {
            file.name = file.path.strip_prefix(&common).unwrap_or(&file.path).into();
            if !file.listed {
                continue;
            }
            let extension = file
                .name
                .extension()
                .unwrap_or_default()
                .to_ascii_lowercase();
            let mut stem = file
                .name
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            if extension == "java" {
                let source = text::decode(&file.bytes).0;
                let classes = java::classes(&source);
                stem = classes.public.unwrap_or(stem);
                if self.class.is_empty() {
                    self.class = classes.main.unwrap_or_else(|| stem.clone());
                }
                file.bytes = source.into_bytes();
            } else if extension == "go" {
                // Go passes over `_x.go`, `x_test.go` and `x_windows.go`.
                stem = stem.replace('_', "-");
            }
            // A leading `-` would be an option, and `@` a file of options.
            let guard = if stem.starts_with(['-', '@', '.']) {
                "x"
            } else {
                ""
            };
            file.name
                .set_file_name(format!("{guard}{stem}.{}", extension.to_string_lossy()));
        }
    }
}

fn read(path: &Path) -> Result<SourceFile> {
    let load = || {
        if fs::metadata(path)?.len() > MOST_BYTES {
            bail!("it is over 32 MiB");
        }
        let mut bytes = fs::read(path)?;
        let hash = blake3::hash(&bytes).into();
        if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
            bytes = text::decode(&bytes).0.into_bytes();
        }
        Ok(SourceFile {
            path: normal(&std::path::absolute(path)?),
            name: PathBuf::new(),
            bytes,
            hash,
            listed: true,
        })
    };
    load().with_context(|| format!("can't read {}", show_path(path)))
}

/// With each `..` resolved, and the file's own name kept even if it is a link.
fn normal(path: &Path) -> PathBuf {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder
        .zip(path.file_name())
        .map_or(path.into(), |(folder, name)| folder.join(name))
}
