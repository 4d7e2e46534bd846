//! Reads a case's files, clean.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail};

use super::case::{Case, CaseData, Content, Exit, Expectation, Invocation, Part};
use crate::fingerprint::{self, Fields, FileHashes, Fingerprint};
use crate::text::{Blob, Cleaning, clean, count, show_path};

const LARGEST_INPUT: u64 = 2 << 30;

/// The files that had to be cleaned, so that the user is told once.
#[derive(Default)]
pub struct Conversions(Mutex<BTreeMap<PathBuf, Vec<Cleaning>>>);

impl Conversions {
    pub fn notice(&self) -> Option<String> {
        let files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let first = show_path(files.keys().next()?);
        let kinds: BTreeSet<_> = files.values().flatten().collect();
        let others = if files.len() > 1 {
            format!(" and {}", count(files.len() - 1, "other file"))
        } else {
            String::new()
        };
        Some(format!(
            "converted {first}{others} from {} while reading; nothing on disk was changed, and --raw passes the bytes as they are",
            kinds
                .iter()
                .map(|kind| kind.name())
                .collect::<Vec<_>>()
                .join(", ")
        ))
    }
}

impl Case {
    pub fn load(&self, raw: bool, conversions: &Conversions) -> Result<CaseData> {
        let files = self.files.as_ref().map_err(|fault| anyhow!("{fault}"))?;
        let read = |content: &Content, is_input: bool| {
            let (path, raw) = match content {
                Content::File(path) => (path, raw),
                Content::Raw(path) => (path, true),
                Content::Text(text) => return Ok(text.clone()),
                Content::Generated(_) | Content::Solved => bail!("the case has not been generated"),
            };
            let (blob, done) = read(path, is_input, raw)
                .with_context(|| format!("can't read {}", show_path(path)))?;
            if !done.is_empty() {
                conversions
                    .0
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(path.into(), done);
            }
            anyhow::Ok(blob)
        };
        files.try_map(|input| read(input, true), |answer| read(answer, false))
    }

    /// Of its rules, and of its files as they lie on disk.
    pub fn fingerprint(&self, hashes: &FileHashes) -> Fingerprint {
        let mut fields = Fingerprint::of("case");
        fields.add("rules", fingerprint::of_rules(&self.rules));
        self.add_content(fields, hashes)
    }

    /// Of what the case asks and expects, whatever its limits are.
    pub fn content_fingerprint(&self) -> Fingerprint {
        self.add_content(Fingerprint::of("content"), &FileHashes::default())
    }

    fn add_content(&self, mut fields: Fields, hashes: &FileHashes) -> Fingerprint {
        // A result is labelled with the others when it is read back.
        let Self {
            rules: _,
            files,
            part,
            id: _,
            path: _,
            group: _,
            about: _,
        } = self;
        match part {
            Some(Part::Step(nth)) => _ = fields.add("step", nth),
            Some(Part::UnitTest(id)) => _ = fields.add("test", id),
            None => {}
        }
        let Ok(CaseData {
            invocation,
            expectation,
        }) = files
        else {
            return fields.finish();
        };
        let Invocation {
            args,
            command,
            stdin,
            files,
            shared,
        } = invocation;
        let Expectation { exit, outputs } = expectation;
        // An unreadable file is reported when its case is judged.
        let bytes = |content: &Content| match content {
            Content::File(path) | Content::Raw(path) => {
                hashes.remember(path);
                (
                    matches!(content, Content::File(_)),
                    FileHashes::of_file(path).ok(),
                )
            }
            Content::Generated(_) | Content::Solved => (false, None),
            Content::Text(text) => (
                false,
                text.read(0..u64::MAX)
                    .ok()
                    .map(|text| blake3::hash(&text).into()),
            ),
        };
        fields
            .add("args", args)
            .add("command", command)
            .add("stdin", stdin.as_ref().map(bytes));
        match exit {
            Exit::Unstated => {}
            Exit::Code(code) => _ = fields.add("exit", code),
            Exit::Any => _ = fields.add("exit", "any"),
        }
        for (name, content) in files.iter().chain(shared) {
            fields.add("file", (name, bytes(content)));
        }
        for (channel, answer) in outputs {
            fields.add("output", (channel, answer.as_ref().map(bytes)));
        }
        fields.finish()
    }
}

fn read(path: &Path, is_input: bool, raw: bool) -> Result<(Blob, Vec<Cleaning>)> {
    let blob = Blob::open(path)?;
    if is_input && blob.len() > LARGEST_INPUT {
        bail!("it is over 2 GiB, the most that an input may be");
    }
    if raw {
        return Ok((blob, Vec::new()));
    }
    if blob.len() < 200 && blob.read(0..32)? == b"version https://git-lfs.github.c" {
        bail!("it is only a Git LFS pointer; run `git lfs pull`");
    }
    if matches!(
        blob.read(0..4)?[..],
        [0xFF, 0xFE, 0, 0] | [0, 0, 0xFE, 0xFF]
    ) {
        bail!("it is in UTF-32; save it as UTF-8");
    }
    let (blob, done) = clean(blob)?;
    if blob.read(0..6)? == br"{\rtf1" {
        bail!("it is rich text; save it as plain text");
    }
    // A solver that reads by lines may lose a last line that has no newline.
    Ok((if is_input { blob.terminated()? } else { blob }, done))
}

/// Whether two files say the same, however each was saved.
pub fn same_text(one: &Path, other: &Path) -> bool {
    let hash = |path| {
        let mut hasher = blake3::Hasher::new();
        read(path, true, false).ok()?.0.write_to(&mut hasher).ok()?;
        Some(hasher.finalize())
    };
    hash(one).is_some_and(|one| Some(one) == hash(other))
}
