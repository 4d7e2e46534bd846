//! The forest as an engine.

use std::ops::RangeInclusive;

use super::input::{self, Input};
use super::{fast, generate, misreadings, phases, plain, trace};
use crate::engines::exam::Exam;
use crate::engines::{
    Answer, Ask, Generate, InputError, Misread, Misreading, MistakeSet, Scale, Shrink, Step,
    Witness,
};
use crate::text::count;

impl Shrink for Input {
    fn smaller(&self) -> Vec<Self> {
        generate::smaller(self)
    }

    fn summary(&self) -> String {
        format!(
            "{} in a {} by {} forest",
            count(self.golems.len(), "golem"),
            self.rows,
            self.columns
        )
    }
}

impl Generate for Input {
    fn parse(bytes: &[u8]) -> Result<Self, InputError> {
        input::parse(bytes)
    }

    fn random(rng: &mut fastrand::Rng, scale: Scale) -> Self {
        generate::random(rng, scale)
    }

    fn size(&self) -> [usize; 3] {
        let intricacy = self
            .golems
            .iter()
            .map(|golem| golem.column + golem.exit)
            .sum();
        [self.golems.len(), self.rows * self.columns, intricacy]
    }
}

impl Answer for Input {
    fn answer(&self) -> i64 {
        fast::solve(self)
    }

    fn trace(
        &self,
        mistakes: MistakeSet,
        steps: RangeInclusive<usize>,
        each: &mut dyn FnMut(Step),
    ) {
        plain::simulate(self, mistakes, |forest, landing| {
            if steps.contains(&landing.number) {
                each(trace::draw(forest, landing));
            }
        });
    }

    fn prefix(&self, steps: usize) -> Option<Self> {
        Some(Self {
            golems: self.golems.get(..steps)?.into(),
            ..*self
        })
    }
}

impl Misread for Input {
    fn misreadings() -> &'static [Misreading] {
        misreadings::MISREADINGS
    }

    fn answer_as(&self, mistakes: MistakeSet) -> i64 {
        plain::simulate(self, mistakes, |_, _| {})
    }

    fn first_wrong_phase(ask: Ask<Self>) -> Option<Witness<Self>> {
        phases::first_wrong(&mut Exam::new(ask))
    }
}
