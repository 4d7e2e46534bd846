//! The rayon pool. Work is handed out in order, and results go to the calling thread alone.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::process::{Confinement, Runner, interrupt, os};

/// Results are gathered this often, since waking a thread for each costs more than a small case.
const GATHER: Duration = Duration::from_millis(25);

pub struct Worker {
    pub solver: Runner,
    /// For a checker or an interactor, which must not share the solver's folder.
    pub helper: Runner,
}

impl Worker {
    /// The CPU time of all that it has run.
    pub fn spent(&self) -> Duration {
        self.solver.ledger.spent + self.helper.ledger.spent
    }

    /// Gives what it was before.
    fn prefer_warm(&mut self, warm: bool) -> bool {
        self.helper.ledger.prefers_warm = warm;
        std::mem::replace(&mut self.solver.ledger.prefers_warm, warm)
    }
}

/// What came of some runs in a search.
pub struct Searched<R> {
    pub outcome: R,
    /// Then the outcome must be found again by ordinary starts, before it is shown or stored.
    pub was_warm: bool,
}

pub struct Pool {
    threads: rayon::ThreadPool,
    workers: Vec<Mutex<Worker>>,
    /// Every run of a solver shares this; a run that must be alone takes all of it.
    pub(super) gate: RwLock<()>,
    trusts_warm_starts: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    pub fn new(jobs: usize, sandboxed: bool) -> Result<Self> {
        os::lift_soft_limits();
        let confinement = Confinement::Sandbox.if_sandboxed(sandboxed);
        // For the test that compares the two kinds of start.
        let is_always_warm = std::env::var_os("HARNESS_ALWAYS_WARM").is_some();
        let worker = |_| {
            let mut worker = Worker {
                solver: Runner::new(confinement),
                helper: Runner::new(confinement),
            };
            worker.prefer_warm(is_always_warm);
            Mutex::new(worker)
        };
        Ok(Self {
            threads: rayon::ThreadPoolBuilder::new()
                .num_threads(jobs)
                .build()
                .with_context(|| {
                    let limits: String = os::low_limits(0, 0)
                        .iter()
                        .map(|limit| format!("; {limit}"))
                        .collect();
                    format!("can't start the workers; lower -j{limits}")
                })?,
            workers: (0..jobs).map(worker).collect(),
            gate: RwLock::default(),
            trusts_warm_starts: true.into(),
        })
    }

    /// Does `work` with a warm start for each program that has one.
    pub fn search<R>(
        &self,
        worker: &mut Worker,
        work: impl FnOnce(&mut Worker) -> R,
    ) -> Searched<R> {
        (worker.solver.ledger.was_warm, worker.helper.ledger.was_warm) = (false, false);
        let before = worker.prefer_warm(self.trusts_warm_starts.load(SeqCst));
        let outcome = work(worker);
        worker.prefer_warm(before);
        let was_warm = worker.solver.ledger.was_warm || worker.helper.ledger.was_warm;
        Searched { outcome, was_warm }
    }

    /// For when a warm start has given another result than an ordinary one.
    pub fn give_up_warm_starts(&self) {
        self.trusts_warm_starts.store(false, SeqCst);
    }

    pub fn first(&self) -> MutexGuard<'_, Worker> {
        lock(&self.workers[0])
    }

    /// For parallel work that runs no program.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.threads.install(work)
    }

    /// Does `work` for each index below `end`, which `work` may lower meanwhile, until an interrupt.
    pub fn stream<R: Send>(
        &self,
        end: &AtomicUsize,
        work: impl Fn(&mut Worker, usize) -> R + Sync,
        mut sink: impl FnMut(usize, R),
    ) {
        // The first worker's supervisor is the likeliest to be running already.
        let hands = self.workers.len().min(end.load(SeqCst));
        let (next, done) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let (working, all_left) = std::sync::mpsc::channel::<()>();
        self.threads.in_place_scope(|scope| {
            for worker in &self.workers[..hands] {
                let (working, next, done, work) = (working.clone(), &next, &done, &work);
                scope.spawn(move |_| {
                    let (_working, mut worker) = (working, lock(worker));
                    let indices = std::iter::repeat_with(|| next.fetch_add(1, SeqCst));
                    for index in indices
                        .take_while(|&index| index < end.load(SeqCst) && !interrupt::requested())
                    {
                        let result = work(&mut worker, index);
                        lock(done).push((index, result));
                    }
                });
            }
            drop(working);
            let mut finished = false;
            while !finished {
                finished = all_left.recv_timeout(GATHER)
                    == Err(std::sync::mpsc::RecvTimeoutError::Disconnected);
                let batch = std::mem::take(&mut *lock(&done));
                batch
                    .into_iter()
                    .for_each(|(index, result)| sink(index, result));
            }
        });
    }

    /// The results in order. After an interrupt, the last ones are missing.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&mut Worker, &T) -> R + Sync,
    ) -> Vec<R> {
        let mut results: Vec<_> = items.iter().map(|_| None).collect();
        self.stream(
            &items.len().into(),
            |worker, index| work(worker, &items[index]),
            |index, result| results[index] = Some(result),
        );
        results.into_iter().map_while(|result| result).collect()
    }

    /// The first index below `count` for which `work` gives something. It is the same at any `-j`.
    pub fn find_first<R: Send>(
        &self,
        count: usize,
        work: impl Fn(&mut Worker, usize) -> Option<R> + Sync,
        mut tried: impl FnMut(),
    ) -> Option<(usize, R)> {
        let (end, mut first) = (AtomicUsize::new(count), None);
        let attempt = |worker: &mut Worker, index| {
            work(worker, index).inspect(|_| _ = end.fetch_min(index, SeqCst))
        };
        self.stream(&end, attempt, |index, found| {
            tried();
            if let Some(found) = found
                && first.as_ref().is_none_or(|(least, _)| index < *least)
            {
                first = Some((index, found));
            }
        });
        first
    }
}

impl Drop for Pool {
    /// Each supervisor takes a moment to clear up, so they all do it at once.
    fn drop(&mut self) {
        for worker in self.workers.iter().map(lock) {
            worker.solver.dismiss();
            worker.helper.dismiss();
        }
    }
}
