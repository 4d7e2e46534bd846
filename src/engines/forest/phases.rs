//! Finds the phase in which a solver first goes wrong, from inputs on which the later ones can't matter.
//!
//! Two facts carry it. A golem's score is the answer less the answer without that golem. And an exit
//! that ends up north touches nothing, so that golem scores the row of its own lowest cell.

use std::sync::LazyLock;

use fastrand::Rng;

use super::input::{Golem, Input, MAX_SIDE};
use super::{generate, plain};
use crate::engines::exam::{self, Exam};
use crate::engines::{Answer, MistakeSet, Phase, Scale, Witness};

const BASICS: Phase = Phase {
    name: "the basics",
    explanation: "It is wrong even for one golem in an empty forest, which falls to the floor and scores R.",
};
const LANDING: Phase = Phase {
    name: "landing",
    explanation: "It leaves a golem higher than it should. \
        Check which cells a fall and each roll need free, and that after every move it tries falling, then west, then east.",
};
const TURNING: Phase = Phase {
    name: "turning the exit",
    explanation: "It lands a golem at the right depth, but lets the spirit leave by the wrong side. \
        Directions 0 to 3 are north, east, south and west. Rolling west turns the exit anticlockwise, and rolling east clockwise.",
};
const WALK: Phase = Phase {
    name: "the spirit's walk",
    explanation: "It lands the golems as it should, but a spirit ends on the wrong row. \
        A spirit leaves each golem by the exit alone, into any cell of a neighbour, even one that came later, as often as it likes.",
};
const OVERFLOW: Phase = Phase {
    name: "overflow or the top rows",
    explanation: "It goes wrong when golems pile up to the top, and is right on the same golems in a taller forest. \
        A golem starts wholly above the forest, and rolls and turns its exit there too. \
        If any cell of it stays outside, it scores nothing and all golems leave.",
};

/// From this row down, a centre is clear of every reading of the forest's top.
const CLEAR: i32 = 4;
const NORTH: usize = 0;
/// So many inputs must agree before a phase is blamed on a pattern.
const VOTES: usize = 3;

type ProbeInputs = LazyLock<Vec<Input>>;

static LONE: ProbeInputs =
    LazyLock::new(|| exam::paper(6, |rng| generate::random(rng, Scale::Small).prefix(1)));
static PILES: ProbeInputs =
    LazyLock::new(|| exam::paper(30, |rng| Some(facing_north(&tall(rng)?))));
static TOUCHING: ProbeInputs = LazyLock::new(|| {
    let touches = |input: &Input| turns(input).any(|other| other.answer() != input.answer());
    exam::paper(16, |rng| Some(facing_north(&tall(rng)?)).filter(touches))
});
static STRAIGHT: ProbeInputs =
    LazyLock::new(|| exam::paper(12, |rng| tall(rng).filter(is_straight)));
static TALL: ProbeInputs = LazyLock::new(|| exam::paper(30, tall));
static FULL: ProbeInputs = LazyLock::new(|| {
    exam::paper(20, |rng| {
        Some(generate::random(rng, Scale::Tiny)).filter(|input| !is_tall(input))
    })
});

pub fn first_wrong(exam: &mut Exam<Input>) -> Option<Witness<Input>> {
    if let Some(input) = exam.wrong(&LONE, 1)?.first() {
        return exam.witness(BASICS, input, Exam::is_wrong);
    }

    let piles = exam.wrong(&PILES, 12)?;
    let prefixes = |input: &&Input| {
        Vec::from_iter((2..=input.golems.len()).filter_map(|count| input.prefix(count)))
    };
    if let Some(input) = piles
        .iter()
        .flat_map(prefixes)
        .find(|input| lands_higher(exam, input))
    {
        return exam.witness(LANDING, &input, lands_higher);
    }
    if piles.len() >= VOTES && piles.iter().all(|input| reaches_the_floor(exam, input)) {
        return exam.witness(WALK, piles[0], reaches_the_floor);
    }

    let turned = TOUCHING
        .iter()
        .filter_map(|input| leaves_elsewhere(exam, input));
    if let turned @ [input, ..] = &Vec::from_iter(turned.take(VOTES))[..]
        && turned.len() == VOTES
    {
        return exam.witness(TURNING, input, |exam, input| {
            exam.is_wrong(input) && leaves_elsewhere(exam, input).is_some()
        });
    }

    // Where nothing rolls, no exit turns.
    let straight = exam.wrong(&STRAIGHT, VOTES)?;
    if let Some(input) = straight.iter().find(|input| walks_wrongly(exam, input)) {
        return exam.witness(WALK, input, |exam, input| {
            is_straight(input) && walks_wrongly(exam, input)
        });
    }
    let tall = exam.wrong(&TALL, VOTES)?;
    if let Some(input) = tall.iter().find(|input| walks_wrongly(exam, input)) {
        return exam
            .witness(WALK, input, walks_wrongly)
            .filter(|witness| has_right_exits(exam, &witness.input));
    }

    let full = exam.wrong(&FULL, VOTES)?;
    if full.len() < VOTES
        || [piles, straight, tall]
            .iter()
            .any(|wrong| !wrong.is_empty())
    {
        return None;
    }
    let input = full.iter().find(|input| overflows_wrongly(exam, input))?;
    exam.witness(OVERFLOW, input, overflows_wrongly)
}

