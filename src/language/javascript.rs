//! JavaScript.

use super::Support;

/// The support for JavaScript.
pub struct JavaScript;

impl Support for JavaScript {
    fn name(&self) -> &'static str {
        "javascript"
    }
}
