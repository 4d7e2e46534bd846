//! A program that is ready to run, or its failure to compile.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::compile::CompileError;
use super::plan::{BuildPlan, NamedFiles, Role, Start};
use super::provided::read_file;
use crate::config::{Allowed, Language};
use crate::fingerprint::{self, By, FileHashes, Fingerprint};
use crate::frameworks::{Framework, TestProject};
use crate::model::{Limits, ProgramInfo};
use crate::process::{Base, Original, Program};
use crate::text::units::MIB;
use crate::text::{Blob, Excerpt, decode};

/// So many bytes of a program's sources go into a report.
const SHOWN: u64 = 96 << 10;

pub struct Build {
    pub info: ProgramInfo,
    pub plan: Arc<BuildPlan>,
    pub outcome: Result<Runnable, CompileError>,
    /// For a project: of its files, its tools and the program in it.
    pub(super) contents: Option<Fingerprint>,
    /// The build for hidden cases, if they have files that this one lacks.
    pub with_hidden: Option<Arc<Build>>,
}

pub struct Runnable {
    pub(super) program: Arc<Program>,
    /// Gives its allowance beyond a problem's limits. An executable has none.
    pub(super) language: Option<Arc<Language>>,
    pub(super) cache_entry: Option<PathBuf>,
    /// What it writes to stderr when an allocation fails.
    pub out_of_memory: Vec<String>,
    pub folder: Option<Folder>,
    pub named_files: NamedFiles,
}

/// A built project, a copy of which each case runs in.
pub struct Folder {
    pub original: Arc<Original>,
    pub bytes: u64,
    /// Takes a script as its argument.
    pub shell: Arc<Program>,
}

impl Build {
    /// What a test runner needs to know of a project.
    pub fn test_project(&self, framework: &dyn Framework) -> TestProject {
        let Start::Project(project) = &self.plan.start else {
            return TestProject::default();
        };
        let root = project.folder.path();
        let read = |name: &str| read_file(name, &root.join(name));
        let tests_among = |names: &[String]| -> Vec<_> {
            let names = names.iter().filter(|name| framework.has_test_name(name));
            let files = names.map(|name| read(name));
            files.filter(|it| framework.is_test_file(it)).collect()
        };
        let manifests = framework.manifests().iter();
        TestProject {
            tests: tests_among(&project.provided),
            manifests: manifests
                .filter(|name| root.join(name).is_file())
                .map(|name| read(name))
                .collect(),
            command: None,
            is_built: project.assignment.build.is_some(),
        }
    }

    /// A file is left out if it is no text, does not fit, or has changed since it was built.
    pub fn info_with_text(&self) -> ProgramInfo {
        let (mut info, mut room) = (self.info.clone(), SHOWN);
        for (source, path) in info.sources.iter_mut().zip(self.plan.own_files()) {
            let file = Blob::open(path).ok().filter(|file| file.len() <= room);
            let bytes = file.and_then(|file| file.read(0..room).ok());
            let same = bytes.filter(|bytes| {
                Fingerprint::from(blake3::hash(bytes)).to_string() == source.blake3
            });
            if let Some(text) = same
                .map(|bytes| decode(&bytes).0)
                .filter(|text| !text.contains('\0'))
            {
                room = room.saturating_sub(text.len() as u64);
                source.text = Some(Excerpt::whole(&text));
            }
        }
        info
    }

    /// Of its own files and arguments alone, and so the same on any machine.
    pub fn portable_fingerprint(&self) -> Fingerprint {
        let hashes: Vec<_> = self
            .info
            .sources
            .iter()
            .map(|source| &source.blake3)
            .collect();
        Fingerprint::of("own files")
            .add("bytes", hashes)
            .add("args", &self.plan.written_args)
            .finish()
    }

