//! Go.

use super::Support;

/// The support for Go.
pub struct Go;

impl Support for Go {
    fn name(&self) -> &'static str {
        "go"
    }
}
