//! What follows a class's verdicts: lines at fault, diagnoses and edits. The journal keeps each.

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::Ordering::SeqCst;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Journal;
use super::attempt::{Attempt, Results, State};
use super::journal::Record;
use super::keyed::KeyedSuite;
use super::recorder::Recorder;
use crate::compare::digest;
use crate::diagnose::line::{self, Chosen, Found};
use crate::diagnose::{Diagnoser, Suggester};
use crate::fingerprint::Fingerprint;
use crate::judge::{Judge, Solver, Worker};
use crate::jury::subject::Subject;
use crate::model::{CaseResult, Diagnosis, Example, Finding, Outcome, Suggestion};
use crate::suite::{Conversions, Suite};
use crate::terminal::Console;

#[derive(Clone, Default)]
pub struct Advice {
    pub diagnoses: Vec<Diagnosis>,
    pub suggestion: Option<Suggestion>,
}

pub struct Adviser<'a> {
    pub judge: &'a Judge,
    pub console: &'a Console,
    pub afresh: bool,
    pub with_suggestions: bool,
    pub suites: &'a [KeyedSuite<'a>],
    pub attempts: &'a [Attempt<'a>],
}

/// An attempt whose program fails a case.
struct Failing<'a> {
    place: usize,
    suite: &'a KeyedSuite<'a>,
    solver: &'a Solver,
    /// Of the student, the program, the names of its files, the settings and this release.
    key: Fingerprint,
}

impl<'a> Adviser<'a> {
    /// One for each attempt. The lines at fault go into `results`.
    pub fn advise(&self, results: &mut [Results], journal: &mut Journal) -> Result<Vec<Advice>> {
        let failing: Vec<_> = (0..results.len())
            .filter_map(|place| self.failing(place, &results[place]))
            .collect();
        let mut advice = vec![Advice::default(); results.len()];
        self.find_lines(&failing, results, journal)?;
        for suite in self.suites {
            let own = failing
                .iter()
                .filter(|failing| std::ptr::eq(failing.suite, suite));
            self.diagnose(suite, own, results, &mut advice, journal)?;
        }
        self.withhold_hidden_examples(&mut advice);
        for failing in failing.iter().filter(|_| self.with_suggestions) {
            advice[failing.place].suggestion =
                self.suggest(failing, &results[failing.place], journal)?;
        }
        Ok(advice)
    }

