//! One solver on one input, tried again where the machine may have had a hand in the result.

use std::io::{self, Write};
use std::sync::PoisonError;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use super::trial::Fault;
use super::{Judge, Judgement, Solver, Trial, Worker, blame, clues, decide, execute, interactive};
use crate::check::Capture;
use crate::engines::{Engine, MAX_INPUT};
use crate::model::{CaseResult, Outcome, Verdict};
use crate::process::{Cause, Execution, interrupt, os};
use crate::program::{Build, Runnable};
use crate::text::Blob;
use crate::text::units::as_millis;

/// One run of a program, and its verdict.
struct Ran {
    result: CaseResult,
    execution: Execution,
    output: Blob,
}

impl Ran {
    /// Whether a busy machine could have caused its failure.
    fn is_doubtful(&self) -> bool {
        let Execution {
            stop, disturbed, ..
        } = self.execution;
        match self.result.verdict {
            Verdict::Tle => stop.is_none() || disturbed,
            Verdict::Re => self.was_killed(),
            _ => false,
        }
    }

    /// By something other than us, which may have been the program itself.
    fn was_killed(&self) -> bool {
        self.execution.stop.is_none()
            && os::cause_behind(&self.execution.end) == Some(Cause::Killed)
    }

    fn excuse(&mut self, shortage: &str) {
        let CaseResult {
            verdict, message, ..
        } = &self.result;
        let message = format!("{shortage}; that may have caused this {verdict}: {message}");
        self.result = CaseResult {
            time_limit_ms: self.result.time_limit_ms,
            ..CaseResult::new(Verdict::Je, message)
        };
    }
}

impl Judge {
    pub fn attempt(&self, worker: &mut Worker, solver: &Solver, trial: Trial) -> Judgement {
        let judgement = match (solver, &trial.prepared.judges) {
            (Solver::Unavailable(fault), _) | (_, Err(fault)) => Ok(fault.result().into()),
            (Solver::Engine(engine), _) => by_engine(worker, engine, trial),
            (Solver::Program(build), _) => match &build.outcome {
                Ok(runnable) => self.by_program(worker, build, runnable, trial),
                Err(error) => Ok(CaseResult::new(Verdict::Ce, &error.message).into()),
            },
        };
        let judgement: Judgement = judgement.unwrap_or_else(|error| match self.interrupted() {
            true => CaseResult::interrupted().into(),
            false => Fault::new(format!("the case could not be run: {error}"))
                .result()
                .into(),
        });
        if judgement.result.verdict == Verdict::Je {
            self.faults.fetch_add(1, SeqCst);
        }
        judgement
    }

    fn by_program(
        &self,
        worker: &mut Worker,
        build: &Build,
        runnable: &Runnable,
        trial: Trial,
    ) -> io::Result<Judgement> {
        let Ran {
            mut result,
            execution,
            output,
        } = self.until_sure(worker, runnable, trial)?;
        if result.verdict.is_bad() {
            let settings = &trial.prepared.suite.settings;
            let hints = clues::gather(
                build,
                &execution,
                settings,
                output.is_empty(),
                self.options.sandboxed(),
            );
            hints
                .into_iter()
                .for_each(|hint| result.detail_mut().hint(hint));
            result
                .detail_mut()
                .quote("stderr", execution.stderr.ending());
        }
        result.cpu_ms = Some(as_millis(execution.cpu));
        result.wall_ms = Some(as_millis(execution.wall));
        result.memory_kib = Some(execution.memory >> 10);
        Ok(Judgement {
            result,
            output,
            stderr: execution.stderr.head,
        })
    }

    fn until_sure(
        &self,
        worker: &mut Worker,
        runnable: &Runnable,
        trial: Trial,
    ) -> io::Result<Ran> {
        let mut run = || {
            let may_be_late = |ran: &Ran| matches!(ran.result.verdict, Verdict::Tle | Verdict::Je);
            interrupt::unsuspended(|| self.once(worker, runnable, trial), may_be_late)
        };
        let first = {
            let _shared = self
                .pool
                .gate
                .read()
                .unwrap_or_else(PoisonError::into_inner);
            run()?
        };
        if !first.is_doubtful() {
            return Ok(first);
        }
        let _alone = self
            .pool
            .gate
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        let kills = os::out_of_memory_kills();
        let mut second = run()?;
        if second.result.verdict == Verdict::Re
            && second.was_killed()
            && os::out_of_memory_kills() != kills
        {
            second.excuse("the machine ran out of memory");
        }
        Ok(second)
    }

    fn once(&self, worker: &mut Worker, runnable: &Runnable, trial: Trial) -> io::Result<Ran> {
        let limits = runnable.limits(trial.rules.limits, trial.prepared.suite.settings.time_scale);
        let job = execute::job(runnable, trial, &limits, self.options.keep.is_some());
        let (caps, exit_code) = (job.caps, trial.data.expectation.exit_code);
        let fault =
            |execution: &Execution| blame::fault(execution, exit_code, &limits, &caps, runnable);
        let (mut result, execution, output) = match trial.interactor() {
            Some(interactor) => interactive::play(worker, interactor, job, trial, fault)?,
            None => {
                let (execution, outputs) = execute::run(&mut worker.solver, &job, trial.data)?;
                let result = match fault(&execution) {
                    Some(fault) => decide::with_output(fault, &outputs, trial)?,
                    None => decide::by_outputs(&mut worker.helper, &outputs, trial)?,
                };
                (
                    result,
                    execution,
                    outputs.into_iter().next().unwrap_or_default().blob,
                )
            }
        };
        result.time_limit_ms = Some(limits.time.as_millis() as u64);
        let mut ran = Ran {
            result,
            execution,
            output,
        };
        if ran.result.verdict.outcome() == Outcome::Failed
            && let Some(shortage) = worker.solver.shortage(&ran.execution, &caps)
        {
            ran.excuse(&shortage);
        }
        Ok(ran)
    }
}

fn by_engine(worker: &mut Worker, engine: &Engine, trial: Trial) -> io::Result<Judgement> {
    let (started, cpu_before) = (Instant::now(), os::thread_cpu_time());
    let answer = match engine.solve(&trial.data.input().read(0..MAX_INPUT)?) {
        Ok(answer) => answer,
        Err(error) => return Ok(CaseResult::new(Verdict::Je, error.to_string()).into()),
    };
    let (cpu, wall) = (os::thread_cpu_time() - cpu_before, started.elapsed());
    let mut capture = Capture::new(trial.data.answer().cloned().unwrap_or_default());
    writeln!(capture, "{answer}")?;
    let output = capture.finish()?;
    let mut result = decide::by_outputs(&mut worker.helper, std::slice::from_ref(&output), trial)?;
    (result.cpu_ms, result.wall_ms) = (Some(as_millis(cpu)), Some(as_millis(wall)));
    Ok(Judgement {
        result,
        output: output.blob,
        stderr: Blob::default(),
    })
}
