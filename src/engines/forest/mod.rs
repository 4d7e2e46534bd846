//! Magical Forest Exploration. The rules are in `docs/engines.md`.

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
use crate::text::count;
use input::Input;

pub struct MagicalForest;

impl Engine for MagicalForest {
    fn name(&self) -> &'static str {
        "magical-forest"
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
        [
            self.golems.len(),
            self.rows * self.columns,
            self.golems.iter().map(|golem| golem.column + golem.exit).sum(),
        ]
    }

    fn summary(&self) -> String {
        format!("{} in a {} by {} forest", count(self.golems.len(), "golem"), self.rows, self.columns)
    }

    fn smaller(&self) -> Vec<Box<dyn Instance>> {
        generate::smaller(self).into_iter().map(|input| Box::new(input) as _).collect()
    }

    fn trace(&self, steps: RangeInclusive<usize>, each: &mut dyn FnMut(Step)) {
        plain::simulate(self, MistakeSet::NONE, |forest, landing| {
            if steps.contains(&landing.number) {
                each(trace::draw(forest, landing));
            }
        });
    }

    fn prefix(&self, steps: usize) -> Option<Box<dyn Instance>> {
        Some(Box::new(Self { golems: self.golems.get(..steps)?.into(), ..*self }))
    }
}
