//! Finds the phase in which a solver first goes wrong. A solver can leave the right course of a game
//! only at something that happens in it, so each paper adds one kind of event to those before.

use std::sync::LazyLock;

use fastrand::Rng;

use super::input::{Colour, Input, LAST_TURN, MAX_PIECES, MIN_PIECES, Piece};
use super::misreadings::Mistake::{self, EndOfTurnCheck, ExactlyFour};
use super::plain;
use crate::engines::exam::{self, Exam};
use crate::engines::{Answer, Misread, MistakeSet, Phase, Witness};

const BASICS: Phase = Phase {
    name: "the basics",
    explanation: "It is wrong even where four pieces step onto one white square in the first turn. \
        Rows and columns count from 1, directions 1 to 4 are right, left, up and down, and a stack of four ends the game.",
};
const MOVING: Phase = Phase {
    name: "moving",
    explanation: "It goes wrong on white squares alone, once pieces are stacked. \
        Every piece moves in its turn and carries all above it, in their order, onto the top of those that are there.",
};
const RED: Phase = Phase {
    name: "red squares",
    explanation: "It is right on white boards, and goes wrong when pieces meet on a red square. \
        The moved pieces go on top in reverse order. Those that were there keep their order, and all keep their directions.",
};
const BLUE: Phase = Phase {
    name: "blue squares and the edge",
    explanation: "It is right in games that stay clear of blue squares and the edge. \
        There the moving piece alone turns round, and then steps as on any square of that colour, unless that way is blocked too.",
};
const ENDING: Phase = Phase {
    name: "ending",
    explanation: "It moves the pieces as it should, but ends the game at the wrong time or with the wrong number. \
        The game ends at the very move that makes a stack of four or more. If 1000 turns make none, the answer is -1.",
};

/// Of each kind of ending, so many are asked, and so many must be wrong.
const ENDINGS: (usize, usize) = (8, 6);
/// A longer game gives a rare slip in an earlier phase too many chances.
const SHORT: i64 = 12;

/// A kind of game, and inputs of that kind.
struct GameKind {
    phase: Phase,
    fits: fn(&Input, &Events) -> bool,
    /// How many must be wrong.
    votes: usize,
    inputs: Vec<Input>,
}

static PAPERS: LazyLock<[GameKind; 9]> = LazyLock::new(|| {
    use Colour::{Blue, Red, White};
    let paper = |phase,
                 (count, votes),
                 make: &dyn Fn(&mut Rng) -> Input,
                 fits: fn(&Input, &Events) -> bool| GameKind {
        phase,
        fits,
        votes,
        inputs: exam::paper(count, |rng| {
            Some(make(rng)).filter(|input| fits(input, &Events::of(input)))
        }),
    };
    let white = &|rng: &mut Rng| crowded(rng, 9, &[White]);
    [
        paper(BASICS, (4, 1), &converging, |input, events| {
            events.is_calm() && !events.carried && input.answer() == 1
        }),
        paper(MOVING, (30, 2), white, |input, events| {
            events.is_calm()
                && !events.early_three
                && !tells(input, &[EndOfTurnCheck])
                && !tells(input, &[ExactlyFour])
                && !tells(input, &[EndOfTurnCheck, ExactlyFour])
        }),
        paper(ENDING, ENDINGS, white, |input, events| {
            events.is_calm() && tells(input, &[EndOfTurnCheck])
        }),
        paper(ENDING, ENDINGS, white, |input, events| {
            events.is_calm() && tells(input, &[ExactlyFour])
        }),
        paper(ENDING, ENDINGS, white, |_, events| {
            events.is_calm() && events.early_three
        }),
        paper(
            RED,
            (24, 2),
            &|rng| crowded(rng, 9, &[White, Red, Red]),
            |_, events| events.red && !events.edge,
        ),
        paper(
            BLUE,
            (30, 2),
            &|rng| crowded(rng, 4, &[White, White, White, White, Blue]),
            |input, events| events.edge && !events.red && (1..=SHORT).contains(&input.answer()),
        ),
        paper(
            BLUE,
            (12, 2),
            &|rng| crowded(rng, 4, &[White, White, White, Red, Blue]),
            |input, events| {
                events.red_after_turning && !events.red && (1..=SHORT).contains(&input.answer())
            },
        ),
        paper(ENDING, ENDINGS, &apart, |input, events| {
            !events.carried && input.answer() == -1
        }),
    ]
});

