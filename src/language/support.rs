//! The questions that the rest of the program may ask about a language.

use super::call::{Call, Style};
use super::crash::{Checks, Explanation, Trace};
use super::loops::{self, Headings, Loop};
use super::patch::{Instrument, Outline, Patch};
use super::read_code;
use super::signature::Method;
use crate::text::tokens::Comments;
use crate::text::tokens::Token;

/// What a compiler wants a source file to be called.
pub struct SourceName {
    pub stem: String,
    /// What `{class}` stands for, if the program starts in this file.
    pub class: Option<String>,
}

/// How to find the folder of a tool that can't answer `locate` in the usual form.
pub struct Locator {
    /// The tool to ask, which lies in the same folder.
    pub asked: &'static str,
    /// Turns its answer into the usual form.
    pub read: fn(&str) -> Option<String>,
}

/// One language's special knowledge. Each default is right for a language that we know nothing of.
pub trait Support: Sync {
    /// The name of its table in `languages.toml`.
    fn name(&self) -> &'static str;

    /// The stems of the sources that this code imports or includes.
    fn imports(&self, tokens: &[Token]) -> Vec<String> {
        let keywords = ["import", "require", "require_relative", "source"];
        let names = read_code::strings_after(tokens, &keywords);
        names.into_iter().filter_map(read_code::stem_in).collect()
    }

    /// The stems of the other sources that must be compiled with this code, even if they have a `main` of their own.
    fn modules_used(&self, _tokens: &[Token]) -> Vec<String> {
        Vec::new()
    }

    /// The names that this code offers to other files without an import.
    fn definitions<'a>(&self, _code: &str, _tokens: &[Token<'a>]) -> Vec<&'a str> {
        Vec::new()
    }

    /// Whether a script reads, prints or calls its own functions when it is loaded. `None` if we can't tell.
    fn acts(&self, _code: &str, _tokens: &[Token]) -> Option<bool> {
        None
    }

    /// Whether this code is written for a test framework.
    fn is_unit_test(&self, _code: &str, _tokens: &[Token]) -> bool {
        false
    }

    /// The usual extension of its sources.
    fn extension(&self) -> &'static str;

    /// False for a language that a user added. We do not look for the line at fault in those.
    fn is_built_in(&self) -> bool {
        true
    }

    /// How its comments are written.
    fn comments(&self) -> Comments {
        Comments::Slashes
    }

    // Compiling.

    /// The usual stem of a program's only source.
    fn main_stem(&self) -> &'static str {
        "main"
    }

    /// Whether a source must be converted to UTF-8 for the compiler.
    fn needs_utf8(&self) -> bool {
        false
    }

    /// The name that the compiler needs for a source whose own stem is `stem`.
    fn name_source(&self, stem: &str, _code: &[u8]) -> SourceName {
        SourceName {
            stem: stem.into(),
            class: None,
        }
    }

    /// How to locate `tool`, if it is one of this language's and needs special treatment.
    fn locator(&self, _tool: &str) -> Option<Locator> {
        None
    }

    /// Whether a source may belong to a Cargo package.
    fn uses_cargo(&self) -> bool {
        false
    }

    /// Makes a program of a function. The driver reads one JSON value a line, calls the function, and
    /// prints what that returns as JSON. All that the function prints goes to stderr.
    fn function_driver(&self, _call: &Call, _program: &Outline) -> Option<Patch> {
        None
    }

    /// The functions and the methods that a driver could call.
    fn methods(&self, _code: &str, _tokens: &[Token]) -> Vec<Method> {
        Vec::new()
    }

    /// Whether a parameter's type binds, so that a driver must be able to make it.
    fn declares_types(&self) -> bool {
        false
    }

    /// A word in the type `kind` that this language's driver can't handle.
    fn unfit_type<'a>(&self, _kind: &'a str, _style: Style) -> Option<&'a str> {
        None
    }

    /// Something in `code` that LeetCode provides, and our driver does not.
    fn site_only_feature(&self, _call: &Call, _code: &str) -> Option<&'static str> {
        None
    }

    /// The words that make the runtime in the command `run` a server for warm starts.
    fn warm_words(&self, _run: &[String]) -> Vec<&'static str> {
        Vec::new()
    }

    // Finding the line at fault.

    /// Whether its runtime takes tenths of a second to start.
    fn starts_slowly(&self) -> bool {
        false
    }

    /// Adds `instrument` to a program, if the language has such an instrument.
    fn instrument(&self, _instrument: Instrument, _program: &Outline) -> Option<Patch> {
        None
    }

    /// How its [`Instrument::Checks`] reports, if it has that instrument.
    fn checks(&self) -> Option<Checks> {
        None
    }

    /// Finds the trace of a crash among the lines of stderr.
    fn read_trace<'a>(&self, _lines: &[&'a str]) -> Option<Trace<'a>> {
        None
    }

    /// Whether a program that runs out of memory may print a trace.
    fn traces_lack_of_memory(&self) -> bool {
        true
    }

    /// Whether `stderr` says that a thread died, which can leave the exit code at 0.
    fn reports_dead_thread(&self, _stderr: &str) -> bool {
        false
    }

    /// Whether `error` is about an index, and does not say which. [`Checks::Indices`] can.
    fn omits_index(&self, _error: &str) -> bool {
        false
    }

    /// Its errors in plain words. The first pattern that is found decides.
    fn explanations(&self) -> &'static [Explanation] {
        &[]
    }

    /// A line of a trace that holds one of these is about a library, whatever its file is called.
    fn library_paths(&self) -> &'static [&'static str] {
        &[]
    }

    /// The loops in a source.
    fn loops(&self, code: &str) -> Vec<Loop> {
        loops::by_brackets(code, Headings::InParentheses)
    }

    // Trying edits.

    /// Makes a program run the text of the file `EDIT` in place of its main source.
    /// A language that is interpreted can't be edited without this.
    fn edit_runner(&self) -> Option<Patch> {
        None
    }

    /// Whether [`Self::combine_edits`] is worth trying.
    fn can_combine_edits(&self) -> bool {
        false
    }

    /// One source that holds several numbered texts of a program, and runs the one whose number is in
    /// the file `EDIT`. A compiler's message about text 3 must start with `copy-3:`.
    fn combine_edits(&self, _texts: &[(usize, &str)]) -> Option<String> {
        None
    }
}
