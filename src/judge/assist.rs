//! Runs programs for what they print, not for a verdict.

use std::io;

use super::{Bench, Entrant, Judge, Trial, Worker};
use crate::config::{Rules, Settings};
use crate::model::{CaseResult, Verdict};
use crate::process::{Caps, Execution, Program};
use crate::solver::Runnable;
use crate::suite::{CaseData, Suite};
use crate::text::units::MIB;
use crate::text::{Blob, Spool};

impl Worker {
    /// Runs a generator or a validator, under the checker's limits.
    pub fn assist(
        &mut self,
        runnable: &Runnable,
        args: &[String],
        stdin: &Blob,
        settings: &Settings,
    ) -> io::Result<(Execution, Blob)> {
        let limits = runnable.limits(settings.checker_limits, 1.0);
        let mut program = Program::clone(&runnable.program(settings.checker_limits.memory));
        program.words.extend(args.iter().map(Into::into));
        let caps = Caps {
            cpu: limits.time,
            wall: limits.wall(),
            memory: limits.memory,
            output: 1024 * MIB,
            disk: settings.disk_limit,
            stderr: 0,
        };
        let mut stdout = Spool::default();
        Ok((self.jury.run(&program.into(), caps, stdin, &mut stdout)?, stdout.finish()?))
    }
}

impl Judge {
    /// What `entrant` prints for `input`, or the result that says why it can't be trusted.
    pub fn answer(
        &self,
        worker: &mut Worker,
        entrant: &Entrant,
        suite: &Suite,
        rules: &Rules,
        input: &Blob,
    ) -> Result<Blob, Box<CaseResult>> {
        let bench = Bench { suite, checker: None, interactor: None, builds: Vec::new(), fault: None };
        let data = CaseData { input: input.clone(), answer: None };
        let attempt = self.attempt(worker, entrant, Trial { bench: &bench, rules, data: &data });
        if attempt.result.verdict == Verdict::Na { Ok(attempt.output) } else { Err(attempt.result.into()) }
    }
}
