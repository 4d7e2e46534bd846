//! Runs a compiler in the sandbox, on a copy of the sources, and tells their faults from the machine's.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use crate::process::{Caps, Cause, End, Execution, Job, MAX_FILES, Runner, Stop, os, unsuspended};
use crate::text::units::{self, MIB};
use crate::text::{Excerpt, Spool, brief};

/// The name of `{output}`, in the compiler's folder and in the cache.
pub const OUTPUT: &str = "harness-output";
/// Beside it: what the compiler said, though it succeeded.
pub const WARNINGS: &str = "harness-output.log";
/// Its stdout, which is not cached.
pub const PRINTED: &str = "harness-printed.txt";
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

/// A line of a log with one of these in it says what is wrong with the source.
#[rustfmt::skip]
const ERROR_SIGNS: &[&str] = &[
    "undefined reference", "multiple definition", "error:", "error[", "Error:", ".go:", ".java:[",
];
/// How make and Maven report a failure, which says less than the compiler's own line.
const BUILD_TOOL_SIGNS: &[&str] = &["***", "[ERROR]"];

/// Why a source does not compile, as it is shown and cached.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct CompileError {
    pub message: String,
    pub log: Excerpt,
}

/// A run of a compiler that failed.
pub struct FailedCompile {
    pub error: CompileError,
    pub log: String,
    /// The log names one of the sources, so the compiler got as far as reading it.
    pub names_source: bool,
    /// The same sources will always fail so.
    pub lasting: bool,
    /// What the machine did wrong, if it seems to be at fault.
    trouble: Option<String>,
    /// A second run may end otherwise.
    may_retry: bool,
}

impl FailedCompile {
    pub fn is_linkers(&self) -> bool {
        self.log.contains("ld returned") || self.log.contains("linker command failed")
    }
}

