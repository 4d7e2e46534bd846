//! A case that stands in `harness.toml`.

use serde::Deserialize;
use toml::Spanned;

use super::CompareMode;
use super::values::{Time, Tolerance};
use crate::model::Points;
use crate::text::tokens::Lines;

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct InlineCase {
    pub args: Option<Arguments>,
    pub run: Option<String>,
    pub stdin: Option<String>,
    pub stdout: Option<Spanned<String>>,
    pub stderr: Option<Spanned<String>>,
    pub exit: Option<u8>,
    pub compare: Option<CompareMode>,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: Option<bool>,
    pub points: Option<Points>,
    pub hidden: bool,
    pub title: Option<String>,
    pub time_limit: Option<Time>,
    /// The file and the line of its `stdout`, and of its `stderr`.
    #[serde(skip)]
    pub places: [String; 2],
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a list of arguments, each in quotes")]
pub enum Arguments {
    List(Vec<String>),
    Line(super::values::Words),
}

impl InlineCase {
    /// Fills in `places`.
    pub(super) fn locate(&mut self, file: &str, lines: &Lines) {
        let place = |text: &Option<Spanned<String>>| match text {
            Some(text) => format!("{file}:{}", lines.number(text.span().start)),
            None => String::new(),
        };
        self.places = [place(&self.stdout), place(&self.stderr)];
    }
}
