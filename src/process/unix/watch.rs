//! Follows one program's process tree to its end, enforcing its caps.

use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::child::{self, Reaped};
use super::meter::Meter;
use super::scratch::Usage;
use super::system::{self, Sandbox, TICK};
use super::warm::Server;
use super::wire::{self, Busy, Reply, Request, readable};
use crate::process::job::MOST_STRETCH;
use crate::process::{Caps, Cause, End, Execution, MAX_PROCESSES, MAX_THREADS, Stop};

/// A longer gap between samples means that we were stopped too, as in a paused container.
const PAUSE: Duration = Duration::from_millis(500);

pub struct Watch<'a> {
    /// In a warm run it is the server's, and the program is that one's child.
    pid: Pid,
    server: Option<&'a Server>,
    /// The run ended by itself and left nothing behind, so the server lives on.
    pub spared_server: bool,
    started: Instant,
    caps: Caps,
    sandbox: &'a mut Sandbox,
    end: Option<(End, Duration)>,
    meter: Meter,
    paused: Duration,
    /// The time that had passed, and been spent waiting for a core, when the caps were last renewed.
    renewed: (Duration, Duration),
    runnable: bool,
    /// How many samples found it wanting a core, and how many did not.
    wakefulness: (u64, u64),
    threads: usize,
    free_disk: u64,
}

impl<'a> Watch<'a> {
    pub fn new(
        pid: Pid,
        server: Option<&'a Server>,
        started: Instant,
        caps: Caps,
        sandbox: &'a mut Sandbox,
    ) -> Self {
        Self {
            pid,
            server,
            spared_server: false,
            started,
            caps,
            sandbox,
            end: None,
            meter: Meter::default(),
            paused: Duration::ZERO,
            renewed: Default::default(),
            runnable: false,
            wakefulness: (0, 0),
            threads: 1,
            free_disk: u64::MAX,
        }
    }

    pub fn finish(&mut self, control: &UnixStream, deaths: &UnixStream) -> io::Result<Reply> {
        let followed = self.follow(control, deaths);
        let gap = self.sandbox.end_run();
        if !self.spared_server {
            system::kill_descendants(Some(self.pid), |reaped| self.count(reaped));
        }
        let usage = self.sandbox.scratch_usage(&[]);
        let stop = followed?.or_else(|| self.exceeded(usage));
        let (end, wall) = self
            .end
            .take()
            .ok_or_else(|| io::Error::other("the program's exit was lost"))?;
        let (late, (awake, asleep)) = (stop == Some(Stop::Wall), self.wakefulness);
        let execution = Execution {
            end,
            stop,
            cpu: self.meter.cpu(),
            wall,
            memory: self.meter.memory,
            disturbed: late && self.runnable,
            starved: late && awake > 9 * asleep,
            threads: self.threads,
            free_disk: self.free_disk.min(usage.free),
            gap,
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
            let replies = self.server.map_or(control, |server| &server.socket);
            let waits = [readable(control), readable(deaths), readable(replies)];
            let [asked, died, replied] = wire::wait(waits, Some(timeout))?;
            if replied && let Some(reaped) = self.server.and_then(Server::reply) {
                self.meter.count(&reaped);
                self.end = Some((reaped.end, self.started.elapsed()));
                self.spared_server = system::descendants(2).len() == 1;
                return Ok(None);
            }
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
            self.sandbox.attend()?;
            if asked {
                match wire::receive(control)?.0 {
                    Request::Peek => {
                        let busy = Busy {
                            time: self.meter.cpu() + self.meter.queued(),
                            runnable: self.runnable,
                        };
                        wire::send(control, &Reply::Busy(busy), &[])?;
                    }
                    Request::Renew { cpu, wall } => {
                        self.caps.cpu = self.meter.cpu() + cpu;
                        self.caps.wall = wall;
                        self.renewed = (self.elapsed(), self.meter.queued());
                    }
                    Request::Stop | Request::Run { .. } => return Ok(Some(Stop::Asked)),
                }
            }
            let Some(overdue) = Instant::now().checked_duration_since(next_sample) else {
                continue;
            };
            if overdue > PAUSE {
                self.paused += overdue;
            }
            if let Some(stop) = self.sample() {
                return Ok(Some(stop));
            }
            // Samples are all that shows the time of children that nobody waits for.
            next_sample = Instant::now()
                + if self.meter.losing_children {
                    TICK / 20
                } else {
                    TICK
                };
        }
    }

    fn count(&mut self, reaped: Reaped) {
        // A server's figures include all of its earlier runs.
        if self.server.is_none() || reaped.pid != self.pid {
            self.meter.count(&reaped);
        }
        if reaped.pid == self.pid && self.end.is_none() {
            self.end = Some((reaped.end, self.started.elapsed()));
        }
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.paused)
    }

    fn sample(&mut self) -> Option<Stop> {
        let (elapsed_before, queued_before) = self.renewed;
        let elapsed = self.elapsed().saturating_sub(elapsed_before);
        let mut tree = system::descendants(MAX_PROCESSES + 2);
        tree.retain(|process| self.server.is_none() || process.pid != self.pid);
        self.runnable = tree.iter().any(|process| process.runnable);
        *(if self.runnable {
            &mut self.wakefulness.0
        } else {
            &mut self.wakefulness.1
        }) += 1;
        self.threads = self
            .threads
            .max(tree.iter().map(|process| process.threads.len()).sum());
        if tree.len() > MAX_PROCESSES || self.threads > MAX_THREADS {
            return Some(Stop::Processes);
        }
        let in_stores = self.sandbox.ipc_memory(&tree);
        self.meter.sample(&tree, in_stores, self.caps.memory);
        let usage = self.sandbox.scratch_usage(&tree);
        self.free_disk = self.free_disk.min(usage.free);
        let slept = elapsed.saturating_sub(self.meter.queued() - queued_before);
        let late = slept > self.caps.wall || elapsed > self.caps.wall * MOST_STRETCH;
        self.exceeded(usage).or(late.then_some(Stop::Wall))
    }

    fn exceeded(&self, scratch: Usage) -> Option<Stop> {
        let too_large = self
            .end
            .as_ref()
            .is_some_and(|(end, _)| end.cause() == Some(Cause::FileTooLarge));
        if self.meter.memory > self.caps.memory {
            Some(Stop::Memory)
        } else if too_large || scratch.bytes >= self.caps.disk || scratch.files > self.caps.files {
            Some(Stop::Disk)
        } else {
            (self.meter.cpu() > self.caps.cpu).then_some(Stop::Cpu)
        }
    }
}
