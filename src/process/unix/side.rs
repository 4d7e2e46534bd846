//! One of two programs that talk to each other: its pipes, and what is known of it.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::Runner;
use super::capture::{StderrTap, Tap};
use super::runner::{Link, News};
use super::wire::{Request, readable};
use crate::process::{Caps, Execution, Job, Stop};

const MOST_UNREAD: usize = 1 << 20;
/// Less than this between two peeks is a runtime's housekeeping, not work.
const STIRRING: Duration = Duration::from_millis(2);

pub struct Party<'a> {
    pub runner: &'a mut Runner,
    /// Its stdin is the other's stdout. The solver's `wall` counts only the time when neither is at work.
    pub job: Job,
}

pub enum Stdout {
    Open(Tap),
    /// By the program.
    Closed,
    /// By us, since nobody listens.
    CutOff,
}

pub struct Side<'a> {
    link: &'a mut Link,
    /// `None` once it has been given end-of-file.
    stdin: Option<PipeWriter>,
    pub unread: VecDeque<u8>,
    pub stdout: Stdout,
    /// How many bytes it has printed.
    pub said: u64,
    /// `None` once it has ended.
    stderr: Option<StderrTap<'a>>,
    most_output: u64,
    /// How long it had used or wanted a core at the last peek.
    pub busy: Duration,
    /// That peek has not been answered yet.
    pub peeking: bool,
    pub execution: Option<Execution>,
    stopped_for: Option<Stop>,
}

impl<'a> Side<'a> {
    pub fn start(Party { runner, job }: Party<'a>, wall: Duration) -> io::Result<Self> {
        let link = runner.link_for(&job)?;
        let (stdin_end, stdin) = io::pipe()?;
        rustix::io::ioctl_fionbio(&stdin, true)?;
        let (stdout, stdout_end) = Tap::open()?;
        let (stderr, stderr_end) = StderrTap::open(job.caps.stderr)?;
        let stdio = [stdin_end.as_fd(), stdout_end.as_fd(), stderr_end.as_fd()];
        link.begin(&job, Caps { wall, ..job.caps }, stdio)?;
        Ok(Self {
            link,
            stdin: Some(stdin),
            unread: VecDeque::new(),
            stdout: Stdout::Open(stdout),
            said: 0,
            stderr: Some(stderr),
            most_output: job.caps.output,
            busy: Duration::ZERO,
            peeking: false,
            execution: None,
            stopped_for: None,
        })
    }

    /// Its news, its output, its errors and room in its input. `never` stands in for what is not wanted.
    pub fn waits<'b>(&'b self, listener: &Self, never: &PollFd<'b>) -> [PollFd<'b>; 4] {
        let mut waits = [(); 4].map(|()| never.clone());
        let Some(stderr) = &self.stderr else {
            return waits;
        };
        waits[0] = readable(&self.link.control);
        if let Stdout::Open(stdout) = &self.stdout
            && listener.unread.len() < MOST_UNREAD
        {
            waits[1] = stdout.ready();
        }
        waits[2] = stderr.tap.ready();
        if let Some(stdin) = &self.stdin
            && !self.unread.is_empty()
        {
            waits[3] = PollFd::new(stdin, PollFlags::OUT);
        }
        waits
    }

    pub fn stop(&mut self, reason: Stop) -> io::Result<()> {
        if self.execution.is_some() || self.stopped_for.is_some() {
            return Ok(());
        }
        self.stopped_for = Some(reason);
        self.link.ask(&Request::Stop)
    }

    pub fn peek(&mut self) -> io::Result<()> {
        if self.execution.is_some() || std::mem::replace(&mut self.peeking, true) {
            return Ok(());
        }
        self.link.ask(&Request::Peek)
    }

    /// Passes on what it can, then end-of-file if `closing`.
    pub fn feed(&mut self, closing: bool) {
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
    pub fn attend(&mut self, ready: &[bool], heard: &mut impl FnMut(&[u8])) -> io::Result<bool> {
        let mut worked = ready[1];
        if let Stdout::Open(stdout) = &mut self.stdout
            && ready[1]
        {
            let bytes = stdout.read(&mut self.link.buffer)?;
            self.said = stdout.total;
            heard(bytes);
            if bytes.is_empty() {
                self.stdout = Stdout::Closed;
            }
        }
        if let Some(stderr) = &mut self.stderr
            && ready[2]
        {
            stderr.pump(&mut self.link.buffer)?;
        }
        match ready[0].then(|| self.link.news()).transpose()? {
            Some(News::Busy(busy)) => {
                worked |= busy.runnable || busy.time > self.busy + STIRRING;
                (self.busy, self.peeking) = (busy.time, false);
            }
            Some(News::Finished(execution)) => {
                self.ended(execution, heard)?;
                worked = true;
            }
            None => {}
        }
        if self.said > self.most_output {
            self.stop(Stop::Output)?;
            self.stopped_for = Some(Stop::Output);
        }
        Ok(worked)
    }

    fn ended(&mut self, mut execution: Execution, heard: &mut impl FnMut(&[u8])) -> io::Result<()> {
        if let Stdout::Open(stdout) = &mut self.stdout {
            while let Some(bytes) = stdout.leftover(&mut self.link.buffer)? {
                heard(bytes);
            }
            self.said = stdout.total;
            self.stdout = Stdout::Closed;
        }
        if let Some(stderr) = self.stderr.take() {
            execution.stderr = stderr.finish(&mut self.link.buffer)?;
        }
        // Its supervisor's wall clock is far beyond ours, which leaves out what a busy machine costs.
        execution.starved = execution.stop == Some(Stop::Wall);
        (self.execution, self.stdin, self.peeking) = (Some(execution), None, false);
        Ok(())
    }

    pub fn finish(self) -> io::Result<Execution> {
        let mut execution = self
            .execution
            .ok_or_else(|| io::Error::other("the program's exit was lost"))?;
        if execution.stop == Some(Stop::Asked) || self.stopped_for == Some(Stop::Output) {
            execution.stop = self.stopped_for;
        }
        Ok(execution)
    }
}
