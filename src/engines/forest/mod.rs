//! Magical Forest Exploration. The rules are in `docs/engines.md`.

mod fast;
mod input;
#[cfg(test)]
mod oracle;

use super::{Engine, InputError};
use input::Input;

pub struct MagicalForest;

impl Engine for MagicalForest {
    fn name(&self) -> &'static str {
        "magical-forest"
    }

    fn solve(&self, input: &[u8]) -> Result<i64, InputError> {
        Ok(fast::solve(&Input::parse(input)?))
    }
}
