//! Carries plans out. It knows the tools and the cache.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::access::AccessPolicy;
use super::assignment::ProjectBuilder;
use super::cache::LazyCache;
use super::cargo::Package;
use super::command::Shebang;
use super::compile::OUTPUT;
use super::environment::environment;
use super::from_sources::{BrokenCompiler, StartCommand, Toolchain};
use super::plan::{BuildPlan, ProjectPlan, Start};
use super::planner::Planner;
use super::runnable::{Build, Runnable};
use super::static_link::Linking;
use super::tools::{Tool, Tools};
use super::{Cache, shell};
use crate::config::Language;
use crate::fingerprint::{FileHashes, Fingerprint};
use crate::model::{ProgramInfo, SourceInfo};
use crate::process::{Program, Runner};
use crate::text::units::MIB;
use crate::text::{RealPath, show_path};

pub struct Builder {
    pub planner: Planner,
    pub hashes: FileHashes,
    /// No report or grading state will hold the hashes of a program's files.
    pub is_unrecorded: bool,
    pub(super) tools: Tools,
    cache: LazyCache,
}

impl Builder {
    pub fn new(planner: Planner) -> Self {
        Self {
            planner,
            hashes: FileHashes::default(),
            is_unrecorded: false,
            tools: Tools::default(),
            cache: LazyCache::default(),
        }
    }

    /// The Cargo package that the plan's source belongs to, if it is in one.
    pub fn cargo_package(&self, plan: &BuildPlan) -> Result<Option<Package>> {
        match plan.sources() {
            Some(sources) => Package::around(sources, &self.toolchain(&sources.language)),
            None => Ok(None),
        }
    }

    /// An error here is the user's or the machine's; the program's own is the build's outcome.
    pub fn build(&self, plan: Arc<BuildPlan>, runner: &mut Runner) -> Result<Build> {
        self.build_linked(plan, Linking::AsTheLanguageSays, runner)
    }

    fn build_linked(
        &self,
        plan: Arc<BuildPlan>,
        linking: Linking,
        runner: &mut Runner,
    ) -> Result<Build> {
        let mut info = ProgramInfo {
            name: plan.name.clone(),
            sources: source_infos(&plan, self.is_unrecorded)?,
            choices: plan.choices.clone(),
            ..Default::default()
        };
        let mut policy = self.planner.run_policy(&plan)?;
        let started = match &plan.start {
            Start::Project(project) => return self.project(&plan, project, info, runner),
            Start::Executable { shebang, trusted } => {
                Ok(self.executable(&plan.path, shebang.as_ref(), *trusted, &mut policy))
            }
            Start::Sources(sources) => {
                let mut language = &sources.language;
                loop {
                    let toolchain = self.toolchain(language);
                    info.compile_command = toolchain.compile_command();
                    info.compiler_version = Some(toolchain.version()?);
                    let built = toolchain.build(&plan, sources, linking, &mut policy, runner);
                    let broken = built.as_ref().err().and_then(|error| error.downcast_ref());
                    match (broken, &language.older) {
                        (
                            Some(BrokenCompiler {
                                lacks_dialect: true,
                                ..
                            }),
                            Some(older),
                        ) => language = older,
                        _ => break built?,
                    }
                }
            }
        };
        let outcome = started.map(
            |StartCommand {
                 mut words,
                 env,
                 cache_entry,
             }| {
                words.extend(plan.args.iter().cloned());
                let env = environment(self.planner.sandboxed, &env, &plan.allowed);
                let language = plan.sources().map(|sources| sources.language.clone());
                // An executable may be in any language.
                let candidates = language
                    .as_ref()
                    .map_or(&self.planner.languages.0[..], std::slice::from_ref);
                let out_of_memory = candidates
                    .iter()
                    .flat_map(|language| language.out_of_memory.clone())
                    .collect();
                let stands_alone = cache_entry
                    .as_ref()
                    .is_some_and(|entry| entry.join(OUTPUT) == words[0]);
                let warm_words = language.as_deref().map(warm_words).unwrap_or_default();
                Runnable {
                    program: Arc::new(Program {
                        words,
                        env,
                        grants: policy.finish(),
                        own_tmp: false,
                        stands_alone,
                        warm_words,
                    }),
                    folder: None,
                    named_files: plan.named_files.clone(),
                    language,
                    cache_entry,
                    out_of_memory,
                }
            },
        );
        Ok(Build {
            info,
            plan,
            outcome,
            contents: None,
            with_hidden: None,
        })
    }

