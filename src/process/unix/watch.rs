//! Follows one program's process tree to its end, adding up what it uses and enforcing its caps.

use std::collections::HashMap;
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::child::{self, Reaped};
use super::scratch::Usage;
use super::system::{self, Sandbox, TICK};
use super::wire::{self, Reply, Request, readable};
use crate::process::{Caps, Cause, End, Execution, MAX_FILES, MAX_PROCESSES, MAX_THREADS, Stop};

/// However busy the machine, the wall cap stretches no further than this many times.
const MOST_STRETCH: u32 = 30;

pub struct Watch<'a> {
    pid: Pid,
    started: Instant,
    caps: Caps,
    sandbox: &'a Sandbox,
    end: Option<(End, Duration)>,
    reaped_cpu: Duration,
    /// Each process's own CPU time when last seen. A child that nobody waits for leaves no other trace.
    seen_cpu: HashMap<Pid, Duration>,
    sampled_cpu: Duration,
    /// Each thread's time spent waiting for a core.
    queued: HashMap<Pid, Duration>,
    memory: u64,
    last_shared_memory: u64,
    runnable: bool,
    ticks: u64,
}

impl<'a> Watch<'a> {
    pub fn new(pid: Pid, started: Instant, caps: Caps, sandbox: &'a Sandbox) -> Self {
        Self {
            pid,
            started,
            caps,
            sandbox,
            end: None,
            reaped_cpu: Duration::ZERO,
            seen_cpu: HashMap::new(),
            sampled_cpu: Duration::ZERO,
            queued: HashMap::new(),
            memory: 0,
            last_shared_memory: 0,
            runnable: false,
            ticks: 0,
        }
    }

    pub fn finish(mut self, control: &UnixStream, deaths: &UnixStream) -> io::Result<Reply> {
        let followed = self.follow(control, deaths);
        system::kill_descendants(Some(self.pid), |reaped| self.count(reaped));
        let usage = self.sandbox.scratch_usage(&[]);
        let stop = followed?.or_else(|| self.exceeded(usage));
        let (end, wall) = self
            .end
            .take()
            .ok_or_else(|| io::Error::other("the program's exit was lost"))?;
        let disturbed = stop == Some(Stop::Wall) && self.runnable;
        let execution = Execution {
            end,
            stop,
            cpu: self.cpu(),
            wall,
            memory: self.memory,
            disturbed,
            stderr: Default::default(),
        };
        Ok(Reply::Finished {
            execution,
            left_files: usage.files > 0,
        })
    }

    /// Returns when the program has ended, or with the reason to end it.
    fn follow(
        &mut self,
        control: &UnixStream,
        mut deaths: &UnixStream,
    ) -> io::Result<Option<Stop>> {
        let mut next_sample = self.started + TICK;
        loop {
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [asked, died] = wire::wait([readable(control), readable(deaths)], Some(timeout))?;
            if died {
                _ = deaths.read(&mut [0; 256])?;
            }
            // Bounded, so that a stream of dying orphans can't keep us from sampling.
            for reaped in std::iter::from_fn(child::reap).take(MAX_THREADS) {
                self.count(reaped);
            }
            if self.end.is_some() {
                return Ok(None);
            }
            if asked {
                match wire::receive(control)?.0 {
                    Request::Peek => {
                        wire::send(control, &Reply::Busy(self.cpu() + self.queued()), &[])?
                    }
                    _ => return Ok(Some(Stop::Asked)),
                }
            }
            if Instant::now() >= next_sample {
                if let Some(stop) = self.sample() {
                    return Ok(Some(stop));
                }
                next_sample = Instant::now() + TICK;
            }
        }
    }

    fn count(&mut self, reaped: Reaped) {
        self.reaped_cpu += reaped.cpu;
        self.memory = self.memory.max(reaped.memory);
        if reaped.pid == self.pid {
            self.end = Some((reaped.end, self.started.elapsed()));
        }
    }

    fn sample(&mut self) -> Option<Stop> {
        self.ticks += 1;
        let tree = system::descendants(MAX_PROCESSES + 1);
        let living = tree
            .iter()
            .map(|process| process.cpu + process.children_cpu)
            .sum::<Duration>();
        self.seen_cpu
            .extend(tree.iter().map(|process| (process.pid, process.cpu)));
        self.sampled_cpu = self
            .sampled_cpu
            .max(self.reaped_cpu + living)
            .max(self.seen_cpu.values().sum());
        self.queued.extend(
            tree.iter()
                .flat_map(|process| process.threads.iter().copied()),
        );
        self.runnable = tree.iter().any(|process| process.runnable);
        let threads: usize = tree.iter().map(|process| process.threads.len()).sum();
        if tree.len() > MAX_PROCESSES || threads > MAX_THREADS {
            return Some(Stop::Processes);
        }

        let resident = tree.iter().map(|process| process.memory);
        self.memory = self.memory.max(resident.clone().max().unwrap_or(0));
        let summed: u64 = resident.sum();
        // The sum counts shared pages twice. The true figure is slow to get, so ask only when it matters.
        if summed > self.memory && (summed > self.caps.memory || self.ticks.is_multiple_of(5)) {
            let shared = tree.iter().map(system::proportional_memory).sum();
            let before = std::mem::replace(&mut self.last_shared_memory, shared);
            // During a `vfork` two processes show the same memory in full.
            let in_vfork = tree.iter().any(|process| process.blocked);
            self.memory = self
                .memory
                .max(if in_vfork { shared.min(before) } else { shared });
        }

        let elapsed = self.started.elapsed();
        let late = elapsed.saturating_sub(self.queued()) > self.caps.wall
            || elapsed > self.caps.wall * MOST_STRETCH;
        self.exceeded(self.sandbox.scratch_usage(&tree))
            .or(late.then_some(Stop::Wall))
    }

    fn exceeded(&self, scratch: Usage) -> Option<Stop> {
        let too_large = self
            .end
            .as_ref()
            .is_some_and(|(end, _)| end.cause() == Some(Cause::FileTooLarge));
        if self.memory > self.caps.memory {
            Some(Stop::Memory)
        } else if too_large || scratch.bytes >= self.caps.disk || scratch.files > MAX_FILES {
            Some(Stop::Disk)
        } else {
            (self.cpu() > self.caps.cpu).then_some(Stop::Cpu)
        }
    }

    fn cpu(&self) -> Duration {
        self.reaped_cpu.max(self.sampled_cpu)
    }

    fn queued(&self) -> Duration {
        self.queued.values().sum()
    }
}