    /// Of all that could change what it does, but for the version of what runs it.
    pub(super) fn fingerprint(&self, hashes: &FileHashes) -> Fingerprint {
        // The portable fingerprint has the arguments, and `reads` has what `read` opens.
        let BuildPlan {
            start,
            reads,
            allowed,
            name: _,
            path: _,
            args: _,
            written_args: _,
            named: _,
            // These follow from the sources and the settings.
            named_files: _,
            choices: _,
        } = &*self.plan;
        let Allowed {
            env,
            write,
            read: _,
        } = allowed;
        let mut fields = Fingerprint::of("build");
        fields
            .add("own", self.portable_fingerprint())
            .add("compiler", &self.info.compiler_version);
        fields.add("contents", self.contents);
        if let Start::Sources(sources) = start {
            fields.add("language", fingerprint::of_language(&sources.language));
            fields.add("driver", sources.driver());
            fields.add("encoding", sources.converted_from());
            sources
                .files
                .iter()
                .for_each(|file| _ = fields.add_os("source", &file.name));
        }
        // A student's files are staged in a new place each time, so only their own names count.
        let mut others = Vec::new();
        for (path, role) in reads {
            match role {
                Role::Listing | Role::Provided | Role::Crates => {}
                Role::Source if self.contents.is_some() => {}
                // A compiler got the very bytes that were hashed.
                Role::Source
                    if self
                        .plan
                        .sources()
                        .is_some_and(|sources| !sources.language.is_interpreted()) => {}
                Role::Source
                | Role::Named
                | Role::Tool
                | Role::Module
                | Role::Granted
                | Role::Library => {
                    others.push((
                        path.file_name(),
                        hashes.of_tree(path, By::Bytes, write).to_string(),
                    ));
                }
            }
        }
        others.sort();
        if let Some(entry) = self
            .outcome
            .as_ref()
            .ok()
            .and_then(|runnable| runnable.cache_entry.as_ref())
        {
            // It goes into no key, but it must not be damaged while it is in use either.
            hashes.of_tree(entry, By::Stamps, &[]);
        }
        for (name, bytes) in others {
            fields
                .add_os("reads", name.unwrap_or_default())
                .add("bytes", bytes);
        }
        for (name, value) in super::environment::assignments(env) {
            fields.add_os("variable", name).add_os("value", value);
        }
        fields.finish()
    }
}

impl Runnable {
    /// The limits in force: the problem's, with the language's allowance and the machine's scale.
    pub fn limits(&self, limits: Limits, time_scale: f64) -> Limits {
        let (time, memory) = match &self.language {
            Some(language) => (
                limits.time.mul_f64(language.time_multiplier) + language.extra_time,
                self.multiplied(limits.memory) + language.extra_memory,
            ),
            None => (limits.time, limits.memory),
        };
        let ms = (time.as_secs_f64() * time_scale * 1000.0)
            .round()
            .clamp(1.0, 86_400_000.0);
        Limits {
            time: Duration::from_millis(ms as u64),
            memory,
            ..limits
        }
    }

    fn multiplied(&self, memory: u64) -> u64 {
        let factor = self
            .language
            .as_ref()
            .map_or(1.0, |language| language.memory_multiplier);
        (memory as f64 * factor) as u64
    }

    /// What its folder holds before it starts, and how many bytes that is.
    pub fn base(&self) -> (Base, u64) {
        self.folder.as_ref().map_or((Base::Empty, 0), |folder| {
            (Base::CopyOf(folder.original.clone()), folder.bytes)
        })
    }

    /// The program, with its runtime told about a problem's limits.
    pub fn program(&self, limits: Limits) -> Arc<Program> {
        let mut templates = self
            .language
            .iter()
            .flat_map(|language| language.run.iter().chain(&language.env));
        if !templates.any(|word| {
            ["{memory}", "{heap}", "{stack}"]
                .iter()
                .any(|size| word.contains(size))
        }) {
            return self.program.clone();
        }
        let mut program = Program::clone(&self.program);
        for word in program
            .words
            .iter_mut()
            .chain(program.env.iter_mut().map(|(_, value)| value))
        {
            if let Some(text) = word.to_str() {
                *word = fill_sizes(text, self.multiplied(limits.memory), limits.stack).into();
            }
        }
        Arc::new(program)
    }
}

pub fn fill_sizes(text: &str, memory: u64, stack: Option<u64>) -> String {
    let mib = (memory / MIB).max(16);
    // The JVM takes no stack over 1 GiB, and node's must end before the real one does.
    let stack = stack.unwrap_or(memory.max(1092 << 10));
    let stack_kib = (stack.min(1024 * MIB) / 1024 * 15 / 16).max(256);
    text.replace("{memory}", &mib.to_string())
        .replace("{heap}", &(mib * 7 / 8).to_string())
        .replace("{stack}", &stack_kib.to_string())
}
