//! Plain pairs of files, in any known layout or by the user's patterns.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::format::{Draft, Format, Request};
use crate::config::Patterns;
use crate::suite::names;
use crate::suite::search::Search;
use crate::text::{name_below, nfc};

pub struct Pairs;

impl Format for Pairs {
    fn data_folder(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let parse = |path: &str| match request.patterns {
            Some(patterns) => names::read_by_pattern(path, patterns),
            None => names::read(path),
        };
        Ok(Search {
            folder: request.data,
            parse: &parse,
            enter: request.enter,
        }
        .run()?
        .into())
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
