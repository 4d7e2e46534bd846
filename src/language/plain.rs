//! A language that a user added in `harness.toml`.

use super::Support;

/// Has every default, so only the keys of its table count.
pub struct Plain;

impl Support for Plain {
    fn name(&self) -> &'static str {
        ""
    }

    fn extension(&self) -> &'static str {
        ""
    }

    fn is_built_in(&self) -> bool {
        false
    }
}
