//! Java.

use super::Support;

/// The support for Java.
pub struct Java;

impl Support for Java {
    fn name(&self) -> &'static str {
        "java"
    }
}
