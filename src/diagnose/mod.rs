//! Says why a solver is wrong: a small failing input, the rule that it misreads, and an edit that mends it.

pub mod audit;
mod counterexample;
mod diagnoser;
mod edits;
mod known;
pub mod line;
mod misreadings;
mod probes;
mod reduce;
mod shapes;
mod shrink;
pub mod solutions;
pub mod stress;
mod subject;
mod suggest;

pub use counterexample::Counterexample;
pub use diagnoser::{Diagnoser, fitting_engine};
pub use subject::{Subject, instance_of};
pub use suggest::Suggester;
