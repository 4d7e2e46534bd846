//! The rules, square by square, to check the engine against.

use super::input::{COLOURS, Colour, Input, Piece};
use super::{Engine, NewGame2};

fn simulate(input: &Input) -> i64 {
    let side = input.board.len();
    let mut pieces = input.pieces.clone();
    let mut stacks = vec![vec![Vec::new(); side]; side];
    for (number, piece) in pieces.iter().enumerate() {
        stacks[piece.row][piece.column].push(number);
    }
    let ahead = |piece: Piece| {
        let (down, right) = [(0, 1), (0, -1), (-1, 0), (1, 0)][piece.direction];
        let (row, column) = (piece.row.checked_add_signed(down)?, piece.column.checked_add_signed(right)?);
        (*input.board.get(row)?.get(column)? != Colour::Blue).then_some((row, column))
    };
    for turn in 1..=1000 {
        for number in 0..pieces.len() {
            if ahead(pieces[number]).is_none() {
                pieces[number].direction = [1, 0, 3, 2][pieces[number].direction];
            }
            let Some((row, column)) = ahead(pieces[number]) else { continue };
            let stack = &mut stacks[pieces[number].row][pieces[number].column];
            let mut moved = stack.split_off(stack.iter().position(|&other| other == number).unwrap());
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

#[test]
fn the_engine_agrees_with_the_rules() {
    let mut rng = fastrand::Rng::with_seed(8);
    let mut ended = 0;
    for _ in 0..3000 {
        let side = rng.usize(4..=12).min(rng.usize(4..=12));
        let white = rng.f64();
        let mut colour = || if rng.f64() < white { Colour::White } else { COLOURS[rng.usize(..3)] };
        let board = (0..side).map(|_| (0..side).map(|_| colour()).collect()).collect();
        let count = rng.usize(4..=10);
        let squares = rng.choose_multiple(0..side * side, count).into_iter();
        let pieces = squares.map(|at| Piece { row: at / side, column: at % side, direction: rng.usize(..4) });
        let input = Input { board, pieces: pieces.collect() };
        let answer = simulate(&input);
        ended += usize::from(answer > 0);
        assert_eq!(NewGame2.solve(input.to_string().as_bytes()), Ok(answer), "{input}");
    }
    assert!((500..2500).contains(&ended), "both endings must be tried, but {ended} games ended");
}
