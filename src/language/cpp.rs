//! C++.

use super::Support;

/// The support for C++.
pub struct Cpp;

impl Support for Cpp {
    fn name(&self) -> &'static str {
        "cpp"
    }
}
