//! Where programs are made ready: it knows the languages, the tools, the cache and the secrets.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use walkdir::WalkDir;

use super::cache::Cache;
use super::compile::{OUTPUT, compile};
use super::reach::{Reach, Secrets};
use super::sources::Sources;
use super::tools::{Tool, Tools, which};
use super::{Build, CompileError, Runnable, command, fill_sizes};
use crate::config::{Allowed, Language, Languages, Spec};
use crate::model::{Limits, ProgramInfo, SourceInfo};
use crate::process::{Access, Program, Runner};
use crate::text::{Blob, quote, show, show_path};

/// All that a sandboxed program sees of the caller's environment.
const PASSED_ON: &[&str] = &["PATH", "LD_LIBRARY_PATH", "JAVA_HOME", "VIRTUAL_ENV", "PYENV_VERSION", "TZ"];
/// Set so that no verdict depends on the caller. A leak check would need `ptrace`, and no judge runs one.
const FIXED: &[&str] =
    &["LANG=C.UTF-8", "PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1", "ASAN_OPTIONS=detect_leaks=0"];

pub struct Workshop {
    pub languages: Languages,
    /// Where a language's relative paths start.
    base: PathBuf,
    sandboxed: bool,
    secrets: Secrets,
    tools: Tools,
    cache: OnceLock<Result<Cache, String>>,
}