    fn project(
        &self,
        plan: &Arc<BuildPlan>,
        project: &ProjectPlan,
        mut info: ProgramInfo,
        runner: &mut Runner,
    ) -> Result<Build> {
        let inner = project
            .program
            .as_ref()
            .map(|(inner, _)| self.build_linked(inner.clone(), Linking::Dynamic, runner))
            .transpose()?;
        info.compile_command = project.assignment.build.as_ref().map(crate::text::show);
        if let Some(inner) = &inner {
            info.compile_command.clone_from(&inner.info.compile_command);
            info.compiler_version
                .clone_from(&inner.info.compiler_version);
        }
        let tools = shell::tools_of(&project.languages, &self.planner, &self.tools);
        let mut contents = Fingerprint::of("project contents");
        contents
            .add("files", project.hash)
            .add("tools", shell::fingerprint(&project.commands, &tools));
        contents.add(
            "program",
            inner.as_ref().map(|inner| self.fingerprint(inner)),
        );
        let with_hidden = project.with_hidden.clone();
        let with_hidden = with_hidden.map(|it| self.build(it, runner)).transpose()?;
        contents
            .add("fetched", project.fetched.as_ref().map(|it| it.key))
            .add(
                "hidden",
                with_hidden.as_ref().map(|it| self.fingerprint(it)),
            );
        self.hashes
            .forget_below(&project.folder.path().real_path()?);
        let builder = ProjectBuilder {
            planner: &self.planner,
            hashes: &self.hashes,
            cache: self.cache.get()?,
            plan,
            project,
            tools,
        };
        let outcome = match inner.map(|inner| inner.outcome).transpose() {
            Ok(inner) => builder.build(inner.as_ref(), runner)?,
            Err(error) => Err(error),
        };
        Ok(Build {
            info,
            plan: plan.clone(),
            outcome,
            contents: Some(contents.finish()),
            with_hidden: with_hidden.map(Arc::new),
        })
    }

    /// Changes whenever the program's results could.
    pub fn fingerprint(&self, build: &Build) -> Fingerprint {
        let runtime = build
            .plan
            .sources()
            .and_then(|sources| self.toolchain(&sources.language).runtime_version());
        Fingerprint::of("program")
            .add("build", build.fingerprint(&self.hashes))
            .add("runtime", runtime)
            .finish()
    }

    pub fn cache(&self) -> Result<&Cache> {
        self.cache.get()
    }

    pub fn version(&self, language: &Arc<Language>) -> Result<String> {
        self.toolchain(language).version()
    }

    fn toolchain<'a>(&'a self, language: &'a Arc<Language>) -> Toolchain<'a> {
        Toolchain {
            planner: &self.planner,
            tools: &self.tools,
            hashes: &self.hashes,
            cache: &self.cache,
            language,
        }
    }

    fn executable(
        &self,
        path: &Path,
        shebang: Option<&Shebang>,
        trusted: bool,
        policy: &mut AccessPolicy,
    ) -> StartCommand {
        let locate = |path: &Path| self.tools.trusted(path.into(), &self.planner.languages);
        let tool = if trusted {
            locate(path)
        } else {
            Arc::new(Tool::untrusted(path.into()))
        };
        policy.tool(&tool);
        policy.search_path();
        // A shim has given way to the real tool, so its `#!` line no longer matters.
        match shebang {
            Some(line) if tool.path == path && line.from_path => {
                let interpreter = locate(&line.interpreter);
                policy.tool(&interpreter);
                let words = vec![interpreter.path.clone().into(), path.into()];
                return StartCommand {
                    words,
                    env: interpreter.env.clone(),
                    cache_entry: None,
                };
            }
            Some(line) if tool.path == path => policy.executable(&line.interpreter),
            _ => {}
        }
        StartCommand {
            words: vec![tool.path.clone().into()],
            env: tool.env.clone(),
            cache_entry: None,
        }
    }
}

fn warm_words(language: &Language) -> Vec<std::ffi::OsString> {
    let words = crate::language::of(language).warm_words(&language.run);
    words.into_iter().map(Into::into).collect()
}

fn source_infos(plan: &BuildPlan, is_unrecorded: bool) -> Result<Vec<SourceInfo>> {
    // Sources come first, and were hashed as they were read.
    let read = match &plan.start {
        Start::Sources(sources) => sources.own().map(|file| file.hash).collect(),
        Start::Project(project) => project.own.clone(),
        Start::Executable { .. } => Vec::new(),
    };
    let mut infos = Vec::new();
    for (nth, path) in plan.own_files().enumerate() {
        let blake3 = match read.get(nth) {
            Some(hash) => hash.to_string(),
            // A command may name a large file of data, which would be read once more than it need be.
            None if is_unrecorded && path.metadata().is_ok_and(|file| file.len() > 16 * MIB) => {
                String::new()
            }
            None => FileHashes::of_file(path)
                .with_context(|| format!("can't read {}", show_path(path)))?
                .to_string(),
        };
        infos.push(SourceInfo {
            path: show_path(path),
            blake3,
            text: None,
        });
    }
    Ok(infos)
}
