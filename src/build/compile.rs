//! Runs a compiler in the sandbox, on a copy of the sources, and tells their faults from the machine's.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use crate::process::{Caps, Cause, End, Execution, Job, Runner, Stop, interrupt, os};
use crate::text::units::{self, MIB};
use crate::text::{Excerpt, Spool, brief};

/// The name of `{output}`, in the compiler's folder and in the cache.
pub const OUTPUT: &str = "harness-output";
/// Beside it: what the compiler said, though it succeeded.
pub const WARNINGS: &str = "harness-output.log";
const MEMORY: u64 = 2048 * MIB;
const LOG: u64 = 64 << 10;

/// What compilers and linkers say when they, or a part of them, could not do their work.
#[rustfmt::skip]
const TROUBLE: &[&str] = &[
    "signal terminated program", "terminated with signal", "(signal: ", "signal: killed",
    "signal: terminated", "due to signal", "internal compiler error", "No space left on device",
    "no space left on device", "Disk quota exceeded", "File too large", "Too many open files",
    "esource temporarily unavailable", "Cannot fork", "annot allocate memory", "memory exhausted",
    "out of memory", "OutOfMemoryError", "insufficient memory",
];
/// A failure that mentions one of these may pass once something is installed or granted.
const CIRCUMSTANCES: &[&str] = &[
    "No such file",
    "cannot find -l",
    "Permission denied",
    "not permitted",
];

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct CompileError {
    pub message: String,
    pub log: Excerpt,
}

pub struct FailedCompile {
    pub error: CompileError,
    pub log: String,
    /// The log names one of the sources, so the compiler got as far as reading it.
    pub names_source: bool,
    /// The same sources will always fail so.
    pub lasting: bool,
    trouble: Option<String>,
}

pub fn caps(cpu: std::time::Duration) -> Caps {
    Caps {
        cpu,
        wall: cpu * 2,
        memory: MEMORY,
        stack: MEMORY,
        output: 16 * MIB,
        disk: 1024 * MIB,
        stderr: LOG,
    }
}

/// `sources` are the names of the files that could be at fault. After a success, the runner's
/// folder holds the result. An error is the machine's.
pub fn compile(
    runner: &mut Runner,
    job: &Job,
    sources: &[std::path::PathBuf],
) -> Result<Option<FailedCompile>> {
    let (failure, retry) = once(runner, job, sources)?;
    // What a passing trouble caused does not happen twice.
    let failure = if retry {
        once(runner, job, sources)?.0
    } else {
        failure
    };
    if let Some(trouble) = failure
        .as_ref()
        .and_then(|failure| failure.trouble.as_ref())
    {
        bail!("the compiler could not do its work: {trouble}");
    }
    Ok(failure)
}

/// The failure, and whether it deserves a second try.
fn once(
    runner: &mut Runner,
    job: &Job,
    sources: &[std::path::PathBuf],
) -> io::Result<(Option<FailedCompile>, bool)> {
    let run = || {
        let mut stdout = Spool::default();
        Ok((runner.run(job, &mut stdout)?, stdout.finish()?))
    };
    let (execution, stdout) =
        interrupt::unsuspended(run, |(execution, _)| execution.stop == Some(Stop::Wall))?;
    if execution.succeeded() {
        if let Some(folder) = runner.left_folder().filter(|_| execution.stderr.total > 0) {
            // The build is good without them.
            _ = File::create_new(folder.join(WARNINGS))
                .and_then(|mut file| execution.stderr.head.write_to(&mut file));
        }
        return Ok((None, false));
    }
    let whole = execution.stderr.head.clone().join(stdout);
    let log = String::from_utf8_lossy(&whole.read(0..LOG)?).into_owned();
    let names_source = sources
        .iter()
        .any(|name| log.contains(&*name.to_string_lossy()));
    let sign = sign_of_trouble(&execution, &log);
    let in_doubt = sign.is_some() || !names_source;
    let shortage = if in_doubt {
        runner.shortage(&execution, &job.caps)
    } else {
        None
    };
    let failure = FailedCompile {
        error: CompileError {
            message: headline(&execution, &log, &job.caps),
            log: Excerpt::head(&whole, 30)?,
        },
        names_source,
        lasting: execution.stop.is_none() && !CIRCUMSTANCES.iter().any(|text| log.contains(text)),
        trouble: shortage.or(sign),
        log,
    };
    Ok((
        Some(failure),
        in_doubt && execution.stop.is_none() || execution.disturbed,
    ))
}

