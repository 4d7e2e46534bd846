//! `harness try`: builds a solver and runs it once, showing all that it prints.

use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::project::{Project, check_sandbox};
use super::shared::options::{
    CHECKING, DIAGNOSIS, FILE_PATTERNS, FILTERS, OptionSet, PROBLEM, REPORT_FILES, RUN_ONLY,
    STRESS_ONLY, SharedOptions, group,
};
use crate::model::{CaseResult, Outcome};
use crate::process::interrupt;
use crate::report::{Page, Tone, evidence};
use crate::resolve::{self, Goal};

use crate::terminal::Console;
use crate::text::units::{millis, size};
use crate::text::{Blob, clean, show_path};

pub const OPTIONS: OptionSet = OptionSet::AllExcept(&[
    RUN_ONLY,
    STRESS_ONLY,
    REPORT_FILES,
    FILTERS,
    FILE_PATTERNS,
    PROBLEM,
    CHECKING,
    DIAGNOSIS,
    group![suite.engine, suite.against, suite.validator, suite.raw],
    group![run.shard, run.jobs, run.verbose, run.side_by_side],
]);

#[derive(Args)]
pub struct Arguments {
    /// Run this source file, executable or command. [default: the only program here]
    #[arg(value_name = "SOLVER")]
    program: Option<String>,
    /// Read the input from this file. [default: stdin]
    input: Option<PathBuf>,
    #[command(flatten)]
    options: SharedOptions,
}

pub fn main(args: &Arguments) -> Result<Outcome> {
    let mut project = Project::load(&args.options, &[])?;
    let console = Console::new(&project.options, true);
    interrupt::catch()?;
    let mut input = args.input.clone();
    match &args.program {
        // The only word is the input.
        Some(word)
            if input.is_none()
                && (project.flags.solver.is_some() || crate::suite::is_input_name(word)) =>
        {
            input = Some(word.into())
        }
        Some(word) => project.flags.solver = Some(word.clone().into()),
        None => {}
    }
    let input = input.as_deref().map(read_input).transpose()?;
    let selection = project.select(Goal::Try, &console)?;
    let spec = selection.suites[0].settings.solver.clone();
    let spec =
        spec.context("there is nothing to try; name a source, as in: harness try main.cpp")?;
    let judge = project.judge(&selection)?;
    let suite = &selection.suites[0];
    check_sandbox(&judge, &console, true)?;
    let build = judge.build_solver(&spec, suite)?;
    let runnable = match &build.outcome {
        Ok(runnable) => runnable,
        Err(error) => {
            console.show(&evidence::of_compile_error(&error.message, &error.log));
            return Ok(Outcome::Failed);
        }
    };
    let is_typed = io::stdin().is_terminal();
    let named = &runnable.named_files;
    let wants_file = suite.settings.input_file().is_some()
        || !named.inputs.is_empty() && (named.is_needed || !is_typed);
    let input = match input {
        Some(input) => Some(input),
        None if wants_file && is_typed => {
            let own = resolve::input_opened_by(&build.plan.path, ".".as_ref(), &project.languages);
            let own = own.with_context(|| {
                format!(
                    "{} reads a file, so give one: harness try SOLVER INPUT",
                    build.info.name
                )
            })?;
            Some(read_input(&own)?)
        }
        None if wants_file => Some(whole_stdin()?),
        None => None,
    };
    if input.is_none() && is_typed {
        console.note("type the input; Ctrl-D ends it");
    }
    let mut stdout = LiveStream::new(io::stdout());
    let mut stderr = LiveStream::new(io::stderr());
    let result = crate::judge::run_live(
        &judge,
        &build,
        runnable,
        suite,
        input,
        [&mut stdout, &mut stderr],
    )?;
    if let Some(warning) = judge.by_name.warning() {
        console.warn(&warning);
    }
    if !project.options.quiet || result.verdict.is_bad() {
        let is_mid_line = stdout.is_mid_line || stderr.is_mid_line;
        console.show(&ending(&result, is_mid_line));
    }
    Ok(result.verdict.outcome())
}

/// How the run ended, and what it used.
fn ending(result: &CaseResult, is_mid_line: bool) -> Page {
    let mut page = Page::default();
    if is_mid_line {
        page.gap();
    }
    if result.verdict.is_bad() {
        page.line(Tone::Bad, format!("{} ", result.verdict));
        page.put(Tone::Plain, format!("{}; ", result.message));
    } else {
        page.line(Tone::Faint, "ended well; ");
    }
    let cpu = millis(result.cpu_ms.unwrap_or(0.0));
    let memory = size(result.memory_kib.unwrap_or(0) << 10);
    page.put(Tone::Faint, format!("{cpu}, {memory}"));
    page
}

fn read_input(path: &Path) -> Result<Blob> {
    let read = Blob::open(path).and_then(clean);
    let (input, _) = read.with_context(|| format!("can't read {}", show_path(path)))?;
    Ok(input)
}

fn whole_stdin() -> io::Result<Blob> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes.into())
}

/// One of our streams. Nothing waits in it, and a terminal gets no escape codes.
struct LiveStream<W: anstream::stream::RawStream> {
    stream: anstream::AutoStream<W>,
    is_mid_line: bool,
}

impl<W: anstream::stream::RawStream + anstream::stream::AsLockedWrite> LiveStream<W> {
    fn new(stream: W) -> Self {
        let stream = match stream.is_terminal() {
            true => anstream::AutoStream::never(stream),
            false => anstream::AutoStream::always_ansi(stream),
        };
        Self {
            stream,
            is_mid_line: false,
        }
    }
}

impl<W: anstream::stream::RawStream + anstream::stream::AsLockedWrite> Write for LiveStream<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_mid_line = bytes.last().map_or(self.is_mid_line, |last| *last != b'\n');
        match self.stream.write_all(bytes).and_then(|()| self.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            _ => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
