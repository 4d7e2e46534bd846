//! Draws the forest after a golem has landed.

use super::plain::{Landing, PlainForest};
use crate::engines::{Ink, Step};

const LEGEND: &str =
    "a letter for each golem, in capitals for the new one; ^ > v < an exit; * the spirit's way";

pub fn draw(forest: &PlainForest, landing: &Landing) -> Step {
    let Landing {
        number,
        centre: (row, column),
        exit,
        score,
        total,
        ..
    } = *landing;
    let cleared = if landing.way.is_empty() {
        " cleared"
    } else {
        ""
    };
    let line = format!(
        "golem {number}: centre {row} {column} exit {exit} score {score} total {total}{cleared}"
    );

    let columns = || 1..=forest.columns;
    let ruler: String = columns()
        .map(|column| format!("{} ", column % 10))
        .collect();
    let mut picture = vec![vec![(format!("    {ruler}"), Ink::Faint)]];
    let top = (-2..=forest.rows)
        .find(|&row| columns().any(|column| forest.at((row, column)).is_some()))
        .unwrap_or(1);
    // A tall forest is drawn from just above its golems.
    for row in if top > 8 { top - 1 } else { top.min(1) }..=forest.rows {
        let cells = columns().map(|column| {
            let Some(cell) = forest.at((row, column)) else {
                return (if row < 1 { "  " } else { ". " }.into(), Ink::Faint);
            };
            let (new, walked) = (cell.golem == number, landing.way.contains(&(row, column)));
            let letter = char::from(if new { b'A' } else { b'a' } + ((cell.golem - 1) % 21) as u8);
            let sign = cell.exit.map_or(letter, |exit| ['^', '>', 'v', '<'][exit]);
            let ink = if walked {
                Ink::Way
            } else if new {
                Ink::Strong
            } else {
                Ink::Plain
            };
            (format!("{sign}{}", if walked { '*' } else { ' ' }), ink)
        });
        picture.push(
            [(format!("{row:>3} "), Ink::Faint)]
                .into_iter()
                .chain(cells)
                .collect(),
        );
    }
    Step {
        name: format!("golem {number}"),
        line,
        picture,
        legend: LEGEND,
    }
}
