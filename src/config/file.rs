//! Finds and parses `harness.toml`.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use toml::de::DeTable;

use super::keys::{self, Scope};
use super::options::Layout;
use super::{RunOptions, SuiteOptions};
use crate::text::tokens::Lines;
use crate::text::{self, RealPath, show_path};

pub const FILE_NAME: &str = "harness.toml";
const LARGEST: u64 = 16 << 20;

/// The contents of one `harness.toml`, or the defaults where there is none.
#[derive(Default)]
pub struct Config {
    /// Canonical, like `folder`.
    pub file: Option<PathBuf>,
    /// The file's folder, or the current one.
    pub folder: PathBuf,
    pub layout: Layout,
    pub top: SuiteOptions,
    pub run: RunOptions,
    /// The keys in it that have no effect when it is one suite's own file.
    pub project_keys: Vec<String>,
}

impl Config {
    /// The named file, or else the nearest one, or else none.
    pub fn find(named: Option<&Path>) -> Result<Self> {
        if let Some(path) = named {
            return Self::load(path);
        }
        let here = std::env::current_dir()
            .context("can't read the current folder; change to a folder that exists")?;
        Ok(Self::nearest(&here)?.unwrap_or(Self {
            folder: here,
            ..Self::default()
        }))
    }

    pub fn nearest(folder: &Path) -> Result<Option<Self>> {
        folder
            .ancestors()
            .find_map(|folder| Self::in_folder(folder).transpose())
            .transpose()
    }

    pub fn in_folder(folder: &Path) -> Result<Option<Self>> {
        let exists = |name: &&str| folder.join(name).symlink_metadata().is_ok();
        if exists(&FILE_NAME) {
            return Self::load(&folder.join(FILE_NAME)).map(Some);
        }
        match [
            "harness.toml.txt",
            "harness.TOML",
            "Harness.toml",
            "HARNESS.TOML",
        ]
        .into_iter()
        .find(exists)
        {
            Some(near) => {
                bail!(
                    "{} would not be read; rename it to {FILE_NAME}",
                    show_path(&folder.join(near))
                )
            }
            None => Ok(None),
        }
    }

    fn load(path: &Path) -> Result<Self> {
        let read = || {
            let file = fs::metadata(path)?;
            if !file.is_file() || file.len() > LARGEST {
                bail!("it must be a plain file of at most 16 MiB");
            }
            let folder = std::path::absolute(path)?
                .parent()
                .unwrap_or(path)
                .real_path()?;
            Ok((fs::read(path)?, folder))
        };
        let (bytes, folder) = read().with_context(|| format!("can't read {}", show_path(path)))?;
        let mut config = Self::from_text(path, &text::decode(&bytes).0)?;
        // The file's `encoding` key holds for the file itself, unless the flag was given.
        if let Some(encoding) = config.run.encoding()
            && text::is_legacy(&bytes)
            && text::stated_encoding().is_none()
        {
            config = Self::from_text(path, &encoding.decode(&bytes).0)?;
        }
        config.top.anchor(&folder);
        config.run.anchor(&folder);
        for suite in config.layout.suite.values_mut() {
            suite.anchor(&folder);
        }
        config.layout.suite = config
            .layout
            .suite
            .into_iter()
            .map(|(name, suite)| (text::nfc(&name), suite))
            .collect();
        Ok(Self {
            file: Some(folder.join(path.file_name().unwrap_or_default())),
            folder,
            ..config
        })
    }

    /// `path` is for messages.
    fn from_text(path: &Path, text: &str) -> Result<Self> {
        let source = text::with_newlines(text);
        let mut config =
            Self::parse(&source).map_err(|(span, problem)| point(path, &source, span, &problem))?;
        let file = show_path(path);
        let lines = Lines::of(&source);
        for options in config.layout.suite.values_mut().chain([&mut config.top]) {
            for case in Arc::make_mut(&mut options.case).values_mut() {
                case.locate(&file, &lines);
            }
        }
        Ok(config)
    }

