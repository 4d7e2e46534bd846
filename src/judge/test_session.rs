//! Runs a program's unit tests together, and after a crash or a hang runs those that have no result.

use std::collections::HashSet;

use anyhow::Result;

use super::Worker;
use super::test_results::TestResults;
use super::test_run::{TestRun, TestRunner};
use crate::compare::{test_report, unit_test};
use crate::frameworks::{
    CANARY, Launch, TestOrder, TestOutcome, TestPart, TestProject, Wanted, is_in_scope,
};
use crate::model::CaseResult;
use crate::process::Stop;

/// Linux takes no longer argument than 128 KiB, and a script is one.
const LONGEST_SCRIPT: usize = 100_000;

pub struct TestSession<'a> {
    runner: TestRunner<'a>,
    project: &'a TestProject,
    /// `None` stands for all the tests that there are.
    wanted: Option<&'a [String]>,
    results: TestResults,
    /// The tests that must have a run to themselves, since it is not known which of them ended the last one.
    suspects: Vec<String>,
    /// The next job goes on in the folder that the last one left.
    has_folder: bool,
}

impl<'a> TestSession<'a> {
    pub fn run(
        runner: TestRunner<'a>,
        worker: &mut Worker,
        project: &'a TestProject,
        wanted: Option<&'a [String]>,
    ) -> Result<TestResults> {
        let parts = runner.framework.parts(project);
        let mut session = Self {
            has_folder: runner.trial.continues,
            runner,
            project,
            wanted,
            results: TestResults::default(),
            suspects: Vec::new(),
        };
        for part in &parts {
            session.run_part(worker, part)?;
        }
        Ok(session.results)
    }

    /// Every turn gives a test its result, or takes one from the suspects, or is the last.
    fn run_part(&mut self, worker: &mut Worker, part: &TestPart) -> Result<()> {
        let mut is_compiled = false;
        while let Some((wanted, launch)) = self.next_order(part) {
            if let Some(script) = launch.compile.as_ref().filter(|_| !is_compiled) {
                let failure = self
                    .runner
                    .compile(worker, &launch, script, self.has_folder)?;
                self.has_folder = true;
                is_compiled = true;
                if let Some(failure) = failure {
                    self.fail_scope(part, "", &failure);
                    return Ok(());
                }
            }
            let order = TestOrder {
                project: self.project,
                part,
                wanted: &wanted,
            };
            let run = self.runner.run(worker, &order, &launch, self.has_folder)?;
            // A full folder would fail every later test.
            self.has_folder = run.stop != Some(Stop::Disk);
            is_compiled &= self.has_folder;
            if !self.take(part, &wanted, run) {
                break;
            }
        }
        Ok(())
    }

    fn pending(&self, part: &TestPart) -> impl Iterator<Item = &String> {
        let wanted = self.wanted.unwrap_or_default().iter();
        wanted.filter(|id| part.has(id) && self.results.get(id).is_none())
    }

    fn next_order(&mut self, part: &TestPart) -> Option<(Wanted, Launch)> {
        let mut wanted = match (self.suspects.pop(), self.wanted) {
            (Some(suspect), _) => Wanted::Only(vec![suspect]),
            (None, Some(_)) => Wanted::Only(self.pending(part).cloned().collect()),
            (None, None) => {
                let done = self.results.tests.iter().map(|test| &test.told.id);
                Wanted::AllBut(done.filter(|id| part.has(id)).cloned().collect())
            }
        };
        loop {
            let launch = self.runner.framework.launch(&TestOrder {
                project: self.project,
                part,
                wanted: &wanted,
            });
            match &mut wanted {
                Wanted::Only(ids) if ids.is_empty() => return None,
                Wanted::Only(ids) if ids.len() > 1 && launch.script.len() > LONGEST_SCRIPT => {
                    ids.truncate(ids.len() / 2);
                }
                _ => return Some((wanted, launch)),
            }
        }
    }

