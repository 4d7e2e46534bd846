//! The ways in which an output may have to agree with its answer.

use super::IcpcFlags;

/// What an output must have to do with its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Matching {
    Whole(Comparison),
    /// Equal, but for white space at either end.
    Trimmed,
    /// It holds each line of the answer, in order.
    Contains,
    /// It holds the whole answer in one piece.
    Substring,
    /// With `by_line`, `^` and `$` match at each line.
    Regex {
        by_line: bool,
    },
    /// With a tolerance, which may be 0.
    Numbers(f64),
    /// Both are one JSON value, whose decimal numbers have this tolerance.
    Json(f64),
    /// It gives each of the input's cases full marks, as the driver of Samsung's professional test does.
    Marks,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Exact,
    Lines,
    Tokens,
    /// The same tokens on each line, as CMS has it.
    LineTokens,
    /// As `Lines`, but a space matches a newline, as testcase.ac has it.
    Unwrapped,
    Tolerance(f64),
    Icpc(IcpcFlags),
}