    fn parse(source: &str) -> Result<Self, (Range<usize>, String)> {
        let located = |error: toml::de::Error| {
            (
                error.span().unwrap_or(0..0),
                text::show(error.message().trim()),
            )
        };
        let table = DeTable::parse(source).map_err(located)?;
        keys::check(table.get_ref(), Scope::Top)?;
        let names = table.get_ref().keys().map(|key| key.get_ref().to_string());
        // One table feeds three structs; `serde(flatten)` would lose the errors' places.
        let view = || toml::de::Deserializer::from(table.clone());
        Ok(Self {
            layout: Deserialize::deserialize(view()).map_err(located)?,
            top: Deserialize::deserialize(view()).map_err(located)?,
            run: Deserialize::deserialize(view()).map_err(located)?,
            project_keys: names
                .filter(|name| name != "cases" && !Scope::Suite.keys().contains(&name.as_str()))
                .collect(),
            ..Self::default()
        })
    }

    /// For one problem's own file: the folder that its cases are kept in, if they don't lie beside it.
    pub fn own_cases(&self) -> Option<&Path> {
        self.layout.cases.as_deref().or(self
            .folder
            .join("cases")
            .is_dir()
            .then_some("cases".as_ref()))
    }

    /// Whether it gives cases that need no folder.
    pub fn has_own_cases(&self) -> bool {
        let has_cases = |suite: &SuiteOptions| suite.has_own_cases() || suite.problem.is_some();
        self.top.has_own_cases() || self.layout.suite.values().any(has_cases)
    }

    pub fn cases_folder(&self) -> PathBuf {
        match &self.layout.cases {
            Some(cases) => self.folder.join(cases),
            None if self.layout.suites.is_empty() => self.folder.join("cases"),
            None => self.folder.clone(),
        }
    }
}

fn point(path: &Path, source: &str, span: Range<usize>, problem: &str) -> anyhow::Error {
    let (before, after) = source.split_at_checked(span.start).unwrap_or((source, ""));
    let number = before.matches('\n').count() + 1;
    let column = before
        .rsplit('\n')
        .next()
        .unwrap_or_default()
        .chars()
        .count()
        + 1;
    let rest = after.lines().next().unwrap_or_default();
    let advice = if rest.contains(['“', '”', '‘', '’']) {
        "; use straight quotation marks"
    } else if problem.contains("escape") || problem.contains("unicode value") {
        "; write paths with /"
    } else {
        ""
    };
    let marked = before.len()..before.len() + span.len().min(rest.len());
    let snippet = Snippet::source(source).annotation(AnnotationKind::Primary.span(marked));
    let picture = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
    anyhow!(
        "{}:{number}:{column}: {problem}{advice}\n{picture}",
        show_path(path)
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_damaged_file_gives_a_place_inside_it() {
        let clean = "cases = \"풀이\"\ntime-limit = \"2s\"\n[suite.a]\nengine = \"new-game-2\"\n[suite.a.group.b]\npoints = 6\n";
        assert!(Config::parse(clean).is_ok());
        let refused = std::cell::Cell::new(0);
        let damage =
            prop::sample::select(&['"', '[', ']', '=', '\n', '.', '가', '\\', '\0', '-'][..]);
        proptest!(crate::testing::seeded(2000), |(at: prop::sample::Index, letter in damage)| {
            let mut letters: Vec<char> = clean.chars().collect();
            *at.get_mut(&mut letters) = letter;
            let source: String = letters.into_iter().collect();
            if let Err((span, problem)) = Config::parse(&source) {
                refused.set(refused.get() + 1);
                let message = point(Path::new("h.toml"), &source, span, &problem).to_string();
                let line: usize = message.split(':').nth(1).unwrap().parse().unwrap();
                assert!((1..=8).contains(&line) && message.contains('^'), "{message}");
            }
        });
        assert!(refused.get() > 1000);
    }
}
