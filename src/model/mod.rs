//! The plain data that flows between the layers.

mod attempt;
mod choice;
mod detail;
mod group;
mod limits;
mod points;
mod report;
mod result;
mod score;
mod student;
mod verdict;

pub use attempt::{RetryReason, RunAttempt};
pub use choice::{Choice, Reason, Topic};
pub use detail::{Detail, Diff, Finding, Hint, Place, Row, Side, Span};
pub use group::{GroupInfo, Scoring, SuiteInfo};
pub use limits::Limits;
pub use points::Points;
pub use report::{
    CaseFiles, Diagnosis, Example, FORMAT, ProgramInfo, Protection, Report, Run, Shard, SourceInfo,
    Suggestion,
};
pub use result::{CaseResult, VerdictReason};
pub use score::GroupScore;
pub use student::{CourseSite, Status, Student, SubmissionName};
pub use verdict::{Outcome, Verdict};
