//! Prints pages, and keeps them clear of the progress bar.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use anstream::ColorChoice;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::config::{Color, RunOptions};
use crate::model::{Report, Run};
use crate::report::{Listing, Page, Tone, Verbosity, github, summary};

pub struct Console {
    /// A report has taken stdout.
    results_to_stderr: bool,
    pub verbosity: Verbosity,
    /// The width for a side-by-side diff, if one was asked for.
    pub columns: Option<usize>,
    bar: ProgressBar,
    ticker: Once,
    /// Where no bar can be drawn: the long work in hand, and when a line last told of it.
    long_work: Mutex<Option<(&'static str, Instant)>>,
}

/// How often a log hears of long work.
const BETWEEN_LINES: Duration = Duration::from_secs(10);

impl Default for Console {
    fn default() -> Self {
        Self {
            results_to_stderr: false,
            verbosity: Verbosity::Normal,
            columns: None,
            long_work: Mutex::default(),
            bar: ProgressBar::hidden(),
            ticker: Once::new(),
        }
    }
}

pub fn on_github() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

pub fn set_color(color: Option<Color>) {
    match color.unwrap_or_default() {
        Color::Auto => ColorChoice::Auto,
        Color::Always => ColorChoice::Always,
        Color::Never => ColorChoice::Never,
    }
    .write_global();
}

/// A closed pipe is the reader's choice, and the run goes on to its true exit code.
fn emit(text: &str, to_stderr: bool) -> io::Result<()> {
    let written = match to_stderr {
        true => io::stderr().lock().write_all(text.as_bytes()),
        false => io::stdout().lock().write_all(text.as_bytes()),
    };
    written.or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(error)
        }
    })
}

fn print(page: &Page, to_stderr: bool) {
    let choice = if to_stderr {
        anstream::AutoStream::choice(&io::stderr())
    } else {
        anstream::AutoStream::choice(&io::stdout())
    };
    let text = if choice == ColorChoice::Never {
        page.plain()
    } else {
        page.ansi()
    };
    _ = emit(
        &if on_github() {
            github::defuse(&text)
        } else {
            text
        },
        to_stderr,
    );
}

fn labelled(tone: Tone, label: &str, message: &str) -> Page {
    let (mut page, mut lines) = (Page::of(tone, format!("{label}: ")), message.lines());
    page.put(Tone::Plain, lines.next().unwrap_or_default());
    lines.for_each(|line| _ = page.line(Tone::Plain, line));
    page
}

/// Prints our own `log::debug!` lines, for `--debug`.
struct DebugLog;

impl log::Log for DebugLog {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let line = record.args().to_string();
            print(&labelled(Tone::Faint, "debug", &line), true);
        }
    }

    fn flush(&self) {}
}

pub fn print_error(error: &anyhow::Error) {
    print(&labelled(Tone::Bad, "error", &format!("{error:#}")), true);
}

impl Console {
    pub fn new(options: &RunOptions, results_to_stderr: bool) -> Self {
        set_color(options.color);
        if options.debug && log::set_logger(&DebugLog).is_ok() {
            log::set_max_level(log::LevelFilter::Debug);
        }
        let verbosity = if options.quiet {
            Verbosity::Quiet
        } else if options.verbose {
            Verbosity::Verbose
        } else {
            Verbosity::Normal
        };
        let width = || {
            let measured = terminal_size::terminal_size().map(|(width, _)| width.0.into());
            std::env::var("COLUMNS")
                .ok()
                .and_then(|columns| columns.parse().ok())
                .or(measured)
                .unwrap_or(120)
        };
        Self {
            results_to_stderr,
            verbosity,
            columns: options.side_by_side.then(width),
            long_work: Mutex::default(),
            bar: ProgressBar::hidden(),
            ticker: Once::new(),
        }
    }

    pub fn show(&self, page: &Page) {
        if !page.is_empty() {
            self.bar.suspend(|| print(page, self.results_to_stderr));
        }
    }

    pub fn say(&self, line: impl Into<String>) {
        self.show(&Page::of(Tone::Plain, line));
    }

