//! Python. One script, `watch.py`, checks its indices, samples it and runs its edits.

use super::Support;
use super::call::Call;
use super::crash::{BY_ZERO, Checks, Explanation, NO_MEMORY, PAST_RECURSION_LIMIT, Trace};
use super::loops::Loop;
use super::patch::{Instrument, Outline, Patch};
use super::read_code;
use super::signature::Method;
use crate::text::tokens::Comments;
use crate::text::tokens::Token;

const WATCHER: &str = "harness-watch.py";
/// A `for` over one of these may never end.
const ENDLESS_ITERATORS: &[&str] = &["count(", "cycle(", "iter(", "repeat("];

#[rustfmt::skip]
const CAUSES: &[Explanation] = &[
    (r"^IndexError: pop from (?:an )?empty (\w+)", "it pops from an empty $1"),
    (r"^IndexError: .*out of range", "an index is out of range"),
    (r"^KeyError: (.+)", "the key $1 is not there"),
    (r"^ZeroDivisionError", BY_ZERO),
    (r"^RecursionError", PAST_RECURSION_LIMIT),
    (r"^EOFError", "it reads a line after the end of the input"),
    (r"^ValueError: invalid literal for int\(\) with base 10: b?'(?:\\n)?'$", "it reads a number from an empty line, or after the end of the input"),
    (r"^ValueError: invalid literal for int\(\) with base 10: (.+)", "it takes $1 for a whole number"),
    (r"^ValueError: not enough values to unpack \(expected (\d+), got (\d+)\)", "it has $1 names for $2 values"),
    (r"^ValueError: too many values to unpack \(expected (\d+)", "it has $1 names for more values than that"),
    (r"^NameError: name '(\w+)' is not defined", "nothing is named $1 at this point"),
    (r"^MemoryError|OutOfMemoryError", NO_MEMORY),
];

/// The support for Python.
pub struct Python;

impl Support for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn imports(&self, tokens: &[Token]) -> Vec<String> {
        let mut names = Vec::new();
        for (at, _) in tokens
            .iter()
            .enumerate()
            .filter(|(_, it)| it.text == "import")
        {
            // In `from a.b import c, d`, each of the four may be a file.
            let before = &tokens[at.saturating_sub(12)..at];
            if let Some(from) = before.iter().rposition(|token| token.text == "from")
                && dotted_names(&before[from + 1..]).last() == before.last().map(|it| &it.text)
            {
                names.extend(dotted_names(&before[from + 1..]));
            }
            names.extend(dotted_names(&tokens[at + 1..]));
        }
        names.into_iter().map(Into::into).collect()
    }

    fn acts(&self, code: &str, tokens: &[Token]) -> Option<bool> {
        let own = read_code::declared_at_top(tokens, &["def", "class"]);
        let io = ["print", "input", "write", "read", "readline", "readlines"];
        let starts: Vec<_> = read_code::top_level(tokens)
            .filter(|(_, token)| read_code::indent(code, token) == Some(""))
            .map(|(at, _)| at)
            .chain([tokens.len()])
            .collect();
        let is_definition =
            |start: usize| ["def", "class", "async", "@"].contains(&tokens[start].text);
        let statements = starts.windows(2).filter(|span| !is_definition(span[0]));
        // Then even `Thread(target=main)` or `status = main()` may be what starts it.
        let has_io = (0..tokens.len()).any(|at| read_code::is_call(tokens, at, &io));
        Some(statements.flat_map(|span| span[0]..span[1]).any(|at| {
            read_code::is_call(tokens, at, &io)
                || has_io && own.contains(&tokens[at].text)
                || read_code::is_call(tokens, at, &own)
                    && read_code::indent(code, &tokens[at]).is_some()
        }))
    }

    fn is_unit_test(&self, code: &str, tokens: &[Token]) -> bool {
        let is_framework = |name: &String| ["unittest", "pytest"].contains(&name.as_str());
        let functions = read_code::declared_at_top(tokens, &["def"]);
        self.imports(tokens).iter().any(is_framework)
            || functions.iter().any(|name| name.starts_with("test_"))
                && self.acts(code, tokens) == Some(false)
                && !code.contains("__main__")
    }

    fn extension(&self) -> &'static str {
        "py"
    }

    fn comments(&self) -> Comments {
        Comments::Hash
    }

    fn methods(&self, code: &str, tokens: &[Token]) -> Vec<Method> {
        super::python_methods::methods(code, tokens)
    }

    fn site_only_feature(&self, call: &Call, code: &str) -> Option<&'static str> {
        // The driver knows Python 2 by the same signs.
        if !code.contains("(object):") || !code.contains(":rtype") || code.contains(") ->") {
            return None;
        }
        let is_own = |name| {
            call.words
                .windows(2)
                .any(|pair| pair[0] == "def" && pair[1] == name)
        };
        call.words
            .windows(2)
            .find_map(|pair| match (&*pair[0], &*pair[1]) {
                ("print", next) if next != "(" => Some("Python 2's print statement"),
                ("cmp", "=") => Some("Python 2's cmp"),
                ("cmp", "(") if !is_own("cmp") => Some("Python 2's cmp"),
                (".", "has_key") => Some("Python 2's has_key"),
                _ => None,
            })
    }

    fn function_driver(&self, call: &Call, _program: &Outline) -> Option<Patch> {
        let driver = call.fill_in(include_str!("python/call.py"));
        Some(Patch {
            wrapper: vec!["-c".into(), driver],
            ..Patch::default()
        })
    }

    fn warm_words(&self, run: &[String]) -> Vec<&'static str> {
        match run {
            // The server would take an option of Python's for the script.
            [python, script, ..]
                if python.contains("python") && (script == "-c" || !script.starts_with('-')) =>
            {
                vec!["-c", include_str!("python/warm.py")]
            }
            _ => Vec::new(),
        }
    }

    fn instrument(&self, instrument: Instrument, _program: &Outline) -> Option<Patch> {
        Some(match instrument {
            Instrument::Checks => watched("check"),
            Instrument::Sampler { .. } => watched("sample"),
        })
    }

    fn checks(&self) -> Option<Checks> {
        Some(Checks::Indices)
    }

    fn read_trace<'a>(&self, lines: &[&'a str]) -> Option<Trace<'a>> {
        let is_heading = |line: &&str| line.ends_with("Traceback (most recent call last):");
        let trace = &lines[lines.iter().rposition(is_heading)? + 1..];
        let end = trace.iter().position(|line| !line.starts_with(' '))?;
        let mut calls = Vec::new();
        for &line in &trace[..end] {
            if line.starts_with("  File ") {
                calls.push(line);
            } else if line.starts_with("  [Previous line repeated") {
                calls.extend(calls.last().copied());
            }
        }
        calls.reverse();
        Some(Trace {
            error: trace[end],
            calls,
        })
    }

    fn reports_dead_thread(&self, stderr: &str) -> bool {
        stderr.contains("Exception in thread")
    }

    fn omits_index(&self, error: &str) -> bool {
        error.starts_with("IndexError") && error.ends_with("range")
    }

    fn explanations(&self) -> &'static [Explanation] {
        CAUSES
    }

    fn library_paths(&self) -> &'static [&'static str] {
        &["/lib/python", "/lib/pypy", "site-packages"]
    }

    fn loops(&self, code: &str) -> Vec<Loop> {
        let mut lines = Vec::new();
        for (number, line) in (1..).zip(code.lines()) {
            let text = line.trim();
            if !text.is_empty() && !text.starts_with('#') {
                let indent = line.len() - line.trim_start().len();
                lines.push(CodeLine {
                    number,
                    indent,
                    text,
                });
            }
        }
        (0..lines.len())
            .filter_map(|nth| loop_at(&lines[nth], &lines[nth + 1..]))
            .collect()
    }

    fn edit_runner(&self) -> Option<Patch> {
        Some(watched("edit"))
    }
}

