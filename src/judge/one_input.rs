//! One solver on one input, tried again where the machine may have had a hand in the result.

use std::io::{self, Write};
use std::sync::PoisonError;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use super::setup::{self, SetUp};
use super::trial::Fault;
use super::{
    FailedRun, Judge, Judgement, Solver, Trial, Worker, exit_verdict, interactive, named_files,
    output_verdict, solver_job,
};
use crate::build::{Build, Runnable, missing_tool};
use crate::compare::{Capture, JudgeProgram, NextPass, junit};
use crate::engines::{Engine, MAX_INPUT};
use crate::model::{CaseResult, Outcome, Verdict};
use crate::process::{Cause, Execution, Job, interrupt, os};
use crate::suite::{Channel, Exit};
use crate::text::units::as_millis;
use crate::text::{Blob, show};

/// One run of a program, and its verdict.
struct Ran {
    result: CaseResult,
    execution: Execution,
    output: Blob,
}

impl Ran {
    /// Whether a busy machine could have caused its failure.
    fn is_doubtful(&self) -> bool {
        let execution = &self.execution;
        match self.result.verdict {
            Verdict::Tle => execution.stop.is_none() || execution.disturbed,
            Verdict::Je => execution.starved,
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
        let named_files = &runnable.named_files;
        let named = self.by_name.give(&build.info.name, named_files, trial);
        let by_name = named.is_some();
        let adapted = Trial {
            data: named.as_ref().unwrap_or(trial.data),
            named_files: by_name.then_some(named_files),
            ..trial
        };
        let Ran {
            mut result,
            execution,
            output,
        } = self.until_sure(worker, runnable, adapted)?;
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
            if !result.message.starts_with("stderr: ") {
                result
                    .detail_mut()
                    .quote("stderr", execution.stderr.ending());
            }
        }
        result.cpu_ms = os::measures_cpu().then(|| as_millis(execution.cpu));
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
            interrupt::unsuspended(|| self.all_passes(worker, runnable, trial), may_be_late)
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

    /// The last pass gives the verdict, and the slowest the time.
    fn all_passes(
        &self,
        worker: &mut Worker,
        runnable: &Runnable,
        trial: Trial,
    ) -> io::Result<Ran> {
        let mut ran = self.once(worker, runnable, trial)?;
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
                ran.result = CaseResult::new(
                    Verdict::Je,
                    format!(
                        "the validator asks for over {most} passes; see `limits.validation_passes`"
                    ),
                );
                return Ok(ran);
            }
            let (mut data, slowest) = (trial.data.clone(), ran.execution.cpu);
            data.invocation.stdin = Some(input);
            ran = self.once(
                worker,
                runnable,
                Trial {
                    data: &data,
                    feedback: &feedback,
                    ..trial
                },
            )?;
            ran.execution.cpu = ran.execution.cpu.max(slowest);
        }
        if ran.result.verdict.is_bad() {
            ran.result.message = format!("pass {pass}: {}", ran.result.message);
        }
        Ok(ran)
    }

    fn once(&self, worker: &mut Worker, runnable: &Runnable, trial: Trial) -> io::Result<Ran> {
        let trial = Trial {
            is_kept_whole: trial.is_kept_whole || self.options.keep.is_some(),
            ..trial
        };
        let limits = runnable.limits(trial.rules.limits, trial.prepared.suite.settings.time_scale);
        let mut job = solver_job::job(&mut worker.solver, runnable, trial, &limits)?;
        let caps = job.caps;
        let fault = |execution: &Execution, exit| {
            exit_verdict::fault(execution, exit, &limits, &caps, runnable)
        };
        let (mut result, mut execution, output) = match (
            setup::run(&mut worker.solver, &mut job, trial.data)?,
            trial.interactor(),
        ) {
            (Some(SetUp::Failed(execution)), _) => {
                let mut result = fault(&execution, Exit::Unstated)
                    .unwrap_or_else(|| CaseResult::new(Verdict::Re, ""));
                result.message = format!("its set-up failed: {}", result.message);
                (result, execution, Blob::default())
            }
            (_, Some(interactor)) => {
                interactive::play(worker, interactor, job, trial, |execution| {
                    fault(execution, trial.data.expectation.exit)
                })?
            }
            (Some(SetUp::Ready(data)), None) => by_itself(
                worker,
                &job,
                Trial {
                    data: &data,
                    ..trial
                },
                fault,
            )?,
            (None, None) => by_itself(worker, &job, trial, fault)?,
        };
        result.time_limit_ms = Some(limits.time.as_millis() as u64);
        // However long it queued, a program that used up its time has had its share.
        execution.starved &= execution.cpu <= limits.time;
        let mut ran = Ran {
            result,
            execution,
            output,
        };
        if ran.result.verdict.outcome() == Outcome::Failed
            && let Some(shortage) = worker
                .solver
                .shortage(&ran.execution, &caps)
                .or_else(|| lack(worker, runnable, trial, &ran.execution))
        {
            ran.excuse(&shortage);
        }
        Ok(ran)
    }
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
    ) && junit::read(&output).is_empty();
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

/// What a teacher's command needs, and this machine does not give it.
fn lack(
    worker: &Worker,
    runnable: &Runnable,
    trial: Trial,
    execution: &Execution,
) -> Option<String> {
    runnable.folder.as_ref()?;
    let suite = trial.prepared.suite;
    let script = trial
        .data
        .invocation
        .command
        .as_ref()
        .map(|command| &command.script)
        .or(suite.settings.assignment.run.as_ref())?;
    let called_for = |name: &str| {
        trial.rules.by_the_clock
            || script
                .split([' ', '\n', ';', '|', '&'])
                .any(|word| word == name)
    };
    let names_tmp = |input: &Blob| {
        input
            .read(0..64 << 10)
            .is_ok_and(|text| memchr::memmem::find(&text, b"/tmp/").is_some())
    };
    if worker.solver.tmp_is_closed()
        && (script.contains("/tmp/") || trial.data.inputs().any(names_tmp))
    {
        return Some(
            "the case uses /tmp, which the sandbox closes where there are no user namespaces"
                .into(),
        );
    }
    missing_tool(&String::from_utf8_lossy(&execution.stderr.tail), called_for)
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
    let mut result =
        output_verdict::by_outputs(&mut worker.helper, std::slice::from_ref(&output), trial)?;
    (result.cpu_ms, result.wall_ms) = (Some(as_millis(cpu)), Some(as_millis(wall)));
    Ok(Judgement {
        result,
        output: output.blob,
        stderr: Blob::default(),
    })
}
