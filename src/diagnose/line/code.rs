//! The solver's own source files, and which line of them a trace names.

use std::collections::BTreeMap;
use std::path::Path;

use crate::build::{Build, Role};
use crate::config::Languages;
use crate::language::{self, Support};
use crate::model::{Finding, Place};
use crate::text::{Blob, brief, decode, show_path};

const MOST_FILES: usize = 100;
const MOST_BYTES: u64 = 1 << 20;
const MOST_CALLS: usize = 2000;
/// So many lines are shown on each side of a finding's.
const AROUND: u32 = 2;

/// One of the solver's source files.
pub struct File {
    shown: String,
    path: String,
    /// As its compiler knew it.
    name: String,
    pub text: String,
    pub support: &'static dyn Support,
}

/// The solver's source files.
pub struct Code {
    /// The one that the solver starts in comes first. There is at least one.
    pub files: Vec<File>,
}

/// A line of the solver's code, by its file's place in [`Code::files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Line {
    pub file: usize,
    pub number: u32,
}

impl File {
    fn read(path: &Path, shown: String, build: &Build, languages: &Languages) -> Option<Self> {
        let (language, name) = if let Some(sources) = build.plan.sources()
            && let Some(built) = sources.own().find(|file| file.path == path)
        {
            (&sources.language, built.name.as_os_str())
        } else {
            (languages.of(path)?, path.file_name()?)
        };
        let bytes = Blob::open(path).ok()?.read(0..MOST_BYTES).ok()?;
        Some(Self {
            shown,
            path: path.to_string_lossy().into(),
            name: name.to_string_lossy().into(),
            text: decode(&bytes).0,
            support: language::of(language),
        })
    }

    /// What a trace may call it, the longest name first.
    fn names(&self) -> [&str; 3] {
        let last = self.name.rsplit(std::path::is_separator).next();
        [&self.path, &self.name, last.unwrap_or(&self.name)]
    }
}

impl Code {
    /// Gives nothing for a solver that has no source in a known language.
    pub fn of(build: &Build, languages: &Languages) -> Option<Self> {
        let own = own_paths(build).into_iter().take(MOST_FILES);
        let files: Vec<_> = own
            .filter_map(|(path, shown)| File::read(path, shown, build, languages))
            .collect();
        (!files.is_empty()).then_some(Self { files })
    }

    /// For the language that the solver starts in.
    pub fn support(&self) -> &'static dyn Support {
        self.files[0].support
    }

    /// The own line that `text` names, as `main.c:12` or as `main.py", line 12`.
    pub fn line_in(&self, text: &str) -> Option<Line> {
        // A trace may pass through another language's library, as Rust's does through C's.
        let mut libraries = language::BUILT_IN
            .iter()
            .flat_map(|support| support.library_paths());
        let is_library = libraries.any(|path| text.contains(path));
        let mut mentions = Vec::new();
        for (file, own) in self.files.iter().enumerate() {
            let names = own.names();
            // A library may have a file of the same name, so only the whole path counts there.
            let names = if is_library { &names[..1] } else { &names[..] };
            for name in names {
                if let Some(number) = number_after(name, text) {
                    mentions.push((name.len(), Line { file, number }));
                    break;
                }
            }
        }
        let (_, line) = mentions.into_iter().max_by_key(|&(length, _)| length)?;
        Some(line)
    }

    pub fn lines_in<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Vec<Line> {
        texts
            .take(MOST_CALLS)
            .filter_map(|text| self.line_in(text))
            .collect()
    }

    pub fn text(&self, line: Line) -> &str {
        let mut lines = self.files[line.file].text.lines();
        lines.nth(line.number as usize - 1).unwrap_or_default()
    }

    /// How a finding at `from` speaks of `line`.
    pub fn name(&self, line: Line, from: Line) -> String {
        if line.file == from.file {
            format!("line {}", line.number)
        } else {
            format!("{}:{}", self.files[line.file].shown, line.number)
        }
    }

    pub fn line_at(&self, shown: &str, number: u32) -> Option<Line> {
        let file = self.files.iter().position(|file| file.shown == shown)?;
        Some(Line { file, number })
    }

    pub fn finding(&self, line: Line, text: impl Into<String>) -> Finding {
        self.finding_with(line, text.into(), std::iter::empty())
    }

    /// It also shows those of `others` that lie in the same file.
    pub fn finding_with(
        &self,
        line: Line,
        text: String,
        others: impl Iterator<Item = Line>,
    ) -> Finding {
        let file = &self.files[line.file];
        let others: Vec<_> = others.collect();
        let is_shown = |number: u32| {
            line.number.abs_diff(number) <= AROUND || others.contains(&Line { number, ..line })
        };
        let near = (1..)
            .zip(file.text.lines())
            .filter(|&(number, _)| is_shown(number));
        let code =
            near.map(|(number, text)| (number, brief(text.trim_end().replace('\t', "    "), 160)));
        Finding {
            at: Some(Place {
                file: file.shown.clone(),
                line: line.number,
            }),
            code: code.collect(),
            ..Finding::new(text)
        }
    }
}

/// The solver's sources and the modules below its main source, each with the path to show.
fn own_paths(build: &Build) -> Vec<(&Path, String)> {
    let plan = &build.plan;
    let shown = build.info.sources.iter().map(|source| source.path.clone());
    let mut own: Vec<_> = plan.own_files().zip(shown).collect();
    if plan.sources().is_some()
        && let Some((main, shown)) = own.first().cloned()
        && let Some(folder) = main.parent()
    {
        for module in plan.with_role(&[Role::Module]).take(MOST_FILES) {
            if let Ok(name) = module.strip_prefix(folder)
                && own.iter().all(|(path, _)| *path != module)
            {
                own.push((module, show_path(&Path::new(&shown).with_file_name(name))));
            }
        }
    }
    own
}

/// The line number that follows the file name `name` in `text`.
fn number_after(name: &str, text: &str) -> Option<u32> {
    text.match_indices(name).find_map(|(at, _)| {
        let starts_name = at == 0 || text[..at].ends_with(['/', '\\', '(', '"', ' ', '\t']);
        let after = &text[at + name.len()..];
        let after = after
            .strip_prefix(':')
            .or(after.strip_prefix("\", line "))?;
        let digits = after
            .split(|letter: char| !letter.is_ascii_digit())
            .next()?;
        let number = digits.parse().ok()?;
        (starts_name && number > 0).then_some(number)
    })
}

/// The most frequent of `lines`, and how often it comes. Of equals, the first.
pub fn commonest(mut lines: impl Iterator<Item = Line> + Clone) -> Option<(Line, usize)> {
    let mut counts = BTreeMap::new();
    for line in lines.clone() {
        *counts.entry(line).or_insert(0) += 1;
    }
    let most = *counts.values().max()?;
    let line = lines.find(|line| counts[line] == most)?;
    Some((line, most))
}
