//! Plain pairs of files, in any known layout or by the user's patterns.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::format::{Draft, Format, Request};
use crate::config::Patterns;
use crate::suite::names;
use crate::suite::search::Search;
use crate::text::{name_below, nfc};

pub struct Pairs;

/// A project of the book Operating Systems: Three Easy Pieces, whose `tests/` are plain cases.
pub struct Ostep;

impl Format for Ostep {
    fn data_folder(&self, folder: &Path) -> Option<PathBuf> {
        let tests = folder.join("tests");
        ["1.run", "1.rc", "1.desc"]
            .iter()
            .all(|name| tests.join(name).is_file())
            .then_some(tests)
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        Pairs.read(request)
    }

    fn answer_path(
        &self,
        folder: &Path,
        input: &Path,
        patterns: Option<&Patterns>,
    ) -> Option<PathBuf> {
        Pairs.answer_path(folder, input, patterns)
    }
}

impl Format for Pairs {
    fn data_folder(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let parse = |path: &str| match request.patterns {
            Some(patterns) => names::read_by_pattern(path, patterns),
            None => names::read(path),
        };
        let found = Search {
            folder: request.data,
            parse: &parse,
            enter: request.enter,
        }
        .run()?;
        Ok(super::companions::attach(found, request))
    }

    fn answer_path(
        &self,
        folder: &Path,
        input: &Path,
        patterns: Option<&Patterns>,
    ) -> Option<PathBuf> {
        let name = input
            .strip_prefix(folder)
            .ok()?
            .to_str()
            .map_or_else(|| name_below(folder, input), Into::into);
        if super::is_companion(&name) {
            return Some(input.with_extension("out"));
        }
        let Some((input_pattern, answer_pattern)) = patterns else {
            return Some(folder.join(names::answer_for(&name)?));
        };
        let (before, after) = &input_pattern.0;
        let (answer_before, answer_after) = &answer_pattern.as_ref()?.0;
        let name = nfc(&name);
        let rest = name.strip_suffix(after.as_str())?;
        let (group, name) = if before.is_empty() {
            ("", rest)
        } else {
            rest.split_once(before.as_str())?
        };
        Some(folder.join(format!("{group}{answer_before}{name}{answer_after}")))
    }
}
