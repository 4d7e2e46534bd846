//! Builds a program from source files, by its language's entry in the table.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result, bail};

use super::access::AccessPolicy;
use super::cache::LazyCache;
use super::compile::{CompileError, FailedCompile, OUTPUT, PRINTED, caps, compile, keep_output};
use super::environment::{assignments, environment};
use super::plan::{BuildPlan, Role};
use super::planner::Planner;
use super::runnable::fill_sizes;
use super::sources::Sources;
use super::static_link::{self, Linking};
use super::tools::{Tool, Tools, which};
use super::{bits_stdcpp, testlib};
use crate::config::Language;
use crate::fingerprint::{By, FileHashes, Fingerprint};
use crate::model::Limits;
use crate::process::{Access, Job, Program, Runner};
use crate::text::{quote, show};

/// What an empty program lacks that a teacher's driver needs of a student's.
#[rustfmt::skip]
const UNLINKED: &[&str] = &[
    "undefined reference", "multiple definition", "Undefined symbols", "duplicate symbol",
    "No such file or directory", "file not found", "cannot find symbol", "duplicate class",
];

/// A compiler that can't build an empty program, which is no fault of the solver's.
#[derive(Debug)]
pub struct BrokenCompiler {
    pub language: String,
    pub said: String,
    /// It refuses the `-std=` option, so an older dialect may work.
    pub lacks_dialect: bool,
}

impl std::error::Error for BrokenCompiler {}

impl std::fmt::Display for BrokenCompiler {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { language, said, .. } = self;
        write!(
            formatter,
            "the {language} compiler fails even on an empty program: {said}; repair it, correct [language.{language}], or give it `allow-read`"
        )
    }
}

/// One language's tools.
pub struct Toolchain<'a> {
    pub planner: &'a Planner,
    pub tools: &'a Tools,
    pub hashes: &'a FileHashes,
    pub cache: &'a LazyCache,
    pub language: &'a Arc<Language>,
}

/// What starts a program.
pub struct StartCommand {
    pub words: Vec<OsString>,
    pub env: Vec<String>,
    pub cache_entry: Option<PathBuf>,
}

/// One run of a compiler, and the key of its result.
struct Compilation {
    tool: Arc<Tool>,
    words: Vec<OsString>,
    env: Vec<String>,
    key: Fingerprint,
}

