//! Runs a failing solver again, as it is or with an instrument in it.

use std::time::Duration;

use crate::build::Variant;
use crate::config::Rules;
use crate::judge::{Judge, Judgement, PreparedSuite, Solver, Trial, Worker};
use crate::language::{Instrument, NOTES};
use crate::model::{CaseResult, Limits};
use crate::suite::CaseData;
use crate::text::Blob;
use crate::text::units::MIB;

/// So much of the end of stderr, or of an instrument's notes, is read.
const READ: u64 = 4 * MIB;

/// A case that a solver failed, with all that is needed to run it again.
#[derive(Clone, Copy)]
pub struct FailedCase<'a> {
    pub judge: &'a Judge,
    pub prepared: &'a PreparedSuite<'a>,
    pub solver: &'a Solver,
    pub rules: &'a Rules,
    pub data: &'a CaseData,
    pub result: &'a CaseResult,
}

/// One further run, with the ends of its stderr and of its instrument's notes.
pub struct Rerun {
    pub judgement: Judgement,
    pub stderr: String,
    pub notes: String,
}

impl FailedCase<'_> {
    pub(super) fn again(&self, worker: &mut Worker, data: &CaseData) -> Rerun {
        self.run(worker, self.solver, self.rules, data)
    }

    /// The solver, built with `instrument` in it. An error says that the machine lacks something.
    pub(super) fn instrumented(
        &self,
        worker: &mut Worker,
        instrument: Instrument,
    ) -> anyhow::Result<Option<Variant>> {
        let Some(build) = self.solver.build() else {
            return Ok(None);
        };
        self.judge
            .builder
            .instrumented(build, instrument, &mut worker.solver)
    }

    /// Checks cost several times the time, the memory and the stack.
    pub(super) fn checked(&self, worker: &mut Worker, variant: &Variant, data: &CaseData) -> Rerun {
        let own = self.rules.limits;
        let limits = Limits {
            time: (own.time * 5).clamp(Duration::from_secs(3), Duration::from_secs(10)),
            memory: own.memory * 2 + 512 * MIB,
            stack: Some(own.stack.map_or(own.memory, |stack| stack * 4)),
            ..own
        };
        self.run_variant(worker, variant, limits, data)
    }

    pub(super) fn sampled(&self, worker: &mut Worker, variant: &Variant) -> Rerun {
        let own = self.rules.limits;
        let time = own
            .time
            .clamp(Duration::from_millis(400), Duration::from_secs(2));
        self.run_variant(worker, variant, Limits { time, ..own }, self.data)
    }

    pub(super) fn run_variant(
        &self,
        worker: &mut Worker,
        variant: &Variant,
        limits: Limits,
        data: &CaseData,
    ) -> Rerun {
        let rules = Rules {
            limits,
            ..self.rules.clone()
        };
        self.run(
            worker,
            &Solver::Program(variant.build.clone()),
            &rules,
            &variant.equip(data),
        )
    }

    fn run(&self, worker: &mut Worker, solver: &Solver, rules: &Rules, data: &CaseData) -> Rerun {
        let trial = Trial::new(self.prepared, rules, data).kept_whole();
        let judgement = self.judge.attempt(worker, solver, trial);
        Rerun {
            stderr: ending(&judgement.stderr),
            notes: ending(&worker.solver.left_file(NOTES).unwrap_or_default()),
            judgement,
        }
    }
}

fn ending(blob: &Blob) -> String {
    let bytes = blob.read(blob.len().saturating_sub(READ)..blob.len());
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into()
}