pub fn first_wrong(exam: &mut Exam<Input>) -> Option<Witness<Input>> {
    let mut doubted = None;
    for paper in &*PAPERS {
        // Too few were wrong to blame that phase, and enough to spoil what a later one would show.
        if doubted.is_some_and(|name| name != paper.phase.name) {
            return None;
        }
        let wrong = exam.wrong(&paper.inputs, paper.votes)?;
        if wrong.len() >= paper.votes {
            let shows = |exam: &mut Exam<Input>, input: &Input| {
                (paper.fits)(input, &Events::of(input)) && exam.is_wrong(input)
            };
            return exam.witness(paper.phase, wrong[0], shows);
        }
        if !wrong.is_empty() {
            doubted = Some(paper.phase.name);
        }
    }
    None
}

/// What happens in a game, by the rules.
#[derive(Default)]
struct Events {
    carried: bool,
    /// A piece turns round, or steps onto the board's rim.
    edge: bool,
    /// A step makes a stack on a red square.
    red: bool,
    red_after_turning: bool,
    /// There is a stack of three before the last turn.
    early_three: bool,
}

impl Events {
    fn of(input: &Input) -> Self {
        let (mut events, mut before) = (Self::default(), input.pieces.clone());
        let last = match input.answer() {
            -1 => LAST_TURN,
            turn => turn,
        };
        plain::simulate(input, MistakeSet::NONE, |game, step| {
            let piece = game.pieces[step.piece];
            let (turned, height) = (
                piece.direction != before[step.piece].direction,
                game.stack(piece.square()).len(),
            );
            let red = game.board[piece.row][piece.column] == Colour::Red
                && height > 1
                && piece.square() != step.from;
            let on_rim = |at: usize| at == 0 || at + 1 == game.board.len();
            events.carried |= game
                .pieces
                .iter()
                .zip(&before)
                .filter(|(now, was)| now != was)
                .count()
                > 1;
            events.edge |= turned || on_rim(piece.row) || on_rim(piece.column);
            events.red |= red && !turned;
            events.red_after_turning |= red && turned;
            events.early_three |= height == 3 && step.turn < last;
            before.clone_from(&game.pieces);
        });
        events
    }

    fn is_calm(&self) -> bool {
        !self.edge && !self.red
    }
}

fn tells(input: &Input, mistakes: &[Mistake]) -> bool {
    let all = mistakes
        .iter()
        .fold(MistakeSet::NONE, |all, &one| all.with(one.into()));
    input.answer_as(all) != input.answer()
}

fn white_board(side: usize, mut pieces: Vec<Piece>, rng: &mut Rng) -> Input {
    rng.shuffle(&mut pieces);
    Input {
        board: vec![vec![Colour::White; side]; side],
        pieces,
    }
}

fn converging(rng: &mut Rng) -> Input {
    let (row, column) = (rng.usize(2..4), rng.usize(2..4));
    let around = [
        (row, column - 1),
        (row, column + 1),
        (row + 1, column),
        (row - 1, column),
    ];
    let pieces = around
        .into_iter()
        .zip(0..)
        .map(|((row, column), direction)| Piece {
            row,
            column,
            direction,
        });
    white_board(6, pieces.collect(), rng)
}

/// Each piece keeps to a row of its own.
fn apart(rng: &mut Rng) -> Input {
    let pieces = (0..MIN_PIECES).map(|row| Piece {
        row,
        column: rng.usize(..4),
        direction: rng.usize(..2),
    });
    white_board(4, pieces.collect(), rng)
}

/// Pieces in the middle four rows and columns, where they soon meet.
fn crowded(rng: &mut Rng, side: usize, colours: &[Colour]) -> Input {
    let (corner, count) = ((side - 4) / 2, rng.usize(MIN_PIECES + 1..=MAX_PIECES));
    let squares = rng.choose_multiple(0..16, count).into_iter();
    let pieces = squares.map(|at| {
        let (row, column) = (at / 4, at % 4);
        // Inwards, along its row or its column.
        let direction = if rng.bool() { column / 2 } else { 3 - row / 2 };
        Piece {
            row: corner + row,
            column: corner + column,
            direction,
        }
    });
    let mut input = white_board(side, pieces.collect(), rng);
    for square in input.board.iter_mut().flatten() {
        *square = colours[rng.usize(..colours.len())];
    }
    input
}
