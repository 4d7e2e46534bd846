//! The game with no branch in a move, ended early when a position comes round again.

use std::hint::select_unpredictable;

use super::input::{Colour, Input, LAST_TURN, MAX_PIECES};

/// A square is one byte: sixteen to a row, with a blue border.
const STEPS: [u8; 4] = [1, 1u8.wrapping_neg(), 16u8.wrapping_neg(), 16];
/// So many positions are remembered, by their hash. To forget one only delays the end.
const REMEMBERED: usize = 256;

/// What a piece does, from one square and one direction.
#[derive(Clone, Copy, Default)]
struct Move {
    to: u8,
    direction: u8,
    reverses: bool,
}

/// Four bits a piece, the bottom one lowest. Pieces count from 1, and a stack never rests with more than three.
type Stack = u32;

struct Game {
    stacks: [Stack; 256],
    /// By a piece's number. Number 0 takes the writes for pieces that are not there.
    squares: [u8; 16],
    directions: [u8; 16],
}

pub fn solve(input: &Input) -> i64 {
    let mut game = Game {
        stacks: [0; 256],
        squares: [0; 16],
        directions: [0; 16],
    };
    for (number, piece) in (1..).zip(&input.pieces) {
        let at = square(piece.row, piece.column);
        (game.squares[number], game.directions[number]) = (at as u8, piece.direction as u8);
        game.stacks[at] = number as Stack;
    }
    let (moves, mut seen) = (moves(&input.board), [[0; 2]; REMEMBERED]);
    for turn in 1..=LAST_TURN {
        if !(1..input.pieces.len().min(MAX_PIECES) + 1).all(|number| game.play(number, &moves)) {
            return turn;
        }
        // Looking costs about half as much as a turn.
        if turn % 2 == 1 {
            continue;
        }
        let position = game.position();
        let hash =
            (position[0] ^ position[1].rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56;
        if std::mem::replace(&mut seen[hash as usize % REMEMBERED], position) == position {
            break;
        }
    }
    -1
}

fn square(row: usize, column: usize) -> usize {
    (row + 1) * 16 + column + 1
}

fn moves(board: &[Vec<Colour>]) -> [[Move; 4]; 256] {
    let (mut colours, mut moves) = ([Colour::Blue; 256], [[Move::default(); 4]; 256]);
    for (row, line) in board.iter().enumerate() {
        colours[square(row, 0)..][..line.len()].copy_from_slice(line);
    }
    for from in (0..board.len()).flat_map(|row| square(row, 0)..square(row, board.len())) {
        let around = STEPS.map(|step| (from as u8).wrapping_add(step));
        let colours = around.map(|to| colours[usize::from(to)]);
        moves[from] = std::array::from_fn(|facing| {
            let direction = facing ^ usize::from(colours[facing] == Colour::Blue);
            Move {
                to: select_unpredictable(
                    colours[direction] == Colour::Blue,
                    from as u8,
                    around[direction],
                ),
                direction: direction as u8,
                reverses: colours[direction] == Colour::Red,
            }
        });
    }
    moves
}

/// In bits.
fn height(stack: Stack) -> u32 {
    (stack << 4 | 15).ilog2() & !3
}

impl Game {
    /// In bits.
    fn level(&self, number: usize) -> u32 {
        let stack = self.stacks[usize::from(self.squares[number])];
        let is_at = |shift: u32| u32::from(stack >> shift & 15 == number as u32) * shift;
        is_at(4) + is_at(8)
    }

    /// Twelve bits a piece: its square, its level and its direction.
    fn position(&self) -> [u64; 2] {
        let bits = |number: usize| {
            u64::from(self.squares[number]) << 4
                | u64::from(self.level(number))
                | u64::from(self.directions[number])
        };
        [1, 1 + MAX_PIECES / 2].map(|first| {
            (first..first + MAX_PIECES / 2).fold(0, |all, number| all << 12 | bits(number))
        })
    }

    /// Says whether the game goes on.
    fn play(&mut self, number: usize, moves: &[[Move; 4]; 256]) -> bool {
        let (from, facing) = (
            usize::from(self.squares[number]),
            usize::from(self.directions[number] & 3),
        );
        let (
            Move {
                to,
                direction,
                reverses,
            },
            source,
        ) = (moves[from][facing], self.stacks[from]);
        self.directions[number] = direction;
        let level = self.level(number);
        let carried = source >> level;
        self.stacks[from] = source ^ carried << level;
        let [a, b, c] = [0, 4, 8].map(|shift| carried >> shift & 15);
        let reversed = (a << 12 | b << 8 | c << 4) >> (16 - height(carried));
        let target = &mut self.stacks[usize::from(to)];
        *target |= select_unpredictable(reverses, reversed, carried) << height(*target);
        for moved in [a, b, c] {
            self.squares[moved as usize] = to;
        }
        *target >> 12 == 0
    }
}
