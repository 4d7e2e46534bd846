//! Finds the statement that prints lines which do not belong among the answer's.

use std::sync::LazyLock;

use regex::Regex;

use super::code::Code;
use super::rerun::FailedCase;
use crate::judge::Worker;
use crate::model::Finding;
use crate::text::brief;
use crate::text::tokens::{Comments, Lines};

/// Each may cost a compilation.
const MOST_TRIED: usize = 6;
const LARGEST: u64 = 1 << 20;

pub fn finding(
    failure: FailedCase,
    expected: &str,
    got: &str,
    code: &Code,
    worker: &mut Worker,
) -> Option<Finding> {
    let others = others_in(expected, got)?;
    let first = brief(others.first()?, 40);
    let text = format!(
        "the answer's lines are all there, in order, but so are others, such as \"{first}\"; print only the answer, and send debug prints to stderr"
    );
    let helps =
        |output: &str| others_in(expected, output).is_some_and(|left| left.len() < others.len());
    Some(
        match printing_line(failure, helps, worker)
            .and_then(|(file, number)| code.line_at(&file, number))
        {
            Some(line) => code.finding(line, text),
            None => Finding::new(text),
        },
    )
}

/// The lines of `got` that are left when the answer's are taken out. `None` if those are not all there.
fn others_in<'a>(expected: &'a str, got: &'a str) -> Option<Vec<&'a str>> {
    let [expected, got] =
        [expected, got].map(|text| Vec::from_iter(text.trim_end().lines().map(str::trim_end)));
    let mut due = expected.iter().peekable();
    let mut others = Vec::new();
    for &line in &got {
        if due.next_if(|next| **next == line).is_none() && !line.is_empty() {
            others.push(line);
        }
    }
    // One short line may be among the others by chance.
    let is_telling = expected.len() > 2 || !expected.is_empty() && expected.last() == got.last();
    (due.peek().is_none() && is_telling).then_some(others)
}

/// The file and the line of the first print whose removal `helps`.
fn printing_line(
    failure: FailedCase,
    helps: impl Fn(&str) -> bool,
    worker: &mut Worker,
) -> Option<(String, u32)> {
    static PRINT: LazyLock<Regex> = LazyLock::new(|| {
        let calls =
            r"(?:print|printf|puts|print(?:ln)?!|System\.out\.print\w*|fmt\.Print\w*)\(.*\);?";
        Regex::new(&format!(r"\b(?:(?:std::)?cout\s*<<[^;]*;|{calls})")).expect("a valid pattern")
    });
    let build = failure.solver.build()?;
    let files = build.editable();
    let prints = files
        .iter()
        .flat_map(|file| PRINT.find_iter(&file.code).map(move |print| (file, print)));
    let (file, print) = prints.take(MOST_TRIED).find(|(file, print)| {
        let mut code = file.code.clone();
        code.replace_range(
            print.range(),
            if file.comments == Comments::Hash {
                "pass"
            } else {
                ";"
            },
        );
        let Ok(variant) = failure
            .judge
            .builder
            .edited(build, file, &code, &mut worker.solver)
        else {
            return false;
        };
        let output = failure
            .run_variant(worker, &variant, failure.rules.limits, failure.data)
            .judgement
            .output;
        output
            .read(0..LARGEST)
            .is_ok_and(|bytes| helps(&String::from_utf8_lossy(&bytes)))
    })?;
    Some((
        file.shown.clone(),
        Lines::of(&file.code).number(print.start()),
    ))
}
