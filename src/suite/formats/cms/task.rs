//! The keys of `task.yaml`.

use serde::Deserialize;

use crate::config::{Size, Time};
use crate::suite::formats::yaml::WordList;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CmsTask {
    pub name: Option<String>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    /// The older names of the three above.
    nome_breve: Option<String>,
    timeout: Option<Time>,
    memlimit: Option<Size>,
    pub infile: Option<String>,
    pub outfile: Option<String>,
    pub output_only: Option<bool>,
    pub total_value: Option<f64>,
    pub n_input: Option<usize>,
    pub score_type: Option<String>,
    pub score_type_parameters: Option<serde_json::Value>,
    output_only_testcases: WordList,
}

impl CmsTask {
    /// Where a file has both names of a key, CMS takes the newer.
    pub fn merge_old_keys(&mut self) {
        self.name = self.name.take().or(self.nome_breve.take());
        self.time_limit = self.time_limit.take().or(self.timeout.take());
        self.memory_limit = self.memory_limit.take().or(self.memlimit.take());
    }

    /// Whether contestants hand in some cases' outputs, and their program is not run on those.
    pub fn has_output_only_cases(&self) -> bool {
        !self.output_only_testcases.0.is_empty()
    }
}
