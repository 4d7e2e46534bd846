//! The runs of a case that was repeated, because the machine may have caused its failure.

use serde::{Deserialize, Serialize};

use super::Verdict;

/// One run of a repeated case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunAttempt {
    pub verdict: Verdict,
    pub cpu_ms: Option<f64>,
    /// Why this run was made. The first has no reason.
    pub reason: Option<RetryReason>,
}

/// What put the run before in doubt.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RetryReason {
    /// It ended by itself, a little over the time limit.
    NearTimeLimit,
    /// The wall clock ran out while it waited for a core.
    Disturbed,
    /// Something other than the harness killed it.
    Killed,
    /// The harness was stopped meanwhile, as by Ctrl-Z.
    Suspended,
    /// A signal interrupted a call that the sandbox was checking.
    CallInterrupted,
}

impl RetryReason {
    pub fn describe(self) -> &'static str {
        match self {
            Self::NearTimeLimit => "it was close to the time limit",
            Self::Disturbed => "the machine was busy",
            Self::Killed => "something killed it",
            Self::Suspended => "the harness was suspended",
            Self::CallInterrupted => "a signal interrupted one of the sandbox's checks",
        }
    }
}
