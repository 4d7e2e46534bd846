//! The plain data that flows between the layers.

mod detail;
mod limits;
mod report;
mod result;
mod score;
mod verdict;

pub use detail::{Detail, Diff, Row, Side, Span};
pub use limits::Limits;
pub use report::{FORMAT, GroupInfo, ProgramInfo, Protection, Report, Run, Scoring, SourceInfo, SuiteInfo};
pub use result::CaseResult;
pub use score::{GroupScore, Points};
pub use verdict::{Outcome, Verdict};
