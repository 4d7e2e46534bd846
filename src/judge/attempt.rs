//! One solver on one input.

use std::io::{self, Write};
use std::sync::PoisonError;
use std::time::Instant;

use super::{Judge, PreparedSuite, Solver, Worker, blame, clues, interactive};
use crate::check::{self, Capture, Output};
use crate::config::Rules;
use crate::engines::{Engine, MAX_INPUT};
use crate::model::{CaseResult, Limits, Verdict};
use crate::process::{Caps, Execution, Stop, os};
use crate::program::{Build, Runnable};
use crate::suite::CaseData;
use crate::text::units::{MIB, as_millis};
use crate::text::{Blob, Excerpt, show};

#[derive(Default)]
pub struct Judgement {
    /// Not yet labelled with a case's id.
    pub result: CaseResult,
    pub output: Blob,
    pub stderr: Blob,
    /// A `TLE` that a busy machine could have caused.
    pub(super) doubtful: bool,
}

impl From<CaseResult> for Judgement {
    fn from(result: CaseResult) -> Self {
        Self { result, ..Self::default() }
    }
}

/// All that one attempt is made of.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub prepared: &'a PreparedSuite<'a>,
    pub rules: &'a Rules,
    pub data: &'a CaseData,
}

impl Judge {
    pub fn attempt(&self, worker: &mut Worker, solver: &Solver, trial: Trial) -> Judgement {
        let attempt = match solver {
            Solver::Absent(result) => return result.clone().into(),
            Solver::Engine(engine) => by_engine(worker, *engine, trial),
            Solver::Program(build) => match &build.outcome {
                Ok(runnable) => self.until_sure(worker, build, runnable, trial),
                Err(error) => return CaseResult::new(Verdict::Ce, &error.message).into(),
            },
        };
        attempt.unwrap_or_else(|error| match self.interrupted() {
            true => CaseResult::interrupted().into(),
            false => CaseResult::new(Verdict::Je, show(format!("the case could not be run: {error}"))).into(),
        })
    }

    fn until_sure(
        &self,
        worker: &mut Worker,
        build: &Build,
        runnable: &Runnable,
        trial: Trial,
    ) -> io::Result<Judgement> {
        let first = {
            let _shared = self.pool.gate.read().unwrap_or_else(PoisonError::into_inner);
            self.by_program(worker, build, runnable, trial)?
        };
        if !first.doubtful {
            return Ok(first);
        }
        let _alone = self.pool.gate.write().unwrap_or_else(PoisonError::into_inner);
        self.by_program(worker, build, runnable, trial)
    }

    fn by_program(
        &self,
        worker: &mut Worker,
        build: &Build,
        runnable: &Runnable,
        trial: Trial,
    ) -> io::Result<Judgement> {
        let settings = &trial.prepared.suite.settings;
        let limits = runnable.limits(trial.rules.limits, settings.time_scale);
        let answer = trial.data.answer.clone().unwrap_or_default();
        let output = limits.output_for(answer.len());
        let caps = Caps {
            // Running on shows whether it was close, and so worth a second try.
            cpu: limits.time.mul_f64(1.5),
            wall: limits.wall(),
            memory: limits.memory,
            output,
            disk: settings.disk_limit
                + settings.input_file.as_ref().map_or(0, |_| trial.data.input.len())
                + settings.output_file.as_ref().map_or(0, |_| output),
            stderr: if self.options.keep.is_some() { 64 * MIB } else { 8 << 10 },
        };
        let program = runnable.program(trial.rules.limits.memory);
        let fault = |execution: &Execution| blame::fault(execution, &limits, &caps, runnable);
        let (mut result, execution, output) = match &trial.prepared.interactor {
            Some(interactor) => interactive::play(worker, interactor, program, caps, trial, fault)?,
            None => {
                let (execution, output) = run_alone(worker, &program, caps, trial)?;
                let result = match fault(&execution) {
                    Some(fault) => with_output(fault, &output, trial)?,
                    None => judge_output(worker, &output, trial)?,
                };
                (result, execution, output.blob)
            }
        };
        if result.verdict.is_bad() {
            let hints =
                clues::gather(build, &execution, settings, output.is_empty(), self.options.sandboxed());
            result.detail_mut().hints.extend(hints);
            result.detail_mut().quote("stderr", execution.stderr.ending());
        }
        let doubtful = result.verdict == Verdict::Tle && (execution.stop.is_none() || execution.disturbed);
        Ok(Judgement {
            result: measured(result, &execution, &limits),
            output,
            stderr: execution.stderr.head,
            doubtful,
        })
    }
}

