//! `bits/stdc++.h`: precompiled where the compiler has it, and supplied where it has not.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use super::cache::Cache;
use super::compile::OUTPUT;
use super::precompiled::{comes_first, takes_precompiled};
use super::sources::Sources;
use crate::fingerprint::Fingerprint;
use crate::language::BITS_STDCPP;
use crate::process::{Access, Job, Program, os};

const HEADER: &str = "bits/stdc++.h";
const SUPPLIED: &str = "harness-include";
/// A header that is not ready after so long is begun again.
const ABANDONED: Duration = Duration::from_secs(600);
/// It appears by one rename, so that no compiler finds half of it.
const SCRIPT: &str = r#"nice "$@" && mv draft bits/stdc++.h.gch"#;

/// How the options begin that bear on a header and name no file.
#[rustfmt::skip]
const HEADER_OPTIONS: &[&str] = &[
    "-O", "-std=", "-D", "-U", "-W", "-w", "-f", "-g", "-m", "-pthread", "-pedantic", "-pipe",
];

/// Whether a compiler's `log` shows the way through our precompiled header, or could be its fault.
pub fn may_have_affected(log: &str) -> bool {
    let signs = ["included from", "PCH", "precompiled", ".gch", "stdc++.h"];
    signs.iter().any(|sign| log.contains(sign))
}

/// Lets `job` find our header after all of the compiler's own folders.
pub fn supply(job: &mut Job, sources: &Sources, compiler: &str) {
    let takes_option = ["clang", "g++", "c++"]
        .iter()
        .any(|name| compiler.contains(name));
    if takes_option && sources.mentions(HEADER) {
        Arc::make_mut(&mut job.program)
            .words
            .extend(["-idirafter", SUPPLIED].map(Into::into));
        job.files
            .push((Path::new(SUPPLIED).join(HEADER), BITS_STDCPP.into()));
    }
}

/// The compiler of `job`, using the precompiled header. If that is not ready, it is begun in the
/// background, where it outlives this run: it takes longer than the compilation that it would save.
pub fn precompiled(
    job: &Job,
    sources: &Sources,
    compiler: &str,
    cache: &Cache,
) -> Option<Arc<Program>> {
    let mut program = Program::clone(&job.program);
    let is_shadowed = sources.files.iter().any(|file| file.name.ends_with(HEADER));
    let is_first = sources
        .files
        .iter()
        .any(|file| file.listed && comes_first(&file.bytes, HEADER));
    if !takes_precompiled(compiler) || is_shadowed || !is_first {
        return None;
    }
    let options = options(&program.words[1..], sources)?;
    let mut key = Fingerprint::of("standard header");
    key.add("compiler", compiler)
        .add("file", os::stamp(program.words[0].as_ref()));
    for word in &options {
        key.add_os("option", word);
    }
    // One of the user's libraries may have a header of this name.
    for (name, list) in &program.env {
        if name == "CPLUS_INCLUDE_PATH"
            && std::env::split_paths(list).any(|folder| folder.join(HEADER).exists())
        {
            return None;
        }
    }
    let entry = cache.entry(key.finish());
    if !entry.join(format!("{HEADER}.gch")).is_file() {
        _ = begin(&entry, &program, &options);
        return None;
    }
    _ = os::touch(&entry);
    program
        .words
        .extend(["-isystem".into(), entry.clone().into()]);
    program.grants.push((entry.into(), Access::Read));
    Some(Arc::new(program))
}

/// The options that bear on a header, unless one of them could name a file of the user's.
fn options(words: &[OsString], sources: &Sources) -> Option<Vec<OsString>> {
    let mut options = Vec::new();
    for word in words {
        let text = word.to_str()?;
        let starts = |any: &[&str]| any.iter().any(|start| text.starts_with(start));
        let is_file = text == OUTPUT || sources.files.iter().any(|file| file.name == *word);
        if is_file
            || text == "-o"
            || starts(&["-l", "-Wl,", "-static"])
            || ["-idirafter", SUPPLIED].contains(&text)
        {
            continue;
        }
        if !starts(HEADER_OPTIONS) || starts(&["-fplugin", "-wrapper"]) || text.contains('/') {
            return None;
        }
        options.push(word.clone());
    }
    Some(options)
}

/// The compiler runs outside the sandbox, since it reads nothing but its own headers.
fn begin(entry: &Path, compiler: &Program, options: &[OsString]) -> std::io::Result<()> {
    let age = entry.metadata().and_then(|entry| entry.modified());
    if age.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED)) {
        fs::remove_dir_all(entry)?;
    }
    // Of several runs at once, only one makes the folder.
    fs::create_dir(entry)?;
    fs::create_dir(entry.join("bits"))?;
    fs::write(entry.join("all.h"), format!("#include <{HEADER}>\n"))?;
    let mut command = Command::new("sh");
    command
        .args(["-c", SCRIPT, "sh"])
        .arg(&compiler.words[0])
        .args(options);
    command
        .args(["-x", "c++-header", "-c", "all.h", "-o", "draft"])
        .current_dir(entry);
    let env = compiler
        .env
        .iter()
        .filter(|(name, _)| name == "PATH" || name == "LD_LIBRARY_PATH");
    command.env_clear().envs(env.cloned()).env("TMPDIR", entry);
    os::detach(
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null()),
    )
}
