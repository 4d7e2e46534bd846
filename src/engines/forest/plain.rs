//! The rules cell by cell, as any reading has them. Traces and diagnoses come from here.

use super::input::{Golem, Input};
use super::misreadings::Mistake::{self, *};
use crate::engines::MistakeSet;

/// A row and a column.
pub type Spot = (i32, i32);

const STEPS: [Spot; 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
const ABOVE: i32 = 3;

#[derive(Clone, Copy)]
pub struct Cell {
    pub golem: usize,
    /// The direction, on the arm that is the exit.
    pub exit: Option<usize>,
}

pub struct PlainForest {
    pub rows: i32,
    pub columns: i32,
    cells: Vec<Option<Cell>>,
    /// By golem, the score that it had.
    scores: Vec<i32>,
    mistakes: MistakeSet,
}

pub struct Landing {
    pub number: usize,
    pub centre: Spot,
    pub exit: usize,
    /// The spirit's cells, from the last back to the centre. It is empty when the golem sticks out.
    pub way: Vec<Spot>,
    pub score: i32,
    pub total: i64,
}

pub fn simulate(
    input: &Input,
    mistakes: MistakeSet,
    mut observe: impl FnMut(&PlainForest, &Landing),
) -> i64 {
    let (rows, columns) = (input.rows as i32, input.columns as i32);
    let cells = vec![None; ((rows + ABOVE + 2) * (columns + 2)) as usize];
    let mut forest = PlainForest {
        rows,
        columns,
        cells,
        scores: vec![0],
        mistakes,
    };
    let highest = match () {
        () if forest.is(&[RowOneFits, RowOneFitsUnrecorded, RowOneFitsUnwalked]) => 1,
        () if forest.is(&[RowTwoOverflows]) => 3,
        () => 2,
    };
    let mut total = 0;
    for (&golem, number) in input.golems.iter().zip(1..) {
        let (centre, exit) = forest.drop(golem);
        let mut landing = Landing {
            number,
            centre,
            exit,
            way: Vec::new(),
            score: 0,
            total,
        };
        let fits = centre.0 >= highest;
        if fits || !forest.is(&[NoClear]) {
            forest.place(&landing);
        }
        if fits {
            (landing.score, landing.way) = forest.walk(&landing);
            total += i64::from(landing.score);
        }
        forest.scores.push(landing.score);
        observe(
            &forest,
            &Landing {
                total,
                way: std::mem::take(&mut landing.way),
                ..landing
            },
        );
        if !fits && !forest.is(&[NoClear]) {
            forest.cells.fill(None);
            if forest.is(&[OverflowStays, OverflowStaysUnrecorded]) {
                forest.place(&landing);
            }
        }
    }
    total
}

impl PlainForest {
    fn is(&self, any: &[Mistake]) -> bool {
        any.iter().any(|&mistake| self.mistakes.has(mistake))
    }

    fn index(&self, (row, column): Spot) -> usize {
        ((row + ABOVE) * (self.columns + 2) + column) as usize
    }

    pub fn at(&self, spot: Spot) -> Option<Cell> {
        self.cells[self.index(spot)]
    }

    /// `side` is -1 for west, 1 for east and 0 for a fall.
    fn can_move(&self, (r, c): Spot, side: i32) -> bool {
        let free = |&(r, c): &Spot| {
            r <= self.rows && (1..=self.columns).contains(&c) && self.at((r, c)).is_none()
        };
        match side {
            0 => [(r + 1, c - 1), (r + 2, c), (r + 1, c + 1)]
                .iter()
                .all(free),
            _ => {
                [
                    (r - 1, c + side),
                    (r, c + 2 * side),
                    (r + 1, c + side),
                    (r + 2, c + side),
                ]
                .iter()
                .all(free)
                    && (self.is(&[ShallowRoll, ShallowRollUnder]) || free(&(r + 1, c + 2 * side)))
            }
        }
    }

    fn drop(&self, golem: Golem) -> (Spot, usize) {
        let mut centre = (
            if self.is(&[StartsAtRowZero]) { 0 } else { -1 },
            golem.column as i32,
        );
        let mut exit = golem.exit as i32;
        let order = if self.is(&[EastFirst]) {
            [0, 1, -1]
        } else {
            [0, -1, 1]
        };
        let turn = if self.is(&[NoRotation]) {
            0
        } else if self.is(&[RotationSwapped]) {
            -1
        } else {
            1
        };
        let mut first = 0;
        while let Some(nth) = (first..3).find(|&nth| self.can_move(centre, order[nth])) {
            centre = (centre.0 + 1, centre.1 + order[nth]);
            exit += order[nth] * turn;
            first = if self.is(&[NoLoop]) { nth } else { 0 };
        }
        (
            centre,
            if self.is(&[EastWestSwapped]) {
                -exit
            } else {
                exit
            }
            .rem_euclid(4) as usize,
        )
    }

    fn place(
        &mut self,
        &Landing {
            number: golem,
            centre,
            exit,
            ..
        }: &Landing,
    ) {
        let arms = (0..4).map(|arm| (step(centre, arm), Some(arm).filter(|&arm| arm == exit)));
        for (spot, exit) in arms.chain([(centre, None)]) {
            let unrecorded =
                spot.0 < 1 && self.is(&[RowOneFitsUnrecorded, OverflowStaysUnrecorded]);
            if !(unrecorded || self.is(&[ShallowRollUnder]) && self.at(spot).is_some()) {
                let index = self.index(spot);
                self.cells[index] = Some(Cell { golem, exit });
            }
        }
    }

    fn may_cross(&self, from: Cell, to: Cell, hops: usize) -> bool {
        (from.exit.is_some() || self.is(&[AnyNeighbour]))
            && !self.is(&[NoHop])
            && !(self.is(&[OneHop]) && hops > 0)
            && !self.is(&[if to.exit.is_some() {
                NeverOntoExit
            } else {
                ExitToExit
            }])
    }

    fn walk(&self, landing: &Landing) -> (i32, Vec<Spot>) {
        let mut seen = vec![false; self.cells.len()];
        seen[self.index(landing.centre)] = true;
        // Each cell reached, with where from and after how many changes of golem.
        let mut reached = vec![(landing.centre, 0, 0)];
        let (mut next, mut recalled) = (0, 0);
        while let Some(&(spot, _, hops)) = reached.get(next) {
            for to in (0..4)
                .map(|arm| step(spot, arm))
                .filter(|to| to.0 >= 1 || !self.is(&[RowOneFitsUnwalked]))
            {
                let (Some(here), Some(there)) = (self.at(spot), self.at(to)) else {
                    continue;
                };
                let crosses = here.golem != there.golem;
                if seen[self.index(to)] || crosses && !self.may_cross(here, there, hops) {
                    continue;
                }
                if crosses && self.is(&[CachedDepth]) {
                    recalled = recalled.max(self.scores[there.golem]);
                    continue;
                }
                seen[self.index(to)] = true;
                reached.push((to, next, hops + usize::from(crosses)));
            }
            next += 1;
        }
        let deepest = (0..reached.len())
            .rev()
            .max_by_key(|&nth| reached[nth].0.0)
            .unwrap_or(0);
        let back = std::iter::successors(Some(deepest), |&nth| (nth > 0).then(|| reached[nth].1));
        (
            reached[deepest].0.0.max(recalled),
            back.map(|nth| reached[nth].0).collect(),
        )
    }
}

fn step((row, column): Spot, arm: usize) -> Spot {
    (row + STEPS[arm].0, column + STEPS[arm].1)
}
