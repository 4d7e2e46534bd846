//! Cuts a failing input down, whether an engine knows its structure or only a validator does.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use super::subject::Tried;
use crate::engines::{Shrink, search};
use crate::judge::{Pool, Worker};
use crate::model::Verdict;
use crate::process::interrupt;

const BATCH: usize = 32;

/// How many valid candidates may be tried. One that hits a limit is slow to try.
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
    /// How many more may be tried at all. One that is not valid is quickly found out.
    spare: usize,
    pub smallest: Tried,
}

type TryOn<'a, T> = &'a (dyn Fn(&mut Worker, &T) -> Option<Tried> + Sync);

impl<'a, T: Shrink> Shrinker<'a, T> {
    pub fn new(pool: &'a Pool, failure: Tried, try_on: TryOn<'a, T>) -> Self {
        Self {
            pool,
            try_on,
            budget: patience(failure.judgement.result.verdict),
            spare: 40_000,
            smallest: failure,
        }
    }

    pub fn shrink(&mut self, input: T) -> T {
        search::shrink(input, |candidates| self.first_failing(candidates))
    }

    pub fn first_failing(&mut self, candidates: &[T]) -> Option<usize> {
        let (verdict, try_on) = (self.smallest.judgement.result.verdict, self.try_on);
        // A large input is slower to try, whatever comes of it.
        let cost = 1 + (self.smallest.data.input().len() >> 15) as usize;
        for (start, batch) in (0..).step_by(BATCH).zip(candidates.chunks(BATCH)) {
            if self.budget == 0 || self.spare == 0 || interrupt::requested() {
                break;
            }
            let valid: Vec<_> = batch.iter().map(|_| AtomicBool::new(false)).collect();
            let fails = |worker: &mut Worker, nth: usize| {
                let tried = try_on(worker, &batch[nth])?;
                valid[nth].store(true, SeqCst);
                (tried.judgement.result.verdict == verdict).then_some(tried)
            };
            let found = self.pool.find_first(batch.len(), fails, || {});
            // Only those up to the find count, so that `-j` changes nothing.
            let tried = &valid[..found.as_ref().map_or(batch.len(), |(nth, _)| nth + 1)];
            self.budget = self
                .budget
                .saturating_sub(tried.iter().filter(|valid| valid.load(SeqCst)).count());
            self.spare = self.spare.saturating_sub(tried.len() * cost);
            if let Some((nth, tried)) = found {
                self.smallest = tried;
                return Some(start + nth);
            }
        }
        None
    }
}
