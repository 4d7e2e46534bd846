//! Whether a student has a program that was judged, and if not, why.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Graded,
    /// On the roster, with nothing in the download.
    Missing,
    /// Handed in, with no program in it.
    Empty,
    /// Damaged, or refused as unsafe.
    Broken,
    /// A person must say which file is the program, or whether it counts.
    Ambiguous,
    /// Not judged to the end, through no fault of the student's.
    Unjudged,
    /// By the grader, from the whole assignment.
    Excused,
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}
