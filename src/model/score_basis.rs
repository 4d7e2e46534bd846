//! All that goes into a student's score apart from the rubric. With it, a mark needs no judging.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Points, Status};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScoreBasis {
    /// This and the next three are the student's fields as judging left them.
    pub status: Status,
    pub reason: String,
    pub choices: Vec<(String, String)>,
    pub asks_for: Vec<(String, String)>,
    /// What the cases give, if that is proven.
    pub automatic: Option<Points>,
    /// The marks that the overrides give, by the part's title. They beat the rubric.
    pub typed_marks: BTreeMap<String, Points>,
    /// For the grader's edits of the source.
    pub edit_penalty: Points,
    pub lateness: LateCost,
    pub given: Option<GivenScore>,
    pub adjust: f64,
    /// The cases and the manual parts together, in the suite's points.
    pub maximum: Points,
    /// The maximum of the final scale.
    pub total: Option<Points>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LateCost {
    #[default]
    Nothing,
    Points {
        days: u64,
        points: f64,
    },
    /// What the site says of the time, which can't be read.
    Unknown(String),
}

/// What the overrides' column `score` may hold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum GivenScore {
    /// In the suite's points.
    Points(Points),
    Percent(f64),
    /// What the cases give, for a submission that waited for a person to look at it.
    Automatic,
}

impl ScoreBasis {
    /// The score that the grader gave in place of the computed one.
    pub fn set_score(&self) -> Option<GivenScore> {
        self.given.filter(|given| *given != GivenScore::Automatic)
    }
}
