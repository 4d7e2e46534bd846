//! Tries a solver on seeded inputs until it fails.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};

use super::counterexample::Counterexample;
use crate::engines::{Engine, MAX_INPUT, search};
use crate::judge::Worker;
use crate::jury::Helpers;
use crate::jury::reduce::Text;
use crate::jury::shrink::{Shrinker, patience};
use crate::jury::subject::{Subject, Tried, instance_of};
use crate::model::{Outcome, Verdict};
use crate::suite::{CaseData, Jury, ValidatorArgs};
use crate::text::{Blob, units};

/// After a generator's first failure, so many more of its inputs are tried for a smaller one.
const FURTHER: usize = 200;

pub struct Stress<'a> {
    pub subject: Subject<'a>,
    /// With no reference among them and no engine, the checker or the interactor needs no answers.
    pub helpers: &'a Helpers<'a>,
    pub validator_args: &'a ValidatorArgs,
    pub seed: u64,
    pub runs: usize,
    pub with_diagnosis: bool,
}

impl Stress<'_> {
    fn jury(&self) -> &Jury {
        &self.subject.prepared.suite.jury
    }

    /// The engine, if it gives the answers.
    fn engine(&self) -> Option<&'static Engine> {
        self.subject
            .prepared
            .suite
            .settings
            .engine
            .filter(|_| !self.helpers.has_reference())
    }

    /// The round of the first failure, counting from 0, and the smallest failure that came of it.
    pub fn run(&self, tried: impl FnMut()) -> Result<Option<(usize, Counterexample)>> {
        let pool = &self.subject.judge.pool;
        let Some((round, failure)) = pool.find_first(
            self.runs,
            |worker, round| self.round(worker, round).transpose(),
            tried,
        ) else {
            return Ok(None);
        };
        let failure = failure?;
        if let Some(engine) = self.engine()
            && let Some(input) = instance_of(engine, &failure.data)
        {
            return Ok(Some((
                round,
                Counterexample::shrunk(self.subject, engine, input, failure, self.with_diagnosis),
            )));
        }
        Ok(Some((
            round,
            self.reduce(self.shortest_after(round, failure))?,
        )))
    }

    /// What to say of the user's generator, if its seed does not decide its input.
    pub fn doubt_of_seeds(&self) -> Option<String> {
        let [generator] = &self.jury().generators[..] else {
            return None;
        };
        let inputs = self
            .subject
            .judge
            .pool
            .map(&[0, 0, 1, 2, 3, 4, 5, 6], |worker, &round| {
                let input = self
                    .helpers
                    .input(worker, &generator.seeded(self.seed_of(round)))
                    .ok()?;
                crate::compare::digest(&input).ok()
            });
        let inputs: Vec<_> = inputs.into_iter().collect::<Option<_>>()?;
        let fault = if inputs.first()? != inputs.get(1)? {
            "gives different inputs for one seed, so a failure can't be found again"
        } else if inputs.iter().all(|input| *input == inputs[0]) {
            "gives the same input for each seed, so one input is tried again and again"
        } else {
            return None;
        };
        Some(format!(
            "`{}` {fault}; seed it with its last argument",
            generator.command()
        ))
    }

    /// Cuts a case's input down. Gives nothing if the solver does not fail it by the reference's answer.
    pub fn shrink(&self, input: Blob) -> Result<Option<Counterexample>> {
        let failure = self.check(&mut self.subject.judge.pool.first(), input)?;
        failure.map(|failure| self.reduce(failure)).transpose()
    }

    fn shortest_after(&self, round: usize, failure: Tried) -> Tried {
        let verdict = failure.judgement.result.verdict;
        let most = FURTHER.min(patience(verdict) / if verdict == Verdict::Tle { 10 } else { 1 });
        let subject = Subject {
            rules: &self.subject.rules_for(verdict),
            ..self.subject
        };
        let further: Vec<_> = (round + 1..self.runs).take(most).collect();
        let shortest = failure.data.input().len();
        let shorter = |worker: &mut Worker, &round: &usize| {
            let input = self
                .input(worker, round)
                .ok()
                .filter(|input| input.len() < shortest)?;
            let data = self.answered(worker, input).ok()?;
            failed(subject.try_on(worker, data)).ok()?
        };
        let failures = self
            .subject
            .judge
            .pool
            .map(&further, shorter)
            .into_iter()
            .flatten();
        let confirmed = |tried: Tried| match verdict {
            Verdict::Tle => failed(
                self.subject
                    .try_on(&mut self.subject.judge.pool.first(), tried.data),
            )
            .ok()?,
            _ => Some(tried),
        };
        failures
            .min_by_key(|tried| tried.data.input().len())
            .and_then(confirmed)
            .unwrap_or(failure)
    }

    fn round(&self, worker: &mut Worker, round: usize) -> Result<Option<Tried>> {
        let has_generator = !self.jury().generators.is_empty();
        let outcome = match self.engine().filter(|_| !has_generator) {
            Some(engine) => failed(
                self.subject
                    .try_instance(worker, &*search::nth(engine, self.seed, round)),
            ),
            None => self
                .input(worker, round)
                .and_then(|input| self.check(worker, input)),
        };
        outcome.with_context(|| match has_generator {
            true => format!("with the generator's seed {}", self.seed_of(round)),
            false => format!("on input {} of seed {}", round + 1, self.seed),
        })
    }

    fn seed_of(&self, round: usize) -> u64 {
        self.seed.wrapping_add(round as u64)
    }

    fn input(&self, worker: &mut Worker, round: usize) -> Result<Blob> {
        let generators = &self.jury().generators;
        let Some(nth) = round.checked_rem(generators.len()) else {
            let engine = self
                .subject
                .prepared
                .suite
                .settings
                .engine
                .context("there is no generator")?;
            return Ok(search::nth(engine, self.seed, round)
                .to_string()
                .into_bytes()
                .into());
        };
        let generation = generators[nth].seeded(self.seed_of(round));
        let input = self.helpers.input(worker, &generation)?;
        if let Some(objection) = self.objection(worker, &input)? {
            let advice = if self.jury().valid_code.is_none() {
                "; a validator must read stdin, and exit with 0 or 42 to accept"
            } else {
                ""
            };
            bail!(
                "the input of `{}` is not valid: {objection}{advice}",
                generation.command()
            );
        }
        Ok(input)
    }

    fn case(&self, input: &Blob) -> CaseData {
        CaseData::pair(&self.subject.prepared.suite.settings, input.clone(), None)
    }

    fn objection(&self, worker: &mut Worker, input: &Blob) -> Result<Option<String>> {
        self.helpers
            .objection(worker, &self.case(input), self.validator_args)
    }

    fn check(&self, worker: &mut Worker, input: Blob) -> Result<Option<Tried>> {
        let data = self.answered(worker, input)?;
        failed(self.subject.try_on(worker, data))
    }

    pub(super) fn fresh_case(&self, worker: &mut Worker, round: usize) -> Result<CaseData> {
        let input = self.input(worker, round)?;
        self.answered(worker, input)
    }

    fn answered(&self, worker: &mut Worker, input: Blob) -> Result<CaseData> {
        let Subject {
            prepared, rules, ..
        } = self.subject;
        let answer = if self.helpers.has_reference() {
            let interactor = prepared
                .judges
                .as_ref()
                .ok()
                .and_then(|judges| judges.interactor.as_ref());
            Some(
                self.helpers
                    .answer(worker, &self.case(&input), rules, interactor)?,
            )
        } else if let Some(engine) = self.engine() {
            let answer = engine
                .solve(&input.read(0..MAX_INPUT)?)
                .map_err(|error| anyhow::anyhow!("the reference failed: JE {error}"))?;
            Some(format!("{answer}\n").into_bytes().into())
        } else {
            None
        };
        Ok(CaseData::pair(&prepared.suite.settings, input, answer))
    }

    fn reduce(&self, mut failure: Tried) -> Result<Counterexample> {
        let input = failure.data.input();
        if !self.jury().validators.is_empty()
            && input.len() <= MAX_INPUT
            && let Ok(text) = String::from_utf8(input.read(0..MAX_INPUT)?)
        {
            // The same few are offered again after every step.
            let invalid = Mutex::new(HashSet::new());
            let known = || invalid.lock().unwrap_or_else(PoisonError::into_inner);
            let try_on = |subject: Subject, worker: &mut Worker, text: &Text| {
                let bytes = text.to_string().into_bytes();
                let (hash, input) = (blake3::hash(&bytes), Blob::from(bytes));
                let is_known = known().contains(&hash);
                if is_known || self.objection(worker, &input).ok()?.is_some() {
                    known().insert(hash);
                    return None;
                }
                let data = self.answered(worker, input).ok()?;
                Some(subject.try_on(worker, data))
            };
            let mut shrinker = Shrinker::new(self.subject, failure, &try_on);
            shrinker.shrink(Text::new(text));
            failure = shrinker.smallest();
        }
        let summary = units::size(failure.data.input().len());
        Ok(Counterexample::plain(failure, summary))
    }
}

fn failed(tried: Tried) -> Result<Option<Tried>> {
    match tried.judgement.result.verdict.outcome() {
        // With no answer, ending well is all that is asked.
        _ if tried.judgement.result.verdict == Verdict::Na => Ok(None),
        Outcome::Passed | Outcome::Skipped => Ok(None),
        Outcome::Failed => Ok(Some(tried)),
        Outcome::Unjudged => bail!("{}", tried.judgement.result.message),
    }
}