impl Toolchain<'_> {
    pub fn compile_command(&self) -> Option<String> {
        let shown = |word: &String| quote(word).replace("'{", "{").replace("}'", "}");
        let words: Vec<_> = self.language.compile.iter().map(shown).collect();
        (!words.is_empty()).then(|| words.join(" "))
    }

    pub fn version(&self) -> Result<String> {
        let Language { compile, run, .. } = &**self.language;
        let tool = self.tool(compile.first().unwrap_or(&run[0]))?;
        Ok(tool.version(&self.language.version, self.cache).into())
    }

    pub fn runtime_version(&self) -> Option<String> {
        let runtime = self.runtime().ok()??;
        Some(runtime.version(&self.language.version, self.cache).into())
    }

    /// What runs the program, unless it runs by itself.
    fn runtime(&self) -> Result<Option<Arc<Tool>>> {
        let first = &self.language.run[0];
        if first.contains('{') {
            Ok(None)
        } else {
            self.tool(first).map(Some)
        }
    }

    pub fn tool(&self, word: &str) -> Result<Arc<Tool>> {
        let Language { name, install, .. } = &**self.language;
        let missing = || {
            format!(
                "{name} needs `{}`, which was not found; {install}",
                show(word)
            )
        };
        let path = which(word, &self.planner.base).with_context(missing)?;
        Ok(self.tools.trusted(path, &self.planner.languages))
    }

    /// Compiles `sources`, and adds to `policy` what running them needs.
    pub fn build(
        &self,
        plan: &BuildPlan,
        sources: &Sources,
        linking: Linking,
        policy: &mut AccessPolicy,
        runner: &mut Runner,
    ) -> Result<Result<StartCommand, CompileError>> {
        let language = self.language;
        let main = &sources.files[0].path;
        let mut cache_entry = None;
        if !language.compile.is_empty() {
            match self.compiled(plan, sources, linking, runner)? {
                Ok(entry) => policy.exactly(cache_entry.insert(entry), Access::Read),
                Err(error) => return Ok(Err(error)),
            }
        }
        if language.run.iter().any(|word| word.contains("{class}")) && !sources.has_entry() {
            let message = "the program has no main method".into();
            return Ok(Err(CompileError {
                message,
                log: Default::default(),
            }));
        }
        let output = cache_entry
            .as_ref()
            .map_or(PathBuf::new(), |entry| entry.join(OUTPUT));
        if language.is_interpreted() {
            policy.exactly(main, Access::Read);
        }
        let mut words: Vec<_> = language
            .run
            .iter()
            .map(|word| fill(word, main, &output, sources))
            .collect();
        let mut env: Vec<_> = language
            .env
            .iter()
            .filter(|pair| !pair.contains("{cache}"))
            .cloned()
            .collect();
        if let Some(tool) = self.runtime()? {
            policy.tool(&tool);
            words[0] = tool.path.clone().into();
            env.extend(tool.env.clone());
        }
        Ok(Ok(StartCommand {
            words,
            env,
            cache_entry,
        }))
    }

    /// Gives the cache entry, which holds [`OUTPUT`] if the compiler wrote one.
    fn compiled(
        &self,
        plan: &BuildPlan,
        sources: &Sources,
        linking: Linking,
        runner: &mut Runner,
    ) -> Result<Result<PathBuf, CompileError>> {
        let cache = self.cache.get()?;
        let prefers_static = self.language.prefers_static && linking != Linking::Dynamic;
        let command = self.command_with(if prefers_static {
            static_link::OPTIONS
        } else {
            &[]
        });
        let compilation = self.compilation(plan, sources, &command)?;
        let key = compilation.key;
        if let Some(known) = cache.find_build(key) {
            return Ok(known);
        }
        let dynamic = || self.compilation(plan, sources, &self.language.compile);
        let is_static = prefers_static && self.can_link_statically(plan, runner)?;
        let first = if prefers_static && !is_static {
            dynamic()?
        } else {
            compilation
        };
        let mut failure = self.compile(plan, sources, first, runner)?;
        let needs_dynamic = match &failure {
            _ if !is_static => false,
            Some(failure) => failure.is_linkers(),
            None => {
                let table = runner.left_file(PRINTED)?.read(0..u64::MAX)?;
                static_link::replaces_library_name(&String::from_utf8_lossy(&table))
            }
        };
        if needs_dynamic {
            failure = self.compile(plan, sources, dynamic()?, runner)?;
        }
        let Some(failure) = failure else {
            return self.store(key, runner).map(Ok);
        };
        self.check_compiler(plan, !failure.names_source, runner)?;
        if failure.lasting {
            cache.store_failure(key, &failure.error);
        }
        Ok(Err(failure.error))
    }

    fn command_with(&self, options: &[&str]) -> Vec<String> {
        let options = options.iter().map(|&option| option.into());
        self.language
            .compile
            .iter()
            .cloned()
            .chain(options)
            .collect()
    }

    /// It is tried once, on an empty program.
    fn can_link_statically(&self, plan: &BuildPlan, runner: &mut Runner) -> Result<bool> {
        let Some(sample) = Sources::sample(self.language) else {
            return Ok(false);
        };
        let command =
            self.command_with(&[static_link::OPTIONS, &[static_link::NEEDS_NEW_GLIBC]].concat());
        let compilation = self.compilation(plan, &sample, &command)?;
        let verdict = self.cache.get()?.remembered(compilation.key, || {
            let failure = self.compile(plan, &sample, compilation, runner).ok()?;
            Some(failure.is_none().to_string())
        });
        Ok(verdict.is_some_and(|verdict| verdict == "true"))
    }

    fn store(&self, key: Fingerprint, runner: &Runner) -> Result<PathBuf> {
        let cache = self.cache.get()?;
        let folder = runner
            .left_folder()
            .context("the compiler's folder is gone")?;
        cache
            .store(key, |entry| keep_output(&folder, entry))
            .map_err(|error| cache.explain(error))
    }

    /// Before a source is blamed, the compiler must build an empty program: now, if `afresh`, or else once.
    fn check_compiler(&self, plan: &BuildPlan, afresh: bool, runner: &mut Runner) -> Result<()> {
        let Some(sample) = Sources::sample(self.language) else {
            return Ok(());
        };
        let mut try_with = |command: &[String]| -> Result<Option<FailedCompile>> {
            let compilation = self.compilation(plan, &sample, command)?;
            let key = compilation.key;
            if !afresh && matches!(self.cache.get()?.find_build(key), Some(Ok(_))) {
                return Ok(None);
            }
            let failure = self.compile(plan, &sample, compilation, runner)?;
            if failure.is_none() {
                self.store(key, runner)?;
            }
            Ok(failure)
        };
        let command = &self.language.compile;
        let mut failure = try_with(command)?;
        let is_driver = |word: &String| {
            self.planner
                .library(word)
                .is_some_and(|(_, path)| path.is_file())
        };
        let bare: Vec<_> = command[..1]
            .iter()
            .chain(command[1..].iter().filter(|word| !is_driver(word)))
            .cloned()
            .collect();
        let is_unlinked =
            |failure: &FailedCompile| UNLINKED.iter().any(|text| failure.log.contains(text));
        if bare != *command && failure.as_ref().is_some_and(is_unlinked) {
            failure = try_with(&bare)?;
        }
        let Some(failure) = failure else {
            return Ok(());
        };
        bail!(BrokenCompiler {
            language: self.language.name.clone(),
            lacks_dialect: failure.log.contains("-std="),
            said: failure.error.message,
        })
    }

    fn compilation(
        &self,
        plan: &BuildPlan,
        sources: &Sources,
        command: &[String],
    ) -> Result<Compilation> {
        let own_cache = self.own_cache()?;
        let tool = self.tool(&command[0])?;
        let fill = |pair: &String| {
            fill_sizes(pair, 4 * Limits::default().memory, None)
                .replace("{cache}", &own_cache.to_string_lossy())
        };
        let mut env: Vec<_> = self
            .language
            .env
            .iter()
            .map(fill)
            .chain(tool.env.clone())
            .collect();
        if !sources.include_folders.is_empty() {
            env.push(format!(
                "CPATH={}",
                std::env::join_paths(&sources.include_folders)?.display()
            ));
        }
        let words = self.compile_words(&tool, &command[1..], sources);
        let key = self.cache_key(plan, sources, &tool, &words, &env);
        Ok(Compilation {
            tool,
            words,
            env,
            key,
        })
    }

    /// The folder that `{cache}` stands for.
    fn own_cache(&self) -> Result<PathBuf> {
        let name = self.language.name.replace('/', "-");
        Ok(self.cache.get()?.folder.join(format!("{name}-cache")))
    }

    /// The compiler's run, with a copy of the sources and only the access that it needs.
    fn job(&self, plan: &BuildPlan, sources: &Sources, compilation: Compilation) -> Result<Job> {
        let Compilation {
            tool, words, env, ..
        } = compilation;
        let mut policy = self
            .planner
            .policy(plan, &[Role::Granted, Role::Library, Role::Crates]);
        policy.tool(&tool);
        policy.search_path();
        // An `#include` by absolute path reads the original, not our copy.
        for file in sources.own().filter(|file| !file.listed) {
            policy.exactly(&file.path, Access::Read);
        }
        if self
            .language
            .env
            .iter()
            .any(|pair| pair.contains("{cache}"))
        {
            fs::create_dir_all(self.own_cache()?)?;
            policy.exactly(&self.own_cache()?, Access::Write);
        }
        let env = environment(self.planner.sandboxed, &env, &plan.allowed);
        let compiler = Program {
            words,
            env,
            grants: policy.finish(),
            ..Program::default()
        };
        let mut job = Job::new(Arc::new(compiler), caps(self.language.compile_time_limit));
        for file in &sources.files {
            job.files
                .push((file.name.clone(), file.bytes.clone().into()));
        }
        Ok(job)
    }

    /// Runs the compiler, with a precompiled header where one is ready.
    fn compile(
        &self,
        plan: &BuildPlan,
        sources: &Sources,
        compilation: Compilation,
        runner: &mut Runner,
    ) -> Result<Option<FailedCompile>> {
        let tool = compilation.tool.clone();
        let mut job = self.job(plan, sources, compilation)?;
        let compiler = tool.version(&self.language.version, self.cache);
        let cache = self.cache.get()?;
        let names = Vec::from_iter(sources.files.iter().map(|file| file.name.clone()));
        testlib::speed_up(&mut job, sources, compiler, cache, runner);
        bits_stdcpp::supply(&mut job, sources, compiler);
        if let Some(quick) = bits_stdcpp::precompiled(&job, sources, compiler, cache) {
            let plain = std::mem::replace(&mut job.program, quick);
            let is_own = |failure: &FailedCompile| {
                failure.names_source && !bits_stdcpp::may_have_affected(&failure.log)
            };
            match compile(runner, &job, &names) {
                Ok(failure) if failure.as_ref().is_none_or(is_own) => return Ok(failure),
                _ => job.program = plain,
            }
        }
        compile(runner, &job, &names)
    }

    fn compile_words(&self, tool: &Tool, template: &[String], sources: &Sources) -> Vec<OsString> {
        let mut words = vec![OsString::from(&tool.path)];
        for word in template {
            if word == "{sources}" {
                let listed = sources.files.iter().filter(|file| file.listed);
                words.extend(listed.map(|file| file.name.clone().into()));
            } else if let Some((option, path)) = self.planner.library(word) {
                words.push([option.into(), path.into_os_string()].join("".as_ref()));
            } else {
                words.push(fill(word, &sources.files[0].name, OUTPUT.as_ref(), sources));
            }
        }
        words
    }

    fn cache_key(
        &self,
        plan: &BuildPlan,
        sources: &Sources,
        tool: &Tool,
        words: &[OsString],
        env: &[String],
    ) -> Fingerprint {
        let mut key = Fingerprint::of("compilation");
        key.add("sandboxed", self.planner.sandboxed)
            .add("version", tool.version(&self.language.version, self.cache))
            .add("env", env);
        for word in words {
            key.add_os("word", word);
        }
        for (name, value) in assignments(&plan.allowed.env) {
            key.add_os("variable", name).add_os("value", value);
        }
        for file in &sources.files {
            // Not the file's own hash, since a driver may have been written into it.
            let bytes = Fingerprint::from(blake3::hash(&file.bytes));
            key.add_os("source", &file.name).add("bytes", bytes);
        }
        for text in &sources.legacy_texts {
            key.add("encoding", (text.encoding.name(), text.is_stated));
        }
        let mut libraries: Vec<_> = plan.with_role(&[Role::Granted, Role::Library]).collect();
        libraries.sort();
        for root in libraries {
            key.add_os("library", root).add(
                "stamps",
                self.hashes.of_tree(root, By::Stamps, &plan.allowed.write),
            );
        }
        // By its date, which unlike its stamp is the same on each of a CI service's machines.
        key.add("tool", tool.path.metadata().ok().map(size_and_date));
        key.finish()
    }
}

fn size_and_date(file: fs::Metadata) -> (u64, Option<Duration>) {
    let modified = file.modified().ok();
    (
        file.len(),
        modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok()),
    )
}

/// Replaces the placeholders in one word of a command.
fn fill(word: &str, source: &Path, output: &Path, sources: &Sources) -> OsString {
    if word == "{source}" {
        return source.into();
    }
    let word = word
        .replace("{output}", &output.to_string_lossy())
        .replace("{class}", &sources.class);
    word.replace("{source}", &source.to_string_lossy()).into()
}
