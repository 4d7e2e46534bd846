//! C++: many edits in one compilation. The rest is shared with C.

use super::read_code;
use crate::text::tokens::Token;
use std::fmt::Write;

use super::call::{Call, Style};
use super::crash::{Checks, Explanation};
use super::patch::{Instrument, Outline, Patch};
use super::signature::{Method, typed_methods};
use super::{Support, c_family, cpp_driver};
use crate::text::tokens::{self, Comments};

/// Our `bits/stdc++.h`, for a compiler that has none.
pub const BITS_STDCPP: &str = include_str!("cpp/stdc++.h");
/// The `main` of combined edits. It comes before the copies, whose macros may redefine anything.
const CHOOSER: &str = r#"#include <stdio.h>
signed harness_copy(signed);
int main() {
    int nth = 0;
    FILE *file = fopen("harness-edit.txt", "r");
    return file && fscanf(file, "%d", &nth) == 1 ? harness_copy(nth) : 1;
}
"#;

/// The support for C++.
pub struct Cpp;

impl Support for Cpp {
    fn name(&self) -> &'static str {
        "cpp"
    }

    fn imports(&self, tokens: &[Token]) -> Vec<String> {
        read_code::c_includes(tokens, false)
    }

    fn modules_used(&self, tokens: &[Token]) -> Vec<String> {
        read_code::c_includes(tokens, true)
    }

    fn definitions<'a>(&self, code: &str, tokens: &[Token<'a>]) -> Vec<&'a str> {
        read_code::c_definitions(code, tokens)
    }

    fn is_unit_test(&self, code: &str, _tokens: &[Token]) -> bool {
        let headers = ["gtest/gtest.h", "doctest.h", "catch.hpp", "catch2/"];
        headers.iter().any(|header| code.contains(header))
    }

    fn extension(&self) -> &'static str {
        "cpp"
    }

    fn methods(&self, code: &str, tokens: &[Token]) -> Vec<Method> {
        typed_methods(code, &read_code::without_directives(code, tokens))
    }

    fn declares_types(&self) -> bool {
        true
    }

    fn unfit_type<'a>(&self, kind: &'a str, style: Style) -> Option<&'a str> {
        cpp_driver::unfit_type(kind, style)
    }

    fn function_driver(&self, call: &Call, program: &Outline) -> Option<Patch> {
        Some(cpp_driver::driver(call, program))
    }

    fn instrument(&self, instrument: Instrument, program: &Outline) -> Option<Patch> {
        let mut patch = c_family::instrument(instrument);
        let reads = |source: &&[u8]| memchr::memmem::find(source, b"cin").is_some();
        // Apple's linker has no such option.
        if instrument == Instrument::Checks
            && cfg!(target_os = "linux")
            && program.sources[..1].iter().any(reads)
        {
            patch.after_main = format!("\n\n{}", include_str!("cpp/read.h"));
            patch.compile_options.push("-Wl,--wrap=_ZNSirsERi");
        }
        Some(patch)
    }

    fn checks(&self) -> Option<Checks> {
        Some(Checks::Sanitizers)
    }

    fn traces_lack_of_memory(&self) -> bool {
        false
    }

    fn explanations(&self) -> &'static [Explanation] {
        c_family::CAUSES
    }

    fn library_paths(&self) -> &'static [&'static str] {
        c_family::LIBRARY_PATHS
    }

    fn can_combine_edits(&self) -> bool {
        true
    }

    /// Each text gets a namespace, so that the headers are read once.
    fn combine_edits(&self, texts: &[(usize, &str)]) -> Option<String> {
        let mut includes = String::new();
        let mut copies = String::new();
        let mut calls = String::new();
        for &(nth, text) in texts {
            let (code, takes_arguments) = with_return(text)?;
            let (own_includes, body) = split_includes(&code);
            // No edit touches an include, so all the texts have the same.
            includes = own_includes;
            _ = writeln!(
                copies,
                "namespace harness_{nth} {{\n#line 1 \"copy-{nth}\"\n{body}}}"
            );
            let arguments = if takes_arguments { "0, 0" } else { "" };
            _ = writeln!(
                calls,
                "if (nth == {nth}) return harness_{nth}::main({arguments});"
            );
        }
        Some(format!(
            "{includes}{CHOOSER}{copies}#line 1 \"calls\"\nsigned harness_copy(signed nth) {{\n{calls}return 1;\n}}\n"
        ))
    }
}

/// The `#include` lines that are under no `#if`, and all the other lines.
fn split_includes(code: &str) -> (String, String) {
    let mut includes = String::new();
    let mut rest = String::new();
    let mut open_conditions = 0;
    for line in code.lines() {
        let directive = line
            .trim_start()
            .strip_prefix('#')
            .unwrap_or_default()
            .trim_start();
        if directive.starts_with("if") {
            open_conditions += 1;
        } else if directive.starts_with("endif") {
            open_conditions -= 1;
        }
        let is_include = open_conditions == 0 && directive.starts_with("include");
        let part = if is_include { &mut includes } else { &mut rest };
        _ = writeln!(part, "{line}");
    }
    (includes, rest)
}

/// In a namespace, `main` no longer returns 0 by itself. Also gives whether it takes arguments.
fn with_return(code: &str) -> Option<(String, bool)> {
    let tokens = tokens::of(code, Comments::Slashes);
    let main = tokens
        .windows(2)
        .rposition(|pair| (pair[0].text, pair[1].text) == ("main", "("))?;
    let body = tokens::partner(&tokens, main + 1)? + 1;
    let (before, after) = code.split_at(tokens[tokens::partner(&tokens, body)?].at);
    Some((format!("{before};return 0;{after}"), body > main + 4))
}
