//! One run of a test runner that we know, in a built project.

use std::io;
use std::time::Duration;

use super::machine_fault::{unmet_need, unmovable_build};
use super::one_run::Ran;
use super::retry::run_with_retries;
use super::test_follower::{FollowedRun, TestFollower};
use super::{FailedRun, Judge, Trial, Worker, exit_verdict, solver_job};
use crate::build::{Build, Runnable, compile_caps, compile_project};
use crate::compare::unit_test;
use crate::frameworks::{EVENTS, Framework, Launch, TestOrder};
use crate::model::{CaseResult, Limits, Verdict};
use crate::process::{End, Execution, Job, Stop, os};
use crate::suite::{CaseData, Command, Exit};
use crate::text::units::MIB;
use crate::text::{Blob, Excerpt};

const VARIABLES: &str = r#"export HARNESS_FILES="$PWD/.harness""#;
/// For what a runner compiles, beside the disk limit.
const BUILD_ROOM: u64 = 1024 * MIB;

pub struct TestRunner<'a> {
    pub judge: &'a Judge,
    pub build: &'a Build,
    pub runnable: &'a Runnable,
    pub framework: &'static dyn Framework,
    /// Of the case that stands for the whole run.
    pub trial: Trial<'a>,
}

pub struct TestRun {
    pub seen: FollowedRun,
    /// What a test that the run left unfinished gets.
    pub ending: CaseResult,
    pub stop: Option<Stop>,
    /// It ended as a runner does that has been through its tests, with or without failures.
    pub was_orderly: bool,
    /// What the machine did that may have made a test fail.
    pub shortage: Option<String>,
    /// What the teacher's command left at `{junit}`.
    pub report: Blob,
}

