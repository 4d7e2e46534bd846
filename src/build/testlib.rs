//! Parses `testlib.h` once for all of a problem's programs, as a precompiled header.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::cache::Cache;
use super::compile::OUTPUT;
use super::precompiled::{comes_first, takes_precompiled};
use super::sources::{Sources, TESTLIB};
use crate::fingerprint::Fingerprint;
use crate::process::{Access, Job, Program, Runner};

/// Makes `job`, which compiles `sources`, a quicker one. `compiler` tells one compiler from another.
pub fn speed_up(
    job: &mut Job,
    sources: &Sources,
    compiler: &str,
    cache: &Cache,
    runner: &mut Runner,
) -> Option<()> {
    let is_lone = sources.files.iter().filter(|file| file.listed).count() == 1;
    if !(sources.shares_testlib && is_lone && takes_precompiled(compiler)) {
        return None;
    }
    let mut program = Program::clone(&job.program);
    // Most of the time goes into code for the functions that nothing calls.
    program.words.push("-fwhole-program".into());
    job.program = Arc::new(program.clone());
    if !comes_first(&sources.files[0].bytes, TESTLIB) {
        return None;
    }
    let entry = precompiled(&program, job, sources, compiler, cache, runner)?;
    let (_, folders) = program.env.iter_mut().find(|(name, _)| name == "CPATH")?;
    *folders = std::env::join_paths(std::env::split_paths(folders).chain([entry.clone()])).ok()?;
    program.grants.push((entry.into(), Access::Read));
    job.program = Arc::new(program);
    job.files.retain(|(name, _)| name != TESTLIB);
    Some(())
}

/// The cache entry that holds the header and its precompiled form.
fn precompiled(
    program: &Program,
    job: &Job,
    sources: &Sources,
    compiler: &str,
    cache: &Cache,
    runner: &mut Runner,
) -> Option<PathBuf> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let header = sources.testlib()?;
    let mut program = program.clone();
    let source = program
        .words
        .iter()
        .position(|word| *word == sources.files[0].name)?;
    program.words.splice(
        source..=source,
        ["-c", "-x", "c++-header", TESTLIB].map(Into::into),
    );
    let mut key = Fingerprint::of("precompiled header");
    key.add("compiler", compiler).add("bytes", header.hash);
    for word in &program.words {
        key.add_os("word", word);
    }

    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(entry) = cache.find(key.finish()) {
        return Some(entry);
    }
    let mut job = Job::new(Arc::new(program), job.caps);
    job.files
        .push((TESTLIB.into(), header.bytes.clone().into()));
    let execution = runner.run(&job, &mut std::io::sink()).ok()?;
    if !execution.succeeded() {
        return None;
    }
    let keep = |entry: &std::path::Path| {
        fs::write(entry.join(TESTLIB), &header.bytes)?;
        runner
            .left_file(OUTPUT)?
            .save(&entry.join(format!("{TESTLIB}.gch")))
    };
    cache.store(key.finish(), keep).ok()
}
