//! New Game 2. The rules are in `docs/engines.md`.

mod fast;
mod input;
#[cfg(test)]
mod oracle;

use super::{Engine, InputError};
use input::Input;

const LAST_TURN: i64 = 1000;

pub struct NewGame2;

impl Engine for NewGame2 {
    fn name(&self) -> &'static str {
        "new-game-2"
    }

    fn solve(&self, input: &[u8]) -> Result<i64, InputError> {
        Ok(fast::solve(&Input::parse(input)?))
    }
}
