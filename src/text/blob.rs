//! Bytes of any size: small ones stay in memory and large ones on disk.

use std::fs::File;
use std::io::{self, BufRead, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

const IN_MEMORY: u64 = 1 << 20;
const CHUNK: u64 = 128 << 10;

#[derive(Clone)]
enum Store {
    Memory(Arc<Vec<u8>>),
    Disk(Arc<Mutex<File>>),
}

/// Immutable bytes that are cheap to clone, slice and join.
#[derive(Clone, Default)]
pub struct Blob {
    parts: Vec<(Store, Range<u64>)>,
}

impl Blob {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::of_file(File::open(path)?)
    }

    pub fn of_file(mut file: File) -> io::Result<Self> {
        let len = file.metadata()?.len();
        if len > IN_MEMORY {
            return Ok(Self::whole(Store::Disk(Arc::new(Mutex::new(file))), len));
        }
        let mut bytes = vec![0; len as usize];
        file.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }

    fn whole(store: Store, len: u64) -> Self {
        Self {
            parts: vec![(store, 0..len)],
        }
    }

    pub fn len(&self) -> u64 {
        self.parts
            .iter()
            .map(|(_, span)| span.end - span.start)
            .sum()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The part of `range` that exists.
    pub fn slice(&self, range: Range<u64>) -> Self {
        let mut parts = Vec::new();
        let mut offset = 0;
        for (store, span) in &self.parts {
            let len = span.end - span.start;
            let start = range.start.saturating_sub(offset).min(len);
            let end = range.end.saturating_sub(offset).min(len);
            if start < end {
                parts.push((store.clone(), span.start + start..span.start + end));
            }
            offset += len;
        }
        Self { parts }
    }

    pub fn skip(&self, bytes: u64) -> Self {
        self.slice(bytes..u64::MAX)
    }

    pub fn join(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self
    }

    /// Loads a range, which the caller keeps small.
    pub fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.slice(range).write_to(&mut bytes)?;
        Ok(bytes)
    }

    pub fn reader(&self) -> Reader {
        let mut parts = self.parts.clone();
        parts.reverse();
        Reader {
            parts,
            buffer: Vec::new(),
            unread: 0..0,
            position: 0,
        }
    }

    pub fn chunks(&self, mut each: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let mut reader = self.reader();
        loop {
            let chunk = reader.fill_buf()?;
            let len = chunk.len();
            if len == 0 {
                return Ok(());
            }
            each(chunk)?;
            reader.consume(len);
        }
    }

    pub fn write_to(&self, sink: &mut impl Write) -> io::Result<()> {
        self.chunks(|chunk| sink.write_all(chunk))
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        self.write_to(&mut File::create(path)?)
    }

    pub fn count(&self, byte: u8) -> io::Result<u64> {
        let mut total = 0;
        self.chunks(|chunk| {
            total += memchr::memchr_iter(byte, chunk).count() as u64;
            Ok(())
        })?;
        Ok(total)
    }

    /// No text holds a zero byte.
    pub fn is_binary(&self) -> io::Result<bool> {
        Ok(self.count(0)? > 0)
    }

    /// The number of lines; the last needs no newline.
    pub fn lines(&self) -> io::Result<u64> {
        Ok(self.count(b'\n')? + u64::from(self.lacks_newline()?))
    }

    /// With its last line ended, if it is text.
    pub fn terminated(self) -> io::Result<Self> {
        let unended = self.lacks_newline()? && !self.is_binary()?;
        Ok(if unended {
            self.join("\n".into())
        } else {
            self
        })
    }

    /// Without the blanks that end a line, and without the newlines that end the whole.
    pub fn trimmed(&self) -> io::Result<Self> {
        let is_kept = |byte: u8| !b" \t\r\n".contains(&byte);
        let text = self.slice(0..self.after_last(self.len(), is_kept)?);
        let mut trimmed = Spool::default();
        for (nth, line) in text.reader().split(b'\n').enumerate() {
            let line = line?;
            let last = line.iter().rposition(|&byte| is_kept(byte));
            if nth > 0 {
                trimmed.write_all(b"\n")?;
            }
            trimmed.write_all(last.map_or(&[], |last| &line[..=last]))?;
        }
        trimmed.finish()
    }

    fn lacks_newline(&self) -> io::Result<bool> {
        Ok(self.last()?.is_some_and(|byte| byte != b'\n'))
    }

    pub fn last(&self) -> io::Result<Option<u8>> {
        Ok(self.read(self.len().saturating_sub(1)..self.len())?.pop())
    }

    /// The offset of the first byte from `start` on that `wanted` accepts.
    pub fn find(&self, start: u64, wanted: impl Fn(u8) -> bool) -> io::Result<Option<u64>> {
        let mut reader = self.skip(start).reader();
        let found = reader.skip_while(|byte| !wanted(byte))?;
        Ok(found.map(|_| start + reader.position()))
    }

    /// The offset just past the last byte before `end` that `wanted` accepts, or 0.
    pub fn after_last(&self, mut end: u64, wanted: impl Fn(u8) -> bool) -> io::Result<u64> {
        while end > 0 {
            let start = end.saturating_sub(CHUNK / 8);
            if let Some(at) = self
                .read(start..end)?
                .iter()
                .rposition(|&byte| wanted(byte))
            {
                return Ok(start + at as u64 + 1);
            }
            end = start;
        }
        Ok(0)
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        let len = bytes.len() as u64;
        Self::whole(Store::Memory(Arc::new(bytes)), len)
    }
}

