//! What is kept of a program's stderr.

use std::io::{self, Write};

use crate::text::{Blob, Excerpt, Spool};

/// The start and the end of a stream that may have been endless.
#[derive(Default)]
pub struct Stderr {
    pub head: Blob,
    pub tail: Vec<u8>,
    pub total: u64,
}

impl Stderr {
    /// So much of each end is kept, at the least.
    pub const KEPT: usize = 8 << 10;

    pub fn ending(&self) -> Excerpt {
        Excerpt::tail(&self.tail, self.total, 10)
    }

    pub fn mentions(&self, text: &str) -> bool {
        let holds = |bytes: &[u8]| memchr::memmem::find(bytes, text.as_bytes()).is_some();
        holds(&self.tail)
            || self
                .head
                .read(0..Self::KEPT as u64)
                .is_ok_and(|head| holds(&head))
    }

    pub fn mentions_any(&self, texts: &[impl AsRef<str>]) -> bool {
        texts.iter().any(|text| self.mentions(text.as_ref()))
    }
}

/// Takes the stream in as it comes.
pub struct StderrLog<'a> {
    /// Gets all of it.
    pub echo: Option<&'a mut dyn Write>,
    head: Spool,
    /// What the head has yet to hold.
    room: u64,
    tail: Vec<u8>,
    total: u64,
}

impl StderrLog<'_> {
    pub fn new(room: u64) -> Self {
        Self {
            echo: None,
            head: Spool::default(),
            room,
            tail: Vec::new(),
            total: 0,
        }
    }

    pub fn keep(&mut self, bytes: &[u8]) -> io::Result<()> {
        let kept = self.room.min(bytes.len() as u64);
        self.room -= kept;
        self.total += bytes.len() as u64;
        self.tail
            .extend(&bytes[bytes.len().saturating_sub(Stderr::KEPT)..]);
        if self.tail.len() > 2 * Stderr::KEPT {
            self.tail.drain(..self.tail.len() - Stderr::KEPT);
        }
        self.echo
            .iter_mut()
            .try_for_each(|echo| echo.write_all(bytes))?;
        self.head.write_all(&bytes[..kept as usize])
    }

    pub fn finish(self) -> io::Result<Stderr> {
        Ok(Stderr {
            head: self.head.finish()?,
            tail: self.tail,
            total: self.total,
        })
    }
}
