//! All that is known about the ways of failing one suite.

use std::sync::{Arc, OnceLock};

use super::known::{self, Known};
use super::misreadings::diagnose;
use super::probes::{Probe, Probes};
use crate::engines::{self, AskAny, Engine};
use crate::fingerprint::Fingerprint;
use crate::judge::{Judge, PreparedSuite};
use crate::model::{CaseResult, Diagnosis, Verdict};
use crate::suite::{Case, Conversions, Suite};

/// Of the passes, and of the failures, so many are weighed.
const MOST_CASES: usize = 60;

pub struct Diagnoser<'a> {
    prepared: &'a PreparedSuite<'a>,
    pub(super) known: Vec<Known>,
    probes: OnceLock<Probes>,
    cases: Vec<OnceLock<Option<Arc<Probe>>>>,
}

impl<'a> Diagnoser<'a> {
    pub fn new(judge: &Judge, prepared: &'a PreparedSuite<'a>) -> Self {
        let cases = prepared
            .suite
            .cases
            .iter()
            .map(|_| OnceLock::new())
            .collect();
        Self {
            prepared,
            known: Known::build_all(judge, prepared),
            probes: OnceLock::new(),
            cases,
        }
    }

    /// Changes whenever a diagnosis of the same results could.
    pub fn fingerprint(&self, judge: &Judge) -> Fingerprint {
        let known: Vec<_> = self
            .known
            .iter()
            .map(|known| known.fingerprint(judge))
            .collect();
        Fingerprint::of("diagnoser")
            .add("release", env!("CARGO_PKG_VERSION"))
            .add(
                "engine",
                self.prepared.suite.settings.engine.map(Engine::name),
            )
            .add("known", known)
            .finish()
    }

    /// Whether there is a failure here that could have a diagnosis.
    pub fn applies(suite: &Suite, results: &[&CaseResult]) -> bool {
        let failed = |result: &&CaseResult| {
            result.verdict.outcome() == crate::model::Outcome::Failed
                && result.verdict != Verdict::Ce
        };
        (suite.settings.engine.is_some() || !suite.settings.wrong.is_empty())
            && results.iter().any(failed)
    }

    /// Runs the known wrong solvers, and gives a warning for each that can't be run.
    pub fn study(&mut self, judge: &Judge) -> Vec<String> {
        self.study_with(judge, || {})
    }

    /// As [`Self::study`], with a call of `tick` as each case ends.
    pub fn study_with(&mut self, judge: &Judge, tick: impl Fn() + Sync) -> Vec<String> {
        for known in &mut self.known {
            known.run(judge, self.prepared, &tick);
        }
        let faults = self.known.iter().filter_map(|known| {
            Some(format!(
                "the known wrong solver {} can't be used: {}",
                known.name,
                known.fault()?
            ))
        });
        faults.collect()
    }

    /// `results` are the solver's on all or some of the suite's cases.
    pub fn diagnose(&self, results: &[&CaseResult], ask: AskAny) -> Vec<Diagnosis> {
        let suite = self.prepared.suite;
        let mut found: Vec<_> = known::diagnose(&self.known, results).into_iter().collect();
        if let Some(engine) = suite.settings.engine
            && suite.settings.interactor.is_none()
        {
            let with = |passed: bool| {
                let ran = move |result: &&&CaseResult| {
                    result.has_run() && (result.verdict == Verdict::Ac) == passed
                };
                results.iter().filter(ran).take(MOST_CASES)
            };
            let observe = |result: &&CaseResult| {
                let probe = self.probe(
                    engine,
                    suite.cases.iter().position(|case| case.id == result.id)?,
                )?;
                let got = if result.verdict == Verdict::Ac {
                    Some(probe.right)
                } else {
                    result
                        .output
                        .as_ref()
                        .and_then(|output| output.parse().ok())
                };
                Some((probe, got))
            };
            let seen = with(false).chain(with(true)).filter_map(observe).collect();
            let named: Vec<_> = found.iter().map(|known| known.mistake.clone()).collect();
            let misread = diagnose(self.probes.get_or_init(|| Probes::new(engine)), seen, ask);
            found.extend(
                misread
                    .into_iter()
                    .filter(|diagnosis| !named.contains(&diagnosis.mistake)),
            );
        }
        found
            .into_iter()
            .map(|diagnosis| Diagnosis {
                suite: suite.name.clone(),
                ..diagnosis
            })
            .collect()
    }

    pub(super) fn probe(&self, engine: &Engine, nth: usize) -> Option<Arc<Probe>> {
        let suite = self.prepared.suite;
        self.cases[nth]
            .get_or_init(|| probe_of(engine, suite, &suite.cases[nth]))
            .clone()
    }
}

/// Only for a case whose answer the engine agrees with.
fn probe_of(engine: &Engine, suite: &Suite, case: &Case) -> Option<Arc<Probe>> {
    let data = case
        .load(suite.settings.raw, &Conversions::default())
        .ok()?;
    let probe = Probe::new(crate::jury::subject::instance_of(engine, &data)?);
    (crate::compare::digest(data.answer()?).ok()? == probe.right.to_string()).then_some(probe)
}

/// The engine that reproduces every answer of a suite that has none.
pub fn fitting_engine(suite: &Suite) -> Option<&'static Engine> {
    let answered = || {
        suite
            .cases
            .iter()
            .filter(|case| case.answer_path().is_some())
    };
    if suite.settings.engine.is_some() || answered().next().is_none() {
        return None;
    }
    engines::ALL
        .into_iter()
        .find(|engine| answered().all(|case| probe_of(engine, suite, case).is_some()))
}
