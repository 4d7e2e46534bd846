//! One run of a program on one input, and its verdict.

use std::io;

use super::machine_fault::{unmet_need, unmovable_build};
use super::setup::{self, SetUp};
use super::{Trial, Worker, exit_verdict, interactive, named_files, output_verdict, solver_job};
use crate::build::{Build, Runnable};
use crate::compare::{JudgeProgram, NextPass, test_report};
use crate::model::{CaseResult, Outcome, Verdict};
use crate::process::{Execution, Job, os};
use crate::suite::{Channel, Exit};
use crate::text::units::as_millis;
use crate::text::{Blob, show};

/// One run of a program, and its verdict.
pub struct Ran {
    pub result: CaseResult,
    pub execution: Execution,
    pub output: Blob,
}

impl Ran {
    pub fn cpu_ms(&self) -> Option<f64> {
        os::measures_cpu().then(|| as_millis(self.execution.cpu))
    }

    pub fn blame_machine(&mut self, fact: &str) {
        self.result = std::mem::take(&mut self.result).blamed_on_machine(fact);
    }
}

/// A run is one pass, unless an ICPC validator asks for more. The last pass gives the verdict, and
/// the slowest the time.
pub fn all_passes(
    worker: &mut Worker,
    build: &Build,
    runnable: &Runnable,
    trial: Trial,
) -> io::Result<Ran> {
    let mut ran = one_pass(worker, build, runnable, trial)?;
    let judge = trial.checker().or(trial.interactor());
    let Some(most) = judge.and(trial.rules.passes) else {
        return Ok(ran);
    };
    let mut pass = 1;
    while ran.result.verdict == Verdict::Ac
        && let Some(NextPass { input, feedback }) = JudgeProgram::next_pass(&worker.helper)?
    {
        pass += 1;
        if pass > most {
            let message = format!(
                "the validator asks for over {most} passes; see `limits.validation_passes`"
            );
            ran.result = CaseResult::new(Verdict::Je, message);
            return Ok(ran);
        }
        let slowest = ran.execution.cpu;
        let mut data = trial.data.clone();
        data.invocation.stdin = Some(input);
        let next = Trial {
            data: &data,
            feedback: &feedback,
            ..trial
        };
        ran = one_pass(worker, build, runnable, next)?;
        ran.execution.cpu = ran.execution.cpu.max(slowest);
    }
    if ran.result.verdict.is_bad() {
        ran.result.message = format!("pass {pass}: {}", ran.result.message);
    }
    Ok(ran)
}

fn one_pass(
    worker: &mut Worker,
    build: &Build,
    runnable: &Runnable,
    trial: Trial,
) -> io::Result<Ran> {
    let limits = runnable.limits(trial.rules.limits, trial.prepared.suite.settings.time_scale);
    let mut job = solver_job::job(&mut worker.solver, runnable, trial, &limits)?;
    let caps = job.caps;
    let fault = |execution: &Execution, exit| {
        exit_verdict::fault(execution, exit, &limits, &caps, runnable)
    };
    let set_up = setup::run(&mut worker.solver, &mut job, trial.data)?;
    let (mut result, mut execution, output) = match (set_up, trial.interactor()) {
        (Some(SetUp::Failed(execution)), _) => {
            let mut result = fault(&execution, Exit::Unstated)
                .unwrap_or_else(|| CaseResult::new(Verdict::Re, ""));
            result.message = format!("its set-up failed: {}", result.message);
            (result, execution, Blob::default())
        }
        (_, Some(interactor)) => {
            let fault = |execution: &Execution| fault(execution, trial.data.expectation.exit);
            interactive::play(worker, interactor, job, trial, fault)?
        }
        (Some(SetUp::Ready(data)), None) => {
            let trial = Trial {
                data: &data,
                ..trial
            };
            by_itself(worker, &job, trial, fault)?
        }
        (None, None) => by_itself(worker, &job, trial, fault)?,
    };
    result.time_limit_ms = Some(limits.time.as_millis() as u64);
    // However long it queued, a program that used up its time has had its share.
    // Where the clock is the limit, a loop is stopped just short of that.
    let share = if trial.rules.by_the_clock { 0.8 } else { 1.0 };
    execution.starved &= execution.cpu <= limits.time.mul_f64(share);
    let mut ran = Ran {
        result,
        execution,
        output,
    };
    if ran.result.verdict.outcome() == Outcome::Failed {
        let fact = match os::shortage(&ran.execution, &caps) {
            Some(shortage) => Some(shortage),
            None => unmet_need(worker, build, runnable, trial, &ran.execution, caps)?,
        };
        if let Some(fact) = fact.or_else(|| unmovable_build(runnable)) {
            ran.blame_machine(&fact);
        }
    }
    Ok(ran)
}

/// A run with no interactor.
fn by_itself(
    worker: &mut Worker,
    job: &Job,
    trial: Trial,
    fault: impl Fn(&Execution, Exit) -> Option<CaseResult>,
) -> io::Result<(CaseResult, Execution, Blob)> {
    let (execution, mut outputs) = solver_job::run(&mut worker.solver, job, trial)?;
    named_files::take_own_output(&worker.solver, trial, &job.caps, &mut outputs)?;
    let output = outputs.first().cloned().unwrap_or_default().blob;
    let lacks_report = matches!(
        trial.data.expectation.outputs[..],
        [(Channel::TestReport(_), _)]
    ) && test_report::read(&output, &Default::default())
        .tests
        .is_empty();
    let exit = if lacks_report {
        Exit::Unstated
    } else {
        trial.data.expectation.exit
    };
    let result = match (
        fault(&execution, exit),
        solver_job::absent_file(&worker.solver, trial),
    ) {
        (Some(wrong_code), _) if wrong_code.verdict == Verdict::Wa => {
            match output_verdict::by_outputs(&mut worker.helper, &outputs, trial)? {
                also if also.verdict == Verdict::Wa => CaseResult {
                    message: format!("{}; {}", wrong_code.message, also.message),
                    reason: None,
                    ..also
                },
                _ => output_verdict::with_output(wrong_code, &outputs, trial)?,
            }
        }
        (Some(fault), _) => output_verdict::with_output(fault, &outputs, trial)?,
        (None, Some(name)) => {
            CaseResult::new(Verdict::Wa, format!("it left no file {}", show(name)))
        }
        (None, None) => output_verdict::by_outputs(&mut worker.helper, &outputs, trial)?,
    };
    Ok((result, execution, output))
}
