//! Scoring, in integers so that no rounding costs anyone a point.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::{CaseResult, GroupInfo, Scoring, SuiteInfo};
use crate::text::units::decimal;

/// Millionths of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(u64);

impl Points {
    pub const ONE: Self = Self(1_000_000);

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }
}

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(points: f64) -> Result<Self, Self::Error> {
        if (0.0..=1e9).contains(&points) {
            Ok(Self((points * Self::ONE.0 as f64).round() as u64))
        } else {
            Err("points must be between 0 and 1000000000")
        }
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % Self::ONE.0 {
            0 => serializer.serialize_u64(self.0 / Self::ONE.0),
            _ => serializer.serialize_f64(self.as_f64()),
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&decimal(self.as_f64(), 4))
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        Self(points.map(|points| points.0).sum())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub suite: String,
    /// `None` stands for the suite's cases outside every group.
    pub group: Option<String>,
    pub score: Points,
    pub max_score: Points,
    pub passed: usize,
    pub cases: usize,
}

impl GroupScore {
    pub fn title(&self) -> String {
        match &self.group {
            Some(group) => format!("{}/{group}", self.suite),
            None => self.suite.clone(),
        }
    }
}

pub fn by_group(suites: &[SuiteInfo], cases: &[CaseResult]) -> Vec<GroupScore> {
    let mut earned: HashMap<_, Vec<Points>> = HashMap::new();
    for case in cases {
        earned.entry((&case.suite, case.group.as_ref())).or_default().push(case.earned());
    }
    let mut scores = Vec::new();
    for suite in suites {
        for group in [None].into_iter().chain(suite.groups.iter().map(Some)) {
            let name = group.map(|group| &group.name);
            let Some(earned) = earned.get(&(&suite.name, name)) else { continue };
            let (score, max_score) = score(group.unwrap_or(&GroupInfo::default()), earned);
            scores.push(GroupScore {
                suite: suite.name.clone(),
                group: name.cloned(),
                score,
                max_score,
                passed: earned.iter().filter(|&&credit| credit == Points::ONE).count(),
                cases: earned.len(),
            });
        }
    }
    scores
}

fn score(group: &GroupInfo, earned: &[Points]) -> (Points, Points) {
    let cases = group.cases.max(earned.len() as u64);
    let whole = Points::ONE.0 * cases;
    let most = group.points.unwrap_or(Points(whole));
    let share = match group.scoring {
        Scoring::Sum => earned.iter().copied().sum::<Points>().0,
        Scoring::All if (earned.len() as u64) < cases => 0,
        // The weakest case decides, as in an olympiad's subtask.
        Scoring::All => earned.iter().min().map_or(0, |least| least.0 * cases),
    };
    (Points((u128::from(most.0) * u128::from(share) / u128::from(whole)) as u64), most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_gives_its_points_exactly_when_every_case_passes() {
        let mut rng = fastrand::Rng::with_seed(6);
        for _ in 0..1000 {
            let (points, cases) = (Points(rng.u64(1..1000) * 100_000), rng.u64(1..50));
            let scoring = if rng.bool() { Scoring::Sum } else { Scoring::All };
            let group = GroupInfo { points: Some(points), scoring, cases, ..GroupInfo::default() };
            let mut earned = vec![Points::ONE; cases as usize];
            assert_eq!(score(&group, &earned), (points, points));
            assert!(score(&group, &earned[1..]).0 < points);
            earned[0] = Points(0);
            let (got, _) = score(&group, &earned);
            assert!(got < points && (scoring == Scoring::Sum || got == Points(0)));
        }
    }
}
