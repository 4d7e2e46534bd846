//! Builds a project: by the teacher's `build`, or else by its language.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::cache::Cache;
use super::compile::{self, CompileError, FailedCompile, OUTPUT};
use super::environment::{assignments, environment};
use super::missing::{maven_lacks_files, missing_tool, provided_scripts};
use super::plan::{BuildPlan, ProjectPlan, Role, Start};
use super::planner::Planner;
use super::runnable::{Folder, Runnable};
use super::shell;
use super::tools::Tool;
use crate::fingerprint::{By, FileHashes, Fingerprint};
use crate::process::{Base, Job, Original, Program, Runner, os};
use crate::text::units::MIB;
use crate::text::{Blob, Excerpt, RealPath, name_below, quote};

const LARGEST_BUILD: u64 = 1024 * MIB;
/// In a cache entry: the path of the scratch folder that the build ran in.
const BUILT_AT: &str = "built-at";

pub struct ProjectBuilder<'a> {
    pub planner: &'a Planner,
    pub hashes: &'a FileHashes,
    pub cache: &'a Cache,
    pub plan: &'a BuildPlan,
    pub project: &'a ProjectPlan,
    pub tools: Vec<Arc<Tool>>,
}

impl ProjectBuilder<'_> {
    /// `inner` is the build of the project's `program`, if it has one.
    pub fn build(
        &self,
        inner: Option<&Runnable>,
        runner: &mut Runner,
    ) -> Result<Result<Runnable, CompileError>> {
        let ProjectPlan {
            assignment,
            folder,
            program,
            ..
        } = self.project;
        let (mut shell, copy) = (self.shell()?, folder.path().real_path()?);
        let mut cache_entry = inner.and_then(|inner| inner.cache_entry.clone());
        let original = match &assignment.build {
            Some(command) => match self.run_build(command, &shell, &copy, runner)? {
                Ok(entry) => built_folder(cache_entry.insert(entry))?,
                Err(error) => return Ok(Err(error)),
            },
            None => Original::plain(&copy),
        };
        let path = original.folder.clone();
        if let Some((inner, (_, names))) = inner.zip(program.as_ref()) {
            let inner = inner.program(self.project.limits);
            names.iter().try_for_each(|name| {
                crate::process::put_file(&path, name.as_ref(), &launcher(&inner)?)
            })?;
            shell.grants.extend(inner.grants.iter().cloned());
            shell.grants.sort();
            shell.grants.dedup();
            let mut env: BTreeMap<_, _> = inner.env.iter().cloned().collect();
            env.extend(shell.env);
            shell.env = env.into_iter().collect();
        }

        let run = match &assignment.run {
            Some(run) => Some(run.clone()),
            None if inner.is_none() && self.project.starts_program => {
                Some(only_new_executable(&copy, &path)?)
            }
            None => None,
        };
        let first = run
            .iter()
            .flat_map(|run| run.split_whitespace().next())
            .find(|word| word.starts_with("./") && !word.contains(['$', '*', ';']));
        if let Some(name) = first.filter(|name| !path.join(name).exists()) {
            return Ok(Err(CompileError {
                message: format!(
                    "the build made no {}, which is the program that the cases run",
                    crate::text::show(name)
                ),
                log: Excerpt::default(),
            }));
        }
        let program = match (run, inner) {
            (Some(run), _) => {
                let mut program = shell.clone();
                program
                    .words
                    .extend([format!("{} \"$@\"", run.trim_end()), "run".into()].map(Into::into));
                program
            }
            (None, Some(inner)) => Program {
                own_tmp: true,
                ..Program::clone(&inner.program)
            },
            (None, None) => shell.clone(),
        };
        let files = WalkDir::new(&path)
            .into_iter()
            .flatten()
            .flat_map(|entry| entry.metadata());
        let bytes = files.map(|file| file.len().next_multiple_of(4096)).sum();
        Ok(Ok(Runnable {
            program: Arc::new(program),
            language: inner.and_then(|inner| inner.language.clone()),
            named_files: inner
                .map(|inner| inner.named_files.clone())
                .unwrap_or_default(),
            cache_entry,
            out_of_memory: self
                .project
                .languages
                .iter()
                .flat_map(|language| language.out_of_memory.clone())
                .collect(),
            folder: Some(Folder {
                original: Arc::new(original),
                bytes,
                shell: Arc::new(shell),
            }),
        }))
    }

    fn shell(&self) -> Result<Program> {
        let mut policy = self.planner.run_policy(self.plan)?;
        let env = shell::prepare(self.project, &self.tools, &mut policy);
        Ok(Program {
            words: shell::words(self.project.fetched.as_ref())?,
            env: environment(self.planner.sandboxed, &env, &self.plan.allowed),
            grants: policy.finish(),
            own_tmp: true,
            ..Program::default()
        })
    }

    fn key(&self, command: &str) -> Fingerprint {
        let (mut key, allowed) = (Fingerprint::of("project build"), &self.plan.allowed);
        key.add("files", self.project.hash)
            .add("command", command)
            .add("sandboxed", self.planner.sandboxed);
        key.add(
            "tools",
            shell::fingerprint(&self.project.commands, &self.tools),
        );
        // A build can be moved only to a path of the same length.
        let temporary = std::env::temp_dir().real_path().unwrap_or_default();
        key.add("length of the scratch path", temporary.as_os_str().len());
        key.add("fetched", self.project.fetched.as_ref().map(|it| it.key));
        for (name, value) in assignments(&allowed.env) {
            key.add_os("variable", name).add_os("value", value);
        }
        for root in self.plan.with_role(&[Role::Granted]) {
            key.add_os("library", root).add(
                "stamps",
                self.hashes.of_tree(root, By::Stamps, &allowed.write),
            );
        }
        key.finish()
    }

    /// Gives the cache entry.
    fn run_build(
        &self,
        command: &str,
        shell: &Program,
        copy: &Path,
        runner: &mut Runner,
    ) -> Result<Result<PathBuf, CompileError>> {
        let key = self.key(command);
        if let Some(known) = self.cache.find_build(key) {
            return Ok(known);
        }
        let mut job = Job::new(
            Arc::new(shell.clone()),
            compile::caps(self.project.assignment.build_time_limit),
        );
        job.args = vec![command.into()];
        job.base = Base::CopyOf(Arc::new(Original::plain(copy)));
        if let Some(failure) = compile_project(self.plan, runner, &job)? {
            if failure.lasting && failure.names_source {
                self.cache.store_failure(key, &failure.error);
            }
            return Ok(Err(failure.error));
        }
        let left = runner.left_folder().context("the build's folder is gone")?;
        let home = runner.home(&Base::AsLeft)?;
        let keep = |entry: &Path| {
            fs::write(entry.join(BUILT_AT), home.as_os_str().as_encoded_bytes())?;
            fs::create_dir(entry.join(OUTPUT))?;
            crate::process::keep_build(&left, &home, &entry.join(OUTPUT), LARGEST_BUILD)
        };
        match self.cache.store(key, keep) {
            Err(error)
                if error.kind() == io::ErrorKind::FileTooLarge
                    && error.raw_os_error().is_none() =>
            {
                Ok(Err(CompileError {
                    message: "the build wrote more than the limit of 1 GiB".into(),
                    log: Excerpt::default(),
                }))
            }
            stored => Ok(Ok(stored.map_err(|error| self.cache.explain(error))?)),
        }
    }
}

