//! The rules square by square, as any reading has them. Traces and diagnoses come from here.

use super::input::{Colour, Input, LAST_TURN, Piece};
use super::misreadings::Mistake::*;
use crate::engines::MistakeSet;

pub struct PlainGame<'a> {
    pub board: &'a [Vec<Colour>],
    pub pieces: Vec<Piece>,
    /// By square, the pieces from the bottom up.
    stacks: Vec<Vec<usize>>,
    carried: Vec<usize>,
    mistakes: MistakeSet,
}

pub struct PlainMove {
    pub turn: i64,
    pub piece: usize,
    pub from: (usize, usize),
}

pub fn simulate(
    input: &Input,
    mistakes: MistakeSet,
    mut observe: impl FnMut(&PlainGame, &PlainMove),
) -> i64 {
    let stacks = vec![Vec::new(); input.board.len().pow(2)];
    let mut game = PlainGame {
        board: &input.board,
        pieces: input.pieces.clone(),
        stacks,
        carried: Vec::new(),
        mistakes,
    };
    for (number, piece) in input.pieces.iter().enumerate() {
        game.stack_mut(piece.square()).push(number);
    }
    let exact = mistakes.has(ExactlyFour) || mistakes.has(ExactlyFourAnywhere);
    let ends = |game: &PlainGame, square| {
        if exact {
            game.stack(square).len() == 4
        } else {
            game.stack(square).len() >= 4
        }
    };
    for turn in 1..=LAST_TURN {
        for piece in 0..input.pieces.len() {
            let from = game.pieces[piece].square();
            game.play(piece);
            observe(&game, &PlainMove { turn, piece, from });
            let to = game.pieces[piece].square();
            if !mistakes.has(EndOfTurnCheck)
                && (ends(&game, to) || mistakes.has(ExactlyFourAnywhere) && ends(&game, from))
            {
                return turn;
            }
        }
        if mistakes.has(EndOfTurnCheck)
            && game.pieces.iter().any(|piece| ends(&game, piece.square()))
        {
            return turn;
        }
    }
    -1
}

impl PlainGame<'_> {
    pub fn stack(&self, (row, column): (usize, usize)) -> &[usize] {
        &self.stacks[row * self.board.len() + column]
    }

    fn stack_mut(&mut self, (row, column): (usize, usize)) -> &mut Vec<usize> {
        &mut self.stacks[row * self.board.len() + column]
    }

    fn ahead(
        &self,
        Piece {
            row,
            column,
            direction,
        }: Piece,
    ) -> Option<(usize, usize)> {
        let (down, right) = [(0, 1), (0, -1), (-1, 0), (1, 0)][direction];
        let (row, column) = (
            row.checked_add_signed(down)?,
            column.checked_add_signed(right)?,
        );
        (*self.board.get(row)?.get(column)? != Colour::Blue).then_some((row, column))
    }

    fn play(&mut self, number: usize) {
        let (mistakes, from) = (self.mistakes, self.pieces[number].square());
        let level = self
            .stack(from)
            .iter()
            .position(|&other| other == number)
            .unwrap_or(0);
        if level > 0 && mistakes.has(BottomOnly) {
            return;
        }
        let end = if mistakes.has(MovesAlone) {
            level + 1
        } else {
            self.stack(from).len()
        };
        let bounced = self.ahead(self.pieces[number]).is_none();
        if bounced {
            self.pieces[number].direction ^= 1;
        }
        let to = self.ahead(self.pieces[number]);
        if bounced
            && (mistakes.has(BlueFlipsCarried)
                || mistakes.has(BlueFlipsCarriedIfMoved) && to.is_some())
        {
            for level in level + 1..end {
                let above = self.stack(from)[level];
                self.pieces[above].direction ^= 1;
            }
        }
        if to.is_none() && mistakes.has(BlueFlipsBack) {
            self.pieces[number].direction ^= 1;
        }
        let Some(to) = to else { return };
        if bounced && mistakes.has(BlueNoStep) {
            return;
        }

        let mut carried = std::mem::take(&mut self.carried);
        carried.extend(self.stack_mut(from).drain(level..end));
        let red =
            self.board[to.0][to.1] == Colour::Red && !(bounced && mistakes.has(BlueThenWhite));
        let direction = self.pieces[number].direction;
        for &piece in &carried {
            let direction = if red && mistakes.has(RedOverwritesDirection) {
                direction
            } else {
                self.pieces[piece].direction
            };
            self.pieces[piece] = Piece {
                row: to.0,
                column: to.1,
                direction,
            };
        }
        let below = if mistakes.has(RedReversesAll) {
            0
        } else {
            self.stack(to).len()
        };
        self.stack_mut(to).append(&mut carried);
        if red && !mistakes.has(RedNoReverse) {
            self.stack_mut(to)[below..].reverse();
        }
        self.carried = carried;
    }
}
