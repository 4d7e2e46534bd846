//! What C and C++ share. Rust borrows the sampler.

use super::crash::{BY_ZERO, Explanation, NO_MEMORY, NULL_POINTER, STACK_FULL};
use super::patch::{AddedSource, Instrument, Patch};

#[rustfmt::skip]
const SANITIZERS: &[&str] = &[
    "-Og", "-g1", "-fsanitize=address,undefined", "-fno-omit-frame-pointer", "-D_GLIBCXX_DEBUG",
    "-Wall", "-Wextra", "-Wno-error",
];
const SANITIZER_OPTIONS: &[&str] = &[
    "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:alloc_dealloc_mismatch=0",
    "UBSAN_OPTIONS=print_stacktrace=1",
];

pub const LIBRARY_PATHS: &[&str] = &[
    "/usr/include/",
    "/usr/lib/",
    "/include/c++/",
    "libsanitizer",
    "sysdeps/",
];

#[rustfmt::skip]
pub const CAUSES: &[Explanation] = &[
    (r"std::bad_alloc", NO_MEMORY),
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
    (r"null pointer", NULL_POINTER),
    (r"stack.overflow", STACK_FULL),
];

pub fn instrument(instrument: Instrument) -> Patch {
    match instrument {
        Instrument::Checks => Patch {
            needs_symbols: true,
            compile_options: SANITIZERS.into(),
            env: SANITIZER_OPTIONS,
            ..Patch::default()
        },
        Instrument::Sampler { idle } => Patch {
            source: Some(sampler(idle)),
            needs_symbols: true,
            compile_options: vec!["-g1", "-w"],
            ..Patch::default()
        },
    }
}

/// A C source that samples any program that it is linked into.
pub fn sampler(idle: bool) -> AddedSource {
    let idle = if idle { "1" } else { "0" };
    AddedSource {
        name: "harness-watch.c".into(),
        text: include_str!("c_family/watch.c").replace("HARNESS_IDLE", idle),
        listed: true,
    }
}
