//! The keys of a group: one folder of a suite's cases.

use serde::Deserialize;

use crate::config::values::{Size, Time, Words};
use crate::model::{Points, Scoring};

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct GroupOptions {
    /// Set how many points the group is worth. [default: one for each case]
    ///
    /// In harness.toml: `points = 60`
    pub points: Option<Points>,
    /// Choose how the cases earn the points. [default: sum]
    ///
    /// `sum` shares the points among the cases. With `all` the weakest case decides, and with `best` the best case
    /// does. `until-failure` counts the cases before the first failure. `manual` is marked by a person.
    ///
    /// In harness.toml: `scoring = "all"`
    pub scoring: Option<Scoring>,
    /// Show students only the verdicts of these cases. [default: false]
    ///
    /// In harness.toml: `hidden = true`
    pub hidden: Option<bool>,
    /// Give no points if a case of these groups fails. [default: none]
    ///
    /// In harness.toml: `requires = ["small"]`
    pub requires: Option<Vec<String>>,
    /// Limit the CPU time of each case in the group. [default: the suite's limit]
    ///
    /// In harness.toml: `time-limit = "3s"`
    pub time_limit: Option<Time>,
    /// Limit the memory of each case in the group. [default: the suite's limit]
    ///
    /// In harness.toml: `memory-limit = "1GiB"`
    pub memory_limit: Option<Size>,
    /// Limit how much the solver may print on each case in the group. [default: the suite's limit]
    ///
    /// In harness.toml: `output-limit = "1MiB"`
    pub output_limit: Option<Size>,
    /// Pass more arguments to the checker for this group. [default: the suite's arguments]
    ///
    /// In harness.toml: `checker-args = "strict"`
    pub checker_args: Option<Words>,
}
