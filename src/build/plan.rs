//! How a program is to be made, with one list of all the user's files that it can read. The
//! sandbox, the fingerprint, the cache and `--watch` all work from that list.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::command::Shebang;
use super::encoding::LegacyText;
use super::sources::Sources;
use crate::config::{Admission, Allowed, Assignment, BuildOptions, Language};
use crate::fingerprint::{self, By, FileHashes, Fingerprint};
use crate::model::{Choice, Limits};
use crate::suite::Fetched;
use crate::text::{show, units};

pub struct BuildPlan {
    /// As the user gave it, made printable.
    pub name: String,
    /// The file or folder that its command starts with.
    pub path: PathBuf,
    pub start: Start,
    /// With their paths made absolute.
    pub args: Vec<OsString>,
    pub written_args: Vec<String>,
    pub reads: Vec<(PathBuf, Role)>,
    pub allowed: Allowed,
    /// Its options, if it was named by one source, which may turn out to need the files beside it.
    pub named: Option<BuildOptions>,
    pub named_files: NamedFiles,
    /// Why it has these files.
    pub choices: Vec<Choice>,
}

/// The files that stand in for a solver's stdin and stdout, because its source opens them.
#[derive(Clone, Default)]
pub struct NamedFiles {
    /// It gets its input under each of these names too.
    pub inputs: Vec<String>,
    /// It always opens one of them, so it would fail for a judge.
    pub is_needed: bool,
    /// It sends its stdout here.
    pub stdout: Option<String>,
    /// The other files that it may write.
    pub written: Vec<String>,
}

pub enum Start {
    Sources(Sources),
    Project(Box<ProjectPlan>),
    Executable {
        shebang: Option<Shebang>,
        /// It is a tool of the user's, such as `python3`, and not the code under judgement.
        trusted: bool,
    },
}

/// A copy of someone's work, with the teacher's files laid over it.
pub struct ProjectPlan {
    pub folder: tempfile::TempDir,
    /// Of each of the work's own files, in the order of `reads`.
    pub own: Vec<Fingerprint>,
    /// Of all in the folder.
    pub hash: Fingerprint,
    pub assignment: Assignment,
    /// The teacher's commands.
    pub commands: String,
    pub languages: Vec<Arc<Language>>,
    /// What is built where the teacher gives no `build`, and the names that commands call it by.
    pub program: Option<(Arc<BuildPlan>, Vec<String>)>,
    pub starts_program: bool,
    /// The paths of the teacher's files in the folder, and of those that we added.
    pub provided: Vec<String>,
    /// A source of the work's own that a hidden file replaces, where that is present.
    pub namesake: Option<String>,
    pub fetched: Option<Fetched>,
    /// The same work with the hidden files too, if there are any. This plan has none of them.
    pub with_hidden: Option<Arc<BuildPlan>>,
    pub limits: Limits,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A source, a header or the executable.
    Source,
    /// A file that its command names.
    Named,
    /// The executable, where it is installed and not part of the project.
    Tool,
    /// Code beside it, which it may import or run: a file, or a folder of packages.
    Module,
    /// A folder whose names it may list, as Python does to find a module.
    Listing,
    /// A file or a folder under `allow-read`.
    Granted,
    /// A file or a folder that its compile command names.
    Library,
    /// A package manager's own files, which its lock file pins.
    Crates,
    /// A folder of the teacher's, of which it gets a copy.
    Provided,
}

impl BuildPlan {
    pub fn with_role(&self, roles: &[Role]) -> impl Iterator<Item = &Path> {
        self.reads
            .iter()
            .filter(move |(_, role)| roles.contains(role))
            .map(|(path, _)| path.as_path())
    }

    /// The files that make it this program, the one that it starts in first.
    pub fn own_files(&self) -> impl Iterator<Item = &Path> {
        self.with_role(&[Role::Source, Role::Named])
    }

    /// Why a jury would not take it.
    pub fn refusal(
        &self,
        Admission {
            languages,
            most_bytes,
        }: &Admission,
    ) -> Option<String> {
        let sources = match &self.start {
            Start::Project(project) => project.program.as_ref()?.0.sources()?,
            _ => self.sources()?,
        };
        let language = &sources.language.name;
        if !languages.is_empty() && !languages.contains(language) {
            return Some(show(format!(
                "this problem does not accept {language}; it accepts {}",
                languages.join(", ")
            )));
        }
        let most = (*most_bytes)?;
        let bytes: u64 = self
            .own_files()
            .flat_map(Path::metadata)
            .map(|file| file.len())
            .sum();
        (bytes > most).then(|| {
            format!(
                "the source has {}, and the problem allows {}",
                units::size(bytes),
                units::size(most)
            )
        })
    }

    /// Of all that it would be built from. It needs no build, and so knows no compiler's version.
    pub fn fingerprint(&self, hashes: &FileHashes) -> Fingerprint {
        let mut fields = Fingerprint::of("plan");
        fields
            .add("args", &self.written_args)
            .add("env", &self.allowed.env);
        let mut read = Vec::new();
        match &self.start {
            Start::Sources(sources) => {
                fields.add("language", fingerprint::of_language(&sources.language));
                read.extend(
                    sources
                        .own()
                        .map(|file| (file.path.file_name(), file.hash.to_string())),
                );
                fields.add("driver", sources.driver());
                fields.add("encoding", sources.converted_from());
            }
            Start::Project(project) => {
                let program = project
                    .program
                    .as_ref()
                    .map(|(plan, _)| plan.fingerprint(hashes));
                fields
                    .add("files", project.hash)
                    .add("commands", &project.commands)
                    .add("program", program);
            }
            Start::Executable { .. } => {}
        }
        for (path, role) in self.reads.iter().skip(read.len()) {
            if !matches!(role, Role::Listing | Role::Crates) {
                read.push((
                    path.file_name(),
                    hashes
                        .of_tree(path, By::Bytes, &self.allowed.write)
                        .to_string(),
                ));
            }
        }
        read.sort();
        for (name, bytes) in read {
            fields
                .add_os("reads", name.unwrap_or_default())
                .add("bytes", bytes);
        }
        fields.finish()
    }

    /// Its compiled sources that are not UTF-8 on disk.
    pub fn legacy_texts(&self) -> &[LegacyText] {
        match &self.start {
            Start::Sources(sources) => &sources.legacy_texts,
            Start::Project(project) => match &project.program {
                Some((plan, _)) => plan.legacy_texts(),
                None => &[],
            },
            Start::Executable { .. } => &[],
        }
    }

    pub fn hidden_files_namesake(&self) -> Option<&String> {
        match &self.start {
            Start::Project(project) => project.namesake.as_ref(),
            Start::Executable { .. } | Start::Sources(_) => None,
        }
    }

    pub fn sources(&self) -> Option<&Sources> {
        match &self.start {
            Start::Sources(sources) => Some(sources),
            Start::Executable { .. } | Start::Project(_) => None,
        }
    }
}