/// Where a golem comes to rest, by the rules.
struct Rest {
    row: i32,
    exit: usize,
    rolled: bool,
}

fn rests(input: &Input) -> Vec<Rest> {
    let mut all = Vec::new();
    plain::simulate(input, MistakeSet::NONE, |_, landing| {
        let rolled = landing.centre.1 as usize != input.golems[landing.number - 1].column;
        all.push(Rest {
            row: landing.centre.0,
            exit: landing.exit,
            rolled,
        });
    });
    all
}

fn is_tall(input: &Input) -> bool {
    rests(input).iter().all(|rest| rest.row >= CLEAR)
}

fn is_straight(input: &Input) -> bool {
    rests(input).iter().all(|rest| !rest.rolled)
}

fn lifted(input: &Input, rows: usize) -> Input {
    Input {
        rows: (input.rows + rows).min(MAX_SIDE),
        ..input.clone()
    }
}

/// With room to spare, for a solver whose golems land higher.
fn tall(rng: &mut Rng) -> Option<Input> {
    let input = lifted(&generate::random(rng, Scale::Tiny), 12);
    rests(&input)
        .iter()
        .all(|rest| rest.row >= CLEAR + 3)
        .then_some(input)
}

fn facing_north(input: &Input) -> Input {
    let mut input = input.clone();
    for (rest, golem) in rests(&input).into_iter().zip(&mut input.golems) {
        golem.exit = (golem.exit + 4 + NORTH - rest.exit) % 4;
    }
    input
}

/// The input with each exit for its last golem.
fn turns(input: &Input) -> impl Iterator<Item = Input> {
    (0..4).map(|exit| {
        let mut other = input.clone();
        other
            .golems
            .last_mut()
            .into_iter()
            .for_each(|golem: &mut Golem| golem.exit = exit);
        other
    })
}

fn before_last(input: &Input) -> Option<Input> {
    input
        .prefix(input.golems.len() - 1)
        .filter(|before| !before.golems.is_empty())
}

fn last_score(exam: &mut Exam<Input>, input: &Input) -> Option<i64> {
    exam.got(input)?
        .checked_sub(exam.got(&before_last(input)?)?)
}

/// The row of the last golem's lowest cell, where the forest's top plays no part.
fn own_depth(input: &Input) -> Option<i64> {
    Some(i64::from(rests(input).last()?.row) + 1).filter(|_| is_tall(input))
}

/// No walk ends above the golem's own cells. A score that two exits share is the landing's, not the walk's.
fn lands_higher(exam: &mut Exam<Input>, input: &Input) -> bool {
    let Some(depth) = own_depth(input) else {
        return false;
    };
    let Some(score) = last_score(exam, input).filter(|score| (1..depth).contains(score)) else {
        return false;
    };
    exam.is_wrong(input)
        && turns(input)
            .filter(|other| last_score(exam, other) == Some(score))
            .count()
            >= 2
}

/// Every golem rests on another or on the floor, so a spirit that ignores exits always gets there.
fn reaches_the_floor(exam: &mut Exam<Input>, input: &Input) -> bool {
    is_tall(input)
        && exam.is_wrong(input)
        && exam.got(input) == Some((input.rows * input.golems.len()) as i64)
}

/// The last golem with an exit that should lead nowhere and does, when another that should lead on does not.
fn leaves_elsewhere(exam: &mut Exam<Input>, input: &Input) -> Option<Input> {
    let (depth, before) = (own_depth(input)?, before_last(input)?.answer());
    let (mut gained, mut lost) = (Vec::new(), 0);
    for other in turns(input) {
        let score = last_score(exam, &other).filter(|&score| score >= depth)?;
        match (score > depth, other.answer() - before > depth) {
            (true, false) => gained.push(other),
            (false, true) => lost += 1,
            _ => {}
        }
    }
    (gained.len() <= lost).then(|| gained.into_iter().find(|other| exam.is_wrong(other)))?
}

fn walks_wrongly(exam: &mut Exam<Input>, input: &Input) -> bool {
    is_tall(input) && exam.is_wrong(input) && exam.is_right(&facing_north(input))
}

fn has_right_exits(exam: &mut Exam<Input>, input: &Input) -> bool {
    let north = facing_north(input);
    let mut prefixes = (2..=north.golems.len()).filter_map(|count| north.prefix(count));
    prefixes.all(|prefix| turns(&prefix).all(|other| exam.is_right(&other)))
}

/// Each pile between two clearings is right when it has room.
fn overflows_wrongly(exam: &mut Exam<Input>, input: &Input) -> bool {
    let golems: Vec<_> = input.golems.iter().zip(rests(input)).collect();
    let mut piles = golems
        .split_inclusive(|(_, rest)| rest.row < 2)
        .map(|pile| Input {
            golems: pile.iter().map(|(golem, _)| **golem).collect(),
            ..lifted(input, 8)
        });
    !is_tall(input) && exam.is_wrong(input) && piles.all(|pile| exam.is_right(&pile))
}
