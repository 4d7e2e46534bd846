//! The keys that release 542d4df gave its results: hashes of `Debug` text, spelt out here so that
//! our types are free to change. Nothing in this file may be reworded or reordered.

use crate::build::{Build, Role};
use crate::config::{Comparison, Language, Matching, Protocol, Rules, Settings};
use crate::model::{Limits, Protection};
use crate::suite::Case;
use crate::text::Blob;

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
    let (files, mut all) = (case.files.as_ref().ok()?, blake3::Hasher::new());
    let Matching::Whole(comparison) = case.rules.matching else {
        return None;
    };
    if !files.is_pair(settings) || case.rules.ignore_case {
        return None;
    }
    for content in files.inputs().chain(files.answers()) {
        let path = content.path()?;
        let (blob, mut one) = (Blob::open(path).ok()?, blake3::Hasher::new());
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

fn rules(rules: &Rules, comparison: Comparison) -> String {
    let comparison = match comparison {
        Comparison::Exact => "Exact".into(),
        Comparison::Lines => "Lines".into(),
        Comparison::Tokens => "Tokens".into(),
        Comparison::LineTokens | Comparison::Unwrapped => "none of that release's".into(),
        Comparison::Tolerance(tolerance) => format!("Tolerance({tolerance:?})"),
        Comparison::Icpc(flags) => format!(
            "Icpc(IcpcFlags {{ case_sensitive: {}, space_change_sensitive: {}, absolute: {:?}, relative: {:?} }})",
            flags.case_sensitive, flags.space_change_sensitive, flags.absolute, flags.relative
        ),
    };
    let (limits, args) = (limits(&rules.limits), &rules.checker_args);
    format!("Rules {{ limits: {limits}, comparison: {comparison}, checker_args: {args:?} }}")
}

fn language(language: &Language) -> String {
    // What the built-in table has gained since.
    let mut extensions = language.extensions.clone();
    extensions.retain(|extension| {
        !matches!(
            (&*language.name, &**extension),
            ("cpp", "C") | ("python", "py3")
        )
    });
    let (tools, locate) = match &*language.name {
        "java" => (&[][..], &[][..]),
        _ => (&language.tools[..], &language.locate[..]),
    };
    let fields: [(&str, &dyn std::fmt::Debug); 19] = [
        ("name", &language.name),
        ("extensions", &extensions),
        ("compile", &language.compile),
        ("run", &language.run),
        ("env", &language.env),
        ("version", &language.version),
        ("tools", &tools),
        ("locate", &locate),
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
        ("include_pattern", &language.include_pattern),
        ("include_files", &language.include_files),
        ("headers", &language.headers),
        ("entry", &language.entry),
        ("out_of_memory", &language.out_of_memory),
        ("sample", &language.sample),
        ("install", &language.install),
    ];
    format!(
        "Language {{ {} }}",
        fields
            .map(|(name, value)| format!("{name}: {value:?}"))
            .join(", ")
    )
}
