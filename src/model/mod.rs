//! The plain data that flows between the layers.

mod attempt;
mod choice;
mod detail;
mod group;
mod limits;
mod points;
mod remarks;
mod report;
mod result;
mod score;
mod score_basis;
mod status;
mod student;
mod verdict;

pub use attempt::{RetryReason, RunAttempt};
pub use choice::{Choice, Reason, Topic};
pub use detail::{Detail, Diff, Finding, Hint, Place, Row, Side, Span};
pub use group::{GroupInfo, Scoring, SuiteInfo};
pub use limits::Limits;
pub use points::Points;
pub use remarks::{AppliedItem, LineComment, ShownEdit, SubmissionVersion};
pub use report::{
    CaseFiles, Diagnosis, Example, FORMAT, ProgramInfo, Protection, Report, Run, Shard, SourceInfo,
    Suggestion, WrongStep,
};
pub use result::{CaseResult, VerdictReason};
pub use score::{GroupScore, manual_parts};
pub use score_basis::{GivenScore, LateCost, ScoreBasis};
pub use status::Status;
pub use student::{CourseSite, HandedInFile, OverrideRow, Student, SubmissionName};
pub use verdict::{Outcome, Verdict};