    fn failing(&self, place: usize, results: &Results) -> Option<Failing<'a>> {
        let attempt = &self.attempts[place];
        let State::Built { solver, key } = &attempt.state else {
            return None;
        };
        results
            .iter()
            .flatten()
            .find(|result| result.verdict.outcome() == Outcome::Failed)?;
        let (suite, build) = (&self.suites[attempt.suite], solver.build()?);
        let names: Vec<_> = build
            .info
            .sources
            .iter()
            .map(|source| &source.path)
            .collect();
        let key = Fingerprint::of("advice")
            .add("of", (key, suite.shared, names, env!("CARGO_PKG_VERSION")))
            .finish();
        Some(Failing {
            place,
            suite,
            solver,
            key,
        })
    }

    fn saved<T: DeserializeOwned>(&self, key: &str, journal: &Journal) -> Option<T> {
        journal.get(key).filter(|_| !self.afresh)
    }

    /// Does the `work` for each key on the pool. `take` gives what of each result is worth saving.
    fn work_out<R: Send, S: Serialize>(
        &self,
        keys: &[String],
        journal: &mut Journal,
        work: impl Fn(&mut Worker, usize) -> R + Sync,
        mut take: impl FnMut(usize, R) -> Option<S>,
    ) -> Result<()> {
        if keys.is_empty() {
            return Ok(());
        }
        let (judge, faults) = (self.judge, self.judge.faults.load(SeqCst));
        self.console.expect(keys.len());
        let (mut recorder, mut saved) = (Recorder::new(journal, &judge.builder.hashes), Ok(()));
        judge.pool.stream(&keys.len().into(), work, |nth, found| {
            self.console.advance();
            // After a fault of the machine's, the next try may find more.
            if !judge.interrupted()
                && let Some(found) = take(nth, found)
                && saved.is_ok()
                && judge.faults.load(SeqCst) == faults
            {
                saved = Record::new(&keys[nth], &found).and_then(|record| recorder.add(record));
            }
        });
        saved.and_then(|()| recorder.confirm())
    }

    fn find_lines(
        &self,
        failing: &[Failing],
        results: &mut [Results],
        journal: &mut Journal,
    ) -> Result<()> {
        let set = |results: &mut Results, chosen: &Chosen, findings: Vec<Finding>| {
            results[chosen.place]
                .get_or_insert_default()
                .set_findings(findings);
        };
        let (mut keys, mut pending) = (Vec::new(), Vec::new());
        for failing in failing {
            let (suite, own) = (failing.suite.prepared.suite, &mut results[failing.place]);
            let known = own
                .iter()
                .enumerate()
                .filter_map(|(place, result)| Some((place, result.as_ref()?)));
            for chosen in line::choose(suite, known, |case| !suite.keeps_from_students(case)) {
                let key = format!(
                    "findings {} {}",
                    failing.key, failing.suite.cases[chosen.place]
                );
                if let Some(findings) = self.saved(&key, journal) {
                    set(own, &chosen, findings);
                } else {
                    keys.push(key);
                    pending.push((failing, chosen));
                }
            }
        }
        let (judge, mut lacks) = (self.judge, BTreeSet::new());
        let examine = |worker: &mut Worker, nth: usize| {
            let (failing, chosen) = &pending[nth];
            chosen.examine(judge, worker, &failing.suite.prepared, failing.solver)
        };
        self.work_out(&keys, journal, examine, |nth, Found { findings, lack }| {
            let (failing, chosen) = &pending[nth];
            set(&mut results[failing.place], chosen, findings.clone());
            lacks.extend(lack);
            lack.is_none().then_some(findings)
        })?;
        lacks.into_iter().for_each(|lack| self.console.note(lack));
        Ok(())
    }

    fn diagnose<'f>(
        &self,
        suite: &KeyedSuite,
        failing: impl Iterator<Item = &'f Failing<'f>>,
        results: &[Results],
        advice: &mut [Advice],
        journal: &mut Journal,
    ) -> Result<()> {
        let (judge, prepared) = (self.judge, &suite.prepared);
        let with_results = failing.map(|failing| {
            (
                failing,
                Vec::from_iter(results[failing.place].iter().flatten()),
            )
        });
        let mut pending: Vec<_> = with_results
            .filter(|(_, results)| Diagnoser::applies(prepared.suite, results))
            .collect();
        if pending.is_empty() {
            return Ok(());
        }
        let mut diagnoser = Diagnoser::new(judge, prepared);
        let known = diagnoser.fingerprint(judge);
        let key = |failing: &Failing| format!("diagnosis {} {} {known}", failing.key, suite.whole);
        pending.retain(|(failing, _)| {
            let saved = self.saved(&key(failing), journal);
            saved
                .map(|saved| advice[failing.place].diagnoses = saved)
                .is_none()
        });
        if pending.is_empty() {
            return Ok(());
        }
        let faults = judge.faults.load(SeqCst);
        diagnoser
            .study(judge)
            .iter()
            .for_each(|warning| self.console.warn(warning));
        let has_studied = judge.faults.load(SeqCst) == faults;
        let examine = |worker: &mut Worker, nth: usize| {
            let (Failing { solver, .. }, results) = &pending[nth];
            let subject = Subject {
                judge,
                prepared,
                solver,
                rules: &prepared.suite.settings.rules,
            };
            let found = diagnoser.diagnose(results, &mut |inputs| {
                inputs
                    .iter()
                    .map(|input| subject.warm_answer(worker, *input))
                    .collect()
            });
            subject.confirmed(worker, found)
        };
        let keys: Vec<_> = pending.iter().map(|(failing, _)| key(failing)).collect();
        self.work_out(&keys, journal, examine, |nth, found| {
            advice[pending[nth].0.place].diagnoses.clone_from(&found);
            has_studied.then_some(found)
        })
    }

    fn suggest(
        &self,
        failing: &Failing,
        results: &Results,
        journal: &mut Journal,
    ) -> Result<Option<Suggestion>> {
        let key = format!("public edit {} {}", failing.key, failing.suite.whole);
        if let Some(saved) = self.saved(&key, journal) {
            return Ok(saved);
        }
        let Some(build) = failing.solver.build().filter(|_| !self.judge.interrupted()) else {
            return Ok(None);
        };
        let results: Vec<CaseResult> = results.iter().flatten().cloned().collect();
        let suites = [&failing.suite.prepared];
        let is_hidden = Suite::keeps_from_students;
        let suggester = Suggester::new(self.judge, build, &suites, &results, is_hidden);
        let found = suggester
            .and_then(|suggester| suggester.search(|_| {}, || {}))
            .ok();
        if !self.judge.interrupted() {
            journal.put(&key, &found)?;
        }
        Ok(found)
    }

    /// An example is a small input, and so is many a hidden case.
    fn withhold_hidden_examples(&self, advice: &mut [Advice]) {
        let diagnoses = advice.iter_mut().flat_map(|advice| &mut advice.diagnoses);
        let mut shown = diagnoses
            .filter(|diagnosis| diagnosis.example.is_some())
            .peekable();
        if shown.peek().is_none() {
            return;
        }
        let mut hidden = HashSet::new();
        for suite in self.suites.iter().map(|suite| suite.prepared.suite) {
            for case in suite
                .cases
                .iter()
                .filter(|case| suite.keeps_from_students(case))
            {
                let data = case.load(suite.settings.raw, &Conversions::default());
                hidden.extend(data.ok().and_then(|data| digest(&data.input()).ok()));
            }
        }
        for diagnosis in shown {
            let is_hidden = |example: &mut Example| {
                digest(&example.input.as_str().into()).is_ok_and(|own| hidden.contains(&own))
            };
            diagnosis.example.take_if(is_hidden);
        }
    }
}
