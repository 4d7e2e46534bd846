//! Runs a compiler in the sandbox, on a copy of the sources, unless the cache has the result.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::build::CompileError;
use super::cache::Cache;
use super::sources::Sources;
use crate::fingerprint::Fingerprint;
use crate::process::{Caps, Cause, End, Execution, Job, Program, Runner, Stop, os};
use crate::text::units::{self, MIB};
use crate::text::{Blob, Excerpt, Spool, brief, show_path};

/// The name of `{output}`, in the compiler's folder and in the cache.
pub const OUTPUT: &str = "harness-output";
const FAILURE: &str = "failure.json";
const MEMORY: u64 = 2048 * MIB;

/// A failure that mentions one of these may pass once the machine is put right.
const CIRCUMSTANCES: &[&str] = &[
    "No such file",
    "cannot find -l",
    "No space",
    "Permission denied",
    "not permitted",
    "Killed",
    "allocate memory",
];

/// Gives the cache entry, which holds [`OUTPUT`] if the compiler wrote one.
pub fn compile(
    runner: &mut Runner,
    cache: &Cache,
    key: Fingerprint,
    compiler: Program,
    sources: &Sources,
) -> Result<Result<PathBuf, CompileError>> {
    if let Some(entry) = cache.find(key) {
        return Ok(match fs::read(entry.join(FAILURE)) {
            Ok(failure) => Err(serde_json::from_slice(&failure)
                .with_context(|| format!("delete {}", show_path(&entry)))?),
            Err(_) => Ok(entry),
        });
    }

    let cpu = sources.language.compile_time_limit;
    let caps = Caps {
        cpu,
        wall: cpu * 2,
        memory: MEMORY,
        output: 16 * MIB,
        disk: 1024 * MIB,
        stderr: 64 << 10,
    };
    let mut stdout = Spool::default();
    let files = sources
        .files
        .iter()
        .map(|file| (file.name.clone(), file.bytes.clone().into()))
        .collect();
    let execution = runner.run(
        &Job {
            files,
            ..Job::new(Arc::new(compiler), caps)
        },
        &mut stdout,
    )?;
    let folder = runner
        .left_folder()
        .context("the compiler's folder is gone")?;
    let stored = |error| {
        format!(
            "can't write to the cache in {}: {error}; free some space or set HARNESS_CACHE_DIR",
            show_path(&cache.folder)
        )
    };
    if execution.succeeded() {
        let entry = cache.store(key, |entry| keep_output(&folder, entry));
        return Ok(Ok(entry.map_err(|error| anyhow::Error::msg(stored(error)))?));
    }
    let log = execution.stderr.head.clone().join(stdout.finish()?);
    let failure = CompileError {
        message: headline(&execution, &log, &caps)?,
        log: Excerpt::head(&log, 30)?,
    };
    if execution.stderr.mentions("No space left")
        || execution.stop.is_none() && execution.end.cause() == Some(Cause::Killed)
    {
        anyhow::bail!(
            "the machine ran out of disk space or memory while compiling: {}",
            failure.message
        );
    }
    let certain = execution.stop.is_none() && matches!(execution.end, End::Exit(_));
    if certain
        && !CIRCUMSTANCES
            .iter()
            .any(|text| execution.stderr.mentions(text))
    {
        _ = cache.store(key, |entry| {
            write_synced(&entry.join(FAILURE), &serde_json::to_vec(&failure)?[..])
        });
    }
    Ok(Err(failure))
}

fn headline(execution: &Execution, log: &Blob, caps: &Caps) -> io::Result<String> {
    Ok(match execution.stop {
        Some(Stop::Cpu | Stop::Wall) => format!("the compiler took over {}", units::time(caps.cpu)),
        Some(Stop::Memory) => format!(
            "the compiler used over {} of memory",
            units::size(caps.memory)
        ),
        Some(_) => "the compiler wrote too much or started too many processes".into(),
        None => {
            let log = log.read(0..64 << 10)?;
            let log = String::from_utf8_lossy(&log);
            let telling = ["undefined reference", "error:", "error[", "Error:", ".go:"];
            let line = log
                .lines()
                .find(|line| telling.iter().any(|word| line.contains(word)));
            line.or(log.lines().next())
                .map_or(format!("the compiler failed: {}", execution.end), |line| {
                    brief(line.trim(), 200)
                })
        }
    })
}

fn keep_output(folder: &Path, entry: &Path) -> io::Result<()> {
    // An empty folder could be replaced by another harness's rename.
    File::create(entry.join("built"))?;
    let output = folder.join(OUTPUT);
    for item in WalkDir::new(folder).min_depth(1).into_iter().flatten() {
        let beside = item.depth() == 1
            && item
                .file_name()
                .as_encoded_bytes()
                .starts_with(OUTPUT.as_bytes());
        let target = entry.join(item.relative_path());
        if !beside && !item.path().starts_with(&output) {
            continue;
        }
        if item.file_type().is_dir() {
            fs::create_dir(target)?;
        } else if let Some(file) = os::open_left_file(item.path()) {
            write_synced(&target, file)?;
            os::make_executable(&target)?;
        }
    }
    Ok(())
}

fn write_synced(path: &Path, mut bytes: impl io::Read) -> io::Result<()> {
    let mut file = File::create(path)?;
    io::copy(&mut bytes, &mut file)?;
    file.sync_data()
}
