use std::fmt;

use crate::engines::scan::{InputError, Scanner};

pub const MIN_SIDE: usize = 5;
pub const MAX_SIDE: usize = 70;
pub const MAX_GOLEMS: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub rows: usize,
    pub columns: usize,
    pub golems: Vec<Golem>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Golem {
    pub column: usize,
    /// North, east, south or west: 0 to 3.
    pub exit: usize,
}

pub fn parse(input: &[u8]) -> Result<Input, InputError> {
    let mut scanner = Scanner::new(input);
    let rows = scanner.int("the number of rows R", MIN_SIDE..=MAX_SIDE)?;
    let columns = scanner.int("the number of columns C", MIN_SIDE..=MAX_SIDE)?;
    let count = scanner.int("the number of golems K", 1..=MAX_GOLEMS)?;
    let mut golems = Vec::with_capacity(count);
    for _ in 0..count {
        let column = scanner.int("a golem's column c", 2..=columns - 1)?;
        golems.push(Golem {
            column,
            exit: scanner.int("a golem's exit d", 0..=3)?,
        });
    }
    scanner.finish()?;
    Ok(Input {
        rows,
        columns,
        golems,
    })
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            formatter,
            "{} {} {}",
            self.rows,
            self.columns,
            self.golems.len()
        )?;
        self.golems
            .iter()
            .try_for_each(|golem| writeln!(formatter, "{} {}", golem.column, golem.exit))
    }
}
