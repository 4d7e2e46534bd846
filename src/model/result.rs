//! The result of one case.

use serde::{Deserialize, Serialize};

use super::{Detail, Finding, Points, RunAttempt, SuiteInfo, Verdict};
use crate::text::Excerpt;

/// The reasons for a verdict that later steps act on. The message says the same to a person.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VerdictReason {
    /// A signal kept the case from being judged.
    Interrupted,
    /// The solver ended by itself, but over the time limit.
    FinishedLate,
    /// The output that is wrong is stderr.
    WrongStderr,
    /// The wrong output has several words, and as many as the answer.
    SameShape,
}

/// A verdict, with its figures and its evidence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub id: String,
    pub verdict: Verdict,
    /// One printable line.
    pub message: String,
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    pub memory_kib: Option<u64>,
    pub suite: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// What it is worth, if not one point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
    /// It is kept from students, whatever its group.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// The limit in force, with the language's allowance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<u64>,
    /// For `PC`, the fraction of the case that was earned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<f64>,
    /// For `WA`, the output's tokens, or a hash of them if they are long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
    /// Every run in order, if there was more than one. The last gave the verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<RunAttempt>,
    /// It is not stored, so a result that was read back has none.
    #[serde(skip)]
    pub reason: Option<VerdictReason>,
    /// An ICPC validator's `judgemessage.txt`, for `audit`. It is not stored either.
    #[serde(skip)]
    pub judge_message: Option<Box<str>>,
}

impl CaseResult {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            ..Self::default()
        }
    }

    /// For a case that a signal kept from being judged.
    pub fn interrupted() -> Self {
        Self {
            reason: Some(VerdictReason::Interrupted),
            ..Self::new(Verdict::Skip, "interrupted")
        }
    }

    pub fn was_interrupted(&self) -> bool {
        self.reason == Some(VerdictReason::Interrupted)
    }

    pub fn has_run(&self) -> bool {
        self.wall_ms.is_some()
    }

    /// Whether it went unjudged for just the same reason, so that one entry will do for both.
    pub fn repeats(&self, other: &Self) -> bool {
        matches!(self.verdict, Verdict::Ce | Verdict::Je | Verdict::Skip)
            && (self.verdict, &self.suite, &self.message)
                == (other.verdict, &other.suite, &other.message)
    }

    pub fn detail_mut(&mut self) -> &mut Detail {
        self.detail.get_or_insert_default()
    }

    pub fn findings(&self) -> &[Finding] {
        self.detail.as_ref().map_or(&[], |detail| &detail.findings)
    }

    pub fn set_findings(&mut self, findings: Vec<Finding>) {
        if !findings.is_empty() {
            let detail = self.detail_mut();
            detail.at = findings
                .iter()
                .filter(|finding| !finding.aside)
                .find_map(|finding| finding.at.clone());
            detail.findings = findings;
        }
    }

    /// The fraction of the case that was earned.
    pub fn fraction(&self) -> f64 {
        match self.verdict {
            Verdict::Ac => 1.0,
            _ => self.credit.unwrap_or(0.0).clamp(0.0, 1.0),
        }
    }

    pub fn worth(&self) -> Points {
        self.points.unwrap_or(Points::ONE)
    }

    pub fn earned(&self) -> Points {
        self.worth().times(self.fraction())
    }

    pub fn is_hidden(&self, suites: &[SuiteInfo]) -> bool {
        let own = suites.iter().filter(|suite| suite.name == self.suite);
        let mut groups = own.flat_map(|suite| &suite.groups);
        self.hidden || groups.any(|group| group.hidden && Some(&group.name) == self.group.as_ref())
    }

    /// Turns a failure into `JE`, since `fact` may have caused it.
    pub fn blamed_on_machine(self, fact: &str) -> Self {
        let message = format!(
            "{fact}; that may have caused this {}: {}",
            self.verdict, self.message
        );
        Self {
            time_limit_ms: self.time_limit_ms,
            ..Self::new(Verdict::Je, message)
        }
    }

    /// For a run that could read hidden files: the verdict, with all else moved to where only the grader sees it.
    pub fn veiled(mut self) -> Self {
        let message = match self.verdict {
            Verdict::Je | Verdict::Skip => return self,
            Verdict::Ac => "",
            Verdict::Ce => "it does not build with the hidden tests",
            _ => "it was run with hidden files or inputs, so only its verdict is shown",
        };
        let mut lines = vec![std::mem::replace(&mut self.message, message.into())];
        if let Some(detail) = self.detail.take() {
            lines.extend(detail.excerpts.into_iter().flat_map(|(_, it)| it.lines));
        }
        if self.verdict.is_bad() {
            self.detail_mut().for_grader = Some(Excerpt {
                lines,
                ..Excerpt::default()
            });
        }
        Self {
            cpu_ms: None,
            wall_ms: None,
            memory_kib: None,
            output: None,
            attempts: Vec::new(),
            ..self
        }
    }

    /// The verdict alone: even a time or a memory figure can carry a hidden input out.
    pub fn concealed(mut self) -> Self {
        self.title = None;
        if matches!(self.verdict, Verdict::Ce | Verdict::Skip) {
            return self;
        }
        let message = if self.verdict.is_bad() {
            "hidden case".into()
        } else {
            String::new()
        };
        Self {
            message,
            cpu_ms: None,
            wall_ms: None,
            memory_kib: None,
            output: None,
            detail: None,
            attempts: Vec::new(),
            reason: None,
            ..self
        }
    }
}
