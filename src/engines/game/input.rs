use std::fmt;

use crate::engines::scan::{InputError, Scanner};

pub const LAST_TURN: i64 = 1000;
pub const MIN_SIDE: usize = 4;
pub const MAX_SIDE: usize = 12;
pub const MIN_PIECES: usize = 4;
pub const MAX_PIECES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    White,
    Red,
    Blue,
}

pub const COLOURS: [Colour; 3] = [Colour::White, Colour::Red, Colour::Blue];

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub board: Vec<Vec<Colour>>,
    pub pieces: Vec<Piece>,
}

/// Everything counts from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub row: usize,
    pub column: usize,
    /// Right, left, up or down, so that flipping the low bit reverses it.
    pub direction: usize,
}

impl Piece {
    pub fn square(&self) -> (usize, usize) {
        (self.row, self.column)
    }
}

pub fn parse(input: &[u8]) -> Result<Input, InputError> {
    let mut scanner = Scanner::new(input);
    let side = scanner.int("the board's side N", MIN_SIDE..=MAX_SIDE)?;
    let count = scanner.int("the number of pieces K", MIN_PIECES..=MAX_PIECES)?;
    let mut board = vec![vec![Colour::White; side]; side];
    for square in board.iter_mut().flatten() {
        *square = COLOURS[scanner.int("a square's colour", 0..=2)?];
    }
    let mut pieces: Vec<Piece> = Vec::with_capacity(count);
    for number in 1..=count {
        let row = scanner.int("a piece's row", 1..=side)?;
        let column = scanner.int("a piece's column", 1..=side)?;
        if let Some(other) = pieces
            .iter()
            .position(|other| other.square() == (row - 1, column - 1))
        {
            return Err(scanner.error(format!(
                "piece {number} starts on square {row} {column}, where piece {} is; move one of them",
                other + 1
            )));
        }
        let direction = scanner.int("a piece's direction", 1..=4)?;
        pieces.push(Piece {
            row: row - 1,
            column: column - 1,
            direction: direction - 1,
        });
    }
    scanner.finish()?;
    Ok(Input { board, pieces })
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{} {}", self.board.len(), self.pieces.len())?;
        for row in &self.board {
            let colours: Vec<_> = row
                .iter()
                .map(|&colour| ["0", "1", "2"][colour as usize])
                .collect();
            writeln!(formatter, "{}", colours.join(" "))?;
        }
        self.pieces.iter().try_for_each(|piece| {
            writeln!(
                formatter,
                "{} {} {}",
                piece.row + 1,
                piece.column + 1,
                piece.direction + 1
            )
        })
    }
}
