//! How a case's input is made, and how it is checked.

use std::collections::BTreeMap;

use crate::config::Spec;
use crate::text::show;

/// A validator finds the input under this name, as well as on stdin.
pub const INPUT_FILE: &str = "input.txt";

/// By a validator's name, or else under the empty name.
pub type ValidatorArgs = BTreeMap<String, Vec<String>>;

/// One run of a generator.
#[derive(Clone)]
pub struct Generation {
    pub program: Spec,
    pub args: Vec<String>,
    /// Where it leaves the input, if not on stdout.
    pub file: Option<String>,
}

impl Generation {
    pub fn new(program: Spec, args: Vec<String>) -> Self {
        Self {
            program,
            args,
            file: None,
        }
    }

    pub fn seeded(&self, seed: u64) -> Self {
        let mut seeded = self.clone();
        seeded.args.push(seed.to_string());
        seeded
    }

    pub fn command(&self) -> String {
        show(
            [std::slice::from_ref(&self.program.text), &self.args]
                .concat()
                .join(" "),
        )
    }
}
