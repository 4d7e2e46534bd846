//! Builds a program from source files, by its language's entry in the table.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use walkdir::WalkDir;

use super::access::AccessPolicy;
use super::cache::Cache;
use super::compile::{OUTPUT, compile};
use super::environment::{assignments, environment};
use super::sources::Sources;
use super::tools::{Tool, which};
use super::{Build, Builder, CompileError, Runnable, fill_sizes};
use crate::config::{Allowed, Language};
use crate::model::{Limits, ProgramInfo, SourceInfo};
use crate::process::{Access, Program, Runner};
use crate::text::{quote, show, show_path};

impl Builder {
    pub(super) fn of_sources(
        &self,
        sources: &Sources,
        args: Vec<OsString>,
        mut policy: AccessPolicy,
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
        let recipe = format!(
            "{language:?} {:?} {:?}",
            info.compiler_version,
            sources.files.iter().map(|file| &file.name).collect::<Vec<_>>()
        );
        let entry = match self.compiled(sources, allowed, runner)? {
            Ok(entry) => entry,
            Err(error) => {
                self.prove(language, allowed, runner)?;
                return Ok(Build { info, files, recipe, outcome: Err(error) });
            }
        };
        let output = entry.join(OUTPUT);
        policy.exactly(&entry, Access::Read);
        if language.run.iter().any(|word| word.contains("{source}")) {
            policy.exactly(main, Access::Read);
            policy.own_code(main.parent().unwrap_or(main));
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
            tool.grant(&mut policy);
            words[0] = tool.path.clone().into();
            env.extend(tool.env.clone());
        }
        let sized = language.run.iter().chain(&env).any(|word| fill_sizes(word, 0) != *word);
        let runnable = Runnable {
            program: Arc::new(Program {
                words,
                env: environment(self.sandboxed, &env, allowed),
                grants: policy.finish(),
            }),
            sized,
            time_multiplier: language.time_multiplier,
            extra_time: language.extra_time,
            extra_memory: language.extra_memory,
            out_of_memory: language.out_of_memory.clone(),
        };
        Ok(Build { info, files, recipe, outcome: Ok(runnable) })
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
        let mut policy = AccessPolicy::new(&self.secrets, &Allowed { write: Vec::new(), ..allowed.clone() })?;
        tool.grant(&mut policy);
        policy.search_path();
        // An `#include` by absolute path reads the original, not our copy.
        sources
            .files
            .iter()
            .filter(|file| !file.listed)
            .for_each(|file| policy.exactly(&file.path, Access::Read));

        let mut libraries = allowed.read.clone();
        libraries.push(tool.path.clone());
        let mut words = vec![OsString::from(&tool.path)];
        for word in template {
            let listed = sources.files.iter().filter(|file| file.listed).map(|file| file.name.clone().into());
            if word == "{sources}" {
                words.extend(listed);
            } else if let Some((option, path)) = self.library(word) {
                policy.tree(&path);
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
            policy.exactly(&own_cache, Access::Write);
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
        let compiler =
            Program { words, env: environment(self.sandboxed, &env, allowed), grants: policy.finish() };
        compile(runner, cache, key.finalize(), compiler, sources)
    }

    /// A word of a compile command that names a file or folder: `lib/a.a`, `-Ilib` or `-Llib`.
    fn library<'w>(&self, word: &'w str) -> Option<(&'w str, PathBuf)> {
        let (option, path) =
            word.split_at(if word.starts_with("-I") || word.starts_with("-L") { 2 } else { 0 });
        let named = !path.is_empty() && (!option.is_empty() || path.contains(['/', '.']));
        Some((option, self.base.join(path).canonicalize().ok().filter(|_| named)?))
    }
}
