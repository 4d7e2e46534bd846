//! The few warnings of a C or C++ compiler that often explain a failure.

use super::code::Code;
use crate::model::Finding;
use crate::text::brief;

const MOST: usize = 2;
/// The likeliest to matter come first.
#[rustfmt::skip]
const TELLING: &[&str] = &[
    "return-type", "uninitialized", "format=", "format", "return-local-addr", "overflow", "shift-count-overflow",
    "div-by-zero", "empty-body", "sequence-point", "bool-compare", "memset-transposed-args", "memset-elt-size",
    "sizeof-pointer-memaccess", "sizeof-array-argument", "type-limits", "unused-value", "parentheses",
    "misleading-indentation", "maybe-uninitialized",
];
/// Of `-Wparentheses`, these are about code that nearly always means what it says.
const STYLE: &[&str] = &[
    "within",
    "arithmetic in operand",
    "inside",
    "ambiguous",
    "in operand of",
];

pub fn findings(log: &str, code: &Code) -> Vec<Finding> {
    let read = |text: &str| {
        let (place, rest) = text.split_once(": warning: ")?;
        let (message, option) = rest.strip_suffix(']')?.rsplit_once(" [-W")?;
        let is_style =
            !message.contains("comparison") && STYLE.iter().any(|word| message.contains(word));
        let rank = TELLING
            .iter()
            .position(|known| *known == option && !(option == "parentheses" && is_style))?;
        Some((rank, code.line_in(place)?, brief(message, 200)))
    };
    let mut found: Vec<_> = log.lines().filter_map(read).collect();
    found.sort();
    found.dedup_by_key(|(_, line, _)| *line);
    let finding = |(_, line, message)| Finding {
        aside: true,
        ..code.finding(line, format!("the compiler warns: {message}"))
    };
    found.into_iter().take(MOST).map(finding).collect()
}
