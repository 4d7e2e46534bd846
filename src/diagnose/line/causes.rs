//! A runtime's or a sanitizer's error, in plain words.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::language::{BUILT_IN, Support};
use crate::text::brief;

/// Each language's explanations, by its name, with their patterns compiled.
static PATTERNS: LazyLock<HashMap<&str, Vec<(Regex, &str)>>> = LazyLock::new(|| {
    let mut all = HashMap::new();
    for support in BUILT_IN {
        let own: &mut Vec<_> = all.entry(support.name()).or_default();
        for &(pattern, words) in support.explanations() {
            own.push((Regex::new(pattern).expect("a valid pattern"), words));
        }
    }
    all
});

/// An error that `support` can't explain keeps its own words.
pub fn in_words(support: &dyn Support, error: &str) -> String {
    for (pattern, template) in PATTERNS.get(support.name()).into_iter().flatten() {
        if let Some(groups) = pattern.captures(error) {
            let mut words = String::new();
            groups.expand(template, &mut words);
            return brief(words, 240);
        }
    }
    brief(error.trim(), 240)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::of_extension;

    #[test]
    fn an_error_is_explained_by_its_own_language_alone() {
        let too_deep = "it calls itself until the stack is full";
        let no_memory = "it asks for more memory than it can have";
        for (extension, error, words) in [
            ("py", "KeyError: 3", "the key 3 is not there"),
            ("py", "MemoryError", no_memory),
            (
                "py",
                "Exception: stack overflow",
                "Exception: stack overflow",
            ),
            ("kt", "java.lang.StackOverflowError", too_deep),
            (
                "java",
                "java.lang.OutOfMemoryError: Java heap space",
                no_memory,
            ),
            (
                "js",
                "RangeError: Maximum call stack size exceeded",
                too_deep,
            ),
            ("go", "fatal error: stack overflow", too_deep),
            ("c", "stack-overflow on address 0x7ffc", too_deep),
            (
                "cpp",
                "terminate called after throwing an instance of 'std::bad_alloc'",
                no_memory,
            ),
            ("rb", "KeyError: 3", "KeyError: 3"),
        ] {
            assert_eq!(in_words(of_extension(extension.as_ref()), error), words);
        }
    }
}
