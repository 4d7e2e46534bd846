//! Gets one submission ready to be judged, or says what stands in the way.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::copier::{Copier, is_within};
use super::doubts;
use super::export::Handed;
use super::renaming::{Renamer, source_name};
use super::shown_files;
use super::sites::Site;
use super::submission::{FileChoice, StagedFiles, ZeroDoubt};
use super::teacher::TeacherNames;
use crate::config::Languages;
use crate::model::Status;
use crate::resolve::HandedFile;
use crate::suite::Suite;
use crate::text::units::MIB;
use crate::text::{brief, has_extension, show};
use crate::unpack::{self, Container, DiskError, is_named_as_archive};

/// What decides which of a student's files are copied. It is the same for the whole class.
pub struct StagingRules {
    languages: Arc<Languages>,
    /// An assignment takes every file, and not only code.
    keeps_all: bool,
    has_one_suite: bool,
    teacher: TeacherNames,
}

/// Why a submission can't be judged as it is.
pub struct Obstacle {
    pub status: Status,
    pub reason: String,
    /// Files that would settle it, if the grader chose one.
    pub choices: Vec<String>,
}

/// What is to be copied.
pub struct Delivery<'a> {
    pub container: &'a mut Container,
    pub entries: &'a [Handed],
    pub site: &'a dyn Site,
    /// The student typed a text or a link into the site.
    pub typed: bool,
    pub choices: &'a [FileChoice],
}

impl StagingRules {
    pub fn new(suites: &[Suite], languages: &Arc<Languages>) -> Self {
        Self {
            languages: Arc::clone(languages),
            keeps_all: suites.iter().any(Suite::is_assignment),
            has_one_suite: suites.len() == 1,
            teacher: TeacherNames::of(suites),
        }
    }

    /// The error is a fault of our disk. One in the submission is an obstacle.
    pub fn stage(
        &self,
        delivery: Delivery,
        folder: PathBuf,
    ) -> Result<(StagedFiles, Option<Obstacle>)> {
        // A small file of an unknown kind is copied only to see whether it holds code.
        let is_kept = |file: &HandedFile, size| {
            self.keeps_all || self.is_code(&file.path) || size <= MIB && !file.is_accessory()
        };
        let mut copier = Copier::new(folder, delivery.choices, &is_kept, self.has_one_suite);
        let taken = copier.take(delivery.container, delivery.entries, "", 0);
        let mut files = copier.files;
        files.zero_doubt = self.zero_doubt(&files, delivery.typed, delivery.site);
        self.drop_unwanted(&mut files, delivery.choices)?;
        let versions =
            taken.and_then(|()| self.rename(&mut files, delivery.site, delivery.choices));
        files.unread = self.unread(&files, delivery.choices);
        if self.keeps_all && self.has_one_suite {
            files.versions = doubts::other_versions(&files, &self.languages, &self.teacher);
        }
        let obstacle = match versions {
            Err(error) if error.is::<DiskError>() => return Err(error),
            Err(error) => Some(Obstacle {
                status: Status::Broken,
                reason: show(format!("{error:#}")),
                choices: self.loose_sources(&files),
            }),
            Ok(versions) if !versions.is_empty() => Some(Obstacle {
                status: Status::Ambiguous,
                reason: format!("{} are versions of one file", versions.join(" and ")),
                choices: versions,
            }),
            Ok(_) if files.copied.iter().any(|file| self.is_program_file(file)) => {
                self.settle_project_archive(&mut files)
            }
            Ok(_) => Some(without_program(&files, delivery.typed)),
        };
        Ok((files, obstacle))
    }

    fn zero_doubt(&self, files: &StagedFiles, typed: bool, site: &dyn Site) -> Option<ZeroDoubt> {
        let choices = doubts::unknown_files(files, &self.languages, &self.teacher);
        let reason = if !choices.is_empty() {
            let names = brief(choices.join(" or "), 120);
            format!("the program may be in {names}, which was not read")
        } else if typed && site.has_texts_beside_files() {
            "the program may be in the text that was typed into the site".into()
        } else if !self.keeps_all && doubts::has_only_helpers(files, &self.languages) {
            "its only source is named like a test or a helper".into()
        } else {
            return None;
        };
        Some(ZeroDoubt { reason, choices })
    }

    /// Outside an assignment, a program gets only its code.
    fn drop_unwanted(&self, files: &mut StagedFiles, choices: &[FileChoice]) -> Result<()> {
        let is_unwanted = |file: &mut HandedFile| {
            let is_chosen = choices.iter().any(|choice| choice.origin == file.origin);
            !self.keeps_all && !self.is_code(&file.path) && !is_chosen
        };
        let mut room = shown_files::MOST_BYTES;
        for file in files.copied.extract_if(.., is_unwanted) {
            if let Some(text) = shown_files::text_of(&file, &mut room) {
                files.dropped_texts.insert(file.origin.clone(), text);
            }
            std::fs::remove_file(&file.path)?;
            files.others.push(file);
        }
        Ok(())
    }

    pub fn are_parts(&self, one: &StagedFiles, other: &StagedFiles) -> bool {
        doubts::are_parts(one, other, &self.languages)
    }

