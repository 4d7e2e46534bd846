//! Two programs that talk to each other. We pass their words on, and so can show them afterwards.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Write};
use std::os::fd::AsFd;

use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};

use super::capture::{StderrTap, Tap};
use super::runner::{Link, News};
use super::wire::{self, Request, readable};
use super::{Runner, interrupt};
use crate::process::{Caps, Dialogue, Execution, Job, Stop, Turn};

const TICK: Duration = Duration::from_millis(25);
/// How long an interactor may rest, or go on talking, once it has been told that the solver is gone.
const GRACE: Duration = Duration::from_secs(1);
const MOST_UNREAD: usize = 1 << 20;
const REMEMBERED: usize = 12;

pub struct Party<'a> {
    pub runner: &'a mut Runner,
    /// Its stdin is the other's stdout. The solver's `wall` counts only the time when neither is at work.
    pub job: Job,
}

struct Side<'a> {
    link: &'a mut Link,
    /// `None` once it has been given end-of-file.
    stdin: Option<PipeWriter>,
    unread: VecDeque<u8>,
    stdout: Option<Tap>,
    stderr: StderrTap,
    most_output: u64,
    /// Its answer to the last [`Request::Peek`].
    busy: Duration,
    execution: Option<Execution>,
    stopped_for: Option<Stop>,
}

impl<'a> Side<'a> {
    fn start(party: Party<'a>, wall: Duration) -> io::Result<Self> {
        let link = party.runner.link()?;
        let (stdin_end, stdin) = io::pipe()?;
        rustix::io::ioctl_fionbio(&stdin, true)?;
        let ((stdout, stdout_end), (stderr, stderr_end)) =
            (Tap::open()?, StderrTap::open(party.job.caps.stderr)?);
        let stdio = [stdin_end.as_fd(), stdout_end.as_fd(), stderr_end.as_fd()];
        link.begin(
            &party.job,
            Caps {
                wall,
                ..party.job.caps
            },
            stdio,
        )?;
        Ok(Self {
            link,
            stdin: Some(stdin),
            unread: VecDeque::new(),
            stdout: Some(stdout),
            stderr,
            most_output: party.job.caps.output,
            busy: Duration::ZERO,
            execution: None,
            stopped_for: None,
        })
    }

    /// Its news, its output, its errors and room in its input. `never` stands in for what is not wanted.
    fn waits<'b>(&'b self, listener: &Self, never: &PollFd<'b>) -> [PollFd<'b>; 4] {
        let mut waits = [(); 4].map(|()| never.clone());
        if self.execution.is_some() {
            return waits;
        }
        waits[0] = readable(&self.link.control);
        if let Some(stdout) = &self.stdout
            && listener.unread.len() < MOST_UNREAD
        {
            waits[1] = stdout.ready();
        }
        waits[2] = self.stderr.tap.ready();
        if let Some(stdin) = &self.stdin
            && !self.unread.is_empty()
        {
            waits[3] = PollFd::new(stdin, PollFlags::OUT);
        }
        waits
    }

    fn stop(&mut self, reason: Stop) -> io::Result<()> {
        if self.execution.is_some() || self.stopped_for.is_some() {
            return Ok(());
        }
        self.stopped_for = Some(reason);
        self.link.ask(&Request::Stop)
    }

    /// Passes on what it can, then end-of-file if `closing`.
    fn feed(&mut self, closing: bool) {
        while let Some(stdin) = &mut self.stdin
            && !self.unread.is_empty()
        {
            match stdin.write(self.unread.as_slices().0) {
                Ok(len) => _ = self.unread.drain(..len),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                Err(_) => break,
            }
        }
        self.unread.clear();
        if closing {
            self.stdin = None;
        }
    }

    /// Reads what is ready, and says whether it did any work.
    fn attend(&mut self, ready: &[bool], heard: &mut impl FnMut(&[u8])) -> io::Result<bool> {
        let mut worked = ready[1];
        if let Some(stdout) = &mut self.stdout
            && ready[1]
        {
            heard(stdout.read(&mut self.link.buffer)?);
        }
        if ready[2] {
            self.stderr.pump(&mut self.link.buffer)?;
        }
        match ready[0].then(|| self.link.news()).transpose()? {
            Some(News::Busy(busy)) => worked |= std::mem::replace(&mut self.busy, busy) != busy,
            Some(News::Finished(execution)) => {
                while let Some(bytes) = self
                    .stdout
                    .as_mut()
                    .map(|tap| tap.leftover(&mut self.link.buffer))
                    .transpose()?
                    .flatten()
                {
                    heard(bytes);
                }
                (self.execution, self.stdin, worked) = (Some(execution), None, true);
            }
            None => {}
        }
        if self
            .stdout
            .as_ref()
            .is_some_and(|stdout| stdout.total > self.most_output)
        {
            self.stop(Stop::Output)?;
            self.stopped_for = Some(Stop::Output);
        }
        Ok(worked)
    }

    fn finish(self) -> io::Result<Execution> {
        let mut execution = self
            .execution
            .ok_or_else(|| io::Error::other("the program's exit was lost"))?;
        if execution.stop == Some(Stop::Asked) || self.stopped_for == Some(Stop::Output) {
            execution.stop = self.stopped_for;
        }
        Ok(Execution {
            stderr: self.stderr.finish(&mut self.link.buffer)?,
            ..execution
        })
    }
}