    /// Records what a run shows, and says whether another could show more.
    fn take(&mut self, part: &TestPart, wanted: &Wanted, mut run: TestRun) -> bool {
        let known = self.results.tests.len();
        let is_silent = run.seen.ended.is_empty() && run.seen.began == 0;
        let last = run.seen.ended.last();
        let ended_in_error = last.is_some_and(|test| test.outcome == TestOutcome::Error);
        self.take_ended(&mut run);
        for (scope, message, log) in &run.seen.broken {
            let failure = blamed(unit_test::not_loaded(message, log), &run.shortage);
            self.fail_scope(part, scope, &failure);
        }
        let mut running = std::mem::take(&mut run.seen.running);
        running.retain(|id| !id.ends_with(CANARY) && self.results.get(id).is_none());
        let is_alone = matches!(wanted, Wanted::Only(ids) if ids.len() == 1);
        if is_alone || matches!(running[..], [_] if is_its_doing(&run)) {
            for id in &running {
                self.results.impose(id, run.ending.clone());
            }
        } else {
            self.suspects.extend(running.iter().rev().cloned());
        }
        if !running.is_empty() {
            return true;
        }

        let has_new_results = self.results.tests.len() > known;
        match wanted {
            // Another run starts with what is left, and so shows whether that is at fault.
            Wanted::Only(_) if has_new_results && !run.seen.was_stuck => true,
            Wanted::Only(ids) => {
                self.fail_unreached(ids, &run, has_new_results);
                true
            }
            Wanted::AllBut(_) if has_new_results => {
                // A test that ended in an error may have taken the runner with it.
                !run.was_orderly || run.seen.loading.is_some() || ended_in_error
            }
            Wanted::AllBut(_) => {
                // Nothing says which tests lie beyond this point, so the list can't be finished.
                let has_any = self.results.tests.iter().any(|it| part.has(&it.told.id));
                let died_loading = run.seen.loading.is_some() && !run.was_orderly;
                if died_loading || is_silent && (run.stop.is_some() || !has_any) {
                    self.fail_scope(part, "", &run.ending);
                }
                false
            }
        }
    }

    /// For a run that ended outside any test: in a module's import or a class's set-up, or before all that.
    fn fail_unreached(&mut self, ids: &[String], run: &TestRun, has_new_results: bool) {
        let is_left = |id: &&String| self.results.get(id).is_none();
        let mut left: Vec<_> = ids.iter().filter(is_left).collect();
        let in_scope = |id: &&String| run.seen.loading.iter().any(|it| is_in_scope(id, it));
        if left.iter().any(in_scope) {
            left.retain(in_scope);
        } else if has_new_results {
            return;
        }
        for id in left {
            self.results.impose(id, run.ending.clone());
        }
    }

    /// A teacher's command may run tests that our plugin does not see. Its report has those.
    fn take_ended(&mut self, run: &mut TestRun) {
        let mut ended = std::mem::take(&mut run.seen.ended);
        let suite = self.runner.trial.prepared.suite;
        let mut reported = test_report::read(&run.report, &suite.teacher.known_tests).tests;
        let told: HashSet<_> = ended.iter().map(|test| test.id.clone()).collect();
        reported.retain(|test| test.outcome != TestOutcome::Skipped);
        if reported.len() > ended.len() && run.seen.broken.is_empty() {
            let wanted = self.wanted.map(HashSet::<&String>::from_iter);
            let is_wanted = |id: &String| wanted.as_ref().is_none_or(|ids| ids.contains(id));
            reported.retain(|test| !told.contains(&test.id));
            reported.retain(|test| is_wanted(&test.id) || test.id.ends_with(CANARY));
            ended.extend(reported);
        }
        for test in ended {
            let is_in_doubt = run.shortage.is_some() && test.has_failed();
            let imposed =
                is_in_doubt.then(|| blamed(unit_test::verdict(&test, None), &run.shortage));
            self.results.add(test, imposed);
        }
    }

    /// Gives `failure` to the tests in `scope` that have no result.
    fn fail_scope(&mut self, part: &TestPart, scope: &str, failure: &CaseResult) {
        let ids = self.pending(part).filter(|id| is_in_scope(id, scope));
        for id in Vec::from_iter(ids.cloned()) {
            self.results.impose(&id, failure.clone());
        }
        if self.wanted.is_none() && self.results.fault.is_none() {
            self.results.fault = Some(failure.clone());
        }
    }
}

/// Whether the one test that was running is surely what ended the run.
fn is_its_doing(run: &TestRun) -> bool {
    match run.stop {
        _ if run.seen.began == 1 => true,
        None => true,
        Some(Stop::Cpu | Stop::Wall) => run.seen.was_stuck,
        // Memory, output, files and processes add up over the tests.
        Some(_) => false,
    }
}

fn blamed(failure: CaseResult, shortage: &Option<String>) -> CaseResult {
    match shortage {
        Some(fact) => failure.blamed_on_machine(fact),
        None => failure,
    }
}
