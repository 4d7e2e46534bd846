//! Judges one solver, a program or an engine, on one input.

use std::io::{self, Write};
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use super::one_run::{Ran, all_passes};
use super::retry::run_with_retries;
use super::trial::Fault;
use super::{FailedRun, Judge, Judgement, Solver, Trial, Worker, output_verdict};
use crate::build::{Build, Runnable};
use crate::compare::Capture;
use crate::engines::{Engine, MAX_INPUT};
use crate::model::{CaseResult, Verdict, VerdictReason};
use crate::process::os;
use crate::text::Blob;
use crate::text::units::as_millis;

impl Judge {
    /// An error of our own becomes `JE`.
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
        let named_files = &runnable.named_files;
        let named = self.by_name.give(&build.info.name, named_files, trial);
        let by_name = named.is_some();

        let adapted = Trial {
            is_kept_whole: trial.is_kept_whole || self.options.keep.is_some(),
            data: named.as_ref().unwrap_or(trial.data),
            named_files: by_name.then_some(named_files),
            ..trial
        };
        let ran = run_with_retries(&self.pool.gate, || {
            all_passes(worker, build, runnable, adapted)
        })?;
        let cpu_ms = ran.cpu_ms();
        let Ran {
            mut result,
            execution,
            output,
        } = ran;
        if result.verdict.is_bad() {
            let settings = &trial.prepared.suite.settings;
            let has_files = by_name || runnable.folder.is_some() || !trial.data.is_pair(settings);
            let run = FailedRun {
                build,
                execution: &execution,
                settings,
                has_files,
                silent: output.is_empty(),
                sandboxed: self.options.sandboxed(),
            };
            for hint in self.hints.for_run(run) {
                result.detail_mut().hint(hint);
            }
            if result.reason != Some(VerdictReason::WrongStderr) {
                result
                    .detail_mut()
                    .quote("stderr", execution.stderr.ending());
            }
        }
        result.cpu_ms = cpu_ms;
        result.wall_ms = Some(as_millis(execution.wall));
        result.memory_kib = Some(execution.memory >> 10);
        Ok(Judgement {
            result,
            output,
            stderr: execution.stderr.head,
        })
    }
}

fn by_engine(worker: &mut Worker, engine: &Engine, trial: Trial) -> io::Result<Judgement> {
    let started = Instant::now();
    let cpu_before = os::thread_cpu_time();
    let answer = match engine.solve(&trial.data.input().read(0..MAX_INPUT)?) {
        Ok(answer) => answer,
        Err(error) => return Ok(CaseResult::new(Verdict::Je, error.to_string()).into()),
    };
    let cpu = os::thread_cpu_time() - cpu_before;
    let wall = started.elapsed();
    let mut capture = Capture::new(trial.data.answer().cloned().unwrap_or_default());
    writeln!(capture, "{answer}")?;
    let output = capture.finish()?;
    let mut result =
        output_verdict::by_outputs(&mut worker.helper, std::slice::from_ref(&output), trial)?;
    result.cpu_ms = Some(as_millis(cpu));
    result.wall_ms = Some(as_millis(wall));
    Ok(Judgement {
        result,
        output: output.blob,
        stderr: Blob::default(),
    })
}
