//! Says why a solver is wrong: a small failing input, and the rule that it misreads.

pub mod audit;
mod counterexample;
mod diagnose;
mod diagnoser;
mod known;
mod probes;
mod reduce;
mod shapes;
mod shrink;
pub mod solutions;
pub mod stress;
mod subject;

pub use counterexample::Counterexample;
pub use diagnoser::{Diagnoser, fitting_engine};
pub use subject::{Subject, instance_of};