/// Runs the program under `watch.py`, in one of that script's modes.
fn watched(mode: &str) -> Patch {
    Patch {
        wrapper: vec![WATCHER.into(), mode.into()],
        run_file: Some((WATCHER, include_str!("python/watch.py"))),
        ..Patch::default()
    }
}

/// A line that is neither blank nor a comment.
struct CodeLine<'a> {
    number: u32,
    indent: usize,
    text: &'a str,
}

/// The loop that `heading` starts, if it starts one.
fn loop_at(heading: &CodeLine, following: &[CodeLine]) -> Option<Loop> {
    let keyword = heading.text.split([' ', '(']).next()?;
    if keyword != "for" && keyword != "while" {
        return None;
    }
    let length = following
        .iter()
        .take_while(|line| line.indent > heading.indent)
        .count();
    let body = &following[..length];
    let iterated = match heading.text.split_once(" in ") {
        Some((_, iterated)) => iterated.trim_end_matches(':'),
        None => "",
    };
    let changes = [format!("{iterated}."), format!("{iterated} +=")];
    let may_grow = body
        .iter()
        .any(|line| changes.iter().any(|change| line.text.contains(change)));
    let is_endless = ENDLESS_ITERATORS.iter().any(|name| iterated.contains(name));
    Some(Loop {
        lines: heading.number..=body.last().unwrap_or(heading).number,
        is_counted: keyword == "for" && !may_grow && !is_endless,
    })
}

/// The names in a list such as `a.b as c, d` at the start of `tokens`, without those after `as`.
fn dotted_names<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut before = ",";
    for token in tokens {
        let is_word = token.kind == crate::text::tokens::Kind::Word;
        match (before, token.text) {
            ("as", _) | (_, "as" | "." | ",") | (",", "(") => {}
            ("." | "," | "(", name) if is_word => names.push(name),
            _ => break,
        }
        before = token.text;
    }
    names
}
