//! Tries a solver on seeded inputs until it fails.

use anyhow::{Context, Result, anyhow, bail};

use super::Counterexample;
use super::reduce::Text;
use super::shrink::{Shrinker, patience};
use super::subject::{Subject, Tried, instance_of};
use crate::config::Rules;
use crate::engines::{Engine, MAX_INPUT, search};
use crate::judge::{Solver, Worker};
use crate::model::Outcome;
use crate::process::End;
use crate::program::Runnable;
use crate::text::{Blob, clean, units};

/// After a generator's first failure, so many more of its inputs are tried for a smaller one.
const FURTHER: usize = 200;

pub struct Stress<'a> {
    pub subject: Subject<'a>,
    pub engine: Option<&'static Engine>,
    pub generator: Option<&'a Runnable>,
    /// Gives the answers. With none, the checker or the interactor needs none.
    pub reference: Option<&'a Solver>,
    pub validator: Option<&'a Runnable>,
    pub seed: u64,
    pub runs: usize,
    pub with_diagnosis: bool,
}

impl Stress<'_> {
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
        Ok(Some((round, self.cut_down(round, failure?)?)))
    }

    fn cut_down(&self, round: usize, failure: Tried) -> Result<Counterexample> {
        if let Some(Solver::Engine(engine)) = self.reference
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
        let mut failure = self.shortest_after(round, failure);
        if let Some(validator) = self.validator {
            failure = self.reduce(validator, failure)?;
        }
        let summary = units::size(failure.data.input().len());
        Ok(Counterexample::plain(failure, summary))
    }

    fn shortest_after(&self, round: usize, failure: Tried) -> Tried {
        let most = FURTHER.min(patience(failure.judgement.result.verdict));
        let further: Vec<_> = (round + 1..self.runs).take(most).collect();
        let shortest = failure.data.input().len();
        let shorter = |worker: &mut Worker, &round: &usize| {
            let input = self
                .input(worker, round)
                .ok()
                .filter(|input| input.len() < shortest)?;
            self.check(worker, input).ok()?
        };
        let failures = self
            .subject
            .judge
            .pool
            .map(&further, shorter)
            .into_iter()
            .flatten();
        failures
            .min_by_key(|tried| tried.data.input().len())
            .unwrap_or(failure)
    }

    fn round(&self, worker: &mut Worker, round: usize) -> Result<Option<Tried>> {
        let outcome = match (self.generator, self.reference) {
            (None, Some(Solver::Engine(engine))) => failed(
                self.subject
                    .try_instance(worker, &*search::nth(engine, self.seed, round)),
            ),
            _ => self
                .input(worker, round)
                .and_then(|input| self.check(worker, input)),
        };
        outcome.with_context(|| match self.generator {
            Some(_) => format!("with the generator's seed {}", self.seed_of(round)),
            None => format!("on input {} of seed {}", round + 1, self.seed),
        })
    }

    fn seed_of(&self, round: usize) -> u64 {
        self.seed.wrapping_add(round as u64)
    }

    fn input(&self, worker: &mut Worker, round: usize) -> Result<Blob> {
        let Some(generator) = self.generator else {
            let engine = self.engine.context("there is no generator")?;
            return Ok(search::nth(engine, self.seed, round)
                .to_string()
                .into_bytes()
                .into());
        };
        let settings = &self.subject.prepared.suite.settings;
        let (execution, input) = worker.assist(
            generator,
            &[self.seed_of(round).to_string()],
            &Blob::default(),
            settings,
        )?;
        if !execution.succeeded() {
            let how = if execution.stop.is_some() {
                "went over a limit; it has the checker's".into()
            } else {
                execution.end.to_string()
            };
            let said = execution.stderr.ending().lines;
            let quoted: String = said.iter().map(|line| format!("\n  │ {line}")).collect();
            bail!("the generator failed: {how}{quoted}");
        }
        let input = clean(input)?.0;
        if let Some(validator) = self.validator
            && !self.is_valid(worker, validator, &input)?
        {
            bail!(
                "the validator rejects the generator's input; it must read stdin, and exit with 0 or 42 to accept"
            );
        }
        Ok(input)
    }

    fn is_valid(&self, worker: &mut Worker, validator: &Runnable, input: &Blob) -> Result<bool> {
        let (execution, _) =
            worker.assist(validator, &[], input, &self.subject.prepared.suite.settings)?;
        Ok(execution.stop.is_none() && matches!(execution.end, End::Exit(0 | 42)))
    }

    fn check(&self, worker: &mut Worker, input: Blob) -> Result<Option<Tried>> {
        let Subject {
            judge,
            prepared,
            rules,
            ..
        } = self.subject;
        // A reference is often a brute force, so it has the checker's limits.
        let lenient = Rules {
            limits: prepared.suite.settings.checker_limits,
            ..rules.clone()
        };
        let answer = self
            .reference
            .map(|reference| {
                judge.answer(
                    worker,
                    reference,
                    prepared.suite,
                    &lenient,
                    crate::suite::CaseData::pair(&prepared.suite.settings, input.clone(), None),
                )
            })
            .transpose();
        let answer = answer.map_err(|result| {
            anyhow!(
                "the reference failed: {} {}",
                result.verdict,
                result.message
            )
        })?;
        failed(self.subject.try_on(worker, input, answer))
    }

    fn reduce(&self, validator: &Runnable, failure: Tried) -> Result<Tried> {
        let input = failure.data.input();
        let text = match String::from_utf8(input.read(0..MAX_INPUT)?) {
            Ok(text) if input.len() <= MAX_INPUT => text,
            _ => return Ok(failure),
        };
        let try_on = |worker: &mut Worker, text: &Text| {
            let input = Blob::from(text.0.as_str());
            if self.is_valid(worker, validator, &input).ok()? {
                self.check(worker, input).ok()?
            } else {
                None
            }
        };
        let mut shrinker = Shrinker::new(&self.subject.judge.pool, failure, &try_on);
        shrinker.shrink(Text(text));
        Ok(shrinker.smallest)
    }
}

fn failed(tried: Tried) -> Result<Option<Tried>> {
    match tried.judgement.result.verdict.outcome() {
        Outcome::Passed | Outcome::Skipped => Ok(None),
        Outcome::Failed => Ok(Some(tried)),
        Outcome::Unjudged => bail!("{}", tried.judgement.result.message),
    }
}
