//! A problem as the browser extension Competitive Companion sends it, and as cph keeps it.

use serde::Deserialize;

use crate::config::{Size, Time};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Posted {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub group: String,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    pub interactive: bool,
    /// In ms.
    pub time_limit: Option<f64>,
    /// In MB.
    pub memory_limit: Option<f64>,
    pub tests: Vec<Sample>,
    pub input: Option<Stream>,
    pub output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stream {
    /// `stdin`, `stdout`, `file` or `regex`.
    #[serde(default, rename = "type")]
    pub kind: String,
    pub file_name: Option<String>,
}

#[derive(Deserialize)]
pub struct Batch {
    pub size: u32,
}

impl Posted {
    pub fn limits(&self) -> (Option<Time>, Option<Size>) {
        (
            self.time_limit
                .and_then(|ms| format!("{ms}ms").parse().ok()),
            self.memory_limit.and_then(|mb| mb.to_string().parse().ok()),
        )
    }
}
