//! The table of languages: the built-in data, with the user's keys laid over it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::values::{Extra, ExtraSize, Factor, Time, Words};

/// The keys of one `[language.NAME]` table, as they were written.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct LanguageOptions {
    extensions: Option<Vec<String>>,
    compile: Option<Words>,
    run: Option<Words>,
    env: Option<Vec<String>>,
    version: Option<Words>,
    tools: Option<Vec<String>>,
    locate: Option<Words>,
    time_multiplier: Option<Factor>,
    extra_time: Option<Extra>,
    memory_multiplier: Option<Factor>,
    extra_memory: Option<ExtraSize>,
    dialects: BTreeMap<String, Words>,
    compile_time_limit: Option<Time>,
    include_pattern: Option<String>,
    include_files: Option<Vec<String>>,
    headers: Option<Vec<String>>,
    entry: Option<String>,
    out_of_memory: Option<Vec<String>>,
    sample: Option<String>,
    install: Option<String>,
}

/// A language with every key settled. `docs/reference.md` describes the keys.
#[derive(Clone)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    /// Empty when there is nothing to build or check.
    pub compile: Vec<String>,
    pub run: Vec<String>,
    /// It is linked statically where that works. A user's own commands never are.
    pub prefers_static: bool,
    pub env: Vec<String>,
    pub version: Vec<String>,
    pub tools: Vec<String>,
    pub locate: Vec<String>,
    pub time_multiplier: f64,
    pub extra_time: Duration,
    pub memory_multiplier: f64,
    pub extra_memory: u64,
    /// Each has the words that select it, the best first.
    pub dialects: BTreeMap<String, Words>,
    /// The dialect to go back to, if the compiler lacks this one.
    pub older: Option<Arc<Language>>,
    pub compile_time_limit: Duration,
    pub include_pattern: Option<String>,
    pub include_files: Vec<String>,
    pub headers: Vec<String>,
    pub entry: Option<String>,
    pub out_of_memory: Vec<String>,
    pub sample: Option<String>,
    pub install: String,
}

/// All the languages. Those that the user configured come first, and so win an extension.
pub struct Languages(pub Vec<Arc<Language>>);

impl Languages {
    pub fn new(configured: &BTreeMap<String, LanguageOptions>) -> Result<Self> {
        let mut built_in: BTreeMap<String, LanguageOptions> =
            toml::from_str(include_str!("languages.toml"))?;
        let built_in_names = Vec::from_iter(built_in.keys().map(String::as_str)).join(", ");
        let mut all = Vec::new();
        for (name, options) in configured {
            let base = built_in.remove(name).unwrap_or_default();
            let language =
                settle(name, options.clone(), base, &built_in_names).with_context(|| {
                    format!("[language.{}] in harness.toml", crate::text::show(name))
                })?;
            all.push(language);
        }
        for (name, options) in built_in {
            all.push(settle(
                &name,
                LanguageOptions::default(),
                options,
                &built_in_names,
            )?);
        }
        Ok(Self(all.into_iter().map(Arc::new).collect()))
    }

    /// The language of a file, by its extension.
    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        // `main.C` is C++, though `MAIN.CPP` is too.
        let extension = path.extension()?;
        let exact = self
            .0
            .iter()
            .find(|language| language.extensions.iter().any(|one| extension == &**one));
        exact.or_else(|| {
            self.0
                .iter()
                .find(|language| has_extension(path, &language.extensions))
        })
    }
}

impl Language {
    /// Whether it has C's preprocessor. This goes by its table, so that it holds for a user's own language too.
    pub fn is_like_c(&self) -> bool {
        self.headers.iter().any(|ending| ending == "h")
    }

    /// Whether the source is read again each time that the program runs.
    pub fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{source}"))
    }

    /// Whether `path` is code that a source in this language may pull in.
    pub fn may_include(&self, path: &Path) -> bool {
        has_extension(path, &self.extensions) || has_extension(path, &self.headers)
    }
}

fn has_extension(path: &Path, extensions: &[String]) -> bool {
    let matches = |found: &std::ffi::OsStr| {
        extensions
            .iter()
            .any(|one| found.eq_ignore_ascii_case(one.trim_start_matches('.')))
    };
    path.extension().is_some_and(matches)
}

/// Lays the user's `own` keys over the built-in `base`, and fills in the defaults.
fn settle(
    name: &str,
    own: LanguageOptions,
    base: LanguageOptions,
    built_in_names: &str,
) -> Result<Language> {
    let words = |own: Option<Words>, base: Option<Words>| own.or(base).map(|words| words.0);
    let has_our_commands = own.compile.is_none() && own.run.is_none();
    let prefers_static =
        cfg!(target_os = "linux") && ["c", "cpp"].contains(&name) && has_our_commands;
    // A check of the syntax is worthless when another interpreter will run the program.
    let tool = |words: &Option<Words>| words.as_ref().and_then(|words| words.0.first().cloned());
    let only_checks = tool(&base.compile) == tool(&base.run);
    let other_interpreter = own.run.is_some() && tool(&own.run) != tool(&base.run);
    let base_compile = if only_checks && other_interpreter {
        None
    } else {
        base.compile
    };
    let compile = words(own.compile, base_compile).unwrap_or_default();
    let built = compile.iter().any(|word| word.contains("{output}"));
    let run = match words(own.run, base.run) {
        Some(run) => run,
        None if built => vec!["{output}".into()],
        None => Vec::new(),
    };
    if run.is_empty() {
        let (others, last) = built_in_names.rsplit_once(", ").unwrap_or_default();
        bail!(
            "it needs `run`, such as \"ruby {{source}}\"; the built-in languages are {others} and {last}"
        );
    }
    if !built && run.iter().any(|word| word.contains("{output}")) {
        bail!("`run` uses {{output}}, so `compile` must write to {{output}}");
    }
    Ok(Language {
        name: name.into(),
        extensions: own
            .extensions
            .or(base.extensions)
            .unwrap_or_else(|| vec![name.into()]),
        compile,
        run,
        prefers_static,
        env: base.env.into_iter().chain(own.env).flatten().collect(),
        version: words(own.version, base.version).unwrap_or_else(|| vec!["--version".into()]),
        tools: own.tools.or(base.tools).unwrap_or_default(),
        locate: words(own.locate, base.locate).unwrap_or_default(),
        time_multiplier: own
            .time_multiplier
            .or(base.time_multiplier)
            .map_or(1.0, |factor| factor.0),
        extra_time: own
            .extra_time
            .or(base.extra_time)
            .map_or(Duration::ZERO, |time| time.0),
        memory_multiplier: own.memory_multiplier.map_or(1.0, |factor| factor.0),
        dialects: base.dialects.into_iter().chain(own.dialects).collect(),
        older: None,
        extra_memory: own
            .extra_memory
            .or(base.extra_memory)
            .map_or(0, |size| size.0),
        compile_time_limit: own
            .compile_time_limit
            .map_or(Duration::from_secs(60), |time| time.0),
        include_pattern: own.include_pattern.or(base.include_pattern),
        include_files: own
            .include_files
            .or(base.include_files)
            .unwrap_or_else(|| vec!["{name}".into()]),
        headers: own.headers.or(base.headers).unwrap_or_default(),
        entry: own.entry.or(base.entry),
        out_of_memory: own.out_of_memory.or(base.out_of_memory).unwrap_or_default(),
        sample: own.sample.or(base.sample),
        install: own
            .install
            .or(base.install)
            .unwrap_or_else(|| "install it".into()),
    })
}
