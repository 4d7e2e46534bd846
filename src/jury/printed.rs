//! Runs programs for what they print, not for a verdict.

use std::io;
use std::path::PathBuf;

use crate::build::Runnable;
use crate::config::{Rules, Settings};
use crate::judge::{Judge, Judges, PreparedSuite, Solver, Trial, Worker};
use crate::model::{CaseResult, Verdict};
use crate::process::{Caps, Execution, Job, MAX_FILES, unsuspended};
use crate::suite::{CaseData, Channel, Suite};
use crate::text::units::MIB;
use crate::text::{Blob, Spool};

/// Runs a generator or a validator, under the checker's limits.
pub fn run_tool(
    worker: &mut Worker,
    runnable: &Runnable,
    args: &[String],
    stdin: Blob,
    files: Vec<(PathBuf, Blob)>,
    settings: &Settings,
) -> io::Result<(Execution, Blob)> {
    let limits = runnable.limits(settings.checker_limits, settings.time_scale);

    let (base, bytes) = runnable.base();
    let given: u64 = files.iter().map(|(_, file)| file.len()).sum();
    let caps = Caps {
        cpu: limits.time,
        wall: limits.wall(),
        memory: limits.memory,
        stack: limits.stack(),
        output: 1024 * MIB,
        disk: settings.disk_limit + bytes + given,
        files: MAX_FILES,
        stderr: 0,
    };

    let program = runnable.program(settings.checker_limits);
    let job = Job {
        args: args.into(),
        stdin,
        base,
        files,
        ..Job::new(program, caps)
    };
    let run = || {
        let mut stdout = Spool::default();
        Ok((worker.helper.run(&job, &mut stdout)?, stdout.finish()?))
    };
    unsuspended(run, |(execution, _)| execution.stop.is_some())
}

/// What `solver` prints for the case, or the result that says why it can't be trusted.
pub fn answer_of(
    judge: &Judge,
    worker: &mut Worker,
    solver: &Solver,
    suite: &Suite,
    rules: &Rules,
    mut data: CaseData,
) -> Result<Blob, Box<CaseResult>> {
    let prepared = PreparedSuite {
        suite,
        builds: Vec::new(),
        judges: Ok(Judges::default()),
    };
    let channel = suite
        .settings
        .output_file
        .clone()
        .map_or(Channel::Stdout, Channel::File);
    data.expectation.outputs = vec![(channel, None)];
    let judgement = judge.attempt(worker, solver, Trial::new(&prepared, rules, &data));
    if judgement.result.verdict == Verdict::Na {
        Ok(judgement.output)
    } else {
        Err(judgement.result.into())
    }
}
