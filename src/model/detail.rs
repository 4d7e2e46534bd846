//! The evidence for a failure. All of its text is bounded and printable.

use serde::{Deserialize, Serialize};

use crate::text::Excerpt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// Titled texts, such as `input` and `stderr`, in the order to show them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub excerpts: Vec<(String, Excerpt)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    /// What of the hints is for a student, who can't change the settings or the cases.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub student_hints: Vec<String>,
    /// What a checker said to the grader. It is kept out of feedback.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub for_grader: Option<Excerpt>,
    /// The line of the solver's source that the findings point to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Place>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

/// What a further run, after the verdict, showed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Place>,
    /// The lines around `at`, by their numbers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub code: Vec<(u32, String)>,
    /// It is true, and may have nothing to do with the failure.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub aside: bool,
}

impl Finding {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

pub struct Hint {
    /// Anyone may read this.
    pub finding: String,
    /// This follows it, for whoever runs the harness.
    pub advice: String,
}

impl Hint {
    pub fn new(finding: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            finding: finding.into(),
            advice: advice.into(),
        }
    }

    pub fn for_anyone(text: impl Into<String>) -> Self {
        Self::new(text, "")
    }

    pub fn for_grader(text: impl Into<String>) -> Self {
        Self::new("", text)
    }
}

impl Detail {
    pub fn hint(&mut self, Hint { finding, advice }: Hint) {
        self.hints.push(format!("{finding}{advice}"));
        if !finding.is_empty() {
            self.student_hints.push(finding);
        }
    }
    /// Adds an excerpt, unless it is empty.
    pub fn quote(&mut self, title: &str, excerpt: Excerpt) {
        if !excerpt.is_empty() {
            self.excerpts.push((title.into(), excerpt));
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub rows: Vec<Row>,
    /// What the window leaves out, in words.
    pub omitted: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub side: Side,
    pub line: u64,
    /// For a line that both sides have: its number in the answer, where that is not `line`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer_line: Option<u64>,
    pub spans: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Expected,
    Got,
}

/// A piece of a line, and whether it differs from the other side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span(pub String, pub bool);
