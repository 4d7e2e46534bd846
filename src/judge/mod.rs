//! Turns one case into one result, and many at once on a pool of workers.
//!
//! `prepare` builds the programs, and `schedule` hands out the cases. `one_case` loads a case,
//! `one_input` has `one_run` run the solver on it as often as `retry` says, and
//! `exit_verdict` and `output_verdict` give the verdict.

mod context;
mod encoding;
mod exit_verdict;
mod hint_source;
mod interactive;
mod keep_output;
mod live_run;
mod machine_fault;
mod named_files;
mod one_case;
mod one_input;
mod one_run;
mod output_verdict;
mod pool;
mod prepare;
mod progress;
mod retry;
mod schedule;
mod setup;
mod solver_job;
mod steps;
mod task;
mod test_follower;
mod test_results;
mod test_run;
mod test_session;
mod test_step;
mod trial;
mod unit_tests;
mod useless_case;

pub use context::{Judge, Planned, Plans};
pub use hint_source::{FailedRun, HintSource};
pub use live_run::run_live;
pub use one_case::is_short_input;
pub use pool::{Pool, Searched, Worker};
pub use prepare::Built;
pub use progress::Progress;
pub use task::Task;
pub use test_results::TestResults;
pub use trial::{Judgement, Judges, PreparedSuite, Solver, Trial};
pub use unit_tests::run_unit_tests;
