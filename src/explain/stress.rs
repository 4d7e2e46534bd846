//! Tries a solver on seeded inputs until it fails.

use anyhow::{Context, Result, anyhow, bail};

use super::counterexample::patience;
use super::{Counterexample, Subject, case_of, reduce};
use crate::config::Rules;
use crate::engines::{Engine, MAX_INPUT, search};
use crate::judge::{Judgement, Solver, Worker};
use crate::model::{Outcome, Verdict};
use crate::process::End;
use crate::program::Runnable;
use crate::suite::CaseData;
use crate::text::{Blob, clean};

/// After a generator's first failure, so many more of its inputs are tried for a smaller one.
const FURTHER: usize = 200;

pub struct Stress<'a> {
    pub subject: Subject<'a>,
    pub engine: Option<&'static dyn Engine>,
    pub generator: Option<&'a Runnable>,
    /// Gives the answers. With none, the checker or the interactor needs none.
    pub reference: Option<&'a Solver>,
    pub validator: Option<&'a Runnable>,
    pub seed: u64,
    pub runs: usize,
    pub with_diagnosis: bool,
}

type Failure = (CaseData, Judgement);

impl Stress<'_> {
    /// The round of the first failure, counting from 0, and the smallest failure that came of it.
    pub fn run(&self, tried: impl FnMut()) -> Result<Option<(usize, Counterexample)>> {
        let pool = &self.subject.judge.pool;
        let Some((round, failure)) =
            pool.find_first(self.runs, |worker, round| self.round(worker, round).transpose(), tried)
        else {
            return Ok(None);
        };
        let (mut data, mut attempt) = failure?;
        // The engine may shrink any input that it answers alike.
        let by_engine = self.engine.and_then(|engine| Some((engine, super::instance_of(engine, &data)?)));
        if let Some((engine, input)) = by_engine.filter(|_| matches!(self.reference, Some(Solver::Engine(_))))
        {
            return Ok(Some((
                round,
                Counterexample::shrunk(self.subject, engine, input, attempt, self.with_diagnosis),
            )));
        }
        let further: Vec<_> =
            (round + 1..self.runs).take(FURTHER.min(patience(attempt.result.verdict))).collect();
        let shortest = data.input.len();
        let shorter = |worker: &mut Worker, &round: &usize| {
            let input = self.input(worker, round).ok().filter(|input| input.len() < shortest)?;
            self.check(worker, input).ok()?
        };
        if let Some(smaller) =
            pool.map(&further, shorter).into_iter().flatten().min_by_key(|(data, _)| data.input.len())
        {
            (data, attempt) = smaller;
        }
        if let Some(validator) = self.validator {
            (data, attempt) = self.reduce(validator, (data, attempt))?;
        }
        Ok(Some((round, Counterexample::plain(data, attempt))))
    }

    fn round(&self, worker: &mut Worker, round: usize) -> Result<Option<Failure>> {
        let outcome = match (self.generator, self.reference) {
            (None, Some(Solver::Engine(engine))) => {
                self.try_on(worker, case_of(&*search::nth(*engine, self.seed, round)))
            }
            _ => self.input(worker, round).and_then(|input| self.check(worker, input)),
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
            return Ok(search::nth(self.engine.context("there is no generator")?, self.seed, round)
                .to_string()
                .into_bytes()
                .into());
        };
        let settings = &self.subject.prepared.suite.settings;
        let (execution, input) =
            worker.assist(generator, &[self.seed_of(round).to_string()], &Blob::default(), settings)?;
        if !execution.succeeded() {
            let how = if execution.stop.is_some() {
                "went over a limit; it has the checker's".into()
            } else {
                execution.end.to_string()
            };
            bail!(
                "the generator failed: {how}{}",
                execution
                    .stderr
                    .ending()
                    .lines
                    .iter()
                    .map(|line| format!("\n  │ {line}"))
                    .collect::<String>()
            );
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
        let (execution, _) = worker.assist(validator, &[], input, &self.subject.prepared.suite.settings)?;
        Ok(execution.stop.is_none() && matches!(execution.end, End::Exit(0 | 42)))
    }

    fn check(&self, worker: &mut Worker, input: Blob) -> Result<Option<Failure>> {
        let Subject { judge, prepared, rules, .. } = self.subject;
        // A reference is often a brute force, so it has the checker's limits.
        let lenient = Rules { limits: prepared.suite.settings.checker_limits, ..rules.clone() };
        let answer = self
            .reference
            .map(|reference| judge.answer(worker, reference, prepared.suite, &lenient, &input))
            .transpose();
        let answer = answer
            .map_err(|result| anyhow!("the reference failed: {} {}", result.verdict, result.message))?;
        self.try_on(worker, CaseData { input, answer })
    }

    fn try_on(&self, worker: &mut Worker, data: CaseData) -> Result<Option<Failure>> {
        let attempt = self.subject.attempt(worker, &data);
        match attempt.result.verdict.outcome() {
            Outcome::Passed | Outcome::Skipped => Ok(None),
            Outcome::Failed => Ok(Some((data, attempt))),
            Outcome::Unjudged => bail!("{}", attempt.result.message),
        }
    }

    fn reduce(&self, validator: &Runnable, mut failure: Failure) -> Result<Failure> {
        let Ok(text) = String::from_utf8(failure.0.input.read(0..MAX_INPUT)?) else { return Ok(failure) };
        if text.len() as u64 != failure.0.input.len() {
            return Ok(failure);
        }
        let verdict: Verdict = failure.1.result.verdict;
        let mut budget = patience(verdict);
        search::shrink(
            text,
            |text| reduce::smaller(text),
            |candidates| {
                let fails = |worker: &mut Worker, nth: usize| {
                    let input = Some(Blob::from(candidates[nth].as_str()))
                        .filter(|input| self.is_valid(worker, validator, input).unwrap_or(false))?;
                    self.check(worker, input).ok()?.filter(|(_, attempt)| attempt.result.verdict == verdict)
                };
                let (nth, smaller) =
                    self.subject.judge.pool.find_first(candidates.len().min(budget), fails, || {})?;
                (budget, failure) = (budget - nth - 1, smaller);
                Some(nth)
            },
        );
        Ok(failure)
    }
}
