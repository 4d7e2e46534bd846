//! The scale and the deadline of a grading.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use crate::config::Deduction;
use crate::model::Points;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub total: Option<Points>,
    pub late_penalty: Option<Deduction>,
    #[serde(skip)]
    pub due: Option<NaiveDateTime>,
}
