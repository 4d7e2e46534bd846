//! The reading ends of a program's stdout and stderr.

use std::io::{self, PipeReader, Read, Write};
use std::time::Duration;

use rustix::event::PollFd;

use super::wire::{self, readable};
use crate::process::Stderr;
use crate::text::Spool;

const TAIL: usize = Stderr::KEPT;

/// Keeps the last bytes written to it.
#[derive(Default)]
pub struct Tail(pub Vec<u8>);

impl Tail {
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend(&bytes[bytes.len().saturating_sub(TAIL)..]);
        if self.0.len() > 2 * TAIL {
            self.0.drain(..self.0.len() - TAIL);
        }
    }
}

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
    /// Gets all of it, as it comes.
    pub echo: Option<&'a mut dyn Write>,
    head: Spool,
    room: u64,
    tail: Tail,
}

impl StderrTap<'_> {
    pub fn open(room: u64) -> io::Result<(Self, io::PipeWriter)> {
        let (tap, writer) = Tap::open()?;
        Ok((
            Self {
                tap,
                echo: None,
                head: Spool::default(),
                room,
                tail: Tail::default(),
            },
            writer,
        ))
    }

    pub fn pump(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        let bytes = self.tap.read(buffer)?;
        self.keep(bytes)
    }

    fn keep(&mut self, bytes: &[u8]) -> io::Result<()> {
        let kept = self.room.min(bytes.len() as u64);
        self.room -= kept;
        self.tail.push(bytes);
        self.echo
            .iter_mut()
            .try_for_each(|echo| echo.write_all(bytes))?;
        self.head.write_all(&bytes[..kept as usize])
    }

    pub fn finish(mut self, buffer: &mut [u8]) -> io::Result<Stderr> {
        while let Some(bytes) = self.tap.leftover(buffer)? {
            self.keep(bytes)?;
        }
        Ok(Stderr {
            head: self.head.finish()?,
            tail: self.tail.0,
            total: self.tap.total,
        })
    }
}
