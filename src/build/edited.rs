//! Builds a solver with other texts in place of one source file.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::builder::Builder;
use super::runnable::Build;
use super::sources::RENUMBER;
use super::variant::Variant;
use crate::language::{self, EDIT, Patch, TRACE};
use crate::process::Runner;
use crate::text::decode;
use crate::text::tokens::Comments;

/// One of a solver's own source files.
pub struct Editable {
    pub shown: String,
    pub code: String,
    pub comments: Comments,
    /// Among the files that are compiled.
    pub place: usize,
    /// What the build puts before the code.
    heading: String,
    /// What it puts after the code.
    ending: String,
}

impl Build {
    /// The source files in which edits can be tried.
    pub fn editable(&self) -> Vec<Editable> {
        let (Some(sources), Ok(_)) = (self.plan.sources(), &self.outcome) else {
            return Vec::new();
        };
        let support = language::of(&sources.language);
        let edits_at_run_time = support.edit_runner().is_some();
        let mut editable = Vec::new();
        for (path, info) in self.plan.own_files().zip(&self.info.sources) {
            let Some(place) = sources.files.iter().position(|file| file.path == path) else {
                continue;
            };
            let is_main = place == 0;
            let may_edit = if edits_at_run_time {
                is_main
            } else {
                !sources.language.is_interpreted()
            };
            if !may_edit {
                continue;
            }
            let bytes = &sources.files[place].bytes;
            let (own, ending) =
                bytes.split_at(bytes.len() - if is_main { sources.appended } else { 0 });
            let mut heading = decode(own).0;
            let start = heading.rfind(RENUMBER).map_or(0, |at| at + RENUMBER.len());
            let code = heading.split_off(start);
            editable.push(Editable {
                shown: info.path.clone(),
                code,
                comments: support.comments(),
                place,
                heading,
                ending: decode(ending).0,
            });
        }
        editable
    }

    /// Whether [`Builder::edited_together`] is worth trying.
    pub fn can_be_edited_together(&self) -> bool {
        self.plan.sources().is_some_and(|sources| {
            let support = language::of(&sources.language);
            sources.files.len() == 1 && support.can_combine_edits()
                || support.edit_runner().is_some()
        })
    }
}

impl Builder {
    /// The solver with `code` in place of `file`.
    pub fn edited(
        &self,
        build: &Build,
        file: &Editable,
        code: &str,
        runner: &mut Runner,
    ) -> Result<Variant> {
        let mut sources = build
            .plan
            .sources()
            .context("it is not built from sources")?
            .clone();
        if let Some(patch) = language::of(&sources.language).edit_runner() {
            let variant = self.variant(build, sources, &patch, runner)?;
            return Ok(variant.with_file(EDIT, code));
        }
        let source = &mut sources.files[file.place];
        source.bytes = format!("{}{code}{}", file.heading, file.ending).into();
        self.variant(build, sources, &Patch::default(), runner)
    }

    /// The solver as it is, but noting the number of each line that runs. Only a language that edits at run time can.
    pub fn traced(&self, build: &Build, file: &Editable, runner: &mut Runner) -> Option<Variant> {
        language::of(&build.plan.sources()?.language).edit_runner()?;
        Some(
            self.edited(build, file, &file.code, runner)
                .ok()?
                .with_file(TRACE, ""),
        )
    }

    /// Compiles many texts of a lone file at once. A text that does not compile is left out.
    /// Gives nothing for code that can't be built so.
    pub fn edited_together(
        &self,
        build: &Build,
        file: &Editable,
        texts: &[String],
        runner: &mut Runner,
    ) -> Option<HashMap<usize, Variant>> {
        if !build.can_be_edited_together() {
            return None;
        }
        let sources = build.plan.sources()?;
        let support = language::of(&sources.language);
        if let Some(patch) = support.edit_runner() {
            let whole = self.variant(build, sources.clone(), &patch, runner).ok()?;
            return Some(
                (0..)
                    .zip(texts.iter().map(|text| whole.clone().with_file(EDIT, text)))
                    .collect(),
            );
        }
        let mut kept: Vec<_> = texts.iter().map(String::as_str).enumerate().collect();
        while !kept.is_empty() {
            let combined = support.combine_edits(&kept)?;
            let whole = self.edited(build, file, &combined, runner).ok()?;
            let Err(error) = &whole.build.outcome else {
                let choose = |nth: usize| (nth, whole.clone().with_file(EDIT, &nth.to_string()));
                return Some(kept.iter().map(|&(nth, _)| choose(nth)).collect());
            };
            let before = kept.len();
            kept.retain(|(nth, _)| {
                let name = format!("copy-{nth}:");
                !error.log.lines.iter().any(|line| line.starts_with(&name))
            });
            if kept.len() == before {
                return None;
            }
        }
        Some(HashMap::new())
    }
}
