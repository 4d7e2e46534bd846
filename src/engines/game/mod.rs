//! New Game 2. The rules are in `docs/engines.md`.

mod fast;
mod generate;
mod input;
mod misreadings;
#[cfg(test)]
mod oracle;
mod plain;
mod trace;

use std::ops::RangeInclusive;

use super::{Engine, InputError, Instance, Misreading, MistakeSet, Scale, Step};
use input::Input;

const LAST_TURN: i64 = 1000;

pub struct NewGame2;

impl Engine for NewGame2 {
    fn name(&self) -> &'static str {
        "new-game-2"
    }

    fn parse(&self, input: &[u8]) -> Result<Box<dyn Instance>, InputError> {
        Ok(Box::new(Input::parse(input)?))
    }

    fn generate(&self, rng: &mut fastrand::Rng, scale: Scale) -> Box<dyn Instance> {
        Box::new(generate::random(rng, scale))
    }

    fn misreadings(&self) -> &'static [Misreading] {
        misreadings::MISREADINGS
    }
}

impl Instance for Input {
    fn answer(&self) -> i64 {
        fast::solve(self)
    }

    fn answer_as(&self, mistakes: MistakeSet) -> i64 {
        plain::simulate(self, mistakes, |_, _| {})
    }

    fn size(&self) -> [usize; 3] {
        generate::size(self)
    }

    fn summary(&self) -> String {
        format!("{} pieces on a {1} by {1} board", self.pieces.len(), self.board.len())
    }

    fn smaller(&self) -> Vec<Box<dyn Instance>> {
        generate::smaller(self).into_iter().map(|input| Box::new(input) as _).collect()
    }

    fn trace(&self, steps: RangeInclusive<usize>, each: &mut dyn FnMut(Step)) {
        plain::simulate(self, MistakeSet::NONE, |game, last| {
            if steps.contains(&(last.turn as usize)) {
                each(trace::draw(game, last));
            }
        });
    }
}
