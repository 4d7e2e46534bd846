//! What a runtime says as it crashes, and the plain words that several languages share for it.

/// The trace of a crash, as a runtime printed it.
pub struct Trace<'a> {
    /// In the runtime's words.
    pub error: &'a str,
    /// The lines that may name calls, from the innermost.
    pub calls: Vec<&'a str>,
}

/// A pattern for an error, and its meaning in plain words. `$1` is the pattern's first group.
pub type Explanation = (&'static str, &'static str);

pub const BY_ZERO: &str = "it divides, or takes a remainder, by zero";
pub const NO_MEMORY: &str = "it asks for more memory than it can have";
pub const NULL_POINTER: &str = "it uses a null pointer";
pub const STACK_FULL: &str = "it calls itself until the stack is full";
pub const PAST_RECURSION_LIMIT: &str = "it calls itself past Python's recursion limit; if the recursion does end, raise the limit with sys.setrecursionlimit";

/// Whether `words`, from an [`Explanation`], say that a recursion went too deep.
pub fn is_too_deep(words: &str) -> bool {
    [STACK_FULL, PAST_RECURSION_LIMIT].contains(&words)
}

/// How a language's checking instrument reports what it finds.
#[derive(Clone, Copy, PartialEq)]
pub enum Checks {
    /// Reports of the address and undefined-behaviour sanitizers, on stderr.
    Sanitizers,
    /// A crash, with the language's usual trace.
    Trace,
    /// A line of notes for each index that is negative or out of range. The fields, between tabs, are
    /// `wrap` for a negative index, the line's number, the index, the container's type and its length.
    Indices,
}
