//! What a problem's input must be able to do. [`Shrink`] alone is enough to cut a failure down.

use std::fmt::Display;
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{InputError, Misreading, MistakeSet, Step, Witness};

/// An input that can be made smaller. It displays as the text of its file.
pub trait Shrink: Display + Send + Sync {
    /// Inputs that are like it and smaller, the boldest cut first.
    fn smaller(&self) -> Vec<Self>
    where
        Self: Sized;

    /// Its size in words.
    fn summary(&self) -> String;
}

/// Where valid inputs come from. All that [`Shrink::smaller`] gives for one is valid too.
pub trait Generate {
    fn parse(bytes: &[u8]) -> Result<Self, InputError>
    where
        Self: Sized;

    fn random(rng: &mut Rng, scale: Scale) -> Self
    where
        Self: Sized;

    /// How many things it has, how large their board is, and how hard it is to follow.
    fn size(&self) -> [usize; 3];
}

pub trait Answer {
    /// By the fast path, which knows nothing of misreadings or traces.
    fn answer(&self) -> i64;

    /// The steps as they go with those mistakes, or by the rules with none.
    fn trace(&self, mistakes: MistakeSet, steps: RangeInclusive<usize>, each: &mut dyn FnMut(Step));

    /// Where the answer is a sum over steps: the input cut after `steps` of them.
    fn prefix(&self, _steps: usize) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }
}

/// Runs a solver on inputs, and gives the integer that it prints for each.
pub type Ask<'a, T> = &'a mut dyn FnMut(&[&T]) -> Vec<Option<i64>>;

/// The known ways of getting the rules wrong.
pub trait Misread {
    fn misreadings() -> &'static [Misreading]
    where
        Self: Sized;

    fn answer_as(&self, mistakes: MistakeSet) -> i64;

    /// Puts the phases to a solver one by one. Gives nothing unless one is plainly to blame.
    fn first_wrong_phase(ask: Ask<Self>) -> Option<Witness<Self>>
    where
        Self: Sized;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Small enough to follow by hand.
    Tiny,
    Small,
    Medium,
    Largest,
}
