//! The plain data that flows between the layers.

mod detail;
mod limits;
mod report;
mod result;
mod score;
mod student;
mod verdict;

pub use detail::{Detail, Diff, Row, Side, Span};
pub use limits::Limits;
pub use report::{
    Diagnosis, Example, FORMAT, GroupInfo, ProgramInfo, Protection, Report, Run, Scoring, Shard, SourceInfo,
    SuiteInfo,
};
pub use result::CaseResult;
pub use score::{GroupScore, Points};
pub use student::{Status, Student};
pub use verdict::{Outcome, Verdict};
