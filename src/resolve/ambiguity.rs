//! The question that is asked in place of a guess.

use std::fmt;
use std::path::PathBuf;

use crate::text::{as_word, count, show_path};

const MOST_LISTED: usize = 8;

/// Several files could be the program. There are always at least two.
#[derive(Debug)]
pub struct Ambiguity {
    pub question: OpenChoice,
    pub candidates: Vec<PathBuf>,
}

/// What the candidates are candidates for.
#[derive(Debug)]
pub enum OpenChoice {
    Solver,
    /// The file that a folder of sources starts in.
    Entry,
    /// The program that uses this file.
    Driver(PathBuf),
    /// The file that defines this name.
    Definition(String),
}

impl Ambiguity {
    /// The only candidate, if there is one.
    pub fn check(
        question: OpenChoice,
        mut candidates: Vec<PathBuf>,
    ) -> Result<Option<PathBuf>, Self> {
        if candidates.len() < 2 {
            return Ok(candidates.pop());
        }
        Err(Self {
            question,
            candidates,
        })
    }
}

impl std::error::Error for Ambiguity {}

impl fmt::Display for Ambiguity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let listed = self.candidates.iter().take(MOST_LISTED);
        let mut names: Vec<_> = listed.map(|path| show_path(path)).collect();
        if self.candidates.len() > MOST_LISTED {
            names.push("…".into());
        }
        let names = names.join(", ");
        let programs = count(self.candidates.len(), "program");
        match &self.question {
            OpenChoice::Solver => write!(formatter, "which of {programs} is the solver? ")?,
            OpenChoice::Entry => write!(formatter, "the folder holds several programs. ")?,
            OpenChoice::Driver(part) => {
                write!(formatter, "which of {programs} runs {}? ", show_path(part))?;
            }
            OpenChoice::Definition(name) => write!(formatter, "several files define {name}. ")?,
        }
        // The file that was saved last is the likeliest, so it is the example.
        let saved = |path: &&PathBuf| path.metadata().and_then(|file| file.modified()).ok();
        let example = self.candidates.iter().max_by_key(saved);
        let example = example.map(|path| as_word(path)).unwrap_or_default();
        write!(formatter, "Name one of {names}, as in: -s{example}")
    }
}
