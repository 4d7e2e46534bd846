//! The built-in problems. They are pure: no files and no processes.

mod forest;
mod game;
mod misreading;
mod scan;
pub mod search;
mod step;

use std::fmt::Display;
use std::ops::RangeInclusive;

use fastrand::Rng;

pub use misreading::{Misreading, MistakeSet};
pub use scan::InputError;
pub use step::{Ink, Step};

pub const ALL: [&dyn Engine; 2] = [&forest::MagicalForest, &game::NewGame2];

/// No valid input comes near this size, so no more than this need be read.
pub const MAX_INPUT: u64 = 1 << 20;

pub trait Engine: Sync {
    fn name(&self) -> &'static str;

    fn parse(&self, input: &[u8]) -> Result<Box<dyn Instance>, InputError>;

    fn generate(&self, rng: &mut Rng, scale: Scale) -> Box<dyn Instance>;

    fn misreadings(&self) -> &'static [Misreading];

    fn solve(&self, input: &[u8]) -> Result<i64, InputError> {
        Ok(self.parse(input)?.answer())
    }
}

/// One valid input. It displays as the text of its file.
pub trait Instance: Display + Send + Sync {
    /// By the fast path, which knows nothing of misreadings or traces.
    fn answer(&self) -> i64;

    fn answer_as(&self, mistakes: MistakeSet) -> i64;

    /// Its golems or pieces, its board's cells, and how hard it is to follow.
    fn size(&self) -> [usize; 3];

    /// Its size in words.
    fn summary(&self) -> String;

    /// Valid inputs that are like it and of a lesser size, the boldest first.
    fn smaller(&self) -> Vec<Box<dyn Instance>>;

    fn trace(&self, steps: RangeInclusive<usize>, each: &mut dyn FnMut(Step));

    /// Where the answer is a sum over steps: the input cut after `steps` of them.
    fn prefix(&self, _steps: usize) -> Option<Box<dyn Instance>> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Small enough to follow by hand.
    Tiny,
    Small,
    Medium,
    Largest,
}

pub fn find(name: &str) -> Result<&'static dyn Engine, String> {
    ALL.into_iter().find(|engine| engine.name() == name).ok_or_else(|| {
        format!("there is no such engine; the engines are {}", ALL.map(Engine::name).join(" and "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_and_shrunk_inputs_are_valid_and_both_simulations_agree_on_them() {
        for engine in ALL {
            for round in 0..300 {
                let input = search::nth(engine, 1, round);
                assert_eq!(
                    engine.solve(input.to_string().as_bytes()),
                    Ok(input.answer_as(MistakeSet::NONE)),
                    "{input}"
                );
                for smaller in input.smaller().iter().take(200) {
                    assert!(
                        smaller.size() < input.size() && engine.solve(smaller.to_string().as_bytes()).is_ok(),
                        "{smaller}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_damaged_input_is_answered_or_refused_with_its_line() {
        let mut rng = Rng::with_seed(14);
        for engine in ALL {
            let mut refused = 0;
            for _ in 0..2000 {
                let mut bytes = engine.generate(&mut rng, Scale::Small).to_string().into_bytes();
                let at = rng.usize(..bytes.len());
                bytes[at] = *rng.choice(b"0123456789 -x\n\xFF").unwrap();
                if let Err(error) = engine.solve(&bytes) {
                    refused += 1;
                    assert!(error.to_string().starts_with("line "), "{error}");
                }
            }
            assert!(refused > 1000);
        }
    }
}
