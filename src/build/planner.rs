//! Works out what a program is and what it can read. It runs nothing.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};

use super::access::{AccessPolicy, Grants};
use super::cache::Cache;
use super::command::{self, ProgramSource};
use super::plan::{BuildPlan, NamedFiles, Role, Start};
use super::secrets::{Secrets, is_code};
use super::sources::Sources;
use super::tools::{search_path, which};
use crate::config::{Allowed, BuildOptions, Language, Languages, Spec};
use crate::text::{RealPath, name_below, show, show_path};

pub struct Planner {
    pub languages: Arc<Languages>,
    /// Where a language's relative paths start.
    pub(super) base: PathBuf,
    pub(super) sandboxed: bool,
    pub(super) secrets: Secrets,
    system: OnceLock<Grants>,
}

impl Planner {
    pub fn new(
        languages: Arc<Languages>,
        base: &Path,
        sandboxed: bool,
        mut secrets: Secrets,
    ) -> Self {
        secrets
            .private
            .extend(Cache::usual_folder().and_then(|folder| folder.real_path().ok()));
        Self {
            languages,
            base: base.into(),
            sandboxed,
            secrets,
            system: OnceLock::new(),
        }
    }

    /// What `plan` may reach through its files of these `roles`.
    pub(super) fn policy(&self, plan: &BuildPlan, roles: &[Role]) -> AccessPolicy<'_> {
        let system = self
            .system
            .get_or_init(|| AccessPolicy::system(&self.secrets));
        AccessPolicy::new(&self.secrets, system.clone(), plan, roles)
    }

    /// What the teacher's `setup` may reach.
    pub(super) fn setup_policy(
        &self,
        shell: PathBuf,
        allowed: &Allowed,
    ) -> Result<AccessPolicy<'_>> {
        let start = Start::Executable {
            shebang: None,
            trusted: true,
        };
        let plan = self.start(shell, start, Vec::new(), allowed)?;
        self.run_policy(&plan)
    }

    /// What a program may reach while it runs.
    pub(super) fn run_policy(&self, plan: &BuildPlan) -> Result<AccessPolicy<'_>> {
        let mut policy = self.policy(
            plan,
            &[Role::Named, Role::Module, Role::Listing, Role::Granted],
        );
        for path in self.granted("allow-write", &plan.allowed.write)? {
            policy.exactly(&path, crate::process::Access::Write);
        }
        Ok(policy)
    }

    /// Keeps a checker's code from every program that is planned afterwards.
    pub fn guard(&mut self, plan: &BuildPlan) {
        let mut code: Vec<_> = plan
            .with_role(&[Role::Named])
            .filter(|path| is_code(path))
            .collect();
        // An interpreter may lie in the project too, in a virtualenv, and every program needs it.
        let is_tool = plan.with_role(&[Role::Tool]).next().is_some() || in_virtualenv(&plan.path);
        if !is_tool {
            code.push(&plan.path);
        }
        self.secrets
            .guarded
            .extend(code.into_iter().filter_map(|path| path.real_path().ok()));
    }

    pub fn is_guarded(&self, path: &Path) -> bool {
        self.secrets.guarded.contains(path)
    }

    /// The folder of sources, if `spec` names one.
    pub fn folder_named_by(spec: &Spec) -> Result<Option<PathBuf>> {
        let source = ProgramSource::parse(spec)?;
        let path = std::path::absolute(spec.base.join(&source.first))?;
        Ok((source.args.is_empty() && path.is_dir()).then_some(path))
    }

    /// The plan of one source file, an executable or a command line.
    pub fn plan(&self, spec: &Spec, allowed: &Allowed) -> Result<BuildPlan> {
        let source = ProgramSource::parse(spec)?;
        source.check_script(&self.languages)?;
        let mut local = std::path::absolute(spec.base.join(&source.first))?;
        if cfg!(windows) && !local.exists() {
            local.add_extension("exe");
        }
        let alone = source.args.is_empty();
        let mut plan = if local.is_file() && self.is_source(&local) {
            let files = [local.clone()];
            BuildPlan {
                named: Some(spec.options.clone()),
                ..self.plan_files(&files, None, local, &spec.options, allowed)?
            }
        } else if local.is_file() || alone && local.exists() {
            self.of_executable(local, alone, allowed)?
        } else {
            let path = which(&source.first, &spec.base).with_context(|| {
                let folder = std::path::absolute(spec.base.join(".")).unwrap_or_default();
                let (name, folder) = (show(&source.first), show_path(&folder));
                format!("can't find `{name}`: it is not a file in {folder} or a program in PATH; check its spelling")
            })?;
            self.of_executable(path, alone, allowed)?
        };
        let (args, named) = source.anchor();
        for path in named {
            let mut folder = path.real_path()?;
            if path.is_file() {
                folder.pop();
                plan.reads.push((path, Role::Named));
            }
            self.add_modules(&mut plan, &folder);
        }
        Ok(BuildPlan {
            name: crate::text::show_file_name(&spec.text),
            args,
            written_args: source.args,
            ..plan
        })
    }

    /// Which included files the compiler of the program at `path` is given.
    pub(super) fn may_read(&self, path: &Path) -> impl Fn(&Language, &Path) -> bool {
        let home = path
            .parent()
            .and_then(|folder| folder.real_path().ok())
            .unwrap_or_default();
        // A header may have no extension, and so may a case.
        let is_header = move |path: &Path| {
            let mut own = path
                .ancestors()
                .take_while(|above| !home.starts_with(above));
            path.extension().is_none()
                && !crate::suite::looks_like_case(&name_below(&home, path))
                && path.parent() != Some(&home)
                && !own.any(|above| self.secrets.guarded.contains(above))
        };
        move |language, path| {
            !self.sandboxed || language.may_include(path) || language.is_like_c() && is_header(path)
        }
    }

    /// The plan of `files`, which starts in the first. `path` is what the user named, and `root` is
    /// the project's folder, if the files make one.
    pub fn plan_files(
        &self,
        files: &[PathBuf],
        root: Option<&Path>,
        path: PathBuf,
        options: &BuildOptions,
        allowed: &Allowed,
    ) -> Result<BuildPlan> {
        let sources = Sources::of(files, root, &self.languages, self.may_read(&path))?;
        self.of_sources(sources.with(options)?, path, allowed)
    }

    /// As [`Self::plan_files`], but nothing outside `folder` is included.
    pub fn plan_within(
        &self,
        folder: &Path,
        files: &[PathBuf],
        options: &BuildOptions,
        allowed: &Allowed,
    ) -> Result<BuildPlan> {
        let is_within = |_: &Language, path: &Path| path.starts_with(folder);
        let sources = Sources::of(files, Some(folder), &self.languages, is_within)?;
        self.of_sources(sources.with(options)?, files[0].clone(), allowed)
    }

    fn of_sources(&self, sources: Sources, path: PathBuf, allowed: &Allowed) -> Result<BuildPlan> {
        let (language, main) = (sources.language.clone(), sources.files[0].path.clone());
        let mut reads: Vec<_> = sources
            .own()
            .map(|file| (file.path.clone(), Role::Source))
            .collect();
        for (_, library) in language
            .compile
            .iter()
            .skip(1)
            .filter_map(|word| self.library(word))
        {
            reads.extend(
                self.secrets
                    .public_parts(&library)
                    .into_iter()
                    .map(|path| (path, Role::Library)),
            );
        }
        let mut plan = self.start(path, Start::Sources(sources), reads, allowed)?;
        if language.is_interpreted() {
            self.add_modules(&mut plan, main.parent().unwrap_or(&main));
        }
        Ok(plan)
    }

    fn of_executable(&self, path: PathBuf, alone: bool, allowed: &Allowed) -> Result<BuildPlan> {
        let shebang = command::inspect(&path)?;
        let trusted = !alone || search_path().any(|folder| path.parent() == Some(&folder));
        let role = if trusted && !path.starts_with(&self.base) {
            Role::Tool
        } else {
            Role::Source
        };
        let (real, reads) = (path.real_path()?, vec![(path.clone(), role)]);
        let mut plan = self.start(path, Start::Executable { shebang, trusted }, reads, allowed)?;
        if !["/usr/bin", "/bin"]
            .iter()
            .any(|system| real.starts_with(system))
        {
            self.add_modules(&mut plan, real.parent().unwrap_or(&real));
        }
        Ok(plan)
    }

    pub(super) fn start(
        &self,
        path: PathBuf,
        start: Start,
        mut reads: Vec<(PathBuf, Role)>,
        allowed: &Allowed,
    ) -> Result<BuildPlan> {
        reads.extend(
            self.granted("allow-read", &allowed.read)?
                .into_iter()
                .map(|path| (path, Role::Granted)),
        );
        let name = show_path(&path);
        Ok(BuildPlan {
            name,
            path,
            start,
            args: Vec::new(),
            written_args: Vec::new(),
            named: None,
            named_files: NamedFiles::default(),
            choices: Vec::new(),
            reads,
            allowed: allowed.clone(),
        })
    }

    /// What `key` opens, given that its `paths` may hold cases.
    pub(super) fn granted(&self, key: &str, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut parts = Vec::new();
        for path in paths {
            let shown = show_path(path);
            let real = path
                .real_path()
                .with_context(|| format!("`{key}` names {shown}"))?;
            if self.secrets.guarded.contains(&real) {
                bail!(
                    "`{key}` names {shown}, which holds cases or results that a solver must not read; name only the files that it needs"
                );
            }
            parts.extend(self.secrets.unguarded_parts(&real));
        }
        Ok(parts)
    }

    fn add_modules(&self, plan: &mut BuildPlan, folder: &Path) {
        let Ok(folder) = folder.real_path() else {
            return;
        };
        if !plan
            .with_role(&[Role::Listing])
            .any(|listed| listed == folder)
        {
            plan.reads.extend(
                self.secrets
                    .code_below(&folder)
                    .into_iter()
                    .map(|path| (path, Role::Module)),
            );
            plan.reads.push((folder, Role::Listing));
        }
    }

    /// A word of a compile command that names a file or folder: `lib/a.a`, `-Ilib` or `-Llib`.
    pub(super) fn library<'w>(&self, word: &'w str) -> Option<(&'w str, PathBuf)> {
        let (option, path) = word.split_at(if word.starts_with("-I") || word.starts_with("-L") {
            2
        } else {
            0
        });
        if path.is_empty() || option.is_empty() && !path.contains(['/', '.']) {
            return None;
        }
        Some((option, self.base.join(path).real_path().ok()?))
    }

    /// A script that names its virtualenv's interpreter knows better than its extension.
    fn is_source(&self, path: &Path) -> bool {
        let names_virtualenv = || {
            let line = command::inspect(path).ok()??;
            Some(!line.from_path && in_virtualenv(&line.interpreter))
        };
        self.languages.of(path).is_some() && names_virtualenv() != Some(true)
    }
}

fn in_virtualenv(interpreter: &Path) -> bool {
    interpreter
        .ancestors()
        .nth(2)
        .is_some_and(|prefix| prefix.join("pyvenv.cfg").exists())
}
