//! One of two programs that talk to each other: its pipes and its processes.

use std::io;
use std::time::Duration;

use super::pipes::{Feed, Tap};
use super::runner::Runner;
use super::running::{Running, TICK};
use crate::process::stderr::StderrLog;
use crate::process::talk::{Ends, MOST_UNREAD, STIRRING, Stdout, Talker};
use crate::process::{Caps, Job, Stop};

pub struct Side<'a> {
    pub talker: Talker,
    running: Running,
    stop: Option<Stop>,
    stdin: Option<Feed>,
    stdout: Option<Tap>,
    /// `None` once it has ended.
    stderr: Option<(Tap, StderrLog<'a>)>,
    /// The other has room for what this one says.
    is_heard: bool,
}

/// Until either may have something to attend to.
pub fn wait(one: &mut Side, other: &mut Side, most: Duration) -> io::Result<()> {
    one.is_heard = other.talker.unread.len() < MOST_UNREAD;
    other.is_heard = one.talker.unread.len() < MOST_UNREAD;
    std::thread::park_timeout(most.min(TICK));
    Ok(())
}

/// How long the calling thread has waited for a core is not known.
pub fn time_queued() -> Duration {
    Duration::ZERO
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
        let (errors, errors_end) = io::pipe()?;
        let (from, to) = ours;
        Ok(Self {
            talker: Talker::default(),
            running: runner.start(job, caps, [stdin.into(), stdout.into(), errors_end.into()])?,
            stop: None,
            stdin: Some(Feed::of(to)?),
            stdout: Some(Tap::of(from)?),
            stderr: Some((Tap::of(errors)?, StderrLog::new(caps.stderr))),
            is_heard: true,
        })
    }

    /// What has gone into its pipe can't be seen from this end.
    pub fn has_unread(&self) -> bool {
        !self.talker.unread.is_empty()
    }

    pub fn kill(&mut self) -> io::Result<()> {
        self.stop = Some(Stop::Asked);
        Ok(())
    }

    pub fn close_stdout(&mut self, how: Stdout) {
        (self.stdout, self.talker.stdout) = (None, how);
    }

    /// Each attendance finds out how busy it is.
    pub fn peek(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Passes on what it can, then end-of-file if `closing`.
    pub fn feed(&mut self, closing: bool) {
        let unread = &mut self.talker.unread;
        if !unread.is_empty()
            && self
                .stdin
                .as_ref()
                .is_some_and(|stdin| !stdin.offer(unread.make_contiguous().into()))
        {
            return;
        }
        unread.clear();
        if closing {
            self.stdin = None;
        }
    }

    /// Reads what is ready, and says whether it did any work.
    pub fn attend(&mut self, heard: &mut impl FnMut(&[u8])) -> io::Result<bool> {
        let Some((errors, log)) = &mut self.stderr else {
            return Ok(false);
        };
        log.keep(&errors.read().unwrap_or_default())?;
        let mut hear = |talker: &mut Talker, bytes: &[u8]| {
            talker.said += bytes.len() as u64;
            heard(bytes);
        };
        let said = self
            .stdout
            .as_ref()
            .filter(|_| self.is_heard)
            .and_then(Tap::read);
        match said.as_deref() {
            Some([]) => self.close_stdout(Stdout::Closed),
            Some(bytes) => hear(&mut self.talker, bytes),
            None => {}
        }
        let Some(mut execution) = self.running.poll(self.stop)? else {
            let before = std::mem::replace(&mut self.talker.busy, self.running.cpu);
            return Ok(said.is_some() || self.talker.busy > before + STIRRING);
        };
        if let Some(stdout) = self.stdout.take() {
            std::iter::from_fn(|| stdout.leftover())
                .for_each(|bytes| hear(&mut self.talker, &bytes));
            self.talker.stdout = Stdout::Closed;
        }
        if let Some((errors, mut log)) = self.stderr.take() {
            std::iter::from_fn(|| errors.leftover()).try_for_each(|bytes| log.keep(&bytes))?;
            execution.stderr = log.finish()?;
        }
        (self.talker.execution, self.stdin) = (Some(execution), None);
        Ok(true)
    }
}
