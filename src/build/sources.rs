//! Gathers a program's source files and local headers. They are read once, so that what is hashed
//! is what is compiled, even if an editor saves meanwhile.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::encoding::LegacyText;
use crate::config::{Language, Languages};
use crate::fingerprint::Fingerprint;
use crate::language;
use crate::text::{self, RealPath, show_path};
use anyhow::{Context, Result, bail};
use regex::bytes::Regex;

pub const TESTLIB: &str = "testlib.h";
pub const MOST_FILES: usize = 1000;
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

/// Follows a line that is put before C code.
pub const RENUMBER: &str = "\n#line 1\n";

#[derive(Clone)]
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

impl SourceFile {
    /// A file that lies on no disk.
    pub fn ours(name: impl Into<PathBuf>, text: String, listed: bool) -> Self {
        Self {
            path: PathBuf::new(),
            name: name.into(),
            hash: blake3::hash(text.as_bytes()).into(),
            bytes: text.into_bytes(),
            listed,
        }
    }

    /// Puts a line before C code, and keeps its lines' numbers.
    pub fn prepend(&mut self, line: &str) {
        let start = if self.bytes.starts_with(b"\xEF\xBB\xBF") {
            3
        } else {
            0
        };
        self.bytes
            .splice(0..start, format!("{line}{RENUMBER}").into_bytes());
    }

    /// Renames it if its compiler would refuse or skip it. Gives the class to start, in a language that has one.
    fn name_for_compiler(&mut self) -> Option<String> {
        let extension = self
            .name
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let support = language::of_extension(&extension);
        if support.needs_utf8() {
            self.bytes = text::decode(&self.bytes).0.into_bytes();
        }
        let own_stem = self.name.file_stem().unwrap_or_default().to_string_lossy();
        let wanted = support.name_source(&own_stem, &self.bytes);
        // A leading `-` would be an option, and `@` a file of options.
        let guard = if wanted.stem.starts_with(['-', '@', '.']) {
            "x"
        } else {
            ""
        };
        self.name
            .set_file_name(format!("{guard}{}.{}", wanted.stem, extension.display()));
        wanted.class
    }

    /// The C headers that it includes from its project's usual folders, each after that folder.
    fn headers_elsewhere(&self, root: &Path, is_lone: bool) -> Vec<(PathBuf, PathBuf)> {
        static INCLUDE: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
            Regex::new(r#"#\s*include\s*([<"])([^>"\n]+)"#).expect("a valid pattern")
        });
        let mut found = Vec::new();
        for include in INCLUDE.captures_iter(&self.bytes) {
            let name = String::from_utf8_lossy(&include[2]).into_owned();
            let is_quoted = &include[1] == b"\"";
            if is_quoted && self.path.with_file_name(&name).is_file() || name.starts_with('/') {
                continue;
            }
            // A library beside the source, such as <atcoder/all>.
            let is_library =
                name.contains('/') && !name.starts_with("bits/") && !name.ends_with(".h");
            let usual: &[&str] = if is_library {
                &["include", "inc", "src", "", "ac-library"]
            } else if is_lone {
                &[]
            } else if is_quoted {
                &["include", "inc", "src", ""]
            } else {
                &["include", "inc"]
            };
            let above = self
                .path
                .ancestors()
                .skip(1)
                .take_while(|above| above.starts_with(root));
            let mut folders = above.flat_map(|above| usual.iter().map(|usual| above.join(usual)));
            found.extend(
                folders
                    .find(|folder| folder.join(&name).is_file())
                    .map(|folder| (folder.clone(), normal(&folder.join(&name)))),
            );
        }
        found
    }
    /// The paths that its includes could mean.
    fn included(&self, pattern: &Regex, templates: &[String]) -> Vec<PathBuf> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut paths = Vec::new();
        for groups in pattern.captures_iter(&self.bytes) {
            let Some(name) = groups.iter().skip(1).flatten().next() else {
                continue;
            };
            let name = String::from_utf8_lossy(name.as_bytes());
            for template in templates {
                paths.push(normal(
                    &folder.join(template.replace("{stem}", &stem).replace("{name}", &name)),
                ));
            }
        }
        paths
    }
}

#[derive(Clone)]
pub struct Sources {
    pub language: Arc<Language>,
    /// The one that the program starts in comes first.
    pub files: Vec<SourceFile>,
    pub class: String,
    /// Where its headers lie, if not beside what includes them. Once the files are named, as the compiler sees them.
    pub include_folders: Vec<PathBuf>,
    /// Other programs will be built with the same `testlib.h`.
    pub shares_testlib: bool,
    /// The files that the compiler gets, and that are not UTF-8 on disk.
    pub legacy_texts: Vec<LegacyText>,
    /// So many bytes at the end of the first file are ours.
    pub appended: usize,
}

