//! The changes that turn a solver into another program: one that calls its function, checks its
//! indices, or samples its calls. A language describes the change, and `build/` makes it.

use std::path::{Path, PathBuf};

use crate::config::Language;

/// The file that an instrument writes, in the solver's folder.
pub const NOTES: &str = "harness-notes.txt";
/// The file that tells a patched solver which edit to run, in the solver's folder.
pub const EDIT: &str = "harness-edit.txt";
/// With this file beside it, a solver that runs edits also notes each line that runs.
pub const TRACE: &str = "harness-trace.txt";

/// Code that makes a solver tell where it goes wrong, or where its time goes.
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

/// What a language may need to know of a program in order to patch it.
pub struct Outline<'a> {
    /// The source that the program starts in, as the compiler sees it.
    pub main: &'a Path,
    /// What `{class}` stands for.
    pub class: &'a str,
    pub sources: Vec<&'a [u8]>,
    /// The sources have a `main` of their own.
    pub has_entry: bool,
}

/// A source of ours, for the compiler's folder.
pub struct AddedSource {
    pub name: PathBuf,
    pub text: String,
    /// Given to the compiler, not merely included.
    pub listed: bool,
}

/// A change to a program's sources and commands. The default changes nothing.
#[derive(Default)]
pub struct Patch {
    pub source: Option<AddedSource>,
    /// C++ code to put before the main source, whose lines keep their numbers.
    pub before_main: Option<String>,
    /// Code to put at the start of the main source's first line.
    pub on_first_line: Option<&'static str>,
    /// Text to put after the main source.
    pub after_main: String,
    /// The class to start in place of the program's own.
    pub class: Option<&'static str>,
    /// Drops the options that strip the executable or link it statically.
    pub needs_symbols: bool,
    pub compile_options: Vec<&'static str>,
    pub env: &'static [&'static str],
    /// Goes right after the runtime's name in `run`.
    pub runtime_option: Option<&'static str>,
    /// Words that go before the script in `run`, so that the runtime starts our code first.
    pub wrapper: Vec<String>,
    /// The name and the text of a file for the folder that the program runs in.
    pub run_file: Option<(&'static str, &'static str)>,
}

impl Patch {
    /// Changes the commands of `language`.
    pub fn apply_to(&self, language: &mut Language) {
        let Language {
            compile,
            run,
            env,
            prefers_static,
            ..
        } = language;
        if self.needs_symbols {
            compile.retain(|word| word != "-s" && word != "-static");
            *prefers_static = false;
        }
        compile.extend(self.compile_options.iter().map(|&word| word.into()));
        env.extend(self.env.iter().map(|&pair| pair.into()));
        if let Some(option) = self.runtime_option {
            run.insert(1, option.into());
        }
        // After `-c` comes a script too: a function's driver, from an earlier patch.
        let script = run
            .iter()
            .position(|word| word == "-c" || word == "{source}");
        let at = script.unwrap_or(run.len());
        run.splice(at..at, self.wrapper.iter().cloned());
    }
}
