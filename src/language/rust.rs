//! Rust.

use super::Support;

/// The support for Rust.
pub struct Rust;

impl Support for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }
}
