//! Kotlin.

use super::Support;

/// The support for Kotlin.
pub struct Kotlin;

impl Support for Kotlin {
    fn name(&self) -> &'static str {
        "kotlin"
    }
}