fn run_alone(
    worker: &mut Worker,
    program: &std::sync::Arc<crate::process::Program>,
    caps: Caps,
    trial: Trial,
) -> io::Result<(Execution, Output)> {
    let settings = &trial.prepared.suite.settings;
    let mut job = crate::process::Job::new(program.clone(), caps);
    match &settings.input_file {
        Some(name) => job.files.push((name.into(), trial.data.input.clone())),
        None => job.stdin = trial.data.input.clone(),
    }
    let mut capture = Capture::new(trial.data.answer.clone().unwrap_or_default());
    let Some(name) = &settings.output_file else {
        return Ok((worker.solver.run(&job, &mut capture)?, capture.finish()?));
    };
    let mut execution = worker.solver.run(&job, &mut io::sink())?;
    let written = worker.solver.left_file(name)?;
    if written.len() > caps.output {
        execution.stop = Some(Stop::Output);
    }
    written.slice(0..caps.output).write_to(&mut capture)?;
    Ok((execution, capture.finish()?))
}

fn by_engine(worker: &mut Worker, engine: &Engine, trial: Trial) -> io::Result<Judgement> {
    let (started, cpu_before) = (Instant::now(), os::thread_cpu_time());
    let answer = match engine.solve(&trial.data.input.read(0..MAX_INPUT)?) {
        Ok(answer) => answer,
        Err(error) => return Ok(CaseResult::new(Verdict::Je, error.to_string()).into()),
    };
    let (cpu, wall) = (os::thread_cpu_time() - cpu_before, started.elapsed());
    let mut capture = Capture::new(trial.data.answer.clone().unwrap_or_default());
    writeln!(capture, "{answer}")?;
    let output = capture.finish()?;
    let result = CaseResult {
        cpu_ms: Some(as_millis(cpu)),
        wall_ms: Some(as_millis(wall)),
        ..judge_output(worker, &output, trial)?
    };
    Ok(Judgement { result, output: output.blob, ..Judgement::default() })
}

/// The verdict on the output of a solver that ended well.
fn judge_output(worker: &mut Worker, output: &Output, trial: Trial) -> io::Result<CaseResult> {
    let mut result = match (&trial.prepared.checker, &trial.data.answer) {
        (Some(checker), _) => {
            checker.check(&mut worker.helper, trial.data, &output.blob, &trial.rules.checker_args)?
        }
        (None, Some(answer)) => check::compare(trial.rules.comparison, answer, output)?,
        (None, None) => CaseResult::new(
            Verdict::Na,
            "there is no answer to judge by; add one, or write it with `harness bless`",
        ),
    };
    if result.verdict.is_bad() && result.detail_mut().diff.is_none() {
        result.detail_mut().quote("output", Excerpt::head(&output.blob, 10)?);
        result
            .detail_mut()
            .quote("answer", Excerpt::head(&trial.data.answer.clone().unwrap_or_default(), 10)?);
    }
    if result.verdict == Verdict::Wa {
        result.output = Some(check::digest(&output.blob)?);
    }
    Ok(result)
}

/// Adds to a crash or an overrun what had been printed by then.
fn with_output(mut fault: CaseResult, output: &Output, trial: Trial) -> io::Result<CaseResult> {
    let answer =
        trial.data.answer.as_ref().filter(|_| trial.prepared.checker.is_none() && !output.blob.is_empty());
    if answer.map(|answer| check::agrees(trial.rules.comparison, answer, output)).transpose()? == Some(true) {
        fault.message += "; the output was right";
    } else {
        fault.detail_mut().quote("output", Excerpt::head(&output.blob, 5)?);
    }
    Ok(fault)
}

fn measured(result: CaseResult, execution: &Execution, limits: &Limits) -> CaseResult {
    CaseResult {
        cpu_ms: Some(as_millis(execution.cpu)),
        wall_ms: Some(as_millis(execution.wall)),
        memory_kib: Some(execution.memory >> 10),
        time_limit_ms: Some(limits.time.as_millis() as u64),
        ..result
    }
}
