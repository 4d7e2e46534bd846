//! A README that links to a problem, as BaekjoonHub and LeetHub write one beside each solution.

mod document;
mod example;
mod leetcode;
pub mod pasted;
mod programmers;
mod readme;

pub use example::{CallExample, Examples, LEETCODE_TOLERANCE, PROGRAMMERS_TOLERANCE};
pub use readme::{Statement, readme_in};
