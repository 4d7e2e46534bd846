//! JavaScript under Node.js: a function's driver, the sampler and stack traces.

use super::Support;
use super::call::Call;
use super::crash::{Explanation, STACK_FULL, Trace};
use super::patch::{Instrument, Outline, Patch};
use super::read_code;
use super::signature::Method;
use crate::text::tokens::Token;

#[rustfmt::skip]
const CAUSES: &[Explanation] = &[
    (r"^TypeError: Cannot read propert.* of undefined \(reading '(.*)'\)", "it takes [$1] of undefined, which is what an index out of range gives"),
    (r"^TypeError: Cannot set propert.* of undefined \(setting '(.*)'\)", "it sets [$1] of undefined, which is what an index out of range gives"),
    (r"^ReferenceError: (\S+) is not defined", "nothing is named $1 at this point"),
    (r"Maximum call stack size", STACK_FULL),
];

/// The support for JavaScript.
pub struct JavaScript;

impl Support for JavaScript {
    fn name(&self) -> &'static str {
        "javascript"
    }

    fn imports(&self, tokens: &[Token]) -> Vec<String> {
        let mut names = read_code::strings_after(tokens, &["require", "import", "from"]);
        // Any other name is a package's.
        names.retain(|name| name.text[1..].starts_with('.'));
        names.into_iter().filter_map(read_code::stem_in).collect()
    }

    fn acts(&self, code: &str, tokens: &[Token]) -> Option<bool> {
        let own = read_code::declared_at_top(tokens, &["function", "const", "let", "var"]);
        let io = ["log", "write", "readFileSync", "createInterface", "on"];
        let has_io = (0..tokens.len()).any(|at| read_code::is_call(tokens, at, &io));
        Some(read_code::top_level(tokens).any(|(at, token)| {
            let is_statement = read_code::indent(code, token).is_some();
            let is_assigned = at > 0 && tokens[at - 1].text == "=";
            read_code::is_call(tokens, at, &io)
                || read_code::is_call(tokens, at, &own) && (is_statement || is_assigned && has_io)
        }))
    }

    fn is_unit_test(&self, code: &str, tokens: &[Token]) -> bool {
        let own = read_code::declared_at_top(tokens, &["function"]);
        read_code::top_level(tokens).any(|(at, token)| {
            read_code::is_call(tokens, at, &["describe", "test", "it"])
                && !own.contains(&token.text)
                && read_code::indent(code, token).is_some()
                && tokens
                    .get(at + 2)
                    .is_some_and(|title| title.string().is_some())
        })
    }

    fn extension(&self) -> &'static str {
        "js"
    }

    fn methods(&self, code: &str, tokens: &[Token]) -> Vec<Method> {
        super::javascript_methods::methods(code, tokens)
    }

    fn site_only_feature(&self, call: &Call, _code: &str) -> Option<&'static str> {
        let libraries = ["MinPriorityQueue", "MaxPriorityQueue", "PriorityQueue"];
        libraries
            .into_iter()
            .find(|name| call.mentions(name) && !call.declares(name))
    }

    fn function_driver(&self, call: &Call, _program: &Outline) -> Option<Patch> {
        let driver = call.fill_in(include_str!("javascript/call.js"));
        Some(Patch {
            wrapper: vec!["-e".into(), driver],
            ..Patch::default()
        })
    }

    fn starts_slowly(&self) -> bool {
        true
    }

    fn instrument(&self, instrument: Instrument, _program: &Outline) -> Option<Patch> {
        match instrument {
            Instrument::Checks => None,
            Instrument::Sampler { .. } => Some(Patch {
                runtime_option: Some("--require=./harness-watch.cjs"),
                run_file: Some(("harness-watch.cjs", include_str!("javascript/watch.js"))),
                ..Patch::default()
            }),
        }
    }

    fn read_trace<'a>(&self, lines: &[&'a str]) -> Option<Trace<'a>> {
        let is_call = |line: &&str| line.starts_with("    at ");
        let end = lines.iter().rposition(is_call)? + 1;
        let start = lines[..end].iter().rposition(|line| !is_call(line))? + 1;
        let error = lines[..start].iter().rfind(|line| line.contains("Error"))?;
        Some(Trace {
            error,
            calls: lines[start..end].into(),
        })
    }

    fn explanations(&self) -> &'static [Explanation] {
        CAUSES
    }

    fn library_paths(&self) -> &'static [&'static str] {
        &["node_modules", "node:"]
    }
}
