//! Adds results up, group by group.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{CaseResult, GroupInfo, Points, Scoring, SuiteInfo};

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
        earned
            .entry((&case.suite, case.group.as_ref()))
            .or_default()
            .push(case.earned());
    }
    let mut scores = Vec::new();
    for suite in suites {
        for group in [None].into_iter().chain(suite.groups.iter().map(Some)) {
            let name = group.map(|group| &group.name);
            let Some(earned) = earned.get(&(&suite.name, name)) else {
                continue;
            };
            let (score, max_score) = score(group.unwrap_or(&GroupInfo::default()), earned);
            scores.push(GroupScore {
                suite: suite.name.clone(),
                group: name.cloned(),
                score,
                max_score,
                passed: earned
                    .iter()
                    .filter(|&&credit| credit == Points::ONE)
                    .count(),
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
    (
        Points((u128::from(most.0) * u128::from(share) / u128::from(whole)) as u64),
        most,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_gives_its_points_exactly_when_every_case_passes() {
        proptest::proptest!(crate::testing::seeded(1000), |(tenths in 1..1000u64, cases in 1..50u64, summed: bool)| {
            let points = Points(tenths * 100_000);
            let scoring = if summed { Scoring::Sum } else { Scoring::All };
            let group = GroupInfo { points: Some(points), scoring, cases, ..GroupInfo::default() };
            let mut earned = vec![Points::ONE; cases as usize];
            assert_eq!(score(&group, &earned), (points, points));
            assert!(score(&group, &earned[1..]).0 < points);
            earned[0] = Points(0);
            let (got, _) = score(&group, &earned);
            assert!(got < points && (scoring == Scoring::Sum || got == Points(0)));
        });
    }

    #[test]
    fn partial_credit_is_shared_out_or_decided_by_the_weakest_case() {
        let earned = [
            Points::ONE,
            Points(500_000),
            Points(250_000),
            Points(250_000),
        ];
        for (scoring, wanted) in [(Scoring::Sum, 4), (Scoring::All, 2)] {
            let group = GroupInfo {
                points: Some(Points(8_000_000)),
                scoring,
                cases: 4,
                ..GroupInfo::default()
            };
            assert_eq!(score(&group, &earned).0, Points(wanted * 1_000_000));
        }
    }
}
