//! The file names that the teacher's solution, files and commands use.

use std::cell::OnceCell;

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::fingerprint::FileHashes;
use crate::resolve::HandedFile;
use crate::suite::Suite;
use crate::text::read_text;
use crate::text::units::MIB;
use crate::unpack::is_clutter;

pub struct TeacherNames {
    /// Of the files in the assignments' reference solutions.
    reference: Vec<String>,
    provided: Vec<PathBuf>,
    templates: Vec<PathBuf>,
    settings: String,
    text: OnceCell<String>,
}

fn files_below(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(path).into_iter();
    let walk =
        walk.filter_entry(|it| it.depth() == 0 || !is_clutter(&it.file_name().to_string_lossy()));
    let files = walk.flatten().filter(|entry| entry.file_type().is_file());
    files.map(walkdir::DirEntry::into_path)
}

/// A file's text, unless it is too large to be one that names other files.
pub fn text_of(path: &Path) -> String {
    match path.metadata() {
        Ok(file) if file.len() <= MIB => read_text(path).unwrap_or_default(),
        _ => String::new(),
    }
}

impl TeacherNames {
    pub fn of(suites: &[Suite]) -> Self {
        let mut reference = Vec::new();
        let mut provided = Vec::new();
        let mut settings = Vec::new();
        for suite in suites {
            let assignment = &suite.settings.assignment;
            if let Some(spec) = &suite.settings.reference
                && suite.is_assignment()
            {
                for path in files_below(&spec.base.join(&spec.text)) {
                    reference.extend(path.file_name().map(|it| it.to_string_lossy().into_owned()));
                }
            }
            provided.extend(assignment.provide.iter().cloned());
            let commands = [&assignment.build, &assignment.run, &assignment.unit_tests];
            settings.extend(commands.into_iter().flatten().cloned());
            settings.extend(suite.commands.iter().cloned());
            settings.extend(
                suite
                    .settings
                    .submission
                    .iter()
                    .map(|it| it.0.glob().to_string()),
            );
            // A file is for a suite if it has the suite's name.
            if suites.len() > 1 {
                settings.push(format!("{}.*", suite.name));
            }
        }
        settings.extend(reference.iter().cloned());
        Self {
            reference,
            provided,
            templates: suites
                .iter()
                .flat_map(|it| it.teacher.template.clone())
                .collect(),
            settings: settings.join("\n"),
            text: OnceCell::new(),
        }
    }

    /// Whether the student got this file with the template, and has not changed it.
    pub fn is_from_template(&self, file: &HandedFile) -> bool {
        let is_same = |original: PathBuf| {
            let hashes = [&original, &file.path].map(|path| FileHashes::of_file(path).ok());
            hashes[0].is_some() && hashes[0] == hashes[1]
        };
        // The submission may have folders around the template's own.
        let mut names = file.inner_paths();
        names.any(|name| self.templates.iter().any(|root| is_same(root.join(name))))
    }

    pub fn has_reference(&self) -> bool {
        !self.reference.is_empty()
    }

    /// Whether the reference solution has a file with this one's extension, or, if it has none, its name.
    pub fn has_file_like(&self, path: &Path) -> bool {
        let kind = |path: &Path| {
            path.extension()
                .or(path.file_name())
                .map(|it| it.to_ascii_lowercase())
        };
        self.reference
            .iter()
            .any(|name| kind(name.as_ref()) == kind(path))
    }

    /// Whether the reference solution has a file of each one's name, and as many.
    pub fn has_all(&self, paths: &[&Path]) -> bool {
        paths.iter().all(|path| {
            let name = path.file_name().unwrap_or_default();
            let wanted = paths
                .iter()
                .filter(|it| it.file_name() == Some(name))
                .count();
            self.reference
                .iter()
                .filter(|own| **own == *name.to_string_lossy())
                .count()
                >= wanted
        })
    }

    /// All the text in which the teacher could name a student's file.
    pub fn text(&self) -> &str {
        self.text.get_or_init(|| {
            let files = self.provided.iter().flat_map(|folder| files_below(folder));
            let mut texts: Vec<_> = files.map(|path| text_of(&path)).collect();
            texts.push(self.settings.clone());
            texts.join("\n")
        })
    }
}
