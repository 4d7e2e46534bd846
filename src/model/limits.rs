use std::time::Duration;

use crate::text::units::MIB;

/// What a program may use on one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// CPU time, over the whole process tree.
    pub time: Duration,
    pub memory: u64,
    /// `None` lets the answer's size decide.
    pub output: Option<u64>,
    /// `None` lets the stack grow to the memory limit.
    pub stack: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: 512 * MIB,
            output: None,
            stack: None,
        }
    }
}

impl Limits {
    pub fn output_for(&self, answer_len: u64) -> u64 {
        self.output.unwrap_or((answer_len * 2).max(64 * MIB))
    }

    pub fn stack(&self) -> u64 {
        self.stack.unwrap_or(self.memory)
    }

    /// The backstop for a program that sleeps or blocks.
    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}
