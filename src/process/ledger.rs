//! What a search asks of a runner, and learns of it, on any platform.

use std::time::Duration;

use super::execution::{Execution, Stop};

#[derive(Default)]
pub struct Ledger {
    /// A program that has a warm start gets it.
    pub prefers_warm: bool,
    /// One may have got it, since this was last cleared.
    pub was_warm: bool,
    /// The CPU time of all its runs.
    pub spent: Duration,
}

impl Ledger {
    /// A run that slept until it was stopped counts by the clock, so that it too uses a budget up.
    pub fn count(&mut self, execution: &Execution) {
        let has_slept = execution.stop == Some(Stop::Wall) && !execution.starved;
        self.spent += if has_slept {
            execution.wall
        } else {
            execution.cpu
        };
    }
}
