//! The questions that the rest of the program may ask about a language.

use crate::text::tokens::Comments;

/// One language's special knowledge. Each default is right for a language that we know nothing of.
pub trait Support: Sync {
    /// The name of its table in `languages.toml`.
    fn name(&self) -> &'static str;

    /// How its comments are written.
    fn comments(&self) -> Comments {
        Comments::Slashes
    }
}
