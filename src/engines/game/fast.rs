//! The game in a few small arrays, ended early when a position comes round again.

use super::input::{Colour, Input, LAST_TURN, MAX_PIECES};

/// A square is one byte: sixteen to a row, with a blue border.
const STEPS: [u8; 4] = [1, 1u8.wrapping_neg(), 16u8.wrapping_neg(), 16];

#[derive(Clone, Copy, Default, PartialEq)]
struct Piece {
    square: u8,
    step: u8,
    /// How many pieces lie below it.
    level: u8,
}

/// A stack never rests with more than three pieces.
#[derive(Clone, Copy, Default)]
struct Stack {
    pieces: [u8; 3],
    height: u8,
}

pub fn solve(input: &Input) -> i64 {
    let square = |row: usize, column: usize| (row + 1) * 16 + column + 1;
    let mut colours = [Colour::Blue; 256];
    for (row, line) in input.board.iter().enumerate() {
        colours[square(row, 0)..][..line.len()].copy_from_slice(line);
    }
    let mut stacks = [Stack::default(); 256];
    let mut pieces = [Piece::default(); MAX_PIECES];
    for (number, piece) in input.pieces.iter().enumerate() {
        let at = square(piece.row, piece.column);
        pieces[number] = Piece {
            square: at as u8,
            step: STEPS[piece.direction],
            level: 0,
        };
        stacks[at] = Stack {
            pieces: [number as u8, 0, 0],
            height: 1,
        };
    }

    // Brent's way of finding a cycle: compare with the position at the last power of two.
    let mut remembered = pieces;
    for turn in 1..=LAST_TURN {
        for number in 0..input.pieces.len() {
            let Piece {
                square: from,
                mut step,
                level,
            } = pieces[number];
            let colour = |step: u8| colours[usize::from(from.wrapping_add(step))];
            if colour(step) == Colour::Blue {
                step = step.wrapping_neg();
                pieces[number].step = step;
            }
            let (to, colour) = (from.wrapping_add(step), colour(step));
            if colour == Colour::Blue {
                continue;
            }
            let source = stacks[usize::from(from)];
            stacks[usize::from(from)].height = level;
            let target = &mut stacks[usize::from(to)];
            let carried = source.height - level;
            if target.height + carried >= 4 {
                return turn;
            }
            for nth in 0..carried {
                let at = if colour == Colour::Red {
                    source.height - 1 - nth
                } else {
                    level + nth
                };
                let moved = source.pieces[usize::from(at)];
                pieces[usize::from(moved)].square = to;
                pieces[usize::from(moved)].level = target.height;
                target.pieces[usize::from(target.height)] = moved;
                target.height += 1;
            }
        }
        if pieces == remembered {
            break;
        }
        if turn.count_ones() == 1 {
            remembered = pieces;
        }
    }
    -1
}
