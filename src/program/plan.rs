//! How a program is to be made, with one list of all the user's files that it can read. The
//! sandbox, the fingerprint, the cache and `--watch` all work from that list.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::command::Shebang;
use super::sources::Sources;
use crate::config::{Allowed, Assignment, Language};
use crate::fingerprint::Fingerprint;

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
}

pub enum Start {
    Sources(Sources),
    Project(Box<Project>),
    Executable {
        shebang: Option<Shebang>,
        /// It is a tool of the user's, such as `python3`, and not the code under judgement.
        trusted: bool,
    },
}

/// A copy of someone's work, with the teacher's files laid over it.
pub struct Project {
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
    pub memory_limit: u64,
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

    pub fn sources(&self) -> Option<&Sources> {
        match &self.start {
            Start::Sources(sources) => Some(sources),
            Start::Executable { .. } | Start::Project(_) => None,
        }
    }
}
