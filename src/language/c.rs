//! C.

use super::Support;

/// The support for C.
pub struct C;

impl Support for C {
    fn name(&self) -> &'static str {
        "c"
    }
}