    /// Text of our own making that is the command's whole product, so that losing it is an error.
    pub fn raw(&self, text: &str) -> Result<()> {
        emit(text, self.results_to_stderr).context("can't write the output")
    }

    pub fn note(&self, message: &str) {
        self.bar
            .suspend(|| print(&labelled(Tone::Strong, "note", message), true));
    }

    pub fn warn(&self, warning: &str) {
        self.bar
            .suspend(|| print(&labelled(Tone::Warning, "warning", warning), true));
    }

    pub fn warn_all(&self, warnings: &[String]) {
        warnings.iter().for_each(|warning| self.warn(warning));
    }

    /// Lists a finished run's cases, and sums them up.
    pub fn show_run(&self, report: &Report, run: &Run, verbosity: Verbosity) {
        let mut listing = Listing::new(
            run.cases.iter().map(|case| case.id.as_str()),
            verbosity,
            self.columns,
        );
        run.cases
            .iter()
            .for_each(|case| self.show(&listing.add(case)));
        self.show(&listing.finish());
        self.show(Page::default().gap().append(2, summary::page(report, run)));
    }

    /// Shows a bar, on a terminal, until [`Self::end_progress`].
    pub fn begin_progress(&self, doing: &'static str, pieces: usize) {
        self.begin_bar(
            doing,
            pieces,
            "  {msg} [{bar:30}] {pos}/{len}, about {eta} left",
        );
    }

    /// As [`Self::begin_progress`], for work whose length can't be known.
    pub fn begin_search(&self, doing: &'static str) {
        self.begin_bar(doing, 0, "  {msg}, {elapsed} so far");
    }

    fn begin_bar(&self, doing: &'static str, pieces: usize, template: &str) {
        *self.long_work() = None;
        if !io::stderr().is_terminal() || self.verbosity == Verbosity::Quiet {
            return;
        }
        let style = ProgressStyle::with_template(template).expect("a valid template");
        // A new draw target would not know of the line that the last one drew.
        self.end_progress();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
        self.bar.reset();
        self.bar.set_style(style.progress_chars("=> "));
        self.bar.set_message(doing);
        self.bar.set_length(pieces as u64);
        self.bar.set_draw_target(ProgressDrawTarget::stderr());
        // The crate's own ticker panics where no thread can be started. A bar can do without one.
        self.ticker.call_once(|| {
            let bar = self.bar.downgrade();
            _ = std::thread::Builder::new().spawn(move || {
                while let Some(bar) = bar.upgrade() {
                    bar.tick();
                    drop(bar);
                    std::thread::sleep(Duration::from_millis(200));
                }
            });
        });
    }

    /// As [`Self::begin_progress`], for work that prints nothing by itself. Off a terminal, plain lines stand in for the bar.
    pub fn begin_long_work(&self, doing: &'static str, pieces: usize) {
        self.begin_progress(doing, pieces);
        if io::stderr().is_terminal() || self.verbosity == Verbosity::Quiet {
            return;
        }
        self.bar.reset();
        self.bar.set_length(pieces as u64);
        *self.long_work() = Some((doing, Instant::now()));
        self.note_progress(doing);
    }

    fn long_work(&self) -> MutexGuard<'_, Option<(&'static str, Instant)>> {
        self.long_work
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn note_progress(&self, doing: &str) {
        let all = self.bar.length().unwrap_or_default();
        self.note(&format!("{doing}: {} of {all}", self.bar.position()));
    }

    /// There are so many more pieces of work.
    pub fn expect(&self, pieces: usize) {
        self.bar.inc_length(pieces as u64);
        self.bar.reset_eta();
    }

    pub fn advance(&self) {
        self.bar.inc(1);
        if let Some((doing, told)) = &mut *self.long_work()
            && told.elapsed() >= BETWEEN_LINES
        {
            *told = Instant::now();
            self.note_progress(doing);
        }
    }

    pub fn end_progress(&self) {
        self.bar.finish_and_clear();
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.end_progress();
    }
}
