//! Where programs are made ready: it knows the languages, the tools, the cache and the secrets.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result};

use super::access::{AccessPolicy, Secrets};
use super::cache::Cache;
use super::environment::environment;
use super::sources::Sources;
use super::tools::{Tool, Tools, which};
use super::{Build, CompileError, Runnable, command};
use crate::config::{Allowed, Language, Languages, Spec};
use crate::model::{ProgramInfo, SourceInfo};
use crate::process::{Program, Runner};
use crate::text::{Blob, show, show_path};

pub struct Builder {
    pub languages: Arc<Languages>,
    /// Where a language's relative paths start.
    pub(super) base: PathBuf,
    pub(super) sandboxed: bool,
    pub(super) secrets: Secrets,
    pub(super) tools: Tools,
    pub(super) cache: OnceLock<Result<Cache, String>>,
}

impl Builder {
    pub fn new(languages: Arc<Languages>, base: &Path, sandboxed: bool, mut secrets: Secrets) -> Self {
        secrets.private.extend(Cache::usual_folder().and_then(|folder| folder.canonicalize().ok()));
        Self {
            languages,
            base: base.into(),
            sandboxed,
            secrets,
            tools: Tools::default(),
            cache: OnceLock::new(),
        }
    }

    /// An error here is the user's or the machine's; the program's own is a [`CompileError`].
    pub fn build(&self, spec: &Spec, allowed: &Allowed, runner: &mut Runner) -> Result<Build> {
        let words = match spec.base.join(&spec.text).exists() {
            true => vec![spec.text.clone()],
            false => shlex::split(&spec.text)
                .with_context(|| format!("a quotation mark is not closed in `{}`", show(&spec.text)))?,
        };
        let (first, args) =
            words.split_first().filter(|(first, _)| !first.is_empty()).context("the command is empty")?;
        command::check_script(&words, &spec.base, &self.languages)?;
        let local = std::path::absolute(spec.base.join(first))?;
        let mut policy = AccessPolicy::new(&self.secrets, allowed)?;
        let mut named = Vec::new();
        let args = command::anchor(args, &spec.base, &mut policy, &mut named);
        let is_source = local.is_dir() && args.is_empty() || local.is_file() && self.is_source(&local);
        let mut build = if is_source {
            let may_read = |language: &Language, path: &Path| !self.sandboxed || language.may_include(path);
            self.of_sources(
                &Sources::gather(&local, &self.languages, may_read)?,
                args,
                policy,
                allowed,
                runner,
            )?
        } else if local.is_file() || words.len() == 1 && local.exists() {
            self.of_executable(local, args, policy, allowed)?
        } else {
            let path = which(first, &spec.base).with_context(|| {
                format!(
                    "can't find `{}`: it is no file in {} and no program in PATH",
                    show(first),
                    show_path(&std::path::absolute(spec.base.join(".")).unwrap_or_default())
                )
            })?;
            self.of_executable(path, args, policy, allowed)?
        };
        build.info.name = show(&spec.text);
        build.recipe += &format!("{:?}", &words[1..]);
        for path in named {
            build.info.sources.push(fingerprint(&path)?);
            build.files.push(path);
        }
        Ok(build)
    }

    /// Builds `files`, the first of which it starts in. Nothing outside `folder` is included for it.
    pub fn build_within(
        &self,
        folder: &Path,
        files: &[PathBuf],
        allowed: &Allowed,
        runner: &mut Runner,
    ) -> Result<Build> {
        let sources = Sources::of(files, &self.languages, |_, path| path.starts_with(folder));
        match sources {
            Ok(sources) => self.of_sources(
                &sources,
                Vec::new(),
                AccessPolicy::new(&self.secrets, allowed)?,
                allowed,
                runner,
            ),
            Err(error) => {
                let failure =
                    CompileError { message: show(error.root_cause().to_string()), log: Default::default() };
                Ok(Build {
                    info: ProgramInfo::default(),
                    files: Vec::new(),
                    recipe: failure.message.clone(),
                    outcome: Err(failure),
                })
            }
        }
    }

    /// A script that names its virtualenv's interpreter knows better than its extension.
    fn is_source(&self, path: &Path) -> bool {
        let in_venv = |interpreter: &Path| {
            interpreter.ancestors().nth(2).is_some_and(|prefix| prefix.join("pyvenv.cfg").exists())
        };
        self.languages.of(path).is_some()
            && !command::inspect(path)
                .ok()
                .flatten()
                .is_some_and(|line| !line.from_path && in_venv(&line.interpreter))
    }

    fn of_executable(
        &self,
        path: PathBuf,
        args: Vec<OsString>,
        mut policy: AccessPolicy,
        allowed: &Allowed,
    ) -> Result<Build> {
        let shebang = command::inspect(&path)?;
        let given = !args.is_empty()
            || path.parent().is_some_and(|folder| super::tools::search_path().any(|listed| listed == folder));
        let tool = if given {
            self.tools.trusted(path.clone(), &self.languages)
        } else {
            Arc::new(Tool::untrusted(path.clone()))
        };
        let mut words: Vec<OsString> = vec![tool.path.clone().into()];
        let mut env = tool.env.clone();
        tool.grant(&mut policy);
        policy.search_path();
        let real = path.canonicalize()?;
        if !["/usr/bin", "/bin"].iter().any(|system| real.starts_with(system)) {
            policy.own_code(real.parent().unwrap_or(&real));
        }
        match shebang.filter(|_| tool.path == path) {
            Some(line) if line.from_path => {
                let interpreter = self.tools.trusted(line.interpreter, &self.languages);
                interpreter.grant(&mut policy);
                words.insert(0, interpreter.path.clone().into());
                env.clone_from(&interpreter.env);
            }
            Some(line) => policy.tool(&line.interpreter),
            None => {}
        }
        words.extend(args);
        let runnable = Runnable {
            program: Arc::new(Program {
                words,
                env: environment(self.sandboxed, &env, allowed),
                grants: policy.finish(),
            }),
            sized: false,
            time_multiplier: 1.0,
            extra_time: Duration::ZERO,
            extra_memory: 0,
            out_of_memory: self
                .languages
                .0
                .iter()
                .flat_map(|language| language.out_of_memory.clone())
                .collect(),
        };
        let files = if given && !path.starts_with(&self.base) { Vec::new() } else { vec![path] };
        let sources = files.iter().map(|path| fingerprint(path)).collect::<Result<_>>()?;
        Ok(Build {
            info: ProgramInfo { sources, ..Default::default() },
            files,
            recipe: String::new(),
            outcome: Ok(runnable),
        })
    }
}

fn fingerprint(path: &Path) -> Result<SourceInfo> {
    let mut hasher = blake3::Hasher::new();
    Blob::open(path)
        .and_then(|file| file.write_to(&mut hasher))
        .with_context(|| format!("can't read {}", show_path(path)))?;
    Ok(SourceInfo { path: show_path(path), blake3: hasher.finalize().to_string() })
}
