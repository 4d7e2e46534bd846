//! The record of a run, from which every report format is rendered.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CaseResult, GroupScore, Outcome, Points, Verdict, score};

/// The version of the JSON report. Fields may be added within a version, never changed.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub complete: bool,
    pub elapsed_ms: f64,
    pub suites: Vec<SuiteInfo>,
    pub runs: Vec<Run>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuiteInfo {
    pub name: String,
    /// Of the cases and the settings that decide a verdict.
    pub hash: Option<String>,
    pub time_limit_ms: u64,
    pub memory_limit_kib: u64,
    pub groups: Vec<GroupInfo>,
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Sum,
    All,
}

/// One solver's, or one student's, results.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Run {
    pub name: String,
    pub score: Points,
    pub max_score: Points,
    pub sandbox: Vec<Protection>,
    pub diagnosis: Vec<Diagnosis>,
    pub programs: Vec<ProgramInfo>,
    pub groups: Vec<GroupScore>,
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protection {
    Files,
    Network,
    Processes,
}

impl Protection {
    pub const ALL: [Self; 3] = [Self::Files, Self::Network, Self::Processes];

    pub fn name(self) -> &'static str {
        match self {
            Self::Files => "files",
            Self::Network => "network",
            Self::Processes => "processes",
        }
    }
}

/// A misreading of the rules that explains a solver's wrong answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub mistake: String,
    pub explanation: String,
}

/// What was judged on one suite.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProgramInfo {
    pub suite: String,
    pub name: String,
    pub sources: Vec<SourceInfo>,
    pub compile_command: Option<String>,
    pub compiler_version: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceInfo {
    pub path: String,
    pub blake3: String,
}

impl Report {
    pub fn outcome(&self) -> Outcome {
        let cases = self.runs.iter().flat_map(|run| &run.cases);
        cases.map(|case| case.verdict.outcome()).max().unwrap_or(Outcome::Unjudged)
    }
}

impl Run {
    pub fn rescore(&mut self, suites: &[SuiteInfo]) {
        self.groups = score::by_group(suites, &self.cases);
        self.score = self.groups.iter().map(|group| group.score).sum();
        self.max_score = self.groups.iter().map(|group| group.max_score).sum();
    }

    pub fn tally(&self) -> BTreeMap<Verdict, usize> {
        let mut tally = BTreeMap::new();
        for case in &self.cases {
            *tally.entry(case.verdict).or_default() += 1;
        }
        tally
    }
}
