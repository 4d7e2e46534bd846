//! Copies each student's code to a folder of its own.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::export::{ExportFiles, by_student, is_passed_over, list};
use super::scoring::Policy;
use super::sites::{self, Owner};
use super::{Overrides, Submission};
use crate::config::Languages;
use crate::fingerprint::{FileHashes, Fingerprint};
use crate::model::{CourseSite, Status, Student};
use crate::process::{interrupt, os};
use crate::resolve::HandedFile;
use crate::suite::Suite;
use crate::text::units::MIB;
use crate::text::{RealPath, brief, decode_name, natural, show, show_name, show_path};
use crate::unpack::{self, Budget, DiskError, Entry, Zip};

const MOST_BYTES: u64 = 256 * MIB;
const MOST_FILES: u64 = 10_000;
const MOST_NESTING: usize = 3;

/// Every student's submission, copied to a temporary folder.
pub struct Class {
    pub submissions: Vec<Submission>,
    pub staging: TempDir,
}

/// Copies one student's files.
struct Stager<'a> {
    languages: &'a Languages,
    /// An assignment takes every file, and not only code.
    keeps_all: bool,
    budget: Budget,
    submission: Submission,
    /// The names of what is not code.
    others: Vec<String>,
}

impl Class {
    /// With `single`, all of `export` is one student's. What lies in `ours` is nobody's work.
    pub fn stage(
        export: &Path,
        single: bool,
        suites: &[Suite],
        ours: &[PathBuf],
        languages: &Languages,
    ) -> Result<Self> {
        let problems: &[&str] = &Vec::from_iter(
            suites
                .iter()
                .filter_map(|suite| suite.name.rsplit('/').next()),
        );
        let keeps_all = suites.iter().any(Suite::is_assignment);
        let read = || {
            if !unpack::is_zip(export) {
                return list(export, single, ours);
            }
            Zip::open(export).map(|zip| (zip.entries.clone(), ExportFiles::Zip(zip)))
        };
        let (entries, mut source) = read()
            .with_context(|| format!("can't read the submissions in {}", show_path(export)))?;
        let label = decode_name(
            export
                .real_path()?
                .file_stem()
                .unwrap_or_default()
                .as_encoded_bytes(),
        );
        let students = match single {
            true => vec![(
                Owner {
                    name: label,
                    ..Owner::default()
                },
                entries
                    .iter()
                    .map(|entry| (entry, entry.name.clone()))
                    .collect(),
            )],
            false => by_student(
                &entries,
                &label,
                matches!(source, ExportFiles::Zip(_)),
                problems,
            ),
        };
        let staging = os::private_folder().context("can't make a temporary folder")?;
        let mut submissions = Vec::new();
        for (nth, (owner, own)) in students.into_iter().enumerate() {
            if interrupt::requested() {
                bail!("interrupted");
            }
            let student = Student {
                id: show(&owner.id),
                late: owner.late,
                site: owner.site,
                ..Student::default()
            };
            let folder = staging.path().real_path()?.join(nth.to_string());
            let submission = Submission {
                name: show_name(&owner.name),
                student,
                folder,
                files: Vec::new(),
            };
            let mut stager = Stager {
                languages,
                keeps_all,
                budget: Budget::new(MOST_BYTES, MOST_FILES),
                submission,
                others: Vec::new(),
            };
            let outcome = stager.take(&mut source, &own, "", 0);
            submissions.push(stager.finish(outcome, &owner)?);
        }
        Ok(Self {
            submissions,
            staging,
        })
    }

    /// The same for all the shards of one grading.
    pub fn fingerprint(&self, overrides: &Overrides, policy: &Policy) -> Fingerprint {
        let mut fields = Fingerprint::of("class");
        fields
            .add("total", policy.total)
            .add("late-penalty", policy.late_penalty);
        for one in &self.submissions {
            fields.add("student", (&one.name, one.student.status));
            fields.add(
                "override",
                overrides.of(&one.name).map(|own| own.fingerprint()),
            );
            for file in &one.files {
                fields.add("file", (&file.given, FileHashes::of_file(&file.path).ok()));
            }
        }
        fields.finish()
    }

    /// Sorts the class, and gives each student a name and a page that no other has.
    pub fn settle_names(&mut self) {
        let all = &mut self.submissions;
        all.sort_by(|a, b| {
            natural(&a.name, &b.name).then_with(|| natural(&a.student.id, &b.student.id))
        });
        for namesakes in all
            .chunk_by_mut(|a, b| a.name == b.name)
            .filter(|namesakes| namesakes.len() > 1)
        {
            for one in namesakes {
                if !one.student.id.is_empty() {
                    one.name += &format!(" ({})", one.student.id);
                }
            }
        }
        // Names that differ only in case are one file on Windows and macOS.
        let mut uses = BTreeMap::new();
        for one in all.iter() {
            *uses.entry(page_name(&one.name).to_lowercase()).or_insert(0) += 1;
        }
        for one in all {
            let mut page = page_name(&one.name);
            if uses[&page.to_lowercase()] > 1 {
                page += &format!("-{:.8}", blake3::hash(one.name.as_bytes()).to_hex());
            }
            one.student.page = crate::text::file_name(&page).into();
        }
    }
}