impl TestRunner<'_> {
    fn limits(&self) -> Limits {
        let scale = self.trial.prepared.suite.settings.time_scale;
        self.runnable.limits(self.trial.rules.limits, scale)
    }

    fn data(&self, launch: &Launch, script: &str) -> CaseData {
        let mut data = self.trial.data.clone();
        let script = format!("{VARIABLES}\n{script}");
        data.invocation.command = Some(Command::new(&script).reporting().into());
        let files = launch.files.iter().map(|(name, text)| (&**name, &**text));
        for (name, text) in files.chain([(EVENTS, ""), (".harness/keep", "")]) {
            data.invocation.files.push((name.into(), text.into()));
        }
        data
    }

    fn job(&self, worker: &mut Worker, trial: Trial) -> io::Result<Job> {
        let mut job = solver_job::job(&mut worker.solver, self.runnable, trial, &self.limits())?;
        job.caps.disk += BUILD_ROOM;
        Ok(job)
    }

    /// Gives the failure, if there is one. With `continues`, it works in the folder that the last job left.
    pub fn compile(
        &self,
        worker: &mut Worker,
        launch: &Launch,
        script: &str,
        continues: bool,
    ) -> anyhow::Result<Option<CaseResult>> {
        let data = self.data(launch, script);
        let trial = Trial {
            data: &data,
            continues,
            ..self.trial
        };
        let mut job = self.job(worker, trial)?;
        job.caps = compile_caps(trial.prepared.suite.settings.assignment.build_time_limit);
        let failure = compile_project(&self.build.plan, &mut worker.solver, &job)?;
        Ok(failure.map(|failure| {
            let mut result = CaseResult::new(Verdict::Ce, failure.error.message);
            result.detail_mut().quote("compiler", failure.error.log);
            result
        }))
    }

    pub fn run(
        &self,
        worker: &mut Worker,
        order: &TestOrder,
        launch: &Launch,
        continues: bool,
    ) -> io::Result<TestRun> {
        let script = format!("export HARNESS_EVENTS=\"$PWD/{EVENTS}\"\n{}", launch.script);
        let data = self.data(launch, &script);
        let trial = Trial {
            data: &data,
            continues,
            ..self.trial
        };
        let mut last = None;
        let ran = run_with_retries(&self.judge.pool.gate, || {
            let (ran, seen, shortage) = self.run_once(worker, order, launch, trial)?;
            last = Some((seen, shortage));
            Ok(ran)
        })?;
        let (seen, shortage) = last.unwrap_or_default();
        Ok(TestRun {
            stop: ran.execution.stop,
            was_orderly: ran.execution.stop.is_none()
                && matches!(ran.execution.end, End::Exit(0 | 1)),
            report: ran.output.clone(),
            ending: self.explained(ran, &seen),
            seen,
            shortage,
        })
    }

    fn run_once(
        &self,
        worker: &mut Worker,
        order: &TestOrder,
        launch: &Launch,
        trial: Trial,
    ) -> io::Result<(Ran, FollowedRun, Option<String>)> {
        let limits = self.limits();
        let mut job = self.job(worker, trial)?;
        let mut caps = job.caps;
        caps.cpu = limits.time;
        caps.wall = limits.wall();
        let start_up = Duration::from_secs(launch.start_up);
        job.caps.cpu = caps.cpu + start_up;
        job.caps.wall = caps.wall + start_up;
        let reader = self.framework.reader(order);
        let mut follower = TestFollower::new(
            reader,
            order.wanted,
            (caps.cpu, caps.wall),
            start_up,
            caps.output,
        );
        let runner = &mut worker.solver;
        let mut execution = runner.run_paced(&job, &mut io::sink(), Some(&mut follower))?;
        let seen = follower.finish(runner.left_folder().as_deref());
        if seen.printed_too_much {
            execution.stop = Some(Stop::Output);
        }
        execution.starved &= execution.cpu <= limits.time;
        // The caps have kept each test to its time, and their sum is no fault.
        execution.cpu = execution.cpu.min(limits.time);
        let fault = exit_verdict::fault(&execution, Exit::Unstated, &limits, &caps, self.runnable);
        let mut result = fault.unwrap_or(CaseResult::new(Verdict::Re, "exit code 0"));
        result.time_limit_ms = Some(limits.time.as_millis() as u64);
        let output = solver_job::test_report(runner)?;
        let mut shortage = os::shortage(&execution, &caps);
        if shortage.is_none() && seen.began == 0 {
            shortage = unmet_need(worker, self.build, self.runnable, trial, &execution, caps)?;
        }
        let shortage = shortage.or_else(|| unmovable_build(self.runnable));
        let mut ran = Ran {
            result,
            execution,
            output,
        };
        if let Some(fact) = &shortage {
            ran.blame_machine(fact);
        }
        Ok((ran, seen, shortage))
    }

    /// The run's verdict, in words that are about a test, with what was printed last.
    fn explained(&self, ran: Ran, seen: &FollowedRun) -> CaseResult {
        let Ran {
            mut result,
            execution,
            ..
        } = ran;
        if result.verdict == Verdict::Re {
            let what = match seen.running.is_empty() {
                true => "the test did not run",
                false => "the program ended during the test",
            };
            result.message = match execution.end {
                End::Exit(0 | 1) if seen.running.is_empty() => what.into(),
                _ => format!("{what}: {}", result.message),
            };
        }
        let detail = result.detail_mut();
        for hint in self.hints(&execution) {
            detail.hint(hint);
        }
        let log = seen.log.trim();
        detail.quote("output", Excerpt::head(&log.into(), 14).unwrap_or_default());
        let stderr = String::from_utf8_lossy(&execution.stderr.tail);
        if !seen.running.is_empty() {
            // The rest of stderr is about other tests.
            if seen.began == 1 || execution.stop.is_none() {
                detail.quote("stderr", execution.stderr.ending());
            }
            return result;
        }
        detail.quote(
            "stderr",
            Excerpt::tail(&execution.stderr.tail, execution.stderr.total, 25),
        );
        unit_test::with_cause(result, &stderr)
    }

    fn hints(&self, execution: &Execution) -> Vec<crate::model::Hint> {
        self.judge.hints.for_run(FailedRun {
            build: self.build,
            execution,
            settings: &self.trial.prepared.suite.settings,
            has_files: true,
            silent: false,
            sandboxed: self.judge.options.sandboxed(),
        })
    }
}
