//! The solver's own source files, and which line of them a trace names.

use std::path::Path;
use std::sync::Arc;

use crate::build::{Build, Role};
use crate::config::{Language, Languages};
use crate::model::{Finding, Place};
use crate::text::{Blob, brief, decode, show_path};

const MOST_FILES: usize = 100;
const MOST_BYTES: u64 = 1 << 20;
const AROUND: u32 = 2;
/// A line of a trace with one of these in it is about a library, whatever its file is called.
#[rustfmt::skip]
const LIBRARIES: &[&str] = &[
    "/usr/include/", "/usr/lib/", "/include/c++/", "/rustc/", "/lib/python", "/lib/pypy", "site-packages",
    "node_modules", "node:", "java.base/", "libsanitizer", "sysdeps/", "runtime/",
];

pub struct File {
    shown: String,
    path: String,
    /// As its compiler knew it.
    name: String,
    pub text: String,
    pub language: Arc<Language>,
}

/// The one that the solver starts in comes first.
pub struct Code(pub Vec<File>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Line {
    pub file: usize,
    pub number: u32,
}

impl Code {
    pub fn of(build: &Build, languages: &Languages) -> Self {
        let (plan, sources) = (&build.plan, build.plan.sources());
        let shown = build.info.sources.iter().map(|source| source.path.clone());
        let mut own: Vec<_> = plan.own_files().zip(shown).collect();
        if sources.is_some()
            && let Some((main, shown)) = own.first().cloned()
        {
            for module in plan.with_role(&[Role::Module]).take(MOST_FILES) {
                let below = main
                    .parent()
                    .and_then(|folder| module.strip_prefix(folder).ok());
                let below = below.filter(|_| own.iter().all(|(path, _)| *path != module));
                own.extend(
                    below.map(|name| (module, show_path(&Path::new(&shown).with_file_name(name)))),
                );
            }
        }
        let read = |(path, shown): (&Path, String)| {
            let built = sources.and_then(|sources| sources.own().find(|file| file.path == path));
            let language = sources
                .filter(|_| built.is_some())
                .map(|sources| &sources.language);
            let language = language.or_else(|| languages.of(path))?.clone();
            let name = built.map_or(path.file_name()?, |file| file.name.as_os_str());
            let bytes = Blob::open(path)
                .and_then(|file| file.read(0..MOST_BYTES))
                .ok()?;
            Some(File {
                shown,
                path: path.to_string_lossy().into(),
                name: name.to_string_lossy().into(),
                text: decode(&bytes).0,
                language,
            })
        };
        Self(own.into_iter().take(MOST_FILES).filter_map(read).collect())
    }

    /// The own line that `text` names, as `main.c:12` or as `main.py", line 12`.
    pub fn line_in(&self, text: &str) -> Option<Line> {
        let number_after = |name: &str| {
            text.match_indices(name).find_map(|(at, _)| {
                let (before, after) = (&text[..at], &text[at + name.len()..]);
                let digits = after
                    .strip_prefix(':')
                    .or(after.strip_prefix("\", line "))?;
                let number = digits
                    .split(|letter: char| !letter.is_ascii_digit())
                    .next()?
                    .parse()
                    .ok();
                number.filter(|&number| {
                    number > 0 && (at == 0 || before.ends_with(['/', '\\', '(', '"', ' ', '\t']))
                })
            })
        };
        let is_library = LIBRARIES.iter().any(|sign| text.contains(sign));
        let mentions = self.0.iter().enumerate().filter_map(|(file, own)| {
            let last = own.name.rsplit(std::path::is_separator).next()?;
            let names = [own.path.as_str(), &own.name, last]
                .into_iter()
                .take(if is_library { 1 } else { 3 });
            names.into_iter().find_map(|name| {
                Some((
                    name.len(),
                    Line {
                        file,
                        number: number_after(name)?,
                    },
                ))
            })
        });
        mentions
            .max_by_key(|&(length, _)| length)
            .map(|(_, line)| line)
    }

    pub fn lines_in<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Vec<Line> {
        texts
            .take(2000)
            .filter_map(|text| self.line_in(text))
            .collect()
    }

    pub fn text(&self, line: Line) -> &str {
        self.0[line.file]
            .text
            .lines()
            .nth(line.number as usize - 1)
            .unwrap_or_default()
    }

    /// How a finding at `from` speaks of `line`.
    pub fn name(&self, line: Line, from: Line) -> String {
        match line.file == from.file {
            true => format!("line {}", line.number),
            false => format!("{}:{}", self.0[line.file].shown, line.number),
        }
    }

    pub fn finding(&self, line: Line, text: impl Into<String>) -> Finding {
        let file = &self.0[line.file];
        let near = (1..)
            .zip(file.text.lines())
            .filter(|&(number, _)| line.number.abs_diff(number) <= AROUND);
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

/// The most frequent of `lines`, and how often it comes. Of equals, the first.
pub fn commonest(lines: impl Iterator<Item = Line> + Clone) -> Option<(Line, usize)> {
    let mut counts = std::collections::BTreeMap::new();
    lines
        .clone()
        .for_each(|line| *counts.entry(line).or_insert(0) += 1);
    let most = *counts.values().max()?;
    lines
        .into_iter()
        .find(|line| counts[line] == most)
        .map(|line| (line, most))
}
