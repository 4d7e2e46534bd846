//! C. All that it needs is shared with C++.

use super::crash::{Checks, Explanation};
use super::patch::{Instrument, Outline, Patch};
use super::{Support, c_family};

/// The support for C.
pub struct C;

impl Support for C {
    fn name(&self) -> &'static str {
        "c"
    }

    fn extension(&self) -> &'static str {
        "c"
    }

    fn instrument(&self, instrument: Instrument, _program: &Outline) -> Option<Patch> {
        Some(c_family::instrument(instrument))
    }

    fn checks(&self) -> Option<Checks> {
        Some(Checks::Sanitizers)
    }

    fn traces_lack_of_memory(&self) -> bool {
        false
    }

    fn explanations(&self) -> &'static [Explanation] {
        c_family::CAUSES
    }

    fn library_paths(&self) -> &'static [&'static str] {
        c_family::LIBRARY_PATHS
    }
}
