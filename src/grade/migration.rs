//! The keys that release 542d4df gave its results: hashes of `Debug` text, spelt out here so that
//! our types are free to change. Nothing in this file may be reworded or reordered.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::build::{Build, Role};
use crate::config::{Equality, Language, Languages, Matching, Protocol, Rules, Settings};
use crate::model::{Limits, Protection};
use crate::suite::Case;
use crate::text::{Blob, split_words};

/// Nothing, where the old key left out something that decides the verdict.
pub fn student_key(name: &str, build: &Build, sandbox: &[Protection]) -> Option<String> {
    let sources = build.plan.sources()?;
    if build
        .plan
        .with_role(&[Role::Granted, Role::Library])
        .next()
        .is_some()
    {
        return None;
    }
    if sources.converted_from().is_some() {
        return None;
    }
    let names: Vec<_> = sources.files.iter().map(|file| &file.name).collect();
    let hashes: Vec<_> = build
        .info
        .sources
        .iter()
        .map(|source| &source.blake3)
        .collect();
    let recipe = format!(
        "{} {:?} {names:?} {hashes:?}",
        language(&sources.language),
        build.info.compiler_version
    );
    let protection = |protection: &Protection| match protection {
        Protection::Files => "Files",
        Protection::Network => "Network",
        Protection::Processes => "Processes",
    };
    let sandbox: Vec<_> = sandbox.iter().map(protection).collect();
    Some(format!(
        "case {name:?} {} [{}]",
        blake3::hash(recipe.as_bytes()),
        sandbox.join(", ")
    ))
}

pub fn case_key(settings: &Settings, case: &Case) -> Option<blake3::Hash> {
    let is_newer = settings.input == Some(crate::config::InputSource::Auto)
        || case.rules.limits.stack.is_some()
        || settings.build_options.function.is_some();
    if settings.checker.is_some() || settings.interactor.is_some() || is_newer {
        return None;
    }
    let files = case.files.as_ref().ok()?;
    let mut all = blake3::Hasher::new();
    let Matching::Whole(comparison) = case.rules.matching else {
        return None;
    };
    if !files.is_pair(settings) || case.rules.ignore_case {
        return None;
    }
    for content in files.inputs().chain(files.answers()) {
        let path = content.path()?;
        let blob = Blob::open(path).ok()?;
        let mut one = blake3::Hasher::new();
        // That release took many a binary file for UTF-16.
        let is_marked = encoding_rs::Encoding::for_bom(&blob.read(0..3).ok()?).is_some();
        if !settings.raw && !is_marked && blob.is_binary().ok()? {
            return None;
        }
        blob.write_to(&mut one).ok()?;
        all.update(one.finalize().as_bytes()).update(&[1]);
    }
    Some(blake3::hash(
        format!(
            "{} {} {}",
            all.finalize(),
            rules(&case.rules, comparison),
            suite(settings)
        )
        .as_bytes(),
    ))
}

fn suite(settings: &Settings) -> String {
    let Settings {
        checker_points,
        output_file,
        disk_limit,
        time_scale,
        raw,
        allowed,
        ..
    } = settings;
    let protocol = match settings.protocol {
        Protocol::Testlib => "Testlib",
        Protocol::Icpc => "Icpc",
        Protocol::Cms => "Cms",
        Protocol::Oj => "Oj",
        Protocol::Cph => "none of that release's",
    };
    let checker_limits = limits(&Limits {
        time: settings.checker_limits.time.mul_f64(*time_scale),
        ..settings.checker_limits
    });
    let running = (
        settings.input_file(),
        output_file,
        disk_limit,
        time_scale,
        raw,
    );
    let granted = (
        allowed.read.len(),
        allowed.write.len(),
        &allowed.env,
        &settings.skip,
    );
    format!(
        "([], [None, None], {protocol}, {checker_points:?}, {checker_limits}) {running:?} {granted:?}"
    )
}

fn limits(
    Limits {
        time,
        memory,
        output,
        ..
    }: &Limits,
) -> String {
    format!("Limits {{ time: {time:?}, memory: {memory}, output: {output:?} }}")
}

fn rules(rules: &Rules, comparison: Equality) -> String {
    let comparison = match comparison {
        Equality::Exact => "Exact".into(),
        Equality::Lines => "Lines".into(),
        Equality::Tokens => "Tokens".into(),
        Equality::LineTokens | Equality::Unwrapped => "none of that release's".into(),
        Equality::Tolerance(tolerance) => format!("Tolerance({tolerance:?})"),
        Equality::Icpc(flags) => format!(
            "Icpc(IcpcFlags {{ case_sensitive: {}, space_change_sensitive: {}, absolute: {:?}, relative: {:?} }})",
            flags.case_sensitive, flags.space_change_sensitive, flags.absolute, flags.relative
        ),
    };
    let limits = limits(&rules.limits);
    let args = &rules.checker_args;
    format!("Rules {{ limits: {limits}, comparison: {comparison}, checker_args: {args:?} }}")
}