impl Sources {
    /// `may_read` says which included files the compiler is given.
    ///
    /// The first of `paths`, and the others that are in its language. `root` is their project's folder.
    pub fn of(
        paths: &[PathBuf],
        root: Option<&Path>,
        languages: &Languages,
        may_read: impl Fn(&Language, &Path) -> bool,
    ) -> Result<Self> {
        let language = paths
            .first()
            .and_then(|main| languages.of(main))
            .context("no known language has its extension; `harness doctor` lists the languages")?;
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
            include_folders: Vec::new(),
            shares_testlib: false,
            legacy_texts: Vec::new(),
            appended: 0,
        };
        sources.follow_includes(root, |path| may_read(language, path))?;
        if !language.is_interpreted() {
            let comments = crate::language::of(language).comments();
            for file in &mut sources.files {
                let legacy = LegacyText::convert(&file.path, &mut file.bytes, comments);
                sources.legacy_texts.extend(legacy);
            }
        }
        sources.hide_other_mains();
        sources.name_files();
        Ok(sources)
    }

    /// The files that lie on disk.
    pub fn own(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| file.path.is_absolute())
    }

    /// The `encoding` setting, if it changed what the compiler gets.
    pub fn converted_from(&self) -> Option<&'static str> {
        let converted = self.legacy_texts.iter().find(|text| text.is_stated)?;
        Some(converted.encoding.name())
    }

    pub fn driver(&self) -> Option<Fingerprint> {
        Some(
            self.files
                .iter()
                .find(|file| !file.path.is_absolute())?
                .hash,
        )
    }

    /// Whether a program could start in it, as far as its language can tell.
    pub fn has_entry(&self) -> bool {
        let entry = self
            .language
            .entry
            .as_ref()
            .and_then(|entry| Regex::new(entry).ok());
        entry.is_none_or(|entry| self.files.iter().any(|file| entry.is_match(&file.bytes)))
    }

    pub fn testlib(&self) -> Option<&SourceFile> {
        self.files
            .iter()
            .find(|file| file.name == Path::new(TESTLIB))
    }

    pub fn sample(language: &Arc<Language>) -> Option<Self> {
        let file = SourceFile {
            path: Path::new("/sample").with_extension(language.extensions.first()?),
            ..SourceFile::ours("", language.sample.clone()?, true)
        };
        Some(Self::lone(language, file))
    }

    pub fn lone(language: &Arc<Language>, file: SourceFile) -> Self {
        let mut sources = Self {
            language: language.clone(),
            files: vec![file],
            class: String::new(),
            include_folders: Vec::new(),
            shares_testlib: false,
            legacy_texts: Vec::new(),
            appended: 0,
        };
        sources.name_files();
        sources
    }

    fn follow_includes(
        &mut self,
        root: Option<&Path>,
        may_read: impl Fn(&Path) -> bool,
    ) -> Result<()> {
        let Some(pattern) = &self.language.include_pattern else {
            return Ok(());
        };
        let pattern = Regex::new(pattern)
            .with_context(|| format!("`include-pattern` of {}", self.language.name))?;
        let mut places: HashMap<_, _> = self
            .files
            .iter()
            .map(|file| file.path.clone())
            .zip(0..)
            .collect();
        let mut next = 0;
        let mut bytes = 0;
        while let Some(file) = self.files.get(next) {
            next += 1;
            bytes += file.bytes.len() as u64;
            let mut paths = file.included(&pattern, &self.language.include_files);
            let home = root
                .or(self.files[0].path.parent())
                .unwrap_or(Path::new("/"));
            for (folder, header) in file.headers_elsewhere(home, root.is_none()) {
                paths.push(header);
                if !self.include_folders.contains(&folder) {
                    self.include_folders.push(folder);
                }
            }
            for path in paths {
                if let Some(&place) = places.get(&path) {
                    self.files[place].listed = place == 0;
                } else if path
                    .real_path()
                    .is_ok_and(|real| real.is_file() && may_read(&real))
                {
                    places.insert(path.clone(), self.files.len());
                    self.files.push(SourceFile {
                        listed: false,
                        ..read(&path)?
                    });
                }
            }
            if self.files.len() > MOST_FILES || bytes > MOST_BYTES {
                bail!(
                    "{} has over {MOST_FILES} source files or 32 MiB of them; name a folder that holds only the program",
                    show_path(&self.files[0].path)
                );
            }
        }
        Ok(())
    }

    /// A C library often has a `main` for trying it out.
    fn hide_other_mains(&mut self) {
        if !self.language.is_like_c() || self.files.len() < 2 {
            return;
        }
        let Some(Ok(entry)) = self.language.entry.as_deref().map(Regex::new) else {
            return;
        };
        let has_main = |file: &SourceFile| file.listed && entry.is_match(&file.bytes);
        if !has_main(&self.files[0]) {
            return;
        }
        for (nth, file) in self.files.iter_mut().enumerate().skip(1) {
            if has_main(file) {
                file.prepend(&format!("#define main other_main_{nth}"));
            }
        }
    }

    /// Keeps the files' places towards each other, and renames those that a compiler would refuse.
    fn name_files(&mut self) {
        let holds_all = |folder: &&Path| {
            self.files
                .iter()
                .map(|file| &file.path)
                .chain(&self.include_folders)
                .all(|path| path.starts_with(folder))
        };
        let common = self.files[0]
            .path
            .ancestors()
            .skip(1)
            .find(holds_all)
            .unwrap_or(Path::new("/"))
            .to_path_buf();
        for folder in &mut self.include_folders {
            *folder = Path::new(".").join(folder.strip_prefix(&common).unwrap_or(folder));
        }
        for file in &mut self.files {
            file.name = file.path.strip_prefix(&common).unwrap_or(&file.path).into();
            if !file.listed {
                continue;
            }
            let class = file.name_for_compiler();
            if self.class.is_empty() {
                self.class = class.unwrap_or_default();
            }
        }
    }
}

pub fn read(path: &Path) -> Result<SourceFile> {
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
    let folder = path.parent().and_then(|folder| folder.real_path().ok());
    folder
        .zip(path.file_name())
        .map_or(path.into(), |(folder, name)| folder.join(name))
}
