//! The rules, square by square, to check the engine against.

use proptest::prelude::*;

use super::input::{COLOURS, Colour, Input, Piece, parse};
use crate::engines::Answer;

fn simulate(input: &Input) -> i64 {
    let side = input.board.len();
    let mut pieces = input.pieces.clone();
    let mut stacks = vec![vec![Vec::new(); side]; side];
    for (number, piece) in pieces.iter().enumerate() {
        stacks[piece.row][piece.column].push(number);
    }
    let ahead = |piece: Piece| {
        let (down, right) = [(0, 1), (0, -1), (-1, 0), (1, 0)][piece.direction];
        let (row, column) = (
            piece.row.checked_add_signed(down)?,
            piece.column.checked_add_signed(right)?,
        );
        (*input.board.get(row)?.get(column)? != Colour::Blue).then_some((row, column))
    };
    for turn in 1..=1000 {
        for number in 0..pieces.len() {
            if ahead(pieces[number]).is_none() {
                pieces[number].direction = [1, 0, 3, 2][pieces[number].direction];
            }
            let Some((row, column)) = ahead(pieces[number]) else {
                continue;
            };
            let stack = &mut stacks[pieces[number].row][pieces[number].column];
            let mut moved =
                stack.split_off(stack.iter().position(|&other| other == number).unwrap());
            if input.board[row][column] == Colour::Red {
                moved.reverse();
            }
            for piece in moved {
                (pieces[piece].row, pieces[piece].column) = (row, column);
                stacks[row][column].push(piece);
            }
            if stacks[row][column].len() >= 4 {
                return turn;
            }
        }
    }
    -1
}

fn boards() -> impl Strategy<Value = Input> {
    (4..=12usize, 4..=12usize, 1..20u32).prop_flat_map(|(one, other, white)| {
        let side = one.min(other);
        let colour =
            prop_oneof![white => Just(Colour::White), 20 - white => prop::sample::select(&COLOURS[..])];
        let board = prop::collection::vec(prop::collection::vec(colour, side), side);
        let squares = prop::sample::subsequence(Vec::from_iter(0..side * side), 4..=10).prop_shuffle();
        (board, squares, prop::collection::vec(0..4usize, 10)).prop_map(
            move |(board, squares, directions)| {
                let piece = |(at, direction)| Piece { row: at / side, column: at % side, direction };
                Input { board, pieces: squares.into_iter().zip(directions).map(piece).collect() }
            },
        )
    })
}

#[test]
fn the_engine_agrees_with_the_rules() {
    let ended = std::cell::Cell::new(0);
    proptest!(crate::testing::seeded(3000), |(input in boards())| {
        let answer = simulate(&input);
        ended.set(ended.get() + usize::from(answer > 0));
        prop_assert_eq!(parse(input.to_string().as_bytes()).map(|input| input.answer()), Ok(answer));
    });
    let ended = ended.get();
    assert!(
        (500..2500).contains(&ended),
        "both endings must be tried, but {ended} games ended"
    );
}
