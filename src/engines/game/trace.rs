//! Draws the board after a piece has moved.

use super::input::Colour;
use super::plain::{PlainGame, PlainMove};
use crate::engines::{Ink, Step};

const LEGEND: &str = ". white, R red, B blue; then the pieces from the bottom up, with their directions; * the mover's square";

pub fn draw(game: &PlainGame, &PlainMove { turn, piece, from }: &PlainMove) -> Step {
    let (mover, side) = (game.pieces[piece], game.board.len());
    let stack: Vec<_> = game
        .stack(mover.square())
        .iter()
        .map(|number| (number + 1).to_string())
        .collect();
    let line = format!(
        "turn {turn} piece {}: from {} {} to {} {} direction {} stack {}",
        piece + 1,
        from.0 + 1,
        from.1 + 1,
        mover.row + 1,
        mover.column + 1,
        mover.direction + 1,
        stack.join(" ")
    );

    let pieces = |square| -> String {
        let shown = game.stack(square).iter().map(|&number| {
            format!(
                "{}{}",
                number + 1,
                ['>', '<', '^', 'v'][game.pieces[number].direction]
            )
        });
        shown
            .chain((square == mover.square()).then(|| "*".into()))
            .collect()
    };
    let widths: Vec<_> = (0..side)
        .map(|column| {
            (0..side)
                .map(|row| pieces((row, column)).len())
                .fold(3, usize::max)
                + 1
        })
        .collect();
    let ruler: String = widths
        .iter()
        .zip(1..)
        .map(|(width, column)| format!("{column:<0$}", width + 1))
        .collect();
    let mut picture = vec![vec![(format!("    {ruler}"), Ink::Faint)]];
    for (row, colours) in game.board.iter().enumerate() {
        let squares =
            colours
                .iter()
                .zip(&widths)
                .enumerate()
                .flat_map(|(column, (colour, &width))| {
                    let (sign, ink) = match colour {
                        Colour::White => (".", Ink::Faint),
                        Colour::Red => ("R", Ink::Red),
                        Colour::Blue => ("B", Ink::Blue),
                    };
                    let strength = if (row, column) == mover.square() {
                        Ink::Way
                    } else {
                        Ink::Plain
                    };
                    [
                        (sign.into(), ink),
                        (format!("{:width$}", pieces((row, column))), strength),
                    ]
                });
        picture.push(
            [(format!("{:>3} ", row + 1), Ink::Faint)]
                .into_iter()
                .chain(squares)
                .collect(),
        );
    }
    Step {
        name: format!("turn {turn}"),
        line,
        picture,
        legend: LEGEND,
    }
}