fn built_folder(entry: &Path) -> io::Result<Original> {
    Original::built(&entry.join(OUTPUT), &fs::read(entry.join(BUILT_AT))?)
}

/// Runs a job whose argument is a script that builds the project. An error is the machine's.
pub fn compile_project(
    plan: &BuildPlan,
    runner: &mut Runner,
    job: &Job,
) -> Result<Option<FailedCompile>> {
    let names = plan.own_files().filter_map(|path| path.file_name());
    let names: Vec<_> = names.map(PathBuf::from).collect();
    let Some(failure) = compile::compile(runner, job, &names)? else {
        return Ok(None);
    };
    let script = job.args.concat();
    let scripts = || {
        let mut scripts = provided_scripts(plan);
        scripts.push(script.clone());
        if let Start::Project(project) = &plan.start {
            scripts.push(project.commands.clone());
        }
        scripts
    };
    // A build that never reached the student's sources says nothing of them.
    let by_maven = || maven_lacks_files(&failure.log).filter(|_| script.contains("mvn"));
    if let Some(missing) = missing_tool(&failure.log, scripts).or_else(by_maven) {
        bail!("{missing}");
    }
    Ok(Some(failure))
}

/// The program itself where it is one file, so that it sees the name that it is called by.
fn launcher(program: &Program) -> io::Result<Blob> {
    if let [only] = &program.words[..] {
        let file = Blob::open(only.as_ref())?;
        if os::is_native(&file.read(0..4)?) && Path::new(only).ends_with(OUTPUT) {
            return Ok(file);
        }
    }
    let words: Vec<_> = program
        .words
        .iter()
        .map(|word| quote(&crate::text::slashed(word)))
        .collect();
    Ok(format!("#!/bin/sh\nexec {} \"$@\"\n", words.join(" "))
        .as_str()
        .into())
}

fn only_new_executable(before: &Path, after: &Path) -> Result<String> {
    let walk = WalkDir::new(after)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "CMakeFiles")
        .flatten();
    let new = walk.filter(|entry| {
        os::is_executable(entry.path()) && !before.join(entry.relative_path()).exists()
    });
    match &new
        .map(|entry| name_below(after, entry.path()))
        .collect::<Vec<_>>()[..]
    {
        [only] => Ok(quote(&format!("./{only}"))),
        _ => bail!(
            "the build did not make exactly one executable; in harness.toml, set `run` to the command that starts the program"
        ),
    }
}
