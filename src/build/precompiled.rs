//! When a compiler can be given a precompiled header.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// Only GCC does. MinGW's precompiled headers may fail to load, where addresses are random.
pub fn takes_precompiled(compiler: &str) -> bool {
    compiler.starts_with("g++") && !cfg!(windows)
}

/// Whether `code` includes `header` first. After anything else, a compiler may refuse a precompiled header, or mistake it.
pub fn comes_first(code: &[u8], header: &str) -> bool {
    static FIRST: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u)\A(?:\xEF\xBB\xBF)?(?:\s|//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/|#define (?:main|_CRT_)[^\n]*\n|#line 1\n)*#\s*include\s*["<]([^">]+)"#)
            .expect("a valid pattern")
    });
    FIRST
        .captures(code)
        .is_some_and(|found| &found[1] == header.as_bytes())
}