/// A student's name, cut short and with `_` for each character that a file name should not have.
fn page_name(name: &str) -> String {
    let short: String = name.chars().take(60).collect();
    short.replace(
        |letter: char| !letter.is_alphanumeric() && letter != '-',
        "_",
    )
}

fn is_document(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    [
        "pdf", "doc", "docx", "hwp", "html", "png", "jpg", "rar", "7z", "gz",
    ]
    .iter()
    .any(|known| ending == *known)
}

impl Stager<'_> {
    /// `within` is the path in the export of the zip that `source` is, if it is an inner one.
    fn take(
        &mut self,
        source: &mut ExportFiles,
        entries: &[(&Entry, String)],
        within: &str,
        nesting: usize,
    ) -> Result<()> {
        let mut wanted = Vec::new();
        for (entry, given) in entries {
            unpack::inside(&entry.name)?;
            if entry.is_folder || given.split('/').any(is_passed_over) {
                continue;
            }
            if entry.is_link {
                bail!("{} is a link or a special file", brief(given, 80));
            }
            let name = Path::new(given);
            let is_code = self.keeps_all
                || self
                    .languages
                    .0
                    .iter()
                    .any(|language| language.may_include(name));
            if is_code || unpack::is_zip(name) || matches!(source, ExportFiles::Zip(_)) {
                self.budget.spend(entry.size)?;
            }
            match is_code || unpack::is_zip(name) {
                true => wanted.push((entry, given)),
                false => self.others.push(given.clone()),
            }
        }
        for (entry, given) in wanted {
            let mut path = self.submission.folder.join(unpack::inside(given)?);
            let origin = format!("{within}{}", entry.name);
            // A site may hold two files that the student gave one name.
            if path.exists() {
                path = self
                    .submission
                    .folder
                    .join(entry.index.to_string())
                    .join(unpack::inside(given)?);
            }
            let copied = match source {
                ExportFiles::Zip(zip) => zip.extract(entry, &path),
                ExportFiles::Folder(paths) => File::open(&paths[entry.index])
                    .map_err(|error| {
                        DiskError(format!("can't read {}: {error}", show(&origin))).into()
                    })
                    .and_then(|file| unpack::write_new(file, entry.size, &path)),
            };
            copied.with_context(|| brief(given, 80))?;
            if !unpack::is_zip(&path) {
                self.submission.files.push(HandedFile {
                    path,
                    given: given.clone(),
                    origin,
                });
                continue;
            }
            if nesting == MOST_NESTING {
                bail!("zips are nested over {MOST_NESTING} deep");
            }
            let zip = Zip::open(&path).with_context(|| brief(given, 80))?;
            std::fs::remove_file(&path)?;
            let inner = zip.entries.clone();
            let inner: Vec<_> = inner
                .iter()
                .map(|entry| (entry, format!("{given}/{}", entry.name)))
                .collect();
            self.take(
                &mut ExportFiles::Zip(zip),
                &inner,
                &format!("{origin}/"),
                nesting + 1,
            )?;
        }
        Ok(())
    }

    fn finish(self, outcome: Result<()>, owner: &Owner) -> Result<Submission> {
        let Self {
            mut submission,
            mut others,
            languages,
            keeps_all,
            ..
        } = self;
        let (status, reason) = match outcome {
            Err(error) if error.is::<DiskError>() => return Err(error),
            Err(error) => (Status::Broken, format!("{error:#}")),
            Ok(())
                if submission.files.iter().any(|file| {
                    languages.of(&file.path).is_some() || keeps_all && !is_document(&file.path)
                }) =>
            {
                (Status::Graded, String::new())
            }
            Ok(()) if owner.typed => (
                Status::Ambiguous,
                "a text or a link was handed in, and no source file; the grader reads it".into(),
            ),
            Ok(()) => {
                others.extend(submission.files.iter().map(|file| file.given.clone()));
                let names = brief(others.join(", "), 120);
                (
                    Status::Empty,
                    if others.is_empty() {
                        "it holds no files".into()
                    } else {
                        format!("it holds no source file in a known language, only {names}")
                    },
                )
            }
        };
        submission.student.status = status;
        submission.student.reason = show(reason);
        if owner.site == Some(CourseSite::Canvas) {
            undo_canvas_numbers(&mut submission.files)?;
        }
        Ok(submission)
    }
}

/// A header or a module must have the name that the other files know it by.
fn undo_canvas_numbers(files: &mut [HandedFile]) -> Result<()> {
    for file in files.iter_mut().filter(|file| !file.given.contains('/')) {
        let Some(name) = sites::unnumbered(&file.given) else {
            continue;
        };
        let plain = file.path.with_file_name(name);
        if !plain.exists() {
            std::fs::rename(&file.path, &plain)?;
            file.path = plain;
        }
    }
    Ok(())
}
