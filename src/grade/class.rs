//! The class: one student for each person on the roster, and one for each submission that fits nobody.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::copier::is_within;
use super::export::{Exported, Handed, NamingClues, Upload, by_student, list};
use super::identity;
use super::lateness::Timing;
use super::policy::Policy;
use super::roster::Roster;
use super::sites;
use super::stage::{Delivery, Obstacle, StagingRules};
use super::submission::{FileChoice, StagedFiles, Submission, ZeroDoubt};
use crate::config::Languages;
use crate::fingerprint::{FileHashes, Fingerprint};
use crate::model::{Status, Student};
use crate::process::{interrupt, os};
use crate::suite::Suite;
use crate::text::{RealPath, decode_name, show, show_path};
use crate::unpack::{self, Container, Zip, is_named_as_archive};

pub struct Class {
    pub submissions: Vec<Submission>,
    /// Holds a copy of everybody's files.
    pub staging: TempDir,
    exported: Vec<Exported>,
    container: Container,
    rules: StagingRules,
    folders_made: usize,
}

/// Where the submissions are, and how to read them.
pub struct ClassSource<'a> {
    pub path: &'a Path,
    /// All of it is one student's.
    pub is_one_student: bool,
    /// What lies in these paths is nobody's submission.
    pub teachers_files: &'a [PathBuf],
    pub roster: Option<&'a Roster>,
}

impl ClassSource<'_> {
    fn read(&self, suites: &[Suite]) -> Result<(Vec<Exported>, Container)> {
        let (entries, container) = if unpack::is_zip(self.path) {
            let zip = Zip::open(self.path)?;
            (zip.entries.clone(), Container::Zip(zip))
        } else {
            list(self.path, self.is_one_student, self.teachers_files)?
        };
        let real_path = self.path.real_path()?;
        let label = decode_name(real_path.file_stem().unwrap_or_default().as_encoded_bytes());
        if self.is_one_student {
            let handed = entries.into_iter().map(|entry| Handed {
                given: entry.name.clone(),
                entry,
            });
            let upload = Upload {
                entries: handed.collect(),
                ..Upload::default()
            };
            let mut only = Exported::default();
            only.owner.name = label;
            only.attempts.insert(None, upload);
            return Ok((vec![only], container));
        }
        let problems = suites.iter().filter_map(|it| it.name.rsplit('/').next());
        let clues = NamingClues {
            label: &label,
            is_zip: matches!(container, Container::Zip(_)),
            problems: &Vec::from_iter(problems),
            roster: self.roster.map(|roster| &roster.directory),
        };
        Ok((by_student(&entries, &clues), container))
    }
}

impl Class {
    pub fn stage(
        source: &ClassSource,
        suites: &[Suite],
        languages: &Arc<Languages>,
    ) -> Result<Self> {
        let shown = show_path(source.path);
        let read = source.read(suites);
        let (exported, container) =
            read.with_context(|| format!("can't read the submissions in {shown}"))?;
        if exported.is_empty() {
            bail!(
                "{shown} holds no submissions; put a file, a folder or an archive there for each student"
            );
        }
        let mut class = Self {
            submissions: Vec::new(),
            staging: os::private_folder().context("can't make a temporary folder")?,
            exported,
            container,
            rules: StagingRules::new(suites, languages),
            folders_made: 0,
        };
        class.submissions = identity::named_as_in_download(&class.exported);
        for nth in 0..class.submissions.len() {
            if interrupt::requested() {
                bail!("interrupted");
            }
            class.stage_files(nth, &[])?;
        }
        if let Some(roster) = source.roster {
            identity::identify(&mut class.submissions, roster);
        }
        identity::sort_and_name_pages(&mut class.submissions);
        Ok(class)
    }

    /// Copies a student's files afresh: those of the latest attempt, or of the one that `choices` are from.
    pub(super) fn stage_files(&mut self, nth: usize, choices: &[FileChoice]) -> Result<()> {
        let submission = &mut self.submissions[nth];
        let Some(exported) = submission.place.map(|place| &self.exported[place]) else {
            return Ok(());
        };
        let holds = |upload: &Upload, choice: &FileChoice| {
            let mut entries = upload.entries.iter();
            entries.any(|handed| is_within(&choice.origin, &handed.entry.name))
        };
        let mut attempts = exported.attempts.iter().rev();
        let chosen = attempts.find(|(_, upload)| choices.iter().all(|it| holds(upload, it)));
        let (time, upload) = chosen.with_context(|| {
            let name = &submission.name;
            format!("the files chosen for {name} are from different attempts; choose from one")
        })?;
        let site = sites::of(exported.owner.site);
        let delivery = Delivery {
            container: &mut self.container,
            entries: &upload.entries,
            site,
            typed: upload.typed,
            choices,
        };
        let folder = self.staging.path().real_path()?;
        let folder = folder.join(self.folders_made.to_string());
        self.folders_made += 1;
        let (mut files, mut obstacle) = self.rules.stage(delivery, folder.clone())?;
        if choices.is_empty() {
            obstacle = unordered_attempts(exported).or(obstacle);
            let earlier: Vec<_> = attempts.map(|(_, upload)| upload).collect();
            if let Some(obstacle) = &mut obstacle {
                let files = earlier.iter().flat_map(|upload| &upload.entries);
                let files = files.filter(|handed| !handed.entry.is_folder);
                obstacle
                    .choices
                    .extend(files.map(|handed| show(&handed.entry.name)));
            }
            for before in earlier.iter().filter(|_| obstacle.is_none()) {
                let delivery = Delivery {
                    container: &mut self.container,
                    entries: &before.entries,
                    site,
                    typed: before.typed,
                    choices,
                };
                let (older, _) = self
                    .rules
                    .stage(delivery, folder.with_extension("before"))?;
                if self.rules.are_parts(&files, &older) {
                    files.zero_doubt = Some(ZeroDoubt {
                        reason: "a part of the program may be in an earlier attempt".into(),
                        choices: Vec::new(),
                    });
                }
                _ = std::fs::remove_dir_all(older.folder);
            }
        }
        submission.files = files;
        if time.is_some() {
            submission.timing.handed_in.clone_from(time);
        }
        if upload.late {
            // Canvas says only that it was late.
            submission.timing.days_late = Some(Ok(1.0));
        }
        let student = &mut submission.student;
        student.status = obstacle.as_ref().map_or(Status::Graded, |it| it.status);
        student.reason.clear();
        student.choices.clear();
        if let Some(Obstacle {
            reason, choices, ..
        }) = obstacle
        {
            student.reason = reason;
            student.offer_files("", choices);
        }
        Ok(())
    }

