//! Seeded searches among an engine's inputs.

use fastrand::Rng;

use super::{Engine, Instance, MistakeSet, Scale, Shrink};

/// So many rounds at the start are aimed at each misreading.
const AIMED_LAPS: usize = 3;

pub fn rng(seed: u64, round: usize) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!(round as u64)).u64(..))
}

/// Input number `round` of a seed. The first ones are tiny and aim at each rule's corners; then sizes mix.
pub fn nth(engine: &Engine, seed: u64, round: usize) -> Box<dyn Instance> {
    let (mut rng, count) = (rng(seed, round), engine.misreadings().len());
    if round < AIMED_LAPS * count {
        let aimed = telling(
            engine,
            &mut rng,
            Scale::Tiny,
            MistakeSet::NONE,
            MistakeSet::of(round % count),
        )
        .next();
        return aimed.unwrap_or_else(|| engine.generate(&mut rng, Scale::Tiny));
    }
    let scale = match round % 50 {
        49 => Scale::Largest,
        42.. => Scale::Medium,
        10.. => Scale::Small,
        _ => Scale::Tiny,
    };
    engine.generate(&mut rng, scale)
}

/// Inputs on which two readings give different answers. It ends when they prove too rare.
pub fn telling<'a>(
    engine: &'a Engine,
    rng: &'a mut Rng,
    scale: Scale,
    one: MistakeSet,
    other: MistakeSet,
) -> impl Iterator<Item = Box<dyn Instance>> + 'a {
    std::iter::from_fn(move || {
        (0..4000)
            .map(|_| engine.generate(rng, scale))
            .find(|input| tells(&**input, one, other))
    })
}

pub fn tells(input: &dyn Instance, one: MistakeSet, other: MistakeSet) -> bool {
    let answer = |mistakes| {
        if mistakes == MistakeSet::NONE {
            input.answer()
        } else {
            input.answer_as(mistakes)
        }
    };
    answer(one) != answer(other)
}

/// Shrinks greedily. `first_kept` picks the first of its candidates that will do.
pub fn shrink<T: Shrink>(mut input: T, mut first_kept: impl FnMut(&[T]) -> Option<usize>) -> T {
    // Going on from where the last success was spares trying the bolder cuts again and again.
    let mut start = 0;
    loop {
        let mut candidates = input.smaller();
        let count = candidates.len().max(1);
        start = start.min(count - 1);
        candidates.rotate_left(start);
        let Some(kept) = first_kept(&candidates) else {
            return input;
        };
        start = (start + kept) % count;
        input = candidates.swap_remove(kept);
    }
}

/// The smallest input that a short search finds on which two readings differ.
pub fn smallest_telling(
    engine: &Engine,
    one: MistakeSet,
    other: MistakeSet,
) -> Option<Box<dyn Instance>> {
    let first_kept = |candidates: &[Box<dyn Instance>]| {
        candidates
            .iter()
            .position(|input| tells(&**input, one, other))
    };
    let mut rng = rng(0, 0);
    let shrunk = telling(engine, &mut rng, Scale::Tiny, one, other)
        .take(12)
        .map(|input| shrink(input, first_kept));
    shrunk.min_by_key(|input| input.size())
}

/// The sizes of cut to try, the boldest first.
pub fn halving(most: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(most), |size| Some(size / 2)).take_while(|&size| size > 0)
}

/// A copy of `input` with `change` made to it.
pub fn changed<T: Clone>(input: &T, change: impl FnOnce(&mut T)) -> T {
    let mut other = input.clone();
    change(&mut other);
    other
}