fn sign_of_trouble(execution: &Execution, log: &str) -> Option<String> {
    if execution.stop.is_some() {
        return None;
    }
    if matches!(execution.end, End::Crashed { .. })
        || os::cause_behind(&execution.end) == Some(Cause::Killed)
    {
        return Some(execution.end.to_string());
    }
    // Compilers indent the lines that they quote, which may say anything.
    let tail = String::from_utf8_lossy(&execution.stderr.tail);
    let mut own = log
        .lines()
        .chain(tail.lines())
        .filter(|line| !line.starts_with([' ', '\t']) && !line.contains("#error"));
    own.find(|line| TROUBLE.iter().any(|sign| line.contains(sign)))
        .map(|line| brief(line, 200))
}

fn headline(execution: &Execution, log: &str, caps: &Caps) -> String {
    match execution.stop {
        Some(Stop::Cpu | Stop::Wall) => format!("the compiler took over {}", units::time(caps.cpu)),
        Some(Stop::Memory) => format!(
            "the compiler used over {} of memory",
            units::size(caps.memory)
        ),
        Some(_) => "the compiler wrote too much or started too many processes".into(),
        None => {
            if let Some(name) = undefined(log) {
                let lack = if name == "main" {
                    "the program has no main function".into()
                } else {
                    format!("the function {name} is missing")
                };
                return format!("{lack}: undefined reference to `{name}'");
            }
            if log.contains("testlib.h: No such file") || log.contains("'testlib.h' file not found")
            {
                return "testlib.h is missing; put it beside the source, or in an archive's third_party/testlib/".into();
            }
            let telling = [
                "undefined reference",
                "multiple definition",
                "error:",
                "error[",
                "Error:",
                ".go:",
                ".java:[",
            ];
            let with = |words: &[&str]| {
                log.lines()
                    .find(|line| words.iter().any(|word| line.contains(word)))
            };
            let line = with(&telling).or_else(|| with(&["***", "[ERROR]"]));
            match line.or(log.lines().next()) {
                Some(line) => brief(line.trim(), 200),
                None => format!("the compiler failed: {}", execution.end),
            }
        }
    }
}

/// The first name that the linker could not find.
fn undefined(log: &str) -> Option<String> {
    let (_, rest) = log.split_once("undefined reference to ")?;
    Some(brief(
        rest.lines().next()?.trim_matches(['`', '\'', '‘', '’']),
        100,
    ))
}

/// Copies [`OUTPUT`], and what is named after it, from the compiler's folder to a cache entry.
pub fn keep_output(folder: &Path, entry: &Path) -> io::Result<()> {
    for item in WalkDir::new(folder).min_depth(1).into_iter().flatten() {
        let name = item.relative_path();
        if !name
            .as_os_str()
            .as_encoded_bytes()
            .starts_with(OUTPUT.as_bytes())
        {
            continue;
        }
        // MinGW adds this ending by itself, and other compilers do not.
        let target = entry.join(
            if name == Path::new(OUTPUT).with_extension("exe") && cfg!(windows) {
                OUTPUT.as_ref()
            } else {
                name
            },
        );
        if item.file_type().is_dir() {
            fs::create_dir(target)?;
        } else if let Some(mut file) = os::open_left_file(item.path()) {
            io::copy(&mut file, &mut File::create(&target)?)?;
            os::make_executable(&target)?;
        }
    }
    Ok(())
}
