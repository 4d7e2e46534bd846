//! `harness try`.

use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::project::{Project, SharedOptions, check_sandbox};
use crate::model::Outcome;
use crate::process::interrupt;
use crate::report::{Page, Tone, evidence};
use crate::resolve::{self, Goal};

use crate::terminal::Console;
use crate::text::units::{millis, size};
use crate::text::{Blob, clean, show_path};

#[derive(Args)]
pub struct Arguments {
    /// What to run, given as for --solver [default: the lone source here]
    #[arg(value_name = "SOLVER")]
    program: Option<String>,
    /// [default: stdin]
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
    let read = |path: PathBuf| {
        Blob::open(&path)
            .and_then(clean)
            .with_context(|| format!("can't read {}", show_path(&path)))
    };
    let input = input.map(read).transpose()?.map(|(input, _)| input);
    let collection = project.select(Goal::Try, &console)?;
    let spec = collection.suites[0].settings.solver.clone();
    let spec =
        spec.context("there is nothing to try; name a source, as in: harness try main.cpp")?;
    let (judge, suite) = (project.judge(&collection)?, &collection.suites[0]);
    check_sandbox(&judge, &console, true)?;
    let build = judge.build_solver(&spec, suite)?;
    let runnable = match &build.outcome {
        Ok(runnable) => runnable,
        Err(error) => {
            console.show(&evidence::of_compile_error(&error.message, &error.log));
            return Ok(Outcome::Failed);
        }
    };
    let named = &runnable.named_files;
    let wants_file = suite.settings.input_file().is_some()
        || !named.inputs.is_empty() && (named.is_needed || !io::stdin().is_terminal());
    let input = match input {
        Some(input) => Some(input),
        None if wants_file && io::stdin().is_terminal() => {
            let own = resolve::input_opened_by(&build.plan.path, ".".as_ref(), &project.languages);
            let own = own.with_context(|| {
                format!(
                    "{} reads a file, so give one: harness try SOLVER INPUT",
                    build.info.name
                )
            })?;
            Some(read(own)?.0)
        }
        None if wants_file => Some(whole_stdin()?),
        None => None,
    };
    if input.is_none() && io::stdin().is_terminal() {
        console.note("type the input; Ctrl-D ends it");
    }
    let (mut stdout, mut stderr) = (Shown::new(io::stdout()), Shown::new(io::stderr()));
    let result = crate::judge::run_live(
        &judge,
        &build,
        runnable,
        suite,
        input,
        [&mut stdout, &mut stderr],
    )?;
    judge
        .by_name
        .warning()
        .inspect(|warning| console.warn(warning));
    let mut page = Page::default();
    if stdout.is_mid_line || stderr.is_mid_line {
        page.gap();
    }
    match result.verdict.is_bad() {
        true => page
            .line(Tone::Bad, format!("{} ", result.verdict))
            .put(Tone::Plain, format!("{}; ", result.message)),
        false => page.line(Tone::Faint, "ended well; "),
    };
    let (cpu, memory) = (
        result.cpu_ms.unwrap_or(0.0),
        result.memory_kib.unwrap_or(0) << 10,
    );
    if !project.options.quiet || result.verdict.is_bad() {
        console.show(page.put(Tone::Faint, format!("{}, {}", millis(cpu), size(memory))));
    }
    Ok(result.verdict.outcome())
}

fn whole_stdin() -> io::Result<Blob> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes.into())
}

/// One of our streams. Nothing waits in it, and a terminal gets no escape codes.
struct Shown<W: anstream::stream::RawStream> {
    stream: anstream::AutoStream<W>,
    is_mid_line: bool,
}

impl<W: anstream::stream::RawStream + anstream::stream::AsLockedWrite> Shown<W> {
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

impl<W: anstream::stream::RawStream + anstream::stream::AsLockedWrite> Write for Shown<W> {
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
