//! Copies someone's files for an assignment, lays the teacher's files over them, and plans the result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::left_out::left_out;
use super::plan::{BuildPlan, ProjectPlan, Role, Start};
use super::planner::Planner;
use super::provided::{FileMap, provided_files, read_file, read_files};
use crate::config::Assignment;
use crate::fingerprint::Fingerprint;
use crate::frameworks::ProjectFile;
use crate::model::{Choice, Reason, Topic};
use crate::process::{os, put_file};
use crate::suite::{Content, Hiding, Suite};
use crate::text::{Blob, RealPath, show, show_path};

/// Which of the teacher's files a copy has.
#[derive(Clone, Copy)]
pub enum View {
    /// None that is hidden. All that a student may read comes from such a copy.
    Public,
    Whole,
}

/// A student's or a teacher's own files for an assignment.
#[derive(Clone, Default)]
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
    left_out: Vec<Choice>,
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
    pub fn stage(&self, mut own: ProgramFiles, suite: &Suite, view: View) -> Result<StagedCopy> {
        let folder = os::private_folder().context("can't make a temporary folder")?;
        let root = folder.path().real_path()?;
        let assignment = &suite.settings.assignment;
        let included = self.included(&mut own, assignment);
        let provided = provided_files(suite, included)?;
        // A student can't know a hidden file's name, and may have used it.
        let is_replaced =
            |name: &String| provided.contains_key(name) && !suite.teacher.hidden.contains_key(name);
        own.files
            .retain(|(name, path)| !is_replaced(name) && !is_built(path));
        let texts = read_files(&provided);
        let left_out = leave_out(&mut own, &texts, suite);
        let laid = laid_files(provided, &texts, suite, view);
        own.files.retain(|(name, _)| !laid.contains_key(name));
        own.files
            .sort_by_key(|(name, path)| (Some(path) != own.entry.as_ref(), name.clone()));

        let mut files = laid.clone();
        for (name, path) in &own.files {
            files.insert(name.clone(), Content::Raw(path.clone()));
        }
        Ok(StagedCopy {
            hashes: write_files(&root, &files)?,
            folder,
            root,
            own,
            left_out,
            provided: laid.into_keys().collect(),
            provide: [included, &assignment.provide].concat(),
        })
    }

    /// `program` is what is built where the teacher gives no `build`, and commands call it by `names`.
    pub fn plan_project(
        &self,
        copy: StagedCopy,
        program: Option<Arc<BuildPlan>>,
        names: Vec<String>,
        with_hidden: Option<Arc<BuildPlan>>,
        suite: &Suite,
    ) -> Result<BuildPlan> {
        let assignment = &suite.settings.assignment;
        let commands = assignment.build.iter().chain(&assignment.run);
        let commands = commands.chain(&suite.commands).map(String::as_str);
        let tools = suite.teacher.framework.iter().flat_map(|it| it.tools());
        let commands = commands.chain(tools.copied());
        let mut languages = BTreeMap::new();
        for name in copy.hashes.keys() {
            if let Some(language) = self.languages.of(name.as_ref()) {
                languages.insert(&language.name, language.clone());
            }
        }
        let mut choices = copy.left_out;
        choices.extend(program.iter().flat_map(|plan| plan.choices.clone()));
        let own = &copy.own.files;
        let is_namesake = |name: &&String| {
            suite.teacher.hidden.contains_key(*name) && self.languages.of(name.as_ref()).is_some()
        };
        let project = ProjectPlan {
            folder: copy.folder,
            own: own.iter().map(|(name, _)| copy.hashes[name]).collect(),
            hash: Fingerprint::of("project")
                .add("files", &copy.hashes)
                .finish(),
            assignment: assignment.clone(),
            commands: commands.map(|command| format!("{command}\n")).collect(),
            languages: languages.into_values().collect(),
            program: program.map(|program| (program, names)),
            provided: copy.provided,
            namesake: own.iter().map(|(name, _)| name).find(is_namesake).cloned(),
            fetched: suite.teacher.fetched.clone(),
            with_hidden,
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
            choices,
            ..self.start(copy.own.path, start, reads, &suite.settings.allowed)?
        })
    }

    /// A jury's files for the program's language. The program takes the jury's name for it.
    fn included<'a>(&self, own: &mut ProgramFiles, assignment: &'a Assignment) -> &'a [PathBuf] {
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
        included
    }
}

/// The teacher's files as `view` has them, with our own test among them.
fn laid_files(
    provided: FileMap,
    texts: &[ProjectFile],
    suite: &Suite,
    view: View,
) -> BTreeMap<String, Content> {
    let hiding = |name: &str| match view {
        View::Public => suite.teacher.hidden.get(name),
        View::Whole => None,
    };
    let mut files = BTreeMap::new();
    for (name, path) in provided {
        match hiding(&name) {
            None => files.insert(name, Content::Raw(path)),
            Some(Hiding::Emptied) => files.insert(name, "".into()),
            Some(Hiding::Absent) => None,
        };
    }
    if let Some(framework) = suite.teacher.framework {
        let mut tests = texts.to_vec();
        tests.retain(|file| hiding(&file.name).is_none() && framework.is_test_file(file));
        for file in framework.with_canary(&tests) {
            files.insert(file.name, file.text.as_str().into());
        }
    }
    files
}

/// Takes away the files that would compete with the teacher's, and gives a choice for each.
fn leave_out(own: &mut ProgramFiles, provided: &[ProjectFile], suite: &Suite) -> Vec<Choice> {
    let read = |(name, path): &(String, PathBuf)| read_file(name, path);
    let texts: Vec<_> = own.files.iter().map(read).collect();
    // The teacher may ask for tests, and run them.
    let called = texts.iter().filter(|file| suite.commands_name(&file.name));
    let mut expected = suite.teacher.reference.clone();
    expected.extend(called.map(|file| file.name.clone()));
    let names = left_out(&texts, provided, &expected);
    own.files
        .retain(|(name, _)| !names.contains(&name.as_str()));
    let choice = |name| Choice::new(Topic::LeftOut, show(name), Reason::TeachersPart);
    names.into_iter().map(choice).collect()
}

/// Gives the hash of each.
fn write_files(
    root: &Path,
    files: &BTreeMap<String, Content>,
) -> Result<BTreeMap<String, Fingerprint>> {
    let mut hashes = BTreeMap::new();
    for (name, content) in files {
        let bytes = match content {
            Content::Text(text) => text.read(0..u64::MAX)?,
            _ => {
                let path = content.path().unwrap_or(name.as_ref());
                std::fs::read(path).with_context(|| format!("can't read {}", show_path(path)))?
            }
        };
        hashes.insert(name.clone(), blake3::hash(&bytes).into());
        put_file(root, name.as_ref(), &bytes.into())
            .context("can't write a temporary file; free some space or set TMPDIR")?;
    }
    Ok(hashes)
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
