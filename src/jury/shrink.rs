//! Cuts a failing input down, whether an engine knows its structure or only a validator does.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use super::subject::{Subject, Tried};
use crate::config::Rules;
use crate::engines::{Shrink, search};
use crate::judge::Worker;
use crate::model::Verdict;
use crate::process::interrupt;
use crate::suite::CaseData;

const BATCH: usize = 32;
/// Each find among hangs costs a whole limit, however short that is.
const MOST_HANGS: usize = 40;

/// How many valid candidates may be tried. One that hits a limit is slow to try.
pub fn patience(verdict: Verdict) -> usize {
    match verdict {
        Verdict::Mle | Verdict::Ole => 40,
        Verdict::Tle => 400,
        _ => 4000,
    }
}

/// Every input on the way is valid, and gets the verdict of the first.
pub struct Shrinker<'a, T> {
    subject: Subject<'a>,
    /// What candidates are tried by.
    rules: Rules,
    /// Gives nothing for an input that is not valid.
    try_on: TryOn<'a, T>,
    budget: usize,
    /// How many more may be tried at all. One that is not valid is quickly found out.
    spare: usize,
    /// The smallest that fails by the subject's own rules, after an ordinary start.
    sure: Tried,
    /// Those that have failed since under a shortened time limit or after a warm start, each smaller than the last.
    unsure: Vec<Tried>,
}

type TryOn<'a, T> = &'a (dyn Fn(Subject, &mut Worker, &T) -> Option<Tried> + Sync);

impl<'a, T: Shrink> Shrinker<'a, T> {
    pub fn new(subject: Subject<'a>, failure: Tried, try_on: TryOn<'a, T>) -> Self {
        let verdict = failure.judgement.result.verdict;
        Self {
            subject,
            rules: subject.rules_for(verdict),
            try_on,
            budget: patience(verdict),
            spare: 40_000,
            sure: failure,
            unsure: Vec::new(),
        }
    }

    /// `redo` judges a case afresh, with its answer made again.
    /// An endless loop is confirmed by one run. A solver that is merely slow takes a bisection.
    pub fn smallest(mut self, redo: impl Fn(&mut Worker, &CaseData) -> Option<Tried>) -> Tried {
        let verdict = self.sure.judgement.result.verdict;
        let (mut open, mut worker) = (&self.unsure[..], self.subject.judge.pool.first());
        let mut nth = open.len().saturating_sub(1);
        while let Some(find) = open.get(nth) {
            match redo(&mut worker, &find.data)
                .filter(|tried| tried.judgement.result.verdict == verdict)
            {
                Some(tried) => (self.sure, open) = (tried, &open[nth + 1..]),
                None => open = &open[..nth],
            }
            nth = open.len() / 2;
        }
        self.sure
    }

    pub fn shrink(&mut self, input: T) -> T {
        search::shrink(input, |candidates| self.first_failing(candidates))
    }

    pub fn first_failing(&mut self, candidates: &[T]) -> Option<usize> {
        let (verdict, try_on) = (self.sure.judgement.result.verdict, self.try_on);
        let subject = Subject {
            rules: &self.rules,
            ..self.subject
        };
        // A large input is slower to try, whatever comes of it.
        let cost = 1 + (self.unsure.last().unwrap_or(&self.sure).data.input().len() >> 15) as usize;
        for (start, batch) in (0..).step_by(BATCH).zip(candidates.chunks(BATCH)) {
            if self.budget == 0
                || self.spare == 0
                || self.unsure.len() == MOST_HANGS
                || interrupt::requested()
            {
                break;
            }
            let valid: Vec<_> = batch.iter().map(|_| AtomicBool::new(false)).collect();
            let fails = |worker: &mut Worker, nth: usize| {
                let searched = subject
                    .judge
                    .pool
                    .search(worker, |worker| try_on(subject, worker, &batch[nth]));
                let tried = searched.outcome?;
                valid[nth].store(true, SeqCst);
                (tried.judgement.result.verdict == verdict).then_some((tried, searched.was_warm))
            };
            let found = subject.judge.pool.find_first(batch.len(), fails, || {});
            // Only those up to the find count, so that `-j` changes nothing.
            let tried = &valid[..found.as_ref().map_or(batch.len(), |(nth, _)| nth + 1)];
            self.budget = self
                .budget
                .saturating_sub(tried.iter().filter(|valid| valid.load(SeqCst)).count());
            self.spare = self.spare.saturating_sub(tried.len() * cost);
            if let Some((nth, (tried, was_warm))) = found {
                match verdict {
                    Verdict::Tle => self.unsure.push(tried),
                    _ if was_warm => self.unsure = vec![tried],
                    _ => self.sure = tried,
                }
                return Some(start + nth);
            }
        }
        None
    }
}
