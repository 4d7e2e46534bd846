//! A runtime's or a sanitizer's error, in plain words.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::brief;

pub const TOO_DEEP: &str = "it calls itself";
const BY_ZERO: &str = "it divides, or takes a remainder, by zero";

/// The first pattern that is found decides, and `$1` is its first group.
#[rustfmt::skip]
const CAUSES: &[(&str, &str)] = &[
    // Python.
    (r"^IndexError: pop from (?:an )?empty (\w+)", "it pops from an empty $1"),
    (r"^IndexError: .*out of range", "an index is out of range"),
    (r"^KeyError: (.+)", "the key $1 is not there"),
    (r"^ZeroDivisionError", BY_ZERO),
    (r"^RecursionError", "it calls itself past Python's recursion limit; if the recursion does end, raise the limit with sys.setrecursionlimit"),
    (r"^EOFError", "it reads a line after the end of the input"),
    (r"^ValueError: invalid literal for int\(\) with base 10: b?'(?:\\n)?'$", "it reads a number from an empty line, or after the end of the input"),
    (r"^ValueError: invalid literal for int\(\) with base 10: (.+)", "it takes $1 for a whole number"),
    (r"^ValueError: not enough values to unpack \(expected (\d+), got (\d+)\)", "it has $1 names for $2 values"),
    (r"^ValueError: too many values to unpack \(expected (\d+)", "it has $1 names for more values than that"),
    (r"^NameError: name '(\w+)' is not defined", "nothing is named $1 at this point"),
    (r"^MemoryError|OutOfMemoryError|std::bad_alloc", "it asks for more memory than it can have"),
    // Java.
    (r"ArrayIndexOutOfBoundsException: Index (-?\d+) out of bounds for length (\d+)", "index $1 of an array of $2"),
    (r"StringIndexOutOfBoundsException: [Ii]ndex (-?\d+)(?:, ?| out of bounds for )length (\d+)", "index $1 of a string of $2"),
    (r"\.IndexOutOfBoundsException: Index (-?\d+) out of bounds for length (\d+)", "index $1 of a list of $2"),
    (r"ArithmeticException: / by zero", BY_ZERO),
    (r"NullPointerException: (.+)", "it uses null: $1"),
    (r"NullPointerException", "it uses null"),
    (r#"NumberFormatException: For input string: (".*")"#, "it takes $1 for a number, which it is not or which does not fit the type"),
    (r"NegativeArraySizeException: (-\d+)", "it makes an array of $1"),
    (r"NoSuchElementException", "it takes from an input, a line or a collection that has nothing left"),
    // JavaScript.
    (r"^TypeError: Cannot read propert.* of undefined \(reading '(.*)'\)", "it takes [$1] of undefined, which is what an index out of range gives"),
    (r"^TypeError: Cannot set propert.* of undefined \(setting '(.*)'\)", "it sets [$1] of undefined, which is what an index out of range gives"),
    (r"^ReferenceError: (\S+) is not defined", "nothing is named $1 at this point"),
    // Rust and Go.
    (r"the len is (\d+) but the index is 1844674407\d{10}", "an index went below zero, in an array of $1"),
    (r"the len is (\d+) but the index is (\d+)", "index $2 of an array of $1"),
    (r"^attempt to (?:divide by|calculate the remainder with a divisor of) zero|integer divide by zero", BY_ZERO),
    (r"^attempt to (.+) with overflow", "a number overflows its type in an attempt to $1"),
    (r"^called `Option::unwrap\(\)` on a `None`", "it unwraps a None"),
    (r"index out of range \[(\d+)\] with length (\d+)", "index $1 of an array of $2"),
    (r"index out of range \[(-\d+)\]", "index $1 is below zero"),
    (r"assignment to entry in nil map", "it writes to a map that was never made"),
    // C and C++.
    (r"index (-?\d+) out of bounds for type '[^\[]*\[(\d+)\]", "index $1 of an array of $2"),
    (r"index (-?\d+) out of bounds for type", "index $1 is outside the array"),
    (r"out-of-bounds index (-?\d+), but container only holds (\d+) element", "index $1 of a container of $2"),
    (r"__n \(which is 1844674407\d{10}\) >= this->size\(\) \(which is (\d+)\)", "an index went below zero, in a container of $1"),
    (r"__n \(which is (\d+)\) >= this->size\(\) \(which is (\d+)\)", "index $1 of a container of $2"),
    (r"access an element in an empty container|Assertion '!(?:this->)?empty\(\)' failed", "it takes an element of an empty container"),
    (r"Assertion '__pos <=? (?:this->)?size\(\)' failed", "an index is outside the string"),
    (r"attempt to (\w+) a past-the-end iterator", "it tries to $1 an iterator that is at end()"),
    (r"attempt to (\w+) a singular iterator", "it tries to $1 an iterator that a change to its container has made invalid"),
    (r"comparison doesn't meet irreflexive", "the comparison is true for equal elements; use < in it, not <="),
    (r"signed integer overflow: (.+) cannot be represented in type '([^']+)'", "$1 overflows the type $2"),
    (r"shift exponent (-?\d+) is too large for (\d+)-bit", "it shifts a number of $2 bits by $1"),
    (r"^division by zero", BY_ZERO),
    (r"reached the end of a value-returning function", "this function ends without returning a value"),
    (r"Assertion `(.+)' failed", "the assertion $1 is false"),
    (r"throwing an instance of '([^']+)' what\(\): (.+)", "nothing catches $1: $2"),
    (r"throwing an instance of '([^']+)'", "nothing catches an exception of type $1"),
    (r"null pointer|nil pointer", "it uses a null pointer"),
    (r"StackOverflowError|Maximum call stack size|stack.overflow", "it calls itself until the stack is full"),
];

pub fn in_words(error: &str) -> String {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        CAUSES
            .iter()
            .map(|(pattern, _)| Regex::new(pattern).expect("a valid pattern"))
            .collect()
    });
    let mut words = String::new();
    match PATTERNS
        .iter()
        .zip(CAUSES)
        .find_map(|(pattern, (_, words))| Some((pattern.captures(error)?, words)))
    {
        Some((groups, template)) => groups.expand(template, &mut words),
        None => words = error.trim().into(),
    }
    brief(words, 240)
}
