//! Cuts a failing input down, whether an engine knows its structure or only a validator does.

use super::subject::Tried;
use crate::engines::{Shrink, search};
use crate::judge::{Pool, Worker};
use crate::model::Verdict;

/// How many candidates may be tried. One that hits a limit is slow to try.
pub fn patience(verdict: Verdict) -> usize {
    if matches!(verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole) {
        40
    } else {
        4000
    }
}

/// Every input on the way is valid, and gets the verdict of the first.
pub struct Shrinker<'a, T> {
    pool: &'a Pool,
    /// Gives nothing for an input that is not valid.
    try_on: TryOn<'a, T>,
    budget: usize,
    pub smallest: Tried,
}

type TryOn<'a, T> = &'a (dyn Fn(&mut Worker, &T) -> Option<Tried> + Sync);

impl<'a, T: Shrink> Shrinker<'a, T> {
    pub fn new(pool: &'a Pool, failure: Tried, try_on: TryOn<'a, T>) -> Self {
        Self {
            pool,
            try_on,
            budget: patience(failure.judgement.result.verdict),
            smallest: failure,
        }
    }

    pub fn shrink(&mut self, input: T) -> T {
        search::shrink(input, |candidates| self.first_failing(candidates))
    }

    pub fn first_failing(&mut self, candidates: &[T]) -> Option<usize> {
        let (verdict, try_on) = (self.smallest.judgement.result.verdict, self.try_on);
        let fails = |worker: &mut Worker, nth: usize| {
            try_on(worker, &candidates[nth])
                .filter(|tried| tried.judgement.result.verdict == verdict)
        };
        let count = candidates.len().min(self.budget);
        let found = self.pool.find_first(count, fails, || {});
        self.budget -= found.as_ref().map_or(count, |(nth, _)| nth + 1);
        let (nth, tried) = found?;
        self.smallest = tried;
        Some(nth)
    }
}
