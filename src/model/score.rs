//! Adds results up, group by group.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{CaseResult, GroupInfo, Points, Scoring, SuiteInfo, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub suite: String,
    /// `None` stands for the suite's cases outside every group.
    pub group: Option<String>,
    pub score: Points,
    pub max_score: Points,
    pub passed: usize,
    pub cases: usize,
    /// A manual part that nobody has marked. Its score is not a zero.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unmarked: bool,
}

impl GroupScore {
    pub fn title(&self) -> String {
        match &self.group {
            Some(group) => format!("{}/{group}", self.suite),
            None => self.suite.clone(),
        }
    }
}

/// The parts that a person marks, with no points yet.
pub fn manual_parts(suites: &[SuiteInfo]) -> Vec<GroupScore> {
    let mut parts = Vec::new();
    for suite in suites {
        let groups = suite.groups.iter();
        for group in groups.filter(|group| group.scoring == Scoring::Manual) {
            parts.push(GroupScore {
                suite: suite.name.clone(),
                group: Some(group.name.clone()),
                score: Points::default(),
                max_score: group.points.unwrap_or_default(),
                passed: 0,
                cases: 0,
                unmarked: true,
            });
        }
    }
    parts
}

pub fn by_group(suites: &[SuiteInfo], cases: &[CaseResult]) -> Vec<GroupScore> {
    let mut earned: HashMap<_, Vec<&CaseResult>> = HashMap::new();
    for case in cases {
        earned
            .entry((&case.suite, case.group.as_ref()))
            .or_default()
            .push(case);
    }
    let mut scores = Vec::new();
    for suite in suites {
        let barred = barred(&suite.groups, |group| {
            let cases = earned.get(&(&suite.name, Some(&group.name)));
            let passed = cases.into_iter().flatten().filter(|case| !fails(case));
            passed.count() as u64 >= group.cases
        });
        for group in [None].into_iter().chain(suite.groups.iter().map(Some)) {
            let name = group.map(|group| &group.name);
            let Some(earned) = earned.get(&(&suite.name, name)) else {
                continue;
            };
            let (score, max_score) = score(group.unwrap_or(&GroupInfo::default()), earned);
            scores.push(GroupScore {
                suite: suite.name.clone(),
                group: name.cloned(),
                score: if name.is_some_and(|name| barred.contains(name)) {
                    Points::default()
                } else {
                    score
                },
                max_score,
                passed: earned.iter().filter(|case| case.fraction() == 1.0).count(),
                cases: earned.len(),
                unmarked: false,
            });
        }
    }
    scores
}

fn fails(case: &CaseResult) -> bool {
    !matches!(case.verdict, Verdict::Ac | Verdict::Pc)
}

/// The groups that require one which is not passed, however indirectly.
fn barred(groups: &[GroupInfo], is_passed: impl Fn(&GroupInfo) -> bool) -> HashSet<&String> {
    let mut barred = HashSet::new();
    let mut lost: Vec<_> = groups.iter().filter(|group| !is_passed(group)).collect();
    while let Some(GroupInfo { name, .. }) = lost.pop() {
        lost.extend(
            groups
                .iter()
                .filter(|group| group.requires.contains(name) && barred.insert(&group.name)),
        );
    }
    barred
}

fn score(group: &GroupInfo, cases: &[&CaseResult]) -> (Points, Points) {
    let absent = group.cases.saturating_sub(cases.len() as u64);
    let present: Points = cases.iter().map(|case| case.worth()).sum();
    let whole = group.case_points.unwrap_or(Points(
        present
            .0
            .saturating_add(Points::ONE.0.saturating_mul(absent)),
    ));
    let most = group.points.unwrap_or(whole);
    let score = match group.scoring {
        Scoring::Sum | Scoring::Manual => cases
            .iter()
            .map(|case| case.earned())
            .sum::<Points>()
            .scaled(whole, most),
        Scoring::Best => most.times(cases.iter().map(|case| case.fraction()).fold(0.0, f64::max)),
        Scoring::All | Scoring::UntilFailure if absent > 0 => Points::default(),
        Scoring::UntilFailure => {
            let stop = cases
                .iter()
                .filter(|case| fails(case))
                .map(|case| &case.id)
                .min();
            let reached = cases
                .iter()
                .filter(|case| stop.is_none_or(|stop| case.id < *stop));
            reached
                .map(|case| case.earned())
                .sum::<Points>()
                .scaled(whole, most)
        }
        // The weakest case decides, as in an olympiad's subtask.
        Scoring::All => most.times(cases.iter().map(|case| case.fraction()).fold(1.0, f64::min)),
    };
    (score, most)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of cases that each earned this much of one point.
    fn score(group: &GroupInfo, earned: &[Points]) -> (Points, Points) {
        let case = |credit: &Points| CaseResult {
            credit: Some(credit.as_f64()),
            ..CaseResult::default()
        };
        let cases: Vec<_> = earned.iter().map(case).collect();
        super::score(group, &Vec::from_iter(&cases))
    }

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
