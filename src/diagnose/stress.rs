//! Tries a solver on seeded inputs until it fails.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};

use super::counterexample::Counterexample;
use crate::engines::{Engine, MAX_INPUT, search};
use crate::judge::{Searched, Worker};
use crate::jury::Helpers;
use crate::jury::reduce::Text;
use crate::jury::shrink::{Shrinker, patience};
use crate::jury::subject::{Subject, Tried, instance_of};
use crate::model::{Outcome, Verdict};
use crate::suite::{CaseData, Generation, Jury, ValidatorArgs};
use crate::text::Blob;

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

    /// The first failure, and its round, counting from 0.
    pub fn find(&self, tried: impl FnMut()) -> Result<Option<(usize, Tried)>> {
        let pool = &self.subject.judge.pool;
        if !self.generators_agree_warm() {
            pool.give_up_warm_starts();
        }
        let try_round = |worker: &mut Worker, round| {
            let Searched { outcome, was_warm } =
                pool.search(worker, |worker| self.round(worker, round));
            if !was_warm || matches!(outcome, Ok(None)) {
                return outcome.transpose();
            }
            let confirmed = self.round(worker, round).transpose();
            if confirmed.is_none() {
                pool.give_up_warm_starts();
            }
            confirmed
        };
        let found = pool.find_first(self.runs, try_round, tried);
        found
            .map(|(round, failure)| Ok((round, failure?)))
            .transpose()
    }

    /// The smallest failure that comes of the one in `round`.
    pub fn smallest(&self, round: usize, failure: Tried) -> Result<Counterexample> {
        if let Some(engine) = self.engine()
            && let Some(input) = instance_of(engine, &failure.data)
        {
            return Ok(Counterexample::shrunk(
                self.subject,
                engine,
                input,
                failure,
                self.with_diagnosis,
            ));
        }
        self.reduce(self.shortest_after(round, failure))
    }

    /// A failure is confirmed by its seed. That would lose it, if a generator then gave another input.
    fn generators_agree_warm(&self) -> bool {
        let pool = &self.subject.judge.pool;
        let agrees = |worker: &mut Worker, generator: &Generation| {
            let generation = generator.seeded(self.seed);
            let make = |worker: &mut Worker| {
                crate::compare::digest(&self.helpers.input(worker, &generation).ok()?).ok()
            };
            let Searched { outcome, was_warm } = pool.search(worker, make);
            !was_warm || outcome == make(worker)
        };
        !pool.map(&self.jury().generators, agrees).contains(&false)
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
        let pool = &self.subject.judge.pool;
        let searched = pool.map(&further, |worker, round| {
            pool.search(worker, |worker| shorter(worker, round))
        });
        let failures = searched.into_iter().zip(further);
        let failures = failures.filter_map(|(it, round)| Some((it.outcome?, it.was_warm, round)));
        let confirmed = match failures.min_by_key(|(tried, ..)| tried.data.input().len()) {
            Some((_, true, round)) => self.round(&mut pool.first(), round).ok().flatten(),
            Some((tried, ..)) if verdict == Verdict::Tle => {
                failed(self.subject.try_on(&mut pool.first(), tried.data))
                    .ok()
                    .flatten()
            }
            shortest => shortest.map(|(tried, ..)| tried),
        };
        confirmed.unwrap_or(failure)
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
            failure = shrinker.smallest(|worker, data| {
                let is_valid = self.objection(worker, &data.input()).ok()?.is_none();
                self.check(worker, data.input()).ok()?.filter(|_| is_valid)
            });
        }
        Ok(Counterexample::plain(failure))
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
