//! Says why a solver is wrong: a small failing input, and the rule that it misreads.

pub mod audit;
mod counterexample;
mod diagnose;
mod diagnoser;
mod known;
mod probes;
mod reduce;
pub mod stress;

use crate::config::Rules;
use crate::engines::{Engine, Instance, MAX_INPUT};
use crate::judge::{Judge, Judgement, PreparedSuite, Solver, Trial, Worker};
use crate::model::Verdict;
use crate::suite::CaseData;
pub use counterexample::Counterexample;
pub use diagnoser::{Diagnoser, fitting_engine};

/// A solver under examination, with the settings that it runs under.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub judge: &'a Judge,
    pub prepared: &'a PreparedSuite<'a>,
    pub solver: &'a Solver,
    pub rules: &'a Rules,
}

impl Subject<'_> {
    fn attempt(&self, worker: &mut Worker, data: &CaseData) -> Judgement {
        self.judge.attempt(worker, self.solver, Trial { prepared: self.prepared, rules: self.rules, data })
    }

    /// The integer that it prints for `input`, if it does.
    pub fn answer(&self, worker: &mut Worker, input: &dyn Instance) -> Option<i64> {
        let result = self.attempt(worker, &case_of(input)).result;
        if result.verdict == Verdict::Ac { Some(input.answer()) } else { result.output?.parse().ok() }
    }

    pub fn answers(&self, inputs: &[&dyn Instance]) -> Vec<Option<i64>> {
        self.judge.pool.map(inputs, |worker, input| self.answer(worker, *input))
    }
}

fn case_of(input: &dyn Instance) -> CaseData {
    CaseData {
        input: input.to_string().into_bytes().into(),
        answer: Some(format!("{}\n", input.answer()).into_bytes().into()),
    }
}

fn qualified(explanation: &str, certain: bool) -> String {
    let doubt = " That explains only some of the wrong answers, so something else is wrong too.";
    format!("{explanation}{}", if certain { "" } else { doubt })
}

/// The case's input as `engine` reads it, if it is valid.
pub fn instance_of(engine: &dyn Engine, data: &CaseData) -> Option<Box<dyn Instance>> {
    engine.parse(&data.input.read(0..MAX_INPUT).ok()?).ok()
}
