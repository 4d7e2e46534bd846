//! Builds a program from source files, by its language's entry in the table.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail};
use walkdir::WalkDir;

use super::access::AccessPolicy;
use super::build::{CompileError, fill_sizes};
use super::cache::Cache;
use super::compile::{OUTPUT, compile};
use super::environment::{assignments, environment};
use super::plan::{BuildPlan, Role};
use super::planner::Planner;
use super::sources::Sources;
use super::tools::{Tool, Tools, which};
use crate::config::Language;
use crate::fingerprint::Fingerprint;
use crate::model::Limits;
use crate::process::{Access, Program, Runner};
use crate::text::{quote, show};

/// One language's tools.
pub struct Toolchain<'a> {
    pub planner: &'a Planner,
    pub tools: &'a Tools,
    pub cache: &'a OnceLock<Result<Cache, String>>,
    pub language: &'a Arc<Language>,
}

/// A program's first words, and its variables.
pub type Command = (Vec<OsString>, Vec<String>);

impl Toolchain<'_> {
    pub fn compile_command(&self) -> Option<String> {
        let shown = |word: &String| quote(word).replace("'{", "{").replace("}'", "}");
        let words: Vec<_> = self.language.compile.iter().map(shown).collect();
        (!words.is_empty()).then(|| words.join(" "))
    }

    pub fn version(&self) -> Result<String> {
        let tool = self.tool(
            self.language
                .compile
                .first()
                .unwrap_or(&self.language.run[0]),
        )?;
        Ok(tool.version(&self.language.version).into())
    }

    pub fn runtime_version(&self) -> Option<String> {
        Some(self.runtime().ok()??.version(&self.language.version).into())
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

    fn tool(&self, word: &str) -> Result<Arc<Tool>> {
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
        policy: &mut AccessPolicy,
        runner: &mut Runner,
    ) -> Result<Result<Command, CompileError>> {
        let (language, main) = (self.language, &sources.files[0].path);
        let mut output = PathBuf::new();
        if !language.compile.is_empty() {
            let entry = match self.compiled(plan, sources, runner)? {
                Ok(entry) => entry,
                Err(error) => return self.prove(plan, runner).map(|()| Err(error)),
            };
            policy.exactly(&entry, Access::Read);
            output = entry.join(OUTPUT);
        }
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
        Ok(Ok((words, env)))
    }

    /// Before a source is blamed, the compiler must show that it can build an empty program.
    fn prove(&self, plan: &BuildPlan, runner: &mut Runner) -> Result<()> {
        let Some(sample) = Sources::sample(self.language) else {
            return Ok(());
        };
        if let Err(error) = self.compiled(plan, &sample, runner)? {
            bail!(
                "the {0} compiler fails even on an empty program: {1}; repair it, correct [language.{0}], or give it `allow-read`",
                self.language.name,
                error.message
            );
        }
        Ok(())
    }

    fn compiled(
        &self,
        plan: &BuildPlan,
        sources: &Sources,
        runner: &mut Runner,
    ) -> Result<Result<PathBuf, CompileError>> {
        let cache = self
            .cache
            .get_or_init(|| Cache::open().map_err(|error| error.to_string()));
        let cache = cache.as_ref().map_err(|error| {
            anyhow!("can't make a folder for builds: {error}; set HARNESS_CACHE_DIR")
        })?;
        let tool = self.tool(&self.language.compile[0])?;
        let mut policy =
            AccessPolicy::new(&self.planner.secrets, plan, &[Role::Granted, Role::Library]);
        policy.tool(&tool);
        policy.search_path();
        // An `#include` by absolute path reads the original, not our copy.
        for file in sources.files.iter().filter(|file| !file.listed) {
            policy.exactly(&file.path, Access::Read);
        }
        let own_cache = cache
            .folder
            .join(format!("{}-cache", self.language.name.replace('/', "-")));
        if self
            .language
            .env
            .iter()
            .any(|pair| pair.contains("{cache}"))
        {
            fs::create_dir_all(&own_cache)?;
            policy.exactly(&own_cache, Access::Write);
        }
        let fill = |pair: &String| {
            fill_sizes(pair, 4 * Limits::default().memory)
                .replace("{cache}", &own_cache.to_string_lossy())
        };
        let env: Vec<_> = self
            .language
            .env
            .iter()
            .map(fill)
            .chain(tool.env.clone())
            .collect();
        let command = (self.compile_words(&tool, sources), env);
        let key = self.cache_key(plan, sources, &tool, &command);
        let env = environment(self.planner.sandboxed, &command.1, &plan.allowed);
        compile(
            runner,
            cache,
            key,
            Program {
                words: command.0,
                env,
                grants: policy.finish(),
            },
            sources,
        )
    }

    fn compile_words(&self, tool: &Tool, sources: &Sources) -> Vec<OsString> {
        let mut words = vec![OsString::from(&tool.path)];
        for word in &self.language.compile[1..] {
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
        (words, env): &Command,
    ) -> Fingerprint {
        let mut key = Fingerprint::of("compilation");
        key.add("sandboxed", self.planner.sandboxed)
            .add("version", tool.version(&self.language.version))
            .add("env", env);
        for word in words {
            key.add_os("word", word);
        }
        for (name, value) in assignments(&plan.allowed.env) {
            key.add_os("variable", name).add_os("value", value);
        }
        for file in &sources.files {
            key.add_os("source", &file.name).add("bytes", file.hash);
        }
        // Libraries are too large to read each time, so their sizes and times stand in.
        let mut libraries: Vec<_> = plan.with_role(&[Role::Granted, Role::Library]).collect();
        libraries.sort();
        for root in libraries.into_iter().chain([tool.path.as_path()]) {
            for entry in WalkDir::new(root)
                .sort_by_file_name()
                .into_iter()
                .flatten()
                .take(20_000)
            {
                if let Ok(file) = entry.path().metadata()
                    && file.is_file()
                {
                    key.add_os("library", entry.path())
                        .add("stamp", (file.len(), file.modified().ok()));
                }
            }
        }
        key.finish()
    }
}

fn fill(word: &str, source: &Path, output: &Path, sources: &Sources) -> OsString {
    if word == "{source}" {
        return source.into();
    }
    let word = word
        .replace("{output}", &output.to_string_lossy())
        .replace("{class}", &sources.class);
    word.replace("{source}", &source.to_string_lossy()).into()
}
