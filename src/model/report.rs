//! The record of a run, from which every report format is rendered.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    CaseResult, Choice, GroupScore, Outcome, Points, Status, Student, SuiteInfo, Verdict, score,
};
use crate::text::Excerpt;

/// The version of the JSON report. Fields may be added within a version, never changed.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub complete: bool,
    pub elapsed_ms: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// In `grade`, a hash of all the submissions, in this shard or not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// In `grade`, a hash of the overrides and the edits that were applied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decisions: Option<String>,
    pub suites: Vec<SuiteInfo>,
    /// By suite: why it has its cases, its solver and its comparison.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub choices: BTreeMap<String, Vec<Choice>>,
    pub runs: Vec<Run>,
    /// By id, for cases that somebody failed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, CaseFiles>,
}

/// The start of a case's files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseFiles {
    pub input: Excerpt,
    pub answer: Excerpt,
    /// All of the input, if the excerpt is not, and if it is text that a page can hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole_input: Option<String>,
}

/// Part `index` of `count`, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Goes by the name alone, so that adding a case or a student moves no other.
    pub fn holds(self, name: &str) -> bool {
        let [a, b, c, d, ..] = *blake3::hash(name.as_bytes()).as_bytes();
        u32::from_le_bytes([a, b, c, d]) % self.count + 1 == self.index
    }
}

/// One solver's, or one student's, results.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Run {
    pub name: String,
    /// `None` for a student who can't be given a true score yet.
    pub score: Option<Points>,
    pub max_score: Points,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<Student>,
    pub sandbox: Vec<Protection>,
    pub diagnosis: Vec<Diagnosis>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<Suggestion>,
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

    /// What a program can do without it.
    pub fn risk(self) -> &'static str {
        match self {
            Self::Files => {
                "read the answers and other students' submissions, and change or delete your files"
            }
            Self::Network => "use the network",
            Self::Processes => "stop your other programs",
        }
    }
}

/// A misreading of the rules that explains a solver's wrong answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub mistake: String,
    pub explanation: String,
    pub suite: String,
    /// False when it explains only some of the wrong answers.
    pub certain: bool,
    pub example: Option<Example>,
    /// `mistake` names a phase of the problem, since no known misreading fits.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub phase: bool,
}

impl Diagnosis {
    pub fn heading(&self) -> &'static str {
        match self {
            Self { phase: true, .. } => "first goes wrong in",
            Self { certain: true, .. } => "diagnosis",
            _ => "likely diagnosis",
        }
    }
}

/// One edit of one line, after which every case passes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub file: String,
    pub line: u32,
    pub before: String,
    pub after: String,
}

/// A small input on which a mistake shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub input: String,
    pub expected: String,
    pub got: String,
    /// For a phase. A misreading's step follows from its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong_step: Option<WrongStep>,
}

/// The first step of an example at which a solver's output shows that it has gone wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrongStep {
    /// As the engine counts its steps, from 1.
    pub number: usize,
    pub expected: i64,
    pub got: i64,
}

/// What was judged on one suite.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProgramInfo {
    pub suite: String,
    pub name: String,
    pub sources: Vec<SourceInfo>,
    pub compile_command: Option<String>,
    pub compiler_version: Option<String>,
    /// Why it has its entry file, its other files and the files that it opens by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceInfo {
    pub path: String,
    pub blake3: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Excerpt>,
}

impl Report {
    pub fn has_linked_problems(&self) -> bool {
        self.suites.iter().any(|suite| suite.problem.is_some())
    }

    pub fn outcome(&self) -> Outcome {
        let cases = self.runs.iter().flat_map(|run| &run.cases);
        let worst = cases
            .map(|case| case.verdict.outcome())
            .max()
            .unwrap_or(Outcome::Skipped);
        match worst {
            _ if !self.complete => Outcome::Unjudged,
            // The user did not ask for these to be skipped, so this is no pass.
            Outcome::Skipped if self.has_linked_problems() && self.shard.is_none() => {
                Outcome::Unjudged
            }
            // A student's failure is a result like any other.
            Outcome::Failed if self.class.is_some() => Outcome::Passed,
            _ => worst,
        }
    }
}

impl Run {
    pub fn rescore(&mut self, suites: &[SuiteInfo]) {
        self.groups = score::by_group(suites, &self.cases);
        self.score = Some(self.groups.iter().map(|group| group.score).sum());
        self.max_score = self.groups.iter().map(|group| group.max_score).sum();
    }

    /// Whether the groups' points are known. A zero must not stand in for points that are not.
    pub fn has_group_scores(&self) -> bool {
        match self.student.as_ref().map(|student| student.status) {
            None | Some(Status::Graded) => true,
            Some(Status::Missing) => self.score.is_some(),
            Some(_) => false,
        }
    }

    /// With nothing that was meant for the grader, and nothing of hidden cases but their verdicts, not even their names.
    pub fn for_student(mut self, suites: &[SuiteInfo]) -> Self {
        if let Some(student) = self
            .student
            .as_mut()
            .filter(|student| student.status == Status::Unjudged)
        {
            student.reason = "grading is not finished".into();
        }
        for case in &mut self.cases {
            if let Some(detail) = &mut case.detail {
                detail.for_grader = None;
                detail.hints = std::mem::take(&mut detail.student_hints);
            }
            // A checker's crash may quote the answer.
            if case.verdict.outcome() == Outcome::Unjudged {
                case.message = "not judged, because of a problem on the grader's side".into();
                case.detail = None;
            }
        }
        self.with_hidden_cases_concealed(suites)
    }

    pub fn with_hidden_cases_concealed(mut self, suites: &[SuiteInfo]) -> Self {
        let mut hidden = 0;
        for case in &mut self.cases {
            if case.is_hidden(suites) {
                hidden += 1;
                let group: String = case.group.iter().map(|group| format!("/{group}")).collect();
                let id = format!("{}{group}/hidden-{hidden}", case.suite);
                *case = CaseResult {
                    id,
                    ..std::mem::take(case).concealed()
                };
            }
        }
        self
    }

    pub fn tally(&self) -> BTreeMap<Verdict, usize> {
        let mut tally = BTreeMap::new();
        for case in &self.cases {
            *tally.entry(case.verdict).or_default() += 1;
        }
        tally
    }
}
