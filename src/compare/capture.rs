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

/// An output that may be so long is not worth a temporary file for the sake of its blanks.
const LARGE: u64 = 1 << 20;
const MOST_HELD: usize = 256;

pub struct Capture {
    answer: Blob,
    ahead: Reader,
    drops_blanks: bool,
    /// Blanks where the answer's line ends, until it is known whether the output's does too.
    held: Vec<u8>,
    rest: Option<Spool>,
}

impl Capture {
    pub fn new(answer: Blob) -> Self {
        Self {
            ahead: answer.reader(),
            answer,
            drops_blanks: false,
            held: Vec::new(),
            rest: None,
        }
    }

    /// Lets a large output lose the blanks that end its lines, for as long as they are all that differs.
    pub fn dropping_blanks(self, allowed: bool) -> Self {
        Self {
            drops_blanks: allowed && self.answer.len() > LARGE,
            ..self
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
            blob: self
                .answer
                .slice(0..agreed)
                .join(self.held.into())
                .join(rest),
            agreed,
        })
    }

    /// How many of `bytes` need not be stored.
    fn follow(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (answer, mut agreed, mut taken) = (self.ahead.fill_buf()?, 0, 0);
        loop {
            if self.held.is_empty() || bytes.get(taken) == Some(&b'\n') {
                self.held.clear();
                let same = common_len(&answer[agreed..], &bytes[taken..]);
                (agreed, taken) = (agreed + same, taken + same);
            }
            match (answer.get(agreed), bytes.get(taken)) {
                (Some(b'\n'), Some(&blank @ (b' ' | b'\t' | b'\r')))
                    if self.drops_blanks && self.held.len() < MOST_HELD =>
                {
                    self.held.push(blank);
                    taken += 1;
                }
                _ => break,
            }
        }
        self.ahead.consume(agreed);
        Ok(taken)
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.rest.is_none()
            && let taken @ 1.. = self.follow(bytes)?
        {
            return Ok(taken);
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
    let (mut start, blocks) = (0, one.as_chunks().0.iter().zip(other.as_chunks().0));
    for (a, b) in blocks {
        match u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b) {
            0 => start += 16,
            bits => return start + bits.trailing_zeros() as usize / 8,
        }
    }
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn only_blanks_that_end_a_line_are_dropped(answer in "[ab \n]{0,40}", at in 0..40usize, extra in "[a \n]{0,3}", piece in 1..20usize) {
            let mut output = answer.replace('\n', " \r\n");
            output.insert_str(at.min(output.len()), &extra);
            let mut capture = Capture { drops_blanks: true, ..Capture::new(answer.as_str().into()) };
            output.as_bytes().chunks(piece).for_each(|bytes| capture.write_all(bytes).unwrap());
            let Output { blob, agreed } = capture.finish().unwrap();
            let kept = String::from_utf8(blob.read(0..u64::MAX).unwrap()).unwrap();
            let lines = |text: &str| Vec::from_iter(text.split('\n').map(|line| line.trim_end().to_string()));
            prop_assert_eq!(lines(&kept), lines(&output));
            prop_assert_eq!(&kept[..agreed as usize], &answer[..agreed as usize]);
            prop_assert!(!extra.is_empty() || kept == answer);
        }
    }
}