impl Workshop {
    pub fn new(languages: Languages, base: &Path, sandboxed: bool, mut secrets: Secrets) -> Self {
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
        let local = std::path::absolute(spec.base.join(first))?;
        let mut reach = Reach::new(&self.secrets, allowed)?;
        let mut named = Vec::new();
        let args = command::anchor(args, &spec.base, &mut reach, &mut named);
        let is_source = local.is_dir() && args.is_empty() || local.is_file() && self.is_source(&local);
        let mut build = if is_source {
            let may_read = |language: &Language, path: &Path| !self.sandboxed || language.may_include(path);
            self.of_sources(
                &Sources::gather(&local, &self.languages, may_read)?,
                args,
                reach,
                allowed,
                runner,
            )?
        } else if local.is_file() || words.len() == 1 && local.exists() {
            self.of_executable(local, args, reach, allowed)?
        } else {
            let path = which(first, &spec.base).with_context(|| {
                format!(
                    "can't find `{}`: it is no file in {} and no program in PATH",
                    show(first),
                    show_path(&std::path::absolute(spec.base.join(".")).unwrap_or_default())
                )
            })?;
            self.of_executable(path, args, reach, allowed)?
        };
        build.info.name = show(&spec.text);
        for path in named {
            build.info.sources.push(fingerprint(&path)?);
            build.files.push(path);
        }
        Ok(build)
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
        mut reach: Reach,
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
        tool.grant(&mut reach);
        reach.search_path();
        let real = path.canonicalize()?;
        if !["/usr/bin", "/bin"].iter().any(|system| real.starts_with(system)) {
            reach.own_code(real.parent().unwrap_or(&real));
        }
        match shebang.filter(|_| tool.path == path) {
            Some(line) if line.from_path => {
                let interpreter = self.tools.trusted(line.interpreter, &self.languages);
                interpreter.grant(&mut reach);
                words.insert(0, interpreter.path.clone().into());
                env.clone_from(&interpreter.env);
            }
            Some(line) => reach.tool(&line.interpreter),
            None => {}
        }
        words.extend(args);
        let runnable = Runnable {
            program: Arc::new(Program {
                words,
                env: self.environment(&env, allowed),
                grants: reach.finish(),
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
        Ok(Build { info: ProgramInfo { sources, ..Default::default() }, files, outcome: Ok(runnable) })
    }

    fn of_sources(
        &self,
        sources: &Sources,
        args: Vec<OsString>,
        mut reach: Reach,
        allowed: &Allowed,
        runner: &mut Runner,
    ) -> Result<Build> {
        let (language, main) = (sources.language, &sources.files[0].path);
        let hashes = sources
            .files
            .iter()
            .map(|file| SourceInfo { path: show_path(&file.path), blake3: file.hash.to_string() });
        let info = ProgramInfo {
            sources: hashes.collect(),
            compile_command: Some(
                language
                    .compile
                    .iter()
                    .map(|word| quote(word).replace("'{", "{").replace("}'", "}"))
                    .collect::<Vec<_>>()
                    .join(" "),
            )
            .filter(|line| !line.is_empty()),
            compiler_version: Some(self.version(language)?),
            ..Default::default()
        };
        let files = sources.files.iter().map(|file| file.path.clone()).collect();
        let entry = match self.compiled(sources, allowed, runner)? {
            Ok(entry) => entry,
            Err(error) => {
                self.prove(language, allowed, runner)?;
                return Ok(Build { info, files, outcome: Err(error) });
            }
        };
        let output = entry.join(OUTPUT);
        reach.exactly(&entry, Access::Read);
        if language.run.iter().any(|word| word.contains("{source}")) {
            reach.exactly(main, Access::Read);
            reach.own_code(main.parent().unwrap_or(main));
        }
        let fill = |word: &String| match word.as_str() {
            "{source}" => main.into(),
            _ => OsString::from(
                word.replace("{source}", &main.to_string_lossy())
                    .replace("{output}", &output.to_string_lossy())
                    .replace("{class}", &sources.class),
            ),
        };
        let mut words: Vec<_> = language.run.iter().map(fill).chain(args).collect();
        let mut env: Vec<_> = language.env.iter().filter(|pair| !pair.contains("{cache}")).cloned().collect();
        if !language.run[0].contains('{') {
            let tool = self.tool(&language.run[0], language)?;
            tool.grant(&mut reach);
            words[0] = tool.path.clone().into();
            env.extend(tool.env.clone());
        }
        let sized = language.run.iter().chain(&env).any(|word| fill_sizes(word, 0) != *word);
        let runnable = Runnable {
            program: Arc::new(Program {
                words,
                env: self.environment(&env, allowed),
                grants: reach.finish(),
            }),
            sized,
            time_multiplier: language.time_multiplier,
            extra_time: language.extra_time,
            extra_memory: language.extra_memory,
            out_of_memory: language.out_of_memory.clone(),
        };
        Ok(Build { info, files, outcome: Ok(runnable) })
    }

    fn tool(&self, word: &str, language: &Language) -> Result<Arc<Tool>> {
        let missing =
            || format!("{} needs `{}`, which was not found; {}", language.name, show(word), language.install);
        Ok(self.tools.trusted(which(word, &self.base).with_context(missing)?, &self.languages))
    }

    pub fn version(&self, language: &Language) -> Result<String> {
        let tool = self.tool(language.compile.first().unwrap_or(&language.run[0]), language)?;
        Ok(tool.version(&language.version).into())
    }

    /// Before a source is blamed, the compiler must show that it can build an empty program.
    pub fn prove(&self, language: &Language, allowed: &Allowed, runner: &mut Runner) -> Result<()> {
        let Some(sample) = Sources::sample(language) else { return Ok(()) };
        if let Err(error) = self.compiled(&sample, allowed, runner)? {
            bail!(
                "the {0} compiler fails even on an empty program: {1}; repair it, correct [language.{0}], or give it `allow-read`",
                language.name,
                error.message
            );
        }
        Ok(())
    }

    fn compiled(
        &self,
        sources: &Sources,
        allowed: &Allowed,
        runner: &mut Runner,
    ) -> Result<Result<PathBuf, CompileError>> {
        let language = sources.language;
        let Some((first, template)) = language.compile.split_first() else { return Ok(Ok(PathBuf::new())) };
        let cache = self.cache.get_or_init(|| Cache::open().map_err(|error| error.to_string()));
        let cache = cache
            .as_ref()
            .map_err(|error| anyhow!("can't make a folder for builds: {error}; set HARNESS_CACHE_DIR"))?;
        let tool = self.tool(first, language)?;
        let mut reach = Reach::new(&self.secrets, &Allowed { write: Vec::new(), ..allowed.clone() })?;
        tool.grant(&mut reach);
        reach.search_path();
        // An `#include` by absolute path reads the original, not our copy.
        sources
            .files
            .iter()
            .filter(|file| !file.listed)
            .for_each(|file| reach.exactly(&file.path, Access::Read));

        let mut libraries = allowed.read.clone();
        libraries.push(tool.path.clone());
        let mut words = vec![OsString::from(&tool.path)];
        for word in template {
            let listed = sources.files.iter().filter(|file| file.listed).map(|file| file.name.clone().into());
            if word == "{sources}" {
                words.extend(listed);
            } else if let Some((option, path)) = self.library(word) {
                reach.tree(&path);
                words.push([option.into(), path.clone().into_os_string()].join("".as_ref()));
                libraries.push(path);
            } else {
                let word = word.replace("{output}", OUTPUT).replace("{class}", &sources.class);
                words.push(word.replace("{source}", &sources.files[0].name.to_string_lossy()).into());
            }
        }
        let own_cache = cache.folder.join(format!("{}-cache", language.name.replace('/', "-")));
        if language.env.iter().any(|pair| pair.contains("{cache}")) {
            fs::create_dir_all(&own_cache)?;
            reach.exactly(&own_cache, Access::Write);
        }
        let env = language.env.iter().map(|pair| {
            fill_sizes(pair, 4 * Limits::default().memory).replace("{cache}", &own_cache.to_string_lossy())
        });
        let env: Vec<_> = env.chain(tool.env.clone()).collect();

        let mut key = blake3::Hasher::new();
        let recipe =
            (env!("CARGO_PKG_VERSION"), self.sandboxed, tool.version(&language.version), &words, &env);
        key.update(format!("{recipe:?} {:?}", assignments(&allowed.env)).as_bytes());
        for file in &sources.files {
            key.update(format!("{:?} {}", file.name, file.hash).as_bytes());
        }
        // Libraries are too large to read each time, so their sizes and times stand in.
        for entry in libraries
            .iter()
            .flat_map(|path| WalkDir::new(path).sort_by_file_name().into_iter().flatten().take(20_000))
        {
            let stamp = fs::metadata(entry.path())
                .ok()
                .filter(|file| file.is_file())
                .map(|file| (file.len(), file.modified().ok()));
            key.update(format!("{:?} {stamp:?}", entry.path()).as_bytes());
        }
        let compiler = Program { words, env: self.environment(&env, allowed), grants: reach.finish() };
        compile(runner, cache, key.finalize(), compiler, sources)
    }

    /// A word of a compile command that names a file or folder: `lib/a.a`, `-Ilib` or `-Llib`.
    fn library<'w>(&self, word: &'w str) -> Option<(&'w str, PathBuf)> {
        let (option, path) =
            word.split_at(if word.starts_with("-I") || word.starts_with("-L") { 2 } else { 0 });
        let named = !path.is_empty() && (!option.is_empty() || path.contains(['/', '.']));
        Some((option, self.base.join(path).canonicalize().ok().filter(|_| named)?))
    }

    fn environment(&self, own: &[String], allowed: &Allowed) -> Vec<(OsString, OsString)> {
        let strings = |names: &[&str]| names.iter().map(|name| name.to_string()).collect::<Vec<_>>();
        let mut env: BTreeMap<_, _> = assignments(&strings(FIXED)).into_iter().collect();
        match self.sandboxed {
            true => env.extend(assignments(&strings(PASSED_ON))),
            false => env.extend(
                std::env::vars_os()
                    .filter(|(name, _)| !["TMPDIR", "LANG", "LC_ALL"].iter().any(|own| name == own)),
            ),
        }
        env.extend(assignments(own).into_iter().chain(assignments(&allowed.env)));
        env.into_iter().collect()
    }
}

/// `NAME=VALUE` as it stands, and a bare `NAME` with the caller's value.
fn assignments(pairs: &[String]) -> Vec<(OsString, OsString)> {
    let assign = |pair: &String| match pair.split_once('=') {
        Some((name, value)) => Some((name.into(), value.into())),
        None => Some((pair.into(), std::env::var_os(pair)?)),
    };
    pairs.iter().filter_map(assign).collect()
}

fn fingerprint(path: &Path) -> Result<SourceInfo> {
    let mut hasher = blake3::Hasher::new();
    Blob::open(path)
        .and_then(|file| file.write_to(&mut hasher))
        .with_context(|| format!("can't read {}", show_path(path)))?;
    Ok(SourceInfo { path: show_path(path), blake3: hasher.finalize().to_string() })
}