impl From<&str> for Blob {
    fn from(text: &str) -> Self {
        text.as_bytes().to_vec().into()
    }
}

pub struct Reader {
    /// What is not yet buffered, last part first.
    parts: Vec<(Store, Range<u64>)>,
    buffer: Vec<u8>,
    unread: Range<usize>,
    position: u64,
}

impl Reader {
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Passes over the bytes that `skip` accepts, and shows the one after them.
    pub fn skip_while(&mut self, skip: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let chunk = self.fill_buf()?;
            let stop = chunk.iter().position(|&byte| !skip(byte));
            let (len, next) = (stop.unwrap_or(chunk.len()), stop.map(|at| chunk[at]));
            self.consume(len);
            if next.is_some() || len == 0 {
                return Ok(next);
            }
        }
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        while self.parts.pop_if(|(_, span)| span.is_empty()).is_some() {}
        let Some((store, span)) = self.parts.last_mut() else {
            return Ok(());
        };
        // Reads start small, since many readers want only the next few bytes.
        let len = (span.end - span.start).min((self.position * 2).clamp(4096, CHUNK)) as usize;
        self.buffer.resize(len, 0);
        match store {
            Store::Memory(bytes) => {
                self.buffer
                    .copy_from_slice(&bytes[span.start as usize..][..len]);
            }
            Store::Disk(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(span.start))?;
                file.read_exact(&mut self.buffer)?;
            }
        }
        span.start += len as u64;
        self.unread = 0..len;
        Ok(())
    }
}

impl BufRead for Reader {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() {
            self.refill()?;
        }
        Ok(&self.buffer[self.unread.clone()])
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.unread.start += amount;
        self.position += amount as u64;
    }
}

impl Read for Reader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(into)?;
        self.consume(len);
        Ok(len)
    }
}

/// Builds a [`Blob`], moving to a nameless temporary file once it is large.
#[derive(Default)]
pub struct Spool {
    memory: Vec<u8>,
    disk: Option<BufWriter<File>>,
}

impl Spool {
    pub fn finish(self) -> io::Result<Blob> {
        let Some(writer) = self.disk else {
            return Ok(self.memory.into());
        };
        let mut file = writer.into_inner()?;
        file.rewind()?;
        Ok(Blob::from(self.memory).join(Blob::of_file(file)?))
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.disk.is_none() && (self.memory.len() + bytes.len()) as u64 > IN_MEMORY {
            self.disk = Some(BufWriter::with_capacity(64 << 10, tempfile::tempfile()?));
        }
        match &mut self.disk {
            Some(file) => file.write(bytes),
            None => self.memory.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn slices_of_a_spilled_blob_equal_slices_of_its_bytes() {
        let mut bytes = vec![0; 3 << 20];
        fastrand::Rng::with_seed(1).fill(&mut bytes);
        let mut spool = Spool::default();
        bytes
            .chunks(70_001)
            .for_each(|chunk| spool.write_all(chunk).unwrap());
        let blob = spool.finish().unwrap();
        proptest!(crate::testing::seeded(50), |(one in 0..=bytes.len(), other in 0..=bytes.len())| {
            let (start, end) = (one.min(other), one.max(other));
            prop_assert!(blob.read(start as u64..end as u64).unwrap() == bytes[start..end]);
        });
    }
}
