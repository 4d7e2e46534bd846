//! The error for a program in no language that the harness knows.

use std::fmt;

/// Holds the whole message. `audit` passes over such a solution.
#[derive(Debug)]
pub struct UnknownLanguage(pub String);

impl fmt::Display for UnknownLanguage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for UnknownLanguage {}
