//! Python.

use super::Support;
use crate::text::tokens::Comments;

/// The support for Python.
pub struct Python;

impl Support for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn comments(&self) -> Comments {
        Comments::Hash
    }
}
