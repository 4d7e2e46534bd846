//! Makes forests, and makes them smaller.

use fastrand::Rng;

use super::input::{Golem, Input, MAX_GOLEMS, MAX_SIDE, MIN_SIDE};
use crate::engines::Scale;
use crate::engines::search::{changed, halving};

pub fn random(rng: &mut Rng, scale: Scale) -> Input {
    let (sides, counts) = match scale {
        Scale::Tiny => (MIN_SIDE..=9, 2..=8),
        Scale::Small => (MIN_SIDE..=13, 1..=24),
        Scale::Medium => (MIN_SIDE..=MAX_SIDE, 25..=200),
        Scale::Largest => (MAX_SIDE..=MAX_SIDE, MAX_GOLEMS..=MAX_GOLEMS),
    };
    let (rows, columns) = (rng.usize(sides.clone()), rng.usize(sides));
    // Golems that come down close together roll, chain and overflow more.
    let first = if rng.bool() { 2 } else { rng.usize(2..columns) };
    let last = if first == 2 && rng.bool() {
        columns - 1
    } else {
        rng.usize(first..columns)
    };
    let golems = (0..rng.usize(counts)).map(|_| Golem {
        column: rng.usize(first..=last),
        exit: rng.usize(..4),
    });
    Input {
        rows,
        columns,
        golems: golems.collect(),
    }
}

pub fn smaller(input: &Input) -> Vec<Input> {
    let mut all = Vec::new();
    let mut offer = |change: &dyn Fn(&mut Input)| all.push(changed(input, change));

    let count = input.golems.len();
    for len in halving(count / 2) {
        for start in (0..count).step_by(len).rev() {
            offer(&|other| _ = other.golems.drain(start..count.min(start + len)));
        }
    }
    for less in halving(input.rows - MIN_SIDE) {
        offer(&|other| other.rows -= less);
    }
    for less in halving(input.columns - MIN_SIDE) {
        for shift in [0, less] {
            offer(&|other| {
                other.columns -= less;
                other.golems.iter_mut().for_each(|golem| {
                    golem.column = golem
                        .column
                        .saturating_sub(shift)
                        .clamp(2, other.columns - 1)
                });
            });
        }
    }
    if count > 40 {
        return all;
    }
    for nth in 0..count {
        // Without a golem from the bottom of a pile, the pile needs a lower ceiling to do what it did.
        for less in (1..=3).filter(|less| count > 1 && input.rows >= MIN_SIDE + less) {
            offer(&|other| {
                other.golems.remove(nth);
                other.rows -= less;
            });
        }
        if input.golems[nth].exit > 0 {
            offer(&|other| other.golems[nth].exit = 0);
        }
    }
    all
}
