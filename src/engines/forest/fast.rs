//! The forest as one bit mask a column, with each golem's best row kept up to date.

use super::input::{Golem, Input, MAX_SIDE};

/// Rows are stored this much lower, so that those above the forest have an index.
const TOP: usize = 2;
const WIDTH: usize = MAX_SIDE + 3;
const CELLS: usize = (MAX_SIDE + TOP + 3) * WIDTH;
const UP: isize = -(WIDTH as isize);
const DOWN: isize = WIDTH as isize;
const ARMS: [isize; 4] = [UP, 1, DOWN, -1];
/// The cells that touch a golem, clockwise from the north.
const RING: [isize; 8] = [2 * UP, UP + 1, 2, DOWN + 1, 2 * DOWN, DOWN - 1, -2, UP - 1];

struct Forest {
    /// For each column, the rows where a centre can't be.
    blocked: [u128; WIDTH],
    /// For each cell, twice its golem's number, plus one on an exit. Numbers start at 1.
    cells: [u16; CELLS],
    centres: Vec<usize>,
    /// The largest row that each golem's spirit can reach.
    depths: Vec<usize>,
}

pub fn solve(input: &Input) -> i64 {
    let mut walls = [u128::MAX; WIDTH];
    walls[2..input.columns].fill(u128::MAX << (input.rows + TOP));
    let mut forest = Forest {
        blocked: walls,
        cells: [0; CELLS],
        centres: vec![0],
        depths: vec![0],
    };
    let mut total = 0;
    for &golem in &input.golems {
        let (row, golem) = forest.drop(golem);
        if row >= TOP + 2 {
            total += forest.land(row, golem);
            continue;
        }
        forest.blocked = walls;
        forest.cells[..(input.rows + TOP + 1) * WIDTH].fill(0);
        forest.centres.truncate(1);
        forest.depths.truncate(1);
    }
    total as i64
}

impl Forest {
    fn drop(
        &self,
        Golem {
            mut column,
            mut exit,
        }: Golem,
    ) -> (usize, Golem) {
        let mut row = TOP - 1;
        loop {
            row += (self.blocked[column] >> (row + 1)).trailing_zeros() as usize;
            // A roll is a step aside and a step down, so it needs both of those centres.
            let open = |column: usize| self.blocked[column] >> row & 0b11 == 0;
            if open(column - 1) {
                (column, exit) = (column - 1, exit + 3);
            } else if open(column + 1) {
                (column, exit) = (column + 1, exit + 1);
            } else {
                return (
                    row,
                    Golem {
                        column,
                        exit: exit % 4,
                    },
                );
            }
            row += 1;
        }
    }

    fn land(&mut self, row: usize, Golem { column, exit }: Golem) -> usize {
        // Two golems overlap when their centres are within two steps of each other.
        let diamond = [0b00100u128, 0b01110, 0b11111, 0b01110, 0b00100];
        for (blocked, rows) in self.blocked[column - 2..].iter_mut().zip(diamond) {
            *blocked |= rows << (row - 2);
        }
        let (number, centre) = (self.centres.len(), row * WIDTH + column);
        for (arm, step) in ARMS.into_iter().enumerate() {
            self.cells[centre.wrapping_add_signed(step)] =
                number as u16 * 2 + u16::from(arm == exit);
        }
        let beside_exit =
            |turn: usize| self.depths[self.cell(centre, RING[(2 * exit + turn) % 8]) / 2];
        let depth = (row + 1 - TOP)
            .max(beside_exit(7))
            .max(beside_exit(0))
            .max(beside_exit(1));
        self.centres.push(centre);
        self.depths.push(depth);
        self.deepen_around(centre, depth);
        depth
    }

    /// Passes a depth back to every golem whose exit leads here.
    fn deepen_around(&mut self, centre: usize, depth: usize) {
        for step in RING {
            let cell = self.cell(centre, step);
            if (cell % 2 == 1) & (self.depths[cell / 2] < depth) {
                self.depths[cell / 2] = depth;
                self.deepen_around(self.centres[cell / 2], depth);
            }
        }
    }

    fn cell(&self, centre: usize, step: isize) -> usize {
        self.cells[centre.wrapping_add_signed(step)].into()
    }
}
