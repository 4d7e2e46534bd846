//! The rules, cell by cell, to check the engine against.

use proptest::prelude::*;

use super::input::{Golem, Input, parse};
use crate::engines::Answer;

const STEPS: [(i32, i32); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

fn simulate(input: &Input) -> i64 {
    let (rows, columns) = (input.rows as i32, input.columns as i32);
    let index = |r: i32, c: i32| ((r + 3) * (columns + 2) + c) as usize;
    // Each cell holds its golem, and whether it is the exit.
    let mut cells: Vec<Option<(usize, bool)>> = vec![None; index(rows + 2, 0)];
    let mut total = 0;
    for (number, golem) in input.golems.iter().enumerate() {
        let (mut r, mut c, mut exit) = (-1, golem.column as i32, golem.exit);
        loop {
            let free = |needed: &[(i32, i32)]| {
                needed.iter().all(|&(r, c)| {
                    r <= rows && (1..=columns).contains(&c) && cells[index(r, c)].is_none()
                })
            };
            let roll = |s: i32| {
                [
                    (r - 1, c + s),
                    (r, c + 2 * s),
                    (r + 1, c + s),
                    (r + 1, c + 2 * s),
                    (r + 2, c + s),
                ]
            };
            if free(&[(r + 1, c - 1), (r + 2, c), (r + 1, c + 1)]) {
                r += 1;
            } else if free(&roll(-1)) {
                (r, c, exit) = (r + 1, c - 1, (exit + 3) % 4);
            } else if free(&roll(1)) {
                (r, c, exit) = (r + 1, c + 1, (exit + 1) % 4);
            } else {
                break;
            }
        }
        if r - 1 < 1 {
            cells.fill(None);
            continue;
        }
        cells[index(r, c)] = Some((number, false));
        for (arm, (down, right)) in STEPS.into_iter().enumerate() {
            cells[index(r + down, c + right)] = Some((number, arm == exit));
        }
        let mut seen = vec![(r, c)];
        let mut next = 0;
        while let Some(&(r, c)) = seen.get(next) {
            let (here, is_exit) = cells[index(r, c)].unwrap();
            for to in STEPS.map(|(down, right)| (r + down, c + right)) {
                if cells[index(to.0, to.1)].is_some_and(|(there, _)| there == here || is_exit)
                    && !seen.contains(&to)
                {
                    seen.push(to);
                }
            }
            next += 1;
        }
        total += i64::from(seen.iter().map(|cell| cell.0).max().unwrap());
    }
    total
}

fn forests(sides: std::ops::RangeInclusive<usize>, most: usize) -> impl Strategy<Value = Input> {
    (sides.clone(), sides).prop_flat_map(move |(rows, columns)| {
        let golem = (2..columns, 0..4usize).prop_map(|(column, exit)| Golem { column, exit });
        prop::collection::vec(golem, 1..=most).prop_map(move |golems| Input {
            rows,
            columns,
            golems,
        })
    })
}

#[test]
fn the_engine_agrees_with_the_rules() {
    let inputs = prop_oneof![1 => forests(70..=70, 1000), 4 => forests(5..=70, 400), 95 => forests(5..=14, 30)];
    proptest!(crate::testing::seeded(4000), |(input in inputs)| {
        let answer = parse(input.to_string().as_bytes()).map(|input| input.answer());
        prop_assert_eq!(answer, Ok(simulate(&input)));
    });
}
