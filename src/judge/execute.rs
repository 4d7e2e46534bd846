//! Runs a solver as a case's invocation says, and collects what its expectation asks for.

use std::io;

use super::Trial;
use crate::check::{Capture, Output};
use crate::model::Limits;
use crate::process::{Caps, Execution, Job, Runner, Stderr, Stop};
use crate::program::Runnable;
use crate::suite::{CaseData, Channel};
use crate::text::Blob;
use crate::text::units::MIB;

/// `whole_stderr` keeps far more of it than a report can show.
pub fn job(runnable: &Runnable, trial: Trial, limits: &Limits, whole_stderr: bool) -> Job {
    let CaseData {
        invocation,
        expectation,
    } = trial.data;
    let output = limits.output_for(trial.data.answers().map(Blob::len).max().unwrap_or(0));
    let given: u64 = invocation.files.iter().map(|(_, bytes)| bytes.len()).sum();
    let files_wanted = expectation
        .outputs
        .iter()
        .filter(|(channel, _)| matches!(channel, Channel::File(_)));
    let caps = Caps {
        // Running on shows whether it was close, and so worth a second try.
        cpu: limits.time.mul_f64(1.5),
        wall: limits.wall(),
        memory: limits.memory,
        output,
        disk: trial.prepared.suite.settings.disk_limit
            + given
            + output * files_wanted.count() as u64,
        stderr: if whole_stderr {
            64 * MIB
        } else {
            Stderr::KEPT as u64
        },
    };
    Job {
        args: invocation.args.clone(),
        stdin: invocation.stdin.clone().unwrap_or_default(),
        files: invocation
            .files
            .iter()
            .map(|(name, bytes)| (name.into(), bytes.clone()))
            .collect(),
        ..Job::new(runnable.program(trial.rules.limits.memory), caps)
    }
}

/// The outputs come in the expectation's order.
pub fn run(
    runner: &mut Runner,
    job: &Job,
    data: &CaseData,
) -> io::Result<(Execution, Vec<Output>)> {
    let wanted = &data.expectation.outputs;
    let mut captures: Vec<_> = wanted
        .iter()
        .map(|(_, answer)| Capture::new(answer.clone().unwrap_or_default()))
        .collect();
    // Stdout is compared as it comes, so that a right one need not be stored.
    let mut execution = match wanted
        .iter()
        .position(|(channel, _)| *channel == Channel::Stdout)
    {
        Some(place) => runner.run(job, &mut captures[place])?,
        None => runner.run(job, &mut io::sink())?,
    };
    for ((channel, _), capture) in wanted.iter().zip(&mut captures) {
        let left = match channel {
            Channel::Stdout => continue,
            Channel::File(name) => runner.left_file(name)?,
        };
        if left.len() > job.caps.output {
            execution.stop = Some(Stop::Output);
        }
        left.slice(0..job.caps.output).write_to(capture)?;
    }
    Ok((
        execution,
        captures
            .into_iter()
            .map(Capture::finish)
            .collect::<io::Result<_>>()?,
    ))
}