/// The limits that a compiler runs under.
pub fn caps(cpu: std::time::Duration) -> Caps {
    Caps {
        cpu,
        wall: cpu * 2,
        memory: MEMORY,
        stack: MEMORY,
        output: 16 * MIB,
        disk: 1024 * MIB,
        files: MAX_FILES,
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
    let mut failure = compile_once(runner, job, sources)?;
    // What a passing trouble caused does not happen twice.
    if failure.as_ref().is_some_and(|failure| failure.may_retry) {
        failure = compile_once(runner, job, sources)?;
    }
    if let Some(failure) = &failure
        && let Some(trouble) = &failure.trouble
    {
        bail!("the compiler failed because of this machine, not the source: {trouble}");
    }
    Ok(failure)
}

fn compile_once(
    runner: &mut Runner,
    job: &Job,
    sources: &[std::path::PathBuf],
) -> io::Result<Option<FailedCompile>> {
    let run = || {
        let mut stdout = Spool::default();
        Ok((runner.run(job, &mut stdout)?, stdout.finish()?))
    };
    let (execution, stdout) =
        unsuspended(run, |(execution, _)| execution.stop == Some(Stop::Wall))?;
    if execution.succeeded() {
        // A project's folder is its build, which must get no such file.
        let keeps_stdout = job
            .program
            .words
            .iter()
            .any(|word| word == super::static_link::PRINTS_TABLE);
        if execution.stderr.total > 0
            && let Some(folder) = runner.left_folder()
        {
            // The build is good without them.
            _ = File::create_new(folder.join(WARNINGS))
                .and_then(|mut file| execution.stderr.head.write_to(&mut file));
        }
        if let Some(folder) = runner.left_folder().filter(|_| keeps_stdout) {
            stdout.write_to(&mut File::create_new(folder.join(PRINTED))?)?;
        }
        return Ok(None);
    }
    let whole = execution.stderr.head.clone().join(stdout);
    let log = String::from_utf8_lossy(&whole.read(0..LOG)?).into_owned();
    let names_source = sources
        .iter()
        .any(|name| log.contains(&*name.to_string_lossy()));
    let in_doubt = sign_of_trouble(&execution, &log, &[]).is_some() || !names_source;
    let sign = sign_of_trouble(&execution, &log, sources);
    let shortage = if in_doubt {
        os::shortage(&execution, &job.caps)
    } else {
        None
    };
    Ok(Some(FailedCompile {
        error: CompileError {
            message: headline(&execution, &log, &job.caps),
            log: Excerpt::head(&whole, 30)?,
        },
        names_source,
        lasting: execution.stop.is_none() && !CIRCUMSTANCES.iter().any(|text| log.contains(text)),
        trouble: shortage.or(sign),
        may_retry: in_doubt && execution.stop.is_none() || execution.disturbed,
        log,
    }))
}

/// A message about a line of `sources` does not count, since it may repeat what that line says.
fn sign_of_trouble(
    execution: &Execution,
    log: &str,
    sources: &[std::path::PathBuf],
) -> Option<String> {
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
    let lines: Vec<_> = log.lines().chain(tail.lines()).collect();
    for (nth, line) in lines.iter().enumerate() {
        // Rust gives the place on the next line.
        let next = lines.get(nth + 1).filter(|next| next.contains("--> "));
        let is_placed =
            has_place(line, sources) || next.is_some_and(|next| has_place(next, sources));
        if line.starts_with([' ', '\t'])
            || line.contains("#error")
            || is_placed && !is_compilers_own(line)
        {
            continue;
        }
        if TROUBLE.iter().any(|sign| line.contains(sign)) {
            return Some(brief(line, 200));
        }
    }
    None
}

/// Whether it has a source's name and a line number, as in `a.c:3`.
fn has_place(line: &str, sources: &[std::path::PathBuf]) -> bool {
    sources.iter().any(|name| {
        line.split_once(&format!("{}:", name.display()))
            .is_some_and(|(_, rest)| rest.starts_with(|next: char| next.is_ascii_digit()))
    })
}

/// GCC and javac also give a place when they crash, or can't write their output.
fn is_compilers_own(line: &str) -> bool {
    const STARTS: &[&str] = &[
        "internal compiler error",
        "fatal error: error ",
        "fatal error: when writing",
        "error: error while writing",
    ];
    line.split_once(": ")
        .is_some_and(|(_, message)| STARTS.iter().any(|start| message.starts_with(start)))
}

fn headline(execution: &Execution, log: &str, caps: &Caps) -> String {
    match execution.stop {
        Some(Stop::Cpu | Stop::Wall) => format!("the compiler took over {}", units::time(caps.cpu)),
        Some(Stop::Memory) => format!(
            "the compiler used over {} of memory",
            units::size(caps.memory)
        ),
        Some(_) => "the compiler wrote too much or started too many processes".into(),
        None => match headline_of_log(log) {
            Some(line) => line,
            None => format!("the compiler failed: {}", execution.end),
        },
    }
}

/// The one line that best says why the compiler failed. An empty log has none.
fn headline_of_log(log: &str) -> Option<String> {
    if let Some(name) = undefined(log) {
        let lack = if name == "main" {
            "the program has no main function".into()
        } else {
            format!("the function {name} is missing")
        };
        return Some(format!("{lack}: undefined reference to `{name}'"));
    }
    if log.contains("testlib.h: No such file") || log.contains("'testlib.h' file not found") {
        let advice = "put it beside the source, or in an archive's third_party/testlib/";
        return Some(format!("testlib.h is missing; {advice}"));
    }
    let line_with = |signs: &[&str]| {
        log.lines()
            .find(|line| signs.iter().any(|sign| line.contains(sign)))
    };
    let line = line_with(ERROR_SIGNS)
        .or_else(|| line_with(BUILD_TOOL_SIGNS))
        .or(log.lines().next())?;
    Some(brief(line.trim(), 200))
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
        let is_exe = cfg!(windows) && name == Path::new(OUTPUT).with_extension("exe");
        let target = entry.join(if is_exe { OUTPUT.as_ref() } else { name });
        if item.file_type().is_dir() {
            fs::create_dir(target)?;
        } else if let Some(mut file) = os::open_left_file(item.path()) {
            io::copy(&mut file, &mut File::create(&target)?)?;
            os::make_executable(&target)?;
        }
    }
    Ok(())
}