fn remember(ending: &mut VecDeque<Turn>, by_solver: bool, bytes: &[u8]) {
    for line in bytes[bytes.len().saturating_sub(4096)..].split_inclusive(|&byte| byte == b'\n') {
        match ending
            .back_mut()
            .filter(|last| last.by_solver == by_solver && !last.bytes.ends_with(b"\n"))
        {
            Some(last) => {
                last.bytes.truncate(4096);
                last.bytes.extend(line);
            }
            None => ending.push_back(Turn {
                by_solver,
                bytes: line.into(),
            }),
        }
        if ending.len() > REMEMBERED {
            ending.pop_front();
        }
    }
}

/// `accepts` says whether an interactor that ended so is content, so that the solver may finish.
pub fn converse(
    solver: Party,
    interactor: Party,
    accepts: impl Fn(&Execution) -> bool,
) -> io::Result<Dialogue> {
    let patience = solver.job.caps.wall;
    let backstop = patience + solver.job.caps.cpu + interactor.job.caps.wall;
    let mut interactor = Side::start(interactor, 2 * backstop)?;
    let mut solver = Side::start(solver, backstop)?;
    let (mut ending, mut interactor_first, mut deadlock) = (VecDeque::new(), false, false);
    let (mut idle, mut last_tick) = (Duration::ZERO, Instant::now());
    // When the solver was seen to be gone, and when the interactor was told so.
    let (mut gone, mut told) = (None, None);
    loop {
        let bell = readable(interrupt::bell()?);
        let ([a, b, c, d], [e, f, g, h]) = (
            solver.waits(&interactor, &bell),
            interactor.waits(&solver, &bell),
        );
        let ready = wire::wait([a, b, c, d, e, f, g, h, bell.clone()], Some(TICK))?;
        if interrupt::requested() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let solver_worked = solver.attend(&ready[..4], &mut |bytes| {
            // What it says to an interactor that has gone would push out what mattered.
            if interactor.execution.is_none() {
                remember(&mut ending, true, bytes);
            }
            interactor.unread.extend(bytes);
        })?;
        let interactor_worked = interactor.attend(&ready[4..], &mut |bytes| {
            remember(&mut ending, false, bytes);
            solver.unread.extend(bytes);
        })?;
        if solver_worked || interactor_worked {
            (idle, last_tick) = (Duration::ZERO, Instant::now());
        } else if last_tick.elapsed() >= TICK {
            (idle, last_tick) = (idle + TICK, Instant::now());
            for side in [&solver, &interactor]
                .into_iter()
                .filter(|side| side.execution.is_none())
            {
                side.link.ask(&Request::Peek)?;
            }
        }

        match (&solver.execution, &interactor.execution) {
            (Some(_), Some(_)) => break,
            (None, Some(execution)) if !accepts(execution) => solver.stop(Stop::Asked)?,
            (None, _) if idle > patience => {
                deadlock = interactor.execution.is_none();
                solver.stop(Stop::Wall)?;
            }
            // A failed solver's last words may have been wrong. Let the interactor weigh them first.
            (Some(execution), None)
                if execution.succeeded()
                    || deadlock
                    || told.is_some()
                    || idle >= 4 * TICK
                    || gone.get_or_insert_with(Instant::now).elapsed() > GRACE =>
            {
                let said = interactor
                    .stdout
                    .as_ref()
                    .map_or(u64::MAX, |stdout| stdout.total);
                let (since, said_before) = *told.get_or_insert((Instant::now(), said));
                if said - said_before > 64 << 10 || said > said_before && since.elapsed() > GRACE {
                    interactor.stdout = None;
                }
                if idle > 2 * GRACE {
                    interactor.stop(Stop::Asked)?;
                }
            }
            _ => {}
        }
        interactor_first = told.is_none();
        solver.feed(interactor.execution.is_some());
        interactor.feed(told.is_some());
    }
    let cut_off = interactor.stdout.is_none();
    Ok(Dialogue {
        solver: solver.finish()?,
        interactor: interactor.finish()?,
        interactor_first,
        deadlock,
        cut_off,
        ending,
    })
}
