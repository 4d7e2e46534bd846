//! JavaScript under Node.js: a function's driver, the sampler and stack traces.

use super::Support;
use super::crash::{Explanation, STACK_FULL, Trace};
use super::patch::{Instrument, Outline, Patch, calling};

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

    fn extension(&self) -> &'static str {
        "js"
    }

    fn function_driver(&self, function: &str, _program: &Outline) -> Option<Patch> {
        let driver = calling(include_str!("javascript/call.js"), function);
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
