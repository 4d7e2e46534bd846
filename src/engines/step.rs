//! One step of a run, ready to be drawn.

pub struct Step {
    /// What the problem calls it, with its number.
    pub name: String,
    /// All that happened, in a form that a debug print can copy.
    pub line: String,
    pub picture: Vec<Vec<(String, Ink)>>,
    pub legend: &'static str,
}

/// Only an aid: the picture's letters say everything without it.
#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    Plain,
    Faint,
    Strong,
    Way,
    Red,
    Blue,
}
