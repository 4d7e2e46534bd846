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
