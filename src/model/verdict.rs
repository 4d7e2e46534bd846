use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Pc,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    Je,
    Na,
    #[default]
    Skip,
}

/// Whose doing a verdict is. A run's outcome is the greatest of its cases'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Skipped,
    Passed,
    Failed,
    /// No true result can be given.
    Unjudged,
}

impl Verdict {
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Ac => Outcome::Passed,
            Self::Skip => Outcome::Skipped,
            Self::Je | Self::Na => Outcome::Unjudged,
            Self::Wa | Self::Pc | Self::Tle | Self::Mle | Self::Ole | Self::Re | Self::Ce => {
                Outcome::Failed
            }
        }
    }

    /// Whether the case needs someone's attention.
    pub fn is_bad(self) -> bool {
        self.outcome() >= Outcome::Failed
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_uppercase())
    }
}

impl Outcome {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Skipped | Self::Passed => 0,
            Self::Failed => 1,
            Self::Unjudged => 2,
        }
    }
}
