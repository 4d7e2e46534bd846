//! Decides whether an output is right: by comparing, by a checker or by an interactor.

mod any_order;
mod capture;
mod diff;
mod hints;
mod json;
mod judge_program;
mod loose;
pub mod marks;
mod numbered;
mod numbers;
mod protocol;
mod sentence;
pub mod test_report;
pub mod unit_test;
mod vacuous;
mod verdict;
mod whole;
mod words;

pub use capture::{Capture, Output, digest};
pub use judge_program::{JudgeProgram, NextPass, Question};

pub use vacuous::{may_be_vacuous, why_vacuous};
pub use verdict::compare;
pub use whole::agrees;
