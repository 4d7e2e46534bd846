//! The keys of `task.yaml`.

use serde::Deserialize;

use crate::config::{Size, Time};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CmsTask {
    #[serde(alias = "nome_breve")]
    pub name: Option<String>,
    #[serde(alias = "timeout")]
    pub time_limit: Option<Time>,
    #[serde(alias = "memlimit")]
    pub memory_limit: Option<Size>,
    pub infile: Option<String>,
    pub outfile: Option<String>,
    pub output_only: Option<bool>,
    pub total_value: Option<f64>,
    pub n_input: Option<usize>,
    pub score_type: Option<String>,
    pub score_type_parameters: Option<serde_json::Value>,
}
