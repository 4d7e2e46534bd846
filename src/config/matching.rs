//! How an output is compared with its answer.
//!
//! The user writes a [`CompareMode`]. Together with `tolerance` and a package's own choice, it is
//! settled into a [`Matching`], which is what judges a case. Most matchings compare the whole
//! output with the whole answer, and an [`Equality`] says which differences those allow.

use serde::Deserialize;

use super::IcpcFlags;

/// The value of `--compare`, and of the `compare` key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CompareMode {
    Lines,
    Tokens,
    Exact,
    Contains,
    Regex,
    Numbers,
    Json,
    AnyOrder,
    Marks,
}

/// The test that an output must pass, given its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Matching {
    /// All of it equals all of the answer. Only this kind is compared without reading both into memory.
    Whole(Equality),
    /// Equal, but for white space at either end.
    Trimmed,
    /// Equal, but for white space at either end and at either end of each line, as cph has it.
    TrimmedLines,
    /// It holds each line of the answer, in order.
    Contains,
    /// It holds the whole answer in one piece.
    Substring,
    Regex,
    /// It is matched against the output without the blanks at its ends.
    JavaScriptRegex,
    /// With a tolerance, which may be 0.
    Numbers(f64),
    /// Both are one JSON value, whose decimal numbers have this tolerance.
    Json(f64),
    /// It has the answer's items in any order: those of a JSON list, or else its lines, or one line's words.
    AnyOrder(f64),
    /// It gives each of the input's cases full marks, as the driver of Samsung's professional test does.
    Marks,
}

/// When two whole texts count as equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Equality {
    /// The same bytes.
    Exact,
    /// The same lines, apart from blanks at the end of a line or of the text.
    Lines,
    /// The same words, with any white space between them.
    Tokens,
    /// The same tokens on each line, as CMS has it.
    LineTokens,
    /// As `Lines`, but a space matches a newline, as testcase.ac has it.
    Unwrapped,
    /// As `Tokens`, but decimal numbers may differ by this much, absolute or relative.
    Tolerance(f64),
    /// As ICPC's default output validator has it.
    Icpc(IcpcFlags),
}
