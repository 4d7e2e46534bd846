//! Turns one case into one result, and many at once on a pool of workers. `prepare` builds,
//! `execute` and `interactive` run, and `decide` gives the verdict.

mod assist;
mod attach;
mod attempt;
mod blame;
mod by_name;
mod clues;
mod complete;
mod context;
mod decide;
mod execute;
mod generate;
mod helpers;
mod interactive;
mod joint;
mod keep;
mod pool;
mod prepare;
mod progress;
mod run;
mod schedule;
mod setup;
mod task;
mod timing;
mod trial;

pub use complete::Purpose;
pub use context::Judge;
pub use helpers::Helpers;
pub use pool::{Pool, Worker};
pub use progress::Progress;
pub use task::Task;
pub use trial::{Judgement, PreparedSuite, Solver, Trial};
