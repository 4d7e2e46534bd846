//! What a report says of the suites and their groups.

use serde::{Deserialize, Serialize};

use super::Points;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuiteInfo {
    pub name: String,
    /// Of the cases and the settings that decide a verdict.
    pub hash: Option<String>,
    /// The problem on a site that it is linked to, such as `boj/1000`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    pub time_limit_ms: u64,
    pub memory_limit_kib: u64,
    pub groups: Vec<GroupInfo>,
    /// In a grading: there is no reference solution and no engine to vouch for the cases.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_reference: bool,
    /// What to know before trusting a verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupInfo {
    pub name: String,
    /// `None` is one point a case.
    pub points: Option<Points>,
    pub scoring: Scoring,
    pub hidden: bool,
    /// All of its cases, selected or not, so that a filter can't raise a score.
    pub cases: u64,
    /// What all of its cases are worth together, where any has points of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case_points: Option<Points>,
    /// It scores nothing if a case of one of these groups, or of those that they require, fails.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    #[default]
    Sum,
    All,
    /// The best case decides.
    Best,
    /// The sum of the cases whose ids come before the first failure's.
    UntilFailure,
    /// It has no cases. A person marks it, by a rubric or in the overrides.
    Manual,
}