    fn rename(
        &self,
        files: &mut StagedFiles,
        site: &dyn Site,
        choices: &[FileChoice],
    ) -> Result<Vec<String>> {
        let mut renamer = Renamer {
            files,
            choices,
            placed: Vec::new(),
        };
        let versions = renamer.restore_names(site, &self.teacher)?;
        renamer.apply_choices(&self.languages)?;
        Ok(versions)
    }

    fn is_code(&self, path: &Path) -> bool {
        let mut languages = self.languages.0.iter();
        languages.any(|language| language.may_include(path))
    }

    /// Whether a file may hold a program in a form that we do not judge unasked.
    fn is_unread(&self, file: &HandedFile) -> bool {
        let is_packed = is_named_as_archive(&file.path) || has_extension(&file.path, &["ipynb"]);
        source_name(&file.path, &self.languages).is_some()
            || is_packed && !self.teacher.has_file_like(&file.path)
    }

    pub fn can_judge(&self, path: &Path) -> bool {
        let is_packed = is_named_as_archive(path) || has_extension(path, &["ipynb"]);
        let is_text = source_name(path, &self.languages).is_some();
        self.keeps_all || self.is_code(path) || is_packed || is_text
    }

    fn unread(&self, files: &StagedFiles, choices: &[FileChoice]) -> Vec<String> {
        let is_chosen = |file: &HandedFile| choices.iter().any(|it| it.origin == file.origin);
        let all = files.copied.iter().chain(&files.others);
        let unread = all.filter(|file| self.is_unread(file) && !is_chosen(file));
        let unread = unread.filter(|file| !self.teacher.is_from_template(file));
        unread.map(|file| show(&file.given)).collect()
    }

    /// Whether a file shows that a program was handed in.
    fn is_program_file(&self, file: &HandedFile) -> bool {
        if file.path.metadata().is_ok_and(|file| file.len() == 0) {
            return false;
        }
        if self.languages.of(&file.path).is_some() {
            return true;
        }
        if !self.keeps_all || self.is_unread(file) {
            return false;
        }
        if self.teacher.has_reference() {
            return self.teacher.has_file_like(&file.path) && !file.is_document();
        }
        !file.is_document()
    }

    /// The sources that are in no archive, and so are whole even if an archive is damaged.
    fn loose_sources(&self, files: &StagedFiles) -> Vec<String> {
        let all = files.copied.iter().chain(&files.others);
        let loose = all.filter(|file| archive_of(file, files).is_none());
        let sources = loose.filter(|file| self.languages.of(&file.path).is_some());
        sources.map(|file| show(&file.given)).collect()
    }

    /// A project in an archive is built from the archive's own top, whatever report lies beside it.
    fn settle_project_archive(&self, files: &mut StagedFiles) -> Option<Obstacle> {
        if !self.keeps_all || !self.has_one_suite {
            return None;
        }
        let programs = files.copied.iter().filter(|it| self.is_program_file(it));
        let programs = programs.filter(|file| !file.is_accessory() || self.is_code(&file.path));
        let homes: BTreeSet<_> = programs.map(|file| archive_of(file, files)).collect();
        let archives: Vec<String> = homes.iter().flatten().map(show).collect();
        match Vec::from_iter(homes)[..] {
            [Some(home)] => {
                let home = files.folder.join(unpack::inside(home).ok()?);
                let copied = std::mem::take(&mut files.copied);
                let chosen: Vec<_> = files
                    .picks
                    .iter()
                    .map(|it| copied[it.place].path.clone())
                    .collect();
                let is_kept =
                    |file: &HandedFile| file.path.starts_with(&home) || chosen.contains(&file.path);
                let (kept, left_out): (Vec<_>, Vec<_>) = copied.into_iter().partition(is_kept);
                for (pick, path) in files.picks.iter_mut().zip(&chosen) {
                    pick.place = kept.iter().position(|file| file.path == *path)?;
                }
                files.copied = kept;
                files.others.extend(left_out);
                None
            }
            [_, _, ..] => {
                let mut choices = archives;
                let is_loose = |file: &&HandedFile| archive_of(file, files).is_none();
                let mut loose = files.copied.iter().filter(is_loose);
                let first = loose.find(|file| self.is_program_file(file));
                choices.extend(first.map(|file| show(&file.given)));
                Some(Obstacle {
                    status: Status::Ambiguous,
                    reason: format!("the project could be any of {}", choices.join(", ")),
                    choices,
                })
            }
            _ => None,
        }
    }
}

/// The outermost archive that a file came from.
fn archive_of<'f>(file: &HandedFile, files: &'f StagedFiles) -> Option<&'f str> {
    let mut archives = files.archives.iter();
    let outermost = archives.find(|archive| is_within(&file.origin, &archive.origin))?;
    Some(&outermost.given)
}

fn without_program(files: &StagedFiles, typed: bool) -> Obstacle {
    let all = files.others.iter().chain(&files.copied);
    let names: Vec<_> = all.map(|file| show(&file.given)).collect();
    let mut status = Status::Empty;
    let reason = if typed && names.iter().all(|name| name.ends_with(".html")) {
        status = Status::Ambiguous;
        "a text or a link was handed in, and no source file; the grader reads it".into()
    } else if names.is_empty() {
        "it holds no files".into()
    } else {
        let names = brief(names.join(", "), 120);
        format!("it holds no program in a known language, only {names}")
    };
    Obstacle {
        status,
        reason,
        choices: files.unread.clone(),
    }
}
