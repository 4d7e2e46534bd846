//! Copies someone's files for an assignment, lays the teacher's files over them, and plans the result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::plan::{BuildPlan, ProjectPlan, Role, Start};
use super::planner::Planner;
use super::sources::FOREIGN;
use crate::config::Assignment;
use crate::fingerprint::Fingerprint;
use crate::model::Reason;
use crate::process::{os, put_file};
use crate::suite::Suite;
use crate::text::units::MIB;
use crate::text::{Blob, RealPath, name_below, show_path};
use crate::unpack::{Budget, is_clutter};

/// A student's or a teacher's own files for an assignment.
#[derive(Default)]
pub struct ProgramFiles {
    pub path: PathBuf,
    /// By their paths in the project.
    pub files: Vec<(String, PathBuf)>,
    /// The file that the program starts in, if that has been chosen.
    pub entry: Option<PathBuf>,
    /// Why, if not because the user named it.
    pub entry_reason: Option<Reason>,
}

/// A temporary folder with those files and the teacher's.
pub struct StagedCopy {
    folder: TempDir,
    pub root: PathBuf,
    /// Without the files that the teacher's replace, and with the entry file first.
    pub own: ProgramFiles,
    /// The paths of the teacher's files in it.
    pub provided: Vec<String>,
    /// The teacher's folders.
    provide: Vec<PathBuf>,
    hashes: BTreeMap<String, Fingerprint>,
}

impl StagedCopy {
    pub fn holds(&self, name: &str) -> bool {
        self.hashes.contains_key(name)
    }
}

impl Planner {
    pub fn stage(&self, mut own: ProgramFiles, assignment: &Assignment) -> Result<StagedCopy> {
        let folder = os::private_folder().context("can't make a temporary folder")?;
        let root = folder.path().real_path()?;
        let provide = self.to_provide(&mut own, assignment);
        let provided = provided_files(&provide)?;
        own.files
            .retain(|(name, path)| !provided.contains_key(name) && !is_built(path));
        own.files
            .sort_by_key(|(name, path)| (Some(path) != own.entry.as_ref(), name.clone()));
        let mut hashes = BTreeMap::new();
        let own_files = own.files.iter().map(|(name, path)| (name, path));
        for (name, path) in own_files.chain(&provided) {
            let bytes =
                std::fs::read(path).with_context(|| format!("can't read {}", show_path(path)))?;
            hashes.insert(name.clone(), blake3::hash(&bytes).into());
            put_file(&root, name.as_ref(), &bytes.into())
                .context("can't write a temporary file; free some space or set TMPDIR")?;
        }
        Ok(StagedCopy {
            folder,
            root,
            own,
            provided: provided.into_keys().collect(),
            provide,
            hashes,
        })
    }

    /// `program` is what is built where the teacher gives no `build`, and commands call it by `names`.
    pub fn plan_project(
        &self,
        copy: StagedCopy,
        program: Option<BuildPlan>,
        names: Vec<String>,
        suite: &Suite,
    ) -> Result<BuildPlan> {
        let assignment = &suite.settings.assignment;
        let commands = assignment.build.iter().chain(&assignment.run);
        let commands = commands.chain(&suite.commands);
        let mut languages = BTreeMap::new();
        for name in copy.hashes.keys() {
            if let Some(language) = self.languages.of(name.as_ref()) {
                languages.insert(&language.name, language.clone());
            }
        }
        let choices = program.as_ref().map(|plan| plan.choices.clone());
        let own = &copy.own.files;
        let project = ProjectPlan {
            folder: copy.folder,
            own: own.iter().map(|(name, _)| copy.hashes[name]).collect(),
            hash: Fingerprint::of("project")
                .add("files", &copy.hashes)
                .finish(),
            assignment: assignment.clone(),
            commands: commands.map(|command| format!("{command}\n")).collect(),
            languages: languages.into_values().collect(),
            program: program.map(|program| (Arc::new(program), names)),
            starts_program: suite.starts_program,
            limits: suite.settings.rules.limits,
        };
        let mut reads: Vec<_> = own
            .iter()
            .map(|(_, path)| (path.clone(), Role::Source))
            .collect();
        reads.extend(copy.provide.into_iter().map(|path| (path, Role::Provided)));
        let start = Start::Project(project.into());
        Ok(BuildPlan {
            choices: choices.unwrap_or_default(),
            ..self.start(copy.own.path, start, reads, &suite.settings.allowed)?
        })
    }

    /// The teacher's folders, and a jury's files for the program's language. The program takes the jury's name for it.
    fn to_provide(&self, own: &mut ProgramFiles, assignment: &Assignment) -> Vec<PathBuf> {
        let mut paths = own
            .entry
            .iter()
            .chain(own.files.iter().map(|(_, path)| path));
        let language = paths.find_map(|path| self.languages.of(path));
        let included = language.map_or(&[][..], |language| assignment.included.of(&language.name));
        if let (Some(stem), Some(language), [_, ..]) =
            (&assignment.included.stem, language, included)
        {
            // The jury takes one file, and those beside it are other solvers.
            if let Some(entry) = &own.entry {
                own.files.retain(|(_, path)| path == entry);
            }
            if let [(name, _)] = &mut own.files[..] {
                *name = format!("{stem}.{}", language.extensions[0]);
            }
        }
        [included, &assignment.provide].concat()
    }
}

/// By their paths in the project.
fn provided_files(provide: &[PathBuf]) -> Result<BTreeMap<String, PathBuf>> {
    let mut files = BTreeMap::new();
    for path in provide {
        let context = || format!("`provide` names {}", show_path(path));
        if let Some(name) = path.file_name()
            && path.is_file()
        {
            files.insert(name.to_string_lossy().into_owned(), path.clone());
        } else {
            let folder = path.real_path().with_context(context)?;
            files.extend(files_below(&folder, |_| true).with_context(context)?);
        }
    }
    Ok(files)
}

/// An old binary or object file would keep `make` from building the sources.
fn is_built(path: &Path) -> bool {
    let start = Blob::open(path)
        .and_then(|file| file.read(0..4))
        .unwrap_or_default();
    os::is_native(&start)
        || path.extension().is_some_and(|ending| {
            ["o", "obj", "exe", "class", "pyc"]
                .iter()
                .any(|built| ending == *built)
        })
}

/// The files of a project, by their paths in it.
pub fn files_below(
    folder: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<(String, PathBuf)>> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            !is_clutter(&name) && !FOREIGN.contains(&&*name) && wanted(entry.path())
        });
    let (mut files, mut budget) = (Vec::new(), Budget::new(256 * MIB, 5000));
    for entry in walk {
        let path = entry?.into_path();
        if let Some(file) = path.metadata().ok().filter(|file| file.is_file()) {
            budget
                .spend(file.len())
                .with_context(|| format!("{} is too large to be one program", show_path(folder)))?;
            files.push((name_below(folder, &path), path));
        }
    }
    Ok(files)
}