fn language(language: &Language) -> String {
    let then = as_it_was(language);
    let fields: [(&str, &dyn std::fmt::Debug); 19] = [
        ("name", &language.name),
        ("extensions", &then.extensions),
        ("compile", &language.compile),
        ("run", &language.run),
        ("env", &language.env),
        ("version", &language.version),
        ("tools", &then.tools),
        ("locate", &then.locate),
        ("time_multiplier", &language.time_multiplier),
        ("extra_time", &language.extra_time),
        // That release had no multiplier, so with one no key may match.
        (
            "extra_memory",
            if language.memory_multiplier == 1.0 {
                &language.extra_memory
            } else {
                &"multiplied"
            },
        ),
        ("compile_time_limit", &language.compile_time_limit),
        ("include_pattern", &then.include_pattern),
        ("include_files", &then.include_files),
        ("headers", &then.headers),
        ("entry", &then.entry),
        ("out_of_memory", &language.out_of_memory),
        ("sample", &then.sample),
        ("install", &then.install),
    ];
    format!(
        "Language {{ {} }}",
        fields
            .map(|(name, value)| format!("{name}: {value:?}"))
            .join(", ")
    )
}

/// The keys of a language that only find sources and tools, or give advice. They change no verdict,
/// so today's table may differ in them. The other keys must be as they were, or a result is stale.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct OldLanguage {
    extensions: Vec<String>,
    tools: Vec<String>,
    locate: String,
    include_pattern: Option<String>,
    include_files: Option<Vec<String>>,
    headers: Vec<String>,
    entry: Option<String>,
    sample: Option<String>,
    install: String,
}

/// `language`, with that release's value for each such key that the user has not set.
fn as_it_was(language: &Language) -> Language {
    static OLD: LazyLock<BTreeMap<String, OldLanguage>> =
        LazyLock::new(|| toml::from_str(OLD_LANGUAGES).expect("a valid table"));
    static BUILT_IN: LazyLock<Languages> =
        LazyLock::new(|| Languages::new(&BTreeMap::new()).expect("a valid table"));

    fn restore<T: Clone + PartialEq>(value: &mut T, built_in: &T, old: &T) {
        if value == built_in {
            value.clone_from(old);
        }
    }

    let mut then = language.clone();
    let Some(old) = OLD.get(&language.name) else {
        return then;
    };
    let Some(today) = BUILT_IN.0.iter().find(|one| one.name == language.name) else {
        return then;
    };
    let locate = split_words(&old.locate).unwrap_or_default();
    let include_files = old.include_files.clone().unwrap_or(vec!["{name}".into()]);
    restore(&mut then.extensions, &today.extensions, &old.extensions);
    restore(&mut then.tools, &today.tools, &old.tools);
    restore(&mut then.locate, &today.locate, &locate);
    restore(
        &mut then.include_pattern,
        &today.include_pattern,
        &old.include_pattern,
    );
    restore(
        &mut then.include_files,
        &today.include_files,
        &include_files,
    );
    restore(&mut then.headers, &today.headers, &old.headers);
    restore(&mut then.entry, &today.entry, &old.entry);
    restore(&mut then.sample, &today.sample, &old.sample);
    restore(&mut then.install, &today.install, &old.install);
    then
}

/// Those keys, from that release's `languages.toml`.
const OLD_LANGUAGES: &str = r##"
[c]
extensions = ["c"]
include-pattern = '#\s*include\s*"([^"\n]+)"'
headers = ["h", "inc"]
entry = '\bmain\s*\('
sample = "int main(void) { return 0; }"
install = "install gcc (Debian and Ubuntu: apt install gcc)"

[cpp]
extensions = ["cpp", "cc", "cxx", "c++"]
include-pattern = '#\s*include\s*"([^"\n]+)"'
headers = ["h", "hpp", "hh", "hxx", "inc", "inl", "ipp", "tcc", "c"]
entry = '\bmain\s*\('
sample = "int main() { return 0; }"
install = "install g++ (Debian and Ubuntu: apt install g++)"

[rust]
extensions = ["rs"]
tools = ["rustc"]
locate = "--print sysroot"
include-pattern = '\bmod\s+(\w+)\s*;|(?:\binclude!\s*\(|#\[path\s*=)\s*"([^"\n]+)"'
include-files = ["{name}", "{name}.rs", "{name}/mod.rs", "{stem}/{name}.rs"]
entry = '\bfn\s+main\s*\('
sample = "fn main() {}"
install = "install Rust with rustup"

[python]
extensions = ["py"]
tools = ["python", "pypy"]
locate = '''-c "import site, sys; print(sys.executable, sys.prefix, sys.base_prefix, *sys.path[1:], 'PYTHONUSERBASE=' + site.getuserbase(), sep='\n')"'''
entry = '__main__'
sample = "pass"
install = "install Python 3 (Debian and Ubuntu: apt install python3)"

[java]
extensions = ["java"]
entry = '\bvoid\s+main\s*\('
sample = "class Main { public static void main(String[] args) {} }"
install = "install a JDK (Debian and Ubuntu: apt install default-jdk-headless)"

[javascript]
extensions = ["js", "mjs", "cjs"]
tools = ["node"]
locate = "-p process.execPath"
include-pattern = '\A()'
include-files = ["package.json"]
headers = ["json"]
sample = ";"
install = "install Node.js (Debian and Ubuntu: apt install nodejs)"

[go]
extensions = ["go"]
tools = ["go"]
locate = "env GOROOT"
entry = '\bfunc\s+main\s*\('
sample = "package main\nfunc main() {}"
install = "install Go (Debian and Ubuntu: apt install golang-go)"
"##;
