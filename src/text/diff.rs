//! The one place that uses `similar`, whose generic code is slow to compile for each type.

use similar::Algorithm;
pub use similar::{DiffOp, DiffTag};

/// The steps that turn the pieces `old` into the pieces `new`.
pub fn steps(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    similar::capture_diff_slices(Algorithm::Myers, old, new)
}
