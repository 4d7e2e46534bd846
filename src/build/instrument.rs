//! Makes a solver tell where it goes wrong, or where its time goes.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::builder::Builder;
use super::compile::{OUTPUT, WARNINGS, caps};
use super::runnable::Build;
use super::sources::{SourceFile, Sources};
use super::tools::which;
use super::variant::Variant;
use crate::config::Language;
use crate::process::{Access, Job, Program, Runner};

/// The file that an instrument writes, in the solver's folder.
pub const NOTES: &str = "harness-notes.txt";

#[rustfmt::skip]
const SANITIZERS: &[&str] = &[
    "-Og", "-g1", "-fsanitize=address,undefined", "-fno-omit-frame-pointer", "-D_GLIBCXX_DEBUG",
    "-Wall", "-Wextra", "-Wno-error",
];
const SANITIZER_OPTIONS: &[&str] = &[
    "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:alloc_dealloc_mismatch=0",
    "UBSAN_OPTIONS=print_stacktrace=1",
];
const RUST_LINES: &[&str] = &["-Cstrip=none", "-Cdebuginfo=1"];

#[derive(Clone, Copy, PartialEq)]
pub enum Instrument {
    /// Checks indices and arithmetic where the language does not.
    Checks,
    /// Notes its calls every few milliseconds, a line each time. The fields, between tabs, are a hash
    /// of its state or nothing, and then each call from the innermost, as `file:line` or an address.
    Sampler {
        /// The solver waits, and uses no CPU time.
        idle: bool,
    },
}

impl Builder {
    /// Gives nothing where the language has no such instrument. An error is the machine's.
    pub fn instrumented(
        &self,
        build: &Build,
        instrument: Instrument,
        runner: &mut Runner,
    ) -> Result<Option<Variant>> {
        let Some(language) = build.plan.sources().map(|sources| &sources.language) else {
            return Ok(None);
        };
        let mut rebuild = |file: Option<SourceFile>, options: &[&str], env: &[&str]| {
            let change = |language: &mut Language| {
                language
                    .compile
                    .retain(|word| !["-s", "-static"].contains(&word.as_str()));
                language
                    .compile
                    .extend(options.iter().map(|&word| word.into()));
                language.env.extend(env.iter().map(|&pair| pair.into()));
            };
            self.variant(build, |sources| sources.files.extend(file), &change, runner)
        };
        let native = |idle: bool, listed| {
            let code = include_str!("drivers/watch.c")
                .replace("HARNESS_IDLE", if idle { "1" } else { "0" });
            Some(SourceFile::ours("harness-watch.c", code, listed))
        };
        let variant = match (language.name.as_str(), instrument) {
            ("c" | "cpp", Instrument::Checks) => rebuild(None, SANITIZERS, SANITIZER_OPTIONS)?,
            ("c" | "cpp", Instrument::Sampler { idle }) => {
                rebuild(native(idle, true), &["-g1", "-w"], &[])?
            }
            ("rust", Instrument::Checks) => {
                let options = [RUST_LINES, &["-Coverflow-checks=on", "-Copt-level=1"]].concat();
                rebuild(None, &options, &["RUST_BACKTRACE=1"])?
            }
            ("rust", Instrument::Sampler { idle }) => {
                // The linker is a C compiler.
                rebuild(
                    native(idle, false),
                    &[RUST_LINES, &["-Clink-arg=harness-watch.c"]].concat(),
                    &[],
                )?
            }
            ("go", Instrument::Sampler { .. }) => {
                let name = build
                    .plan
                    .sources()
                    .map(|sources| sources.files[0].name.with_file_name("harness-watch.go"));
                let code = include_str!("drivers/watch.go").into();
                rebuild(
                    name.map(|name| SourceFile::ours(name, code, true)),
                    &[],
                    &[],
                )?
            }
            ("java", Instrument::Sampler { .. }) => {
                let add = |sources: &mut Sources| {
                    let code = include_str!("drivers/HarnessWatch.java")
                        .replace("HARNESS_CLASS", &sources.class);
                    sources
                        .files
                        .push(SourceFile::ours("HarnessWatch.java", code, true));
                    sources.class = "HarnessWatch".into();
                };
                // The optimising compiler leaves no place to stop in a counted loop.
                let change = |language: &mut Language| {
                    language.run.insert(1, "-XX:TieredStopAtLevel=1".into())
                };
                self.variant(build, add, &change, runner)?
            }
            ("javascript", Instrument::Sampler { .. }) => {
                let change = |language: &mut Language| {
                    language
                        .run
                        .insert(1, "--require=./harness-watch.cjs".into())
                };
                self.variant(build, |_| {}, &change, runner)?
                    .with_file("harness-watch.cjs", include_str!("drivers/watch.js"))
            }
            ("python", Instrument::Checks) => self.watched_python(build, "check", runner)?,
            ("python", Instrument::Sampler { .. }) => {
                self.watched_python(build, "sample", runner)?
            }
            _ => return Ok(None),
        };
        Ok(variant.build.outcome.is_ok().then_some(variant))
    }

    pub(super) fn watched_python(
        &self,
        build: &Build,
        mode: &str,
        runner: &mut Runner,
    ) -> Result<Variant> {
        let change = |language: &mut Language| {
            let script = language
                .run
                .iter()
                .position(|word| word == "-c" || word == "{source}");
            let at = script.unwrap_or(language.run.len());
            language
                .run
                .splice(at..at, ["harness-watch.py".into(), mode.into()]);
        };
        let variant = self.variant(build, |_| {}, &change, runner)?;
        Ok(variant.with_file("harness-watch.py", include_str!("drivers/watch.py")))
    }

    /// What `addr2line` says: each address, and under it a `file:line` for each call from the innermost.
    pub fn lines_at(
        &self,
        build: &Build,
        addresses: &[&str],
        runner: &mut Runner,
    ) -> Result<String> {
        let path = which("addr2line", &self.planner.base).context("addr2line is missing")?;
        let (tool, executable) = (
            self.tools.trusted(path, &self.planner.languages),
            build.kept(OUTPUT),
        );
        let executable = executable.context("nothing was compiled")?;
        let mut policy = self.planner.policy(&build.plan, &[]);
        policy.tool(&tool);
        policy.exactly(&executable, Access::Read);
        let program = Program {
            words: vec![tool.path.clone().into(), "-aie".into(), executable.into()],
            grants: policy.finish(),
            ..Program::default()
        };
        let job = Job {
            stdin: addresses.join("\n").into_bytes().into(),
            ..Job::new(Arc::new(program), caps(Duration::from_secs(20)))
        };
        let mut said = Vec::new();
        runner.run(&job, &mut said)?;
        Ok(String::from_utf8_lossy(&said).into())
    }
}

impl Build {
    fn kept(&self, name: &str) -> Option<std::path::PathBuf> {
        Some(self.outcome.as_ref().ok()?.cache_entry.as_ref()?.join(name))
    }

    pub fn warnings(&self) -> String {
        let log = self
            .kept(WARNINGS)
            .and_then(|path| std::fs::read(path).ok());
        String::from_utf8_lossy(&log.unwrap_or_default()).into()
    }
}
