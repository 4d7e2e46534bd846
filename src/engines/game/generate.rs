//! Makes boards, and makes them smaller.

use fastrand::Rng;

use super::input::{Colour, Input, MAX_PIECES, MAX_SIDE, MIN_PIECES, MIN_SIDE, Piece};
use crate::engines::Scale;
use crate::engines::search::changed;

/// An endless game tells little, since -1 is an easy guess. So three in four of them are drawn again.
pub fn random(rng: &mut Rng, scale: Scale) -> Input {
    loop {
        let input = any(rng, scale);
        if rng.u8(..4) == 0 || super::fast::solve(&input) > 0 {
            return input;
        }
    }
}

fn any(rng: &mut Rng, scale: Scale) -> Input {
    let (sides, counts) = match scale {
        Scale::Tiny => (MIN_SIDE..=MIN_SIDE, MIN_PIECES..=5),
        Scale::Small => (MIN_SIDE..=6, MIN_PIECES..=MAX_PIECES),
        Scale::Medium => (6..=MAX_SIDE, 6..=MAX_PIECES),
        Scale::Largest => (MAX_SIDE..=MAX_SIDE, MAX_PIECES..=MAX_PIECES),
    };
    let (side, count) = (rng.usize(sides), rng.usize(counts));
    let (red, blue) = (rng.f64() * 0.7, rng.f64() * 0.35);
    let mut colour = || {
        if rng.f64() < blue {
            Colour::Blue
        } else if rng.f64() < red {
            Colour::Red
        } else {
            Colour::White
        }
    };
    let board = (0..side)
        .map(|_| (0..side).map(|_| colour()).collect())
        .collect();
    let mut squares = rng.choose_multiple(0..side * side, count);
    rng.shuffle(&mut squares);
    let pieces = squares.into_iter().map(|at| Piece {
        row: at / side,
        column: at % side,
        direction: rng.usize(..4),
    });
    Input {
        board,
        pieces: pieces.collect(),
    }
}

pub fn smaller(input: &Input) -> Vec<Input> {
    let mut all = Vec::new();
    let mut offer = |change: &dyn Fn(&mut Input)| all.push(changed(input, change));
    let side = input.board.len();
    let removable = if input.pieces.len() > MIN_PIECES {
        input.pieces.len()
    } else {
        0
    };
    for nth in (0..removable).rev() {
        offer(&|other| _ = other.pieces.remove(nth));
    }
    let squares = || (0..side).flat_map(|row| (0..side).map(move |column| (row, column)));
    let vacant = |&(row, column): &(usize, usize)| {
        input
            .pieces
            .iter()
            .all(|piece| piece.row != row && piece.column != column)
    };
    for (row, column) in squares().filter(|square| side > MIN_SIDE && vacant(square)) {
        offer(&|other| {
            other.board.remove(row);
            other
                .board
                .iter_mut()
                .for_each(|line| _ = line.remove(column));
            for piece in &mut other.pieces {
                piece.row -= usize::from(piece.row > row);
                piece.column -= usize::from(piece.column > column);
            }
        });
    }
    for row in 0..side {
        offer(&|other| other.board[row].fill(Colour::White));
    }
    for (row, column) in squares() {
        offer(&|other| other.board[row][column] = Colour::White);
    }
    // On a small board, another start may end the game in few enough turns to follow by hand.
    let movable = if side <= MIN_SIDE + 1 {
        input.pieces.len()
    } else {
        0
    };
    for nth in 0..movable {
        let free =
            |square: &(usize, usize)| input.pieces.iter().all(|piece| piece.square() != *square);
        for (row, column) in [input.pieces[nth].square()]
            .into_iter()
            .chain(squares().filter(free))
        {
            (0..4).for_each(|direction| {
                offer(&|other| {
                    other.pieces[nth] = Piece {
                        row,
                        column,
                        direction,
                    }
                })
            });
        }
    }
    let own = size(input);
    all.retain(|other| size(other) < own);
    all
}

/// Pieces, squares, and then a short game before a plain board.
pub fn size(input: &Input) -> [usize; 3] {
    let turns =
        usize::try_from(super::fast::solve(input)).unwrap_or(super::input::LAST_TURN as usize + 1);
    let coloured = input
        .board
        .iter()
        .flatten()
        .filter(|&&colour| colour != Colour::White)
        .count();
    [
        input.pieces.len(),
        input.board.len().pow(2),
        turns * (MAX_SIDE * MAX_SIDE + 1) + coloured,
    ]
}