    /// What the grader should know of the class before it is judged.
    pub fn warnings(&self, policy: &Policy) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut seen = HashSet::new();
        for one in self.submissions.iter().filter(|one| seen.insert(one.place)) {
            if let Some(doubt) = &one.student.unmatched {
                warnings.push(format!(
                    "{} {doubt}. It is graded, and no zeros are given until the overrides say whose it is",
                    one.key
                ));
            }
        }
        let timings = || self.submissions.iter().map(|one| &one.timing);
        let has_times = timings().any(|timing| timing.handed_in.is_some());
        let has_attempts = self.exported.iter().any(|it| it.owner.time.is_some());
        let is_late = |timing: &Timing| timing.days_late(policy.due).is_ok_and(|days| days > 0.0);
        if policy.due.is_some() && !has_times {
            warnings.push(
                "`due` is not used, since neither the download nor the roster has times; give each late student's `late` in the overrides".into(),
            );
        } else if policy.due.is_none() && policy.late_penalty.is_some() && has_attempts {
            warnings.push("nobody is late without a deadline; set one in harness.toml, such as due = \"2026-09-14 23:59\"".into());
        } else if policy.due.is_some() && timings().filter(|it| it.handed_in.is_some()).all(is_late)
        {
            warnings.push("every submission is late; check `due` in harness.toml".into());
        }
        warnings
    }

    /// The paths in the download that an override's `name` could mean. An empty name lists them all.
    pub(super) fn files_named(&self, student: usize, name: &str) -> Vec<String> {
        let one = &self.submissions[student];
        let latest = [&one.files.copied, &one.files.others, &one.files.archives];
        let mut files: Vec<_> = latest
            .into_iter()
            .flatten()
            .map(|file| [file.given.as_str(), &file.origin])
            .collect();
        let attempts = one
            .place
            .iter()
            .flat_map(|&it| self.exported[it].attempts.values());
        let every_attempt = attempts.flat_map(|upload| &upload.entries);
        let every_attempt = every_attempt.filter(|handed| !handed.entry.is_folder);
        let latest_count = files.len();
        files.extend(every_attempt.map(|handed| [handed.entry.name.as_str(); 2]));

        let ending = format!("/{name}");
        let is_exact = |path: &&str| name.is_empty() || *path == name || show(path) == name;
        let is_ending = |path: &&str| path.ends_with(&ending);
        let fitting = |files: &[[&str; 2]], fits: &dyn Fn(&&str) -> bool| {
            let found = files.iter().filter(|paths| paths.iter().any(fits));
            BTreeSet::from_iter(found.map(|[_, origin]| origin.to_string()))
        };
        let mut found = fitting(&files, &is_exact);
        if found.is_empty() {
            found = fitting(&files[..latest_count], &is_ending);
        }
        Vec::from_iter(found)
    }

    /// Whether a file of this name means something to the build, if the grader chooses it.
    pub(super) fn can_judge(&self, path: &Path) -> bool {
        self.rules.can_judge(path)
    }

    /// Rewrites the files that a student's rows offer, so that each row is one that the overrides accept.
    pub(super) fn make_choices_usable(&self, student: &mut Student, files: &StagedFiles) {
        student.choices.retain_mut(|(_, file)| {
            let is_packed = files.unread.contains(file) && is_named_as_archive(file.as_ref());
            if !self.can_judge(file.as_ref()) && !file.ends_with(" as NAME") {
                file.push_str(" as NAME");
            }
            !is_packed
        });
    }

    /// By each submission's key, a fingerprint of its files.
    pub(super) fn contents(&self) -> BTreeMap<String, Fingerprint> {
        let content = |one: &Submission| {
            let mut fields = Fingerprint::of("submission");
            fields.add("owner", &one.key);
            for file in &one.files.copied {
                fields.add("file", FileHashes::of_file(&file.path).ok());
            }
            (one.key.clone(), fields.finish())
        };
        let handed_in = self.submissions.iter().filter(|one| one.place.is_some());
        handed_in.map(content).collect()
    }
}

/// If a time can't be read, nobody knows which attempt is the latest.
fn unordered_attempts(exported: &Exported) -> Option<Obstacle> {
    let unreadable = exported
        .attempts
        .keys()
        .flatten()
        .find_map(|it| it.as_ref().err())?;
    if exported.attempts.len() == 1 {
        return None;
    }
    let entries = exported.attempts.values().flat_map(|it| &it.entries);
    let files = entries.filter(|handed| !handed.entry.is_folder);
    Some(Obstacle {
        status: Status::Ambiguous,
        reason: format!(
            "there are several attempts, and the time `{}` can't be read; download them in English",
            show(&unreadable.0)
        ),
        choices: files.map(|handed| show(&handed.entry.name)).collect(),
    })
}
