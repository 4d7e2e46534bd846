//! The reading ends of a program's stdout and stderr.

use std::io::{self, PipeReader, Read};
use std::time::Duration;

use rustix::event::PollFd;

use super::wire::{self, readable};
use crate::process::Stderr;
use crate::process::stderr::StderrLog;

/// One pipe from a program.
pub struct Tap {
    pipe: PipeReader,
    pub total: u64,
}

impl Tap {
    pub fn open() -> io::Result<(Self, io::PipeWriter)> {
        let (pipe, writer) = io::pipe()?;
        Ok((Self::of(pipe.into()), writer))
    }

    pub fn of(source: std::os::fd::OwnedFd) -> Self {
        Self {
            pipe: source.into(),
            total: 0,
        }
    }

    pub fn ready(&self) -> PollFd<'_> {
        readable(&self.pipe)
    }

    /// Reads once, when the pipe is known to be ready.
    pub fn read<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let len = self.pipe.read(buffer)?;
        let before = self.total;
        self.total += len as u64;
        if before < 1 << 20 && self.total >= 1 << 20 {
            super::system::widen(&self.pipe);
        }
        Ok(&buffer[..len])
    }

    /// What is left after the program's end, without waiting for anyone who still holds the pipe.
    pub fn leftover<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<Option<&'a [u8]>> {
        let [ready] = wire::wait([self.ready()], Some(Duration::ZERO))?;
        Ok(if ready {
            Some(self.read(buffer)?).filter(|bytes| !bytes.is_empty())
        } else {
            None
        })
    }
}

pub struct StderrTap<'a> {
    pub tap: Tap,
    pub log: StderrLog<'a>,
}

impl StderrTap<'_> {
    pub fn open(room: u64) -> io::Result<(Self, io::PipeWriter)> {
        let (tap, writer) = Tap::open()?;
        Ok((
            Self {
                tap,
                log: StderrLog::new(room),
            },
            writer,
        ))
    }

    pub fn pump(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        self.log.keep(self.tap.read(buffer)?)
    }

    pub fn finish(mut self, buffer: &mut [u8]) -> io::Result<Stderr> {
        while let Some(bytes) = self.tap.leftover(buffer)? {
            self.log.keep(bytes)?;
        }
        self.log.finish()
    }
}
