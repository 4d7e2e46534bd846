//! Puts a grader's edited copy in place of a student's file. Only our own staged copy is changed.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use anyhow::{Context, Result};

use super::class::Class;
use super::marking::{Edit, MARKING, same_file};
use super::submission::{AppliedEdit, StagedFiles, Submission};
use crate::fingerprint::{FileHashes, Fingerprint};
use crate::model::{ShownEdit, SubmissionVersion};
use crate::resolve::HandedFile;
use crate::text::diff::{self, DiffTag};
use crate::text::{Excerpt, decode, show, with_newlines};

pub const FILES_CHANGED: &str =
    "the student's files have changed since the last grading; run `harness grade` first";

/// Of all that a grader decides and that takes a grading to apply.
pub fn hash_of_decisions(overrides: Option<&[u8]>, edits: &[Edit]) -> String {
    let overrides = overrides.map(|bytes| Fingerprint::from(blake3::hash(bytes)));
    let mut fields = Fingerprint::of("decisions");
    fields.add("overrides", overrides).add("edits", edits);
    fields.finish().to_string()
}

impl Submission {
    fn file_shown_as(&self, path: &str) -> Result<&HandedFile> {
        let files = &self.files.copied;
        let paths: Vec<_> = files.iter().map(|file| show(&file.origin)).collect();
        let place = same_file(path, &paths);
        let place = place.with_context(|| {
            format!(
                "{} has no file {}, which {MARKING} names",
                self.name,
                show(path)
            )
        })?;
        Ok(&files[place])
    }

    /// It changes with any file's name or content, and with the grader's choice of program.
    fn version(&self) -> SubmissionVersion {
        let StagedFiles {
            copied,
            picks,
            sizes,
            ..
        } = &self.files;
        let hash = |file: &HandedFile| {
            FileHashes::of_file(&file.path)
                .ok()
                .map(|it| it.to_string())
        };
        let contents = BTreeSet::from_iter(copied.iter().map(|file| (&file.given, hash(file))));
        let chosen = BTreeSet::from_iter(
            picks
                .iter()
                .map(|pick| (&copied[pick.place].given, &pick.suite)),
        );
        let mut fields = Fingerprint::of("version");
        fields
            .add("contents", contents)
            .add("chosen", chosen)
            .add("sizes", sizes);
        SubmissionVersion {
            submission: self.key.clone(),
            files: format!("{:.16}", fields.finish()),
        }
    }
}

impl Class {
    /// Call it once the overrides have chosen the files, and before any edit.
    pub fn note_versions(&mut self) {
        for one in self.submissions.iter_mut().filter(|it| it.place.is_some()) {
            one.student.version = Some(one.version());
        }
    }

    /// Everyone who handed in that version.
    pub fn authors_of(&self, version: &SubmissionVersion) -> Vec<&Submission> {
        let all = self.submissions.iter();
        all.filter(|one| one.student.version.as_ref() == Some(version))
            .collect()
    }

    /// The text that an edit starts from.
    pub fn source_text(&self, version: &SubmissionVersion, path: &str) -> Result<String> {
        let authors = self.authors_of(version);
        let author = authors.first().context(FILES_CHANGED)?;
        let bytes = fs::read(&author.file_shown_as(path)?.path)?;
        Ok(with_newlines(&decode(&bytes).0))
    }

    pub fn apply_edits(&mut self, edits: &[Edit]) -> Result<()> {
        // A group's members share their staged files, so nothing is written until all is read.
        let mut texts = HashMap::new();
        for one in &mut self.submissions {
            let version = one.student.version.clone();
            for edit in edits.iter().filter(|it| Some(&it.on) == version.as_ref()) {
                let HandedFile { path, origin, .. } = one.file_shown_as(&edit.file)?.clone();
                let file = show(origin);
                // After a site has renamed the file, it may have been edited under both names.
                one.student.edits.retain(|earlier| earlier.file != file);
                one.edits.retain(|earlier| earlier.file != file);
                let original = decode(&fs::read(&path)?).0;
                let line_end = if original.contains("\r\n") {
                    "\r\n"
                } else {
                    "\n"
                };
                texts.insert(path, with_newlines(&edit.text).replace('\n', line_end));
                one.student
                    .edits
                    .push(shown_edit(&file, &original, &edit.text));
                one.edits.push(AppliedEdit {
                    file,
                    original: Excerpt::whole(&original),
                    penalty: edit.penalty,
                });
            }
        }
        for (path, text) in texts {
            fs::write(path, text).context("can't write a temporary file")?;
        }
        Ok(())
    }
}

fn shown_edit(file: &str, original: &str, edited: &str) -> ShownEdit {
    let [before, after] = [original, edited].map(with_newlines);
    let mut shown = ShownEdit {
        file: file.into(),
        removed: Vec::new(),
        added: Vec::new(),
    };
    let [old, new] = [&before, &after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let [old_bytes, new_bytes] =
        [&old, &new].map(|lines| Vec::from_iter(lines.iter().map(|it| it.as_bytes())));
    let numbered =
        |lines: &[&str], nth: usize| (nth as u32 + 1, Excerpt::whole(lines[nth]).lines.concat());
    for step in diff::steps(&old_bytes, &new_bytes) {
        if step.tag() != DiffTag::Equal {
            shown
                .removed
                .extend(step.old_range().map(|nth| numbered(&old, nth)));
            shown
                .added
                .extend(step.new_range().map(|nth| numbered(&new, nth)));
        }
    }
    shown
}
