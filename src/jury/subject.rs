//! A solver under examination, with the settings that it runs under.

use std::time::Duration;

use crate::config::Rules;
use crate::engines::{Engine, Instance, MAX_INPUT};
use crate::judge::{Judge, Judgement, PreparedSuite, Solver, Trial, Worker};
use crate::model::{Diagnosis, Verdict};
use crate::suite::CaseData;
use crate::text::Blob;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub judge: &'a Judge,
    pub prepared: &'a PreparedSuite<'a>,
    pub solver: &'a Solver,
    pub rules: &'a Rules,
}

/// A case that is on no disk, and how the solver did on it.
#[derive(Clone)]
pub struct Tried {
    pub data: CaseData,
    pub judgement: Judgement,
}

impl Subject<'_> {
    pub fn try_on(&self, worker: &mut Worker, data: CaseData) -> Tried {
        let trial = Trial::new(self.prepared, self.rules, &data);
        Tried {
            judgement: self.judge.attempt(worker, self.solver, trial),
            data,
        }
    }

    /// The rules to look for more failures with `verdict` by. A hang shows long before the limit.
    pub fn rules_for(&self, verdict: Verdict) -> Rules {
        let mut rules = self.rules.clone();
        if verdict == Verdict::Tle {
            let sources = self.solver.build().and_then(|build| build.plan.sources());
            let starts_slowly = sources
                .is_some_and(|sources| crate::language::of(&sources.language).starts_slowly());
            rules.limits.time = rules
                .limits
                .time
                .min(Duration::from_millis(if starts_slowly { 400 } else { 100 }));
        }
        rules
    }

    pub fn try_instance(&self, worker: &mut Worker, input: &dyn Instance) -> Tried {
        let [input, answer] = [input.to_string(), format!("{}\n", input.answer())]
            .map(|text| Blob::from(text.into_bytes()));
        self.try_on(
            worker,
            CaseData::pair(&self.prepared.suite.settings, input, Some(answer)),
        )
    }

    /// The integer that it prints for `input`, if it does.
    pub fn answer(&self, worker: &mut Worker, input: &dyn Instance) -> Option<i64> {
        let result = self.try_instance(worker, input).judgement.result;
        if result.verdict == Verdict::Ac {
            Some(input.answer())
        } else {
            result.output?.parse().ok()
        }
    }

    pub fn warm_answer(&self, worker: &mut Worker, input: &dyn Instance) -> Option<i64> {
        self.judge
            .pool
            .search(worker, |worker| self.answer(worker, input))
            .outcome
    }

    pub fn warm_answers(&self, inputs: &[&dyn Instance]) -> Vec<Option<i64>> {
        self.judge
            .pool
            .map(inputs, |worker, input| self.warm_answer(worker, *input))
    }

    /// A phase's example shows what the solver prints, so an ordinary start must print that too.
    pub fn confirmed(&self, worker: &mut Worker, mut found: Vec<Diagnosis>) -> Vec<Diagnosis> {
        let engine = self.prepared.suite.settings.engine;
        found.retain(|diagnosis| match (&diagnosis.example, engine) {
            (Some(example), Some(engine)) if diagnosis.phase => {
                let input = engine.parse(example.input.as_bytes());
                input.is_ok_and(|input| self.answer(worker, &*input) == example.got.parse().ok())
            }
            _ => true,
        });
        found
    }
}

/// The case's input as `engine` reads it, if it is valid.
pub fn instance_of(engine: &Engine, data: &CaseData) -> Option<Box<dyn Instance>> {
    engine.parse(&data.input().read(0..MAX_INPUT).ok()?).ok()
}
