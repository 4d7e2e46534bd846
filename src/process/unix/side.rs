//! One of two programs that talk to each other: its pipes and its supervisor.

use std::cell::Cell;
use std::io::{self, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::capture::{StderrTap, Tap};
use super::interrupt;
use super::runner::{Link, News, Runner};
use super::spin::Spinner;
use super::wire::{Request, readable};
use crate::process::talk::{Ends, MOST_UNREAD, STIRRING, Stdout, Talker};
use crate::process::{Caps, Execution, Job};

pub struct Side<'a> {
    pub talker: Talker,
    link: &'a mut Link,
    /// `None` once it has been given end-of-file.
    stdin: Option<PipeWriter>,
    stdout: Option<Tap>,
    /// `None` once it has ended.
    stderr: Option<StderrTap<'a>>,
    /// By the last wait: its news, its output, its errors and room in its input.
    ready: [bool; 4],
    spinner: Cell<Spinner>,
}

/// Until either has something to attend to.
pub fn wait(one: &mut Side, other: &mut Side, most: Duration) -> io::Result<()> {
    let bell = readable(interrupt::bell()?);
    let ([a, b, c, d], [e, f, g, h]) = (one.waits(other, &bell), other.waits(one, &bell));
    let mut spinner = one.spinner.get();
    let [a, b, c, d, e, f, g, h, _] = spinner.wait([a, b, c, d, e, f, g, h, bell.clone()], most)?;
    one.spinner.set(spinner);
    (one.ready, other.ready) = ([a, b, c, d], [e, f, g, h]);
    Ok(())
}

impl<'a> Side<'a> {
    /// `ours` are the other ends of the program's pipes.
    pub fn start(
        runner: &'a mut Runner,
        job: &Job,
        caps: Caps,
        (stdin, stdout): Ends,
        ours: Ends,
    ) -> io::Result<Self> {
        let link = runner.link_for(job)?;
        let (stderr, stderr_end) = StderrTap::open(caps.stderr)?;
        link.begin(
            job,
            caps,
            [stdin.as_fd(), stdout.as_fd(), stderr_end.as_fd()],
        )?;
        let (stdout, stdin) = ours;
        rustix::io::ioctl_fionbio(&stdin, true)?;
        Ok(Self {
            talker: Talker::default(),
            link,
            stdin: Some(stdin),
            stdout: Some(Tap::of(stdout.into())),
            spinner: Cell::default(),
            stderr: Some(stderr),
            ready: [false; 4],
        })
    }

    /// `never` stands in for what is not wanted.
    fn waits<'b>(&'b self, listener: &Side, never: &PollFd<'b>) -> [PollFd<'b>; 4] {
        let mut waits = [(); 4].map(|()| never.clone());
        let Some(stderr) = &self.stderr else {
            return waits;
        };
        waits[0] = readable(&self.link.control);
        if let Some(stdout) = &self.stdout
            && listener.talker.unread.len() < MOST_UNREAD
        {
            waits[1] = stdout.ready();
        }
        waits[2] = stderr.tap.ready();
        if let Some(stdin) = &self.stdin
            && !self.talker.unread.is_empty()
        {
            waits[3] = PollFd::new(stdin, PollFlags::OUT);
        }
        waits
    }

    /// Whether something that it was sent is still waiting to be read.
    pub fn has_unread(&self) -> bool {
        let in_pipe = self.stdin.as_ref().map(rustix::io::ioctl_fionread);
        !self.talker.unread.is_empty() || matches!(in_pipe, Some(Ok(1..)))
    }

    pub fn kill(&mut self) -> io::Result<()> {
        self.link.ask(&Request::Stop)
    }

    pub fn close_stdout(&mut self, how: Stdout) {
        (self.stdout, self.talker.stdout) = (None, how);
    }

    pub fn peek(&mut self) -> io::Result<()> {
        if self.talker.execution.is_some() || std::mem::replace(&mut self.talker.peeking, true) {
            return Ok(());
        }
        self.link.ask(&Request::Peek)
    }

    /// Passes on what it can, then end-of-file if `closing`.
    pub fn feed(&mut self, closing: bool) {
        let unread = &mut self.talker.unread;
        while let Some(stdin) = &mut self.stdin
            && !unread.is_empty()
        {
            match stdin.write(unread.as_slices().0) {
                Ok(len) => _ = unread.drain(..len),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                Err(_) => break,
            }
        }
        unread.clear();
        if closing {
            self.stdin = None;
        }
    }

    /// Reads what is ready, and says whether it did any work.
    pub fn attend(&mut self, heard: &mut impl FnMut(&[u8])) -> io::Result<bool> {
        let [has_news, mut worked, has_errors, _] = self.ready;
        if let Some(stdout) = self.stdout.as_mut().filter(|_| worked) {
            let bytes = stdout.read(&mut self.link.buffer)?;
            self.talker.said = stdout.total;
            heard(bytes);
            if bytes.is_empty() {
                self.close_stdout(Stdout::Closed);
            }
        }
        if let Some(stderr) = self.stderr.as_mut().filter(|_| has_errors) {
            stderr.pump(&mut self.link.buffer)?;
        }
        match has_news.then(|| self.link.news()).transpose()? {
            Some(News::Busy(busy)) => {
                worked |= busy.runnable || busy.time > self.talker.busy + STIRRING;
                (self.talker.busy, self.talker.peeking) = (busy.time, false);
            }
            Some(News::Finished(execution)) => {
                self.ended(execution, heard)?;
                worked = true;
            }
            None => {}
        }
        Ok(worked)
    }

    fn ended(&mut self, mut execution: Execution, heard: &mut impl FnMut(&[u8])) -> io::Result<()> {
        if let Some(stdout) = &mut self.stdout {
            while let Some(bytes) = stdout.leftover(&mut self.link.buffer)? {
                heard(bytes);
            }
            self.talker.said = stdout.total;
            self.close_stdout(Stdout::Closed);
        }
        if let Some(stderr) = self.stderr.take() {
            execution.stderr = stderr.finish(&mut self.link.buffer)?;
        }
        (self.talker.execution, self.stdin, self.talker.peeking) = (Some(execution), None, false);
        Ok(())
    }
}
