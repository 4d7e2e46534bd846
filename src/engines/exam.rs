//! Puts inputs to a solver, each once, within a budget of runs.

use std::collections::HashMap;

use fastrand::Rng;

use super::{Answer, Ask, Generate, Misread, MistakeSet, Phase, Shrink, Witness, search};

const MOST_RUNS: usize = 600;
/// Of those, for cutting an input down.
const MOST_CUTS: usize = 150;
/// A run that gives no answer may have taken the whole time limit.
const MOST_SILENCES: usize = 3;
const AT_ONCE: usize = 4;
const TRIES: usize = 3000;
const PER_MISREADING: usize = 3;

/// The same inputs every time, the smallest first: `count` of what `make` gives, and a few more for
/// each misreading that can show on them, since unknown mistakes are mostly kin to known ones.
pub fn paper<T: Generate + Answer + Misread + Clone + PartialEq>(
    count: usize,
    make: impl Fn(&mut Rng) -> Option<T>,
) -> Vec<T> {
    let mut rng = search::rng(3, 0);
    let made: Vec<_> = (0..TRIES)
        .filter_map(|_| make(&mut rng))
        .take(count * count)
        .collect();
    let mut inputs: Vec<_> = made.iter().take(count).cloned().collect();
    for mistake in (0..T::misreadings().len()).map(MistakeSet::of) {
        let tells = |input: &&T| input.answer_as(mistake) != input.answer();
        let lacking = PER_MISREADING.saturating_sub(inputs.iter().filter(tells).count());
        let more = made
            .iter()
            .filter(|input| !inputs.contains(input))
            .filter(tells)
            .take(lacking);
        inputs.extend(Vec::from_iter(more.cloned()));
    }
    inputs.sort_by_cached_key(T::size);
    inputs
}

pub struct Exam<'a, T> {
    ask: Ask<'a, T>,
    known: HashMap<String, Option<i64>>,
    silences: usize,
}

impl<'a, T: Answer + Shrink + Clone> Exam<'a, T> {
    pub fn new(ask: Ask<'a, T>) -> Self {
        Self {
            ask,
            known: HashMap::new(),
            silences: 0,
        }
    }

    fn put(&mut self, inputs: &[T]) {
        let new: Vec<_> = inputs
            .iter()
            .filter(|input| !self.known.contains_key(&input.to_string()))
            .collect();
        if !new.is_empty() && self.known.len() < MOST_RUNS && self.silences < MOST_SILENCES {
            for (input, got) in new.iter().zip((self.ask)(&new)) {
                self.silences += usize::from(got.is_none());
                self.known.insert(input.to_string(), got);
            }
        }
    }

    /// Gives nothing once the budget is spent.
    pub fn got(&mut self, input: &T) -> Option<i64> {
        self.put(std::slice::from_ref(input));
        *self.known.get(&input.to_string())?
    }

    pub fn is_right(&mut self, input: &T) -> bool {
        self.got(input) == Some(input.answer())
    }

    pub fn is_wrong(&mut self, input: &T) -> bool {
        self.got(input).is_some_and(|got| got != input.answer())
    }

    /// The first `most` that it gets wrong. Gives nothing if it is wrong on none, and not right on all.
    pub fn wrong<'i>(&mut self, inputs: &'i [T], most: usize) -> Option<Vec<&'i T>> {
        let mut wrong = Vec::new();
        for some in inputs.chunks(AT_ONCE) {
            if wrong.len() < most {
                self.put(some);
                wrong.extend(some.iter().filter(|input| self.is_wrong(input)));
            }
        }
        (!wrong.is_empty() || inputs.iter().all(|input| self.is_right(input))).then_some(wrong)
    }

    /// Cuts `input` down for as long as it `shows` the phase to be wrong.
    pub fn witness(
        &mut self,
        phase: Phase,
        input: &T,
        mut shows: impl FnMut(&mut Self, &T) -> bool,
    ) -> Option<Witness<T>> {
        let (mut input, enough) = (input.clone(), self.known.len() + MOST_CUTS);
        while let Some(next) = input
            .smaller()
            .into_iter()
            .find(|other| self.known.len() < enough && shows(self, other))
        {
            input = next;
        }
        Some(Witness {
            phase,
            got: self.got(&input)?,
            input,
        })
    }
}
