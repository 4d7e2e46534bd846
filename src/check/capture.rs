//! Takes in a solver's output. While it equals the answer, nothing needs to be stored.

use std::io::{self, BufRead, Write};

use crate::text::{Blob, Reader, Spool, is_space};

#[derive(Clone, Default)]
pub struct Output {
    pub blob: Blob,
    /// So many bytes at its start are known to equal the answer's.
    pub agreed: u64,
}

impl From<Blob> for Output {
    fn from(blob: Blob) -> Self {
        Self { blob, agreed: 0 }
    }
}

pub struct Capture {
    answer: Blob,
    ahead: Reader,
    rest: Option<Spool>,
}

impl Capture {
    pub fn new(answer: Blob) -> Self {
        Self {
            ahead: answer.reader(),
            answer,
            rest: None,
        }
    }

    pub fn finish(self) -> io::Result<Output> {
        let agreed = self.ahead.position();
        let rest = self
            .rest
            .map(Spool::finish)
            .transpose()?
            .unwrap_or_default();
        Ok(Output {
            blob: self.answer.slice(0..agreed).join(rest),
            agreed,
        })
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.rest.is_none() {
            let same = common_len(self.ahead.fill_buf()?, bytes);
            self.ahead.consume(same);
            if same > 0 {
                return Ok(same);
            }
        }
        self.rest.get_or_insert_default().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The length of the start that both share.
#[inline]
pub fn common_len(one: &[u8], other: &[u8]) -> usize {
    let blocks = one
        .as_chunks::<16>()
        .0
        .iter()
        .zip(other.as_chunks::<16>().0);
    let start = blocks.take_while(|(a, b)| a == b).count() * 16;
    start
        + one[start..]
            .iter()
            .zip(&other[start..])
            .take_while(|(a, b)| a == b)
            .count()
}

/// The same for outputs with the same tokens. A short one stands for itself.
pub fn digest(output: &Blob) -> io::Result<String> {
    const SAMPLE: u64 = 64 << 10;
    let head = output.read(0..SAMPLE)?;
    let tokens: Vec<_> = head
        .split(|&byte| is_space(byte))
        .filter(|token| !token.is_empty())
        .collect();
    let text = tokens.join(&b' ');
    if output.len() <= SAMPLE
        && text.len() <= 24
        && text.iter().all(|byte| matches!(byte, b' '..=b'~'))
    {
        return Ok(String::from_utf8_lossy(&text).into());
    }
    let mut hasher = blake3::Hasher::new();
    output.skip(SAMPLE).write_to(hasher.update(&text))?;
    Ok(hasher.finalize().to_hex()[..32].into())
}
