//! Finds the first difference that counts, reading both sides as streams of bytes.

use std::io::{self, BufRead};

use super::capture::{Output, common_len};
use super::numbers;
use crate::config::Equality;
use crate::text::{Blob, Reader, is_space};

/// No number is longer, so a longer token is compared piece by piece, as text.
const PIECE: usize = 1 << 20;

/// An offset into each side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mismatch {
    pub answer: u64,
    pub output: u64,
}

pub fn is_blank(byte: u8) -> bool {
    byte != b'\n' && is_space(byte)
}

/// Whether the ends of lines count, but not the blanks before them.
pub fn is_by_lines(mode: Equality) -> bool {
    matches!(
        mode,
        Equality::Lines | Equality::LineTokens | Equality::Unwrapped
    )
}

pub fn agrees(mode: Equality, answer: &Blob, output: &Output) -> io::Result<bool> {
    Ok(mismatch(mode, answer, &output.blob, output.agreed)?.is_none())
}

/// The first `agreed` bytes are known to be equal.
pub fn mismatch(
    mode: Equality,
    answer: &Blob,
    output: &Blob,
    agreed: u64,
) -> io::Result<Option<Mismatch>> {
    if agreed == answer.len() && agreed == output.len() {
        return Ok(None);
    }
    let start = match mode {
        Equality::Exact | Equality::Lines => agreed,
        Equality::LineTokens | Equality::Unwrapped => {
            answer.after_last(agreed, |byte| !is_space(byte))?
        }
        _ => answer.after_last(agreed, is_space)?,
    };
    let mut pair = Pair {
        answer: answer.skip(start).reader(),
        output: output.skip(start).reader(),
    };
    let found = match mode {
        Equality::Exact => pair.exact(),
        Equality::Lines => pair.lines(),
        Equality::Tokens => pair.tokens(),
        Equality::LineTokens => pair.by_gaps(|gap| {
            let starts_line = gap.newlines > 0 || start + gap.at == 0;
            (gap.newlines, gap.blanks > 0 && !starts_line)
        }),
        Equality::Unwrapped => pair.by_gaps(|gap| gap.newlines + gap.blanks),
        Equality::Tolerance(_) => pair.token_by_token(mode, false),
        Equality::Icpc(flags) => pair.token_by_token(mode, flags.space_change_sensitive),
    };
    Ok(found?.map(|at| Mismatch {
        answer: start + at.answer,
        output: start + at.output,
    }))
}

pub fn same_token(mode: Equality, expected: &[u8], got: &[u8]) -> bool {
    expected == got
        || match mode {
            Equality::Tolerance(tolerance) => numbers::within(expected, got, tolerance),
            Equality::Icpc(flags) => numbers::within_icpc(expected, got, flags)
                .unwrap_or_else(|| same_text(mode, expected, got)),
            _ => false,
        }
}

fn same_text(mode: Equality, expected: &[u8], got: &[u8]) -> bool {
    match mode {
        Equality::Icpc(flags) if !flags.case_sensitive => expected.eq_ignore_ascii_case(got),
        _ => expected == got,
    }
}

/// The white space between two tokens.
struct Gap {
    at: u64,
    newlines: u64,
    /// After the last newline.
    blanks: u64,
}

impl Gap {
    fn read(reader: &mut Reader) -> io::Result<Self> {
        let (at, mut newlines) = (reader.position(), 0);
        let mut line = at;
        while reader.skip_while(is_blank)? == Some(b'\n') {
            reader.consume(1);
            (newlines, line) = (newlines + 1, reader.position());
        }
        Ok(Self {
            at,
            newlines,
            blanks: reader.position() - line,
        })
    }
}

struct Pair {
    answer: Reader,
    output: Reader,
}

impl Pair {
    fn here(&self) -> Mismatch {
        Mismatch {
            answer: self.answer.position(),
            output: self.output.position(),
        }
    }

    /// Passes over what is equal, and gives the last byte of that.
    fn skip_common(&mut self) -> io::Result<Option<u8>> {
        let mut last = None;
        loop {
            let (answer, output) = (self.answer.fill_buf()?, self.output.fill_buf()?);
            let same = common_len(answer, output);
            if same == 0 {
                return Ok(last);
            }
            last = Some(answer[same - 1]);
            self.answer.consume(same);
            self.output.consume(same);
        }
    }

    /// The next byte on each side, after those that `skip` accepts.
    fn next(&mut self, skip: impl Fn(u8) -> bool + Copy) -> io::Result<(Option<u8>, Option<u8>)> {
        Ok((self.answer.skip_while(skip)?, self.output.skip_while(skip)?))
    }

    fn exact(&mut self) -> io::Result<Option<Mismatch>> {
        self.skip_common()?;
        Ok((self.next(|_| false)? != (None, None)).then(|| self.here()))
    }

    fn lines(&mut self) -> io::Result<Option<Mismatch>> {
        loop {
            self.skip_common()?;
            let at = self.here();
            match self.next(is_blank)? {
                (Some(b'\n'), Some(b'\n')) => {}
                (None, _) | (_, None) if self.next(is_space)? == (None, None) => return Ok(None),
                _ => return Ok(Some(at)),
            }
        }
    }

    fn tokens(&mut self) -> io::Result<Option<Mismatch>> {
        loop {
            let in_token = self.skip_common()?.is_some_and(|byte| !is_space(byte));
            let (at, (expected, got)) = (self.here(), self.next(|_| false)?);
            if in_token && !(expected.is_none_or(is_space) && got.is_none_or(is_space)) {
                return Ok(Some(at));
            }
            match self.next(is_space)? {
                (None, None) => return Ok(None),
                (expected, got) if expected != got => return Ok(Some(self.here())),
                _ => {}
            }
        }
    }

    /// The tokens must be equal, and each gap before one must have the same `shape`.
    fn by_gaps<S: PartialEq>(&mut self, shape: impl Fn(Gap) -> S) -> io::Result<Option<Mismatch>> {
        loop {
            let at = self.here();
            let alike = shape(Gap::read(&mut self.answer)?) == shape(Gap::read(&mut self.output)?);
            match self.next(|_| false)? {
                (None, None) => return Ok(None),
                (Some(_), Some(_)) if !alike => return Ok(Some(at)),
                (expected, got) if expected != got => return Ok(Some(self.here())),
                _ => {}
            }
            let (answer, output) = (self.answer.fill_buf()?, self.output.fill_buf()?);
            let common = answer[..common_len(answer, output)]
                .iter()
                .rposition(|&byte| !is_space(byte));
            let len = common.map_or(0, |last| last + 1);
            self.answer.consume(len);
            self.output.consume(len);
        }
    }

    fn token_by_token(
        &mut self,
        mode: Equality,
        exact_spaces: bool,
    ) -> io::Result<Option<Mismatch>> {
        let (mut expected, mut got) = (Vec::new(), Vec::new());
        let mut continued = false;
        loop {
            if exact_spaces && !continued {
                while let (Some(one), Some(other)) = self.next(|_| false)?
                    && one == other
                    && is_space(one)
                {
                    self.answer.consume(1);
                    self.output.consume(1);
                }
                if matches!(self.next(|_| false)?, (Some(byte), _) | (_, Some(byte)) if is_space(byte))
                {
                    return Ok(Some(self.here()));
                }
            }
            if !continued && self.next(is_space)? == (None, None) {
                return Ok(None);
            }
            let at = self.here();
            read_piece(&mut self.answer, &mut expected)?;
            read_piece(&mut self.output, &mut got)?;
            let whole = !continued && expected.len().max(got.len()) < PIECE;
            if !(if whole {
                same_token(mode, &expected, &got)
            } else {
                same_text(mode, &expected, &got)
            }) {
                return Ok(Some(at));
            }
            continued = expected.len() == PIECE;
        }
    }
}

fn read_piece(reader: &mut Reader, piece: &mut Vec<u8>) -> io::Result<()> {
    piece.clear();
    loop {
        let chunk = reader.fill_buf()?;
        let chunk = &chunk[..chunk.len().min(PIECE - piece.len())];
        let end = chunk.iter().position(|&byte| is_space(byte));
        let len = end.unwrap_or(chunk.len());
        piece.extend_from_slice(&chunk[..len]);
        reader.consume(len);
        if end.is_some() || len == 0 {
            return Ok(());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::compare::Capture;
    use crate::config::IcpcFlags;

    /// Each mode as the manual words it.
    fn normal_form(mode: Equality, text: &str) -> String {
        let tokens = || text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        match mode {
            Equality::Exact => text.into(),
            Equality::Lines => text
                .split('\n')
                .map(str::trim_end)
                .collect::<Vec<_>>()
                .join("\n")
                .trim_end()
                .into(),
            Equality::Tokens | Equality::Tolerance(_) => tokens(),
            Equality::LineTokens => {
                let lines = text
                    .trim_end()
                    .split('\n')
                    .map(|line| normal_form(Equality::Tokens, line));
                lines.collect::<Vec<_>>().join("\n")
            }
            Equality::Unwrapped => {
                normal_form(Equality::Lines, text).replace(char::is_whitespace, " ")
            }
            Equality::Icpc(flags) if flags.space_change_sensitive => text.to_lowercase(),
            Equality::Icpc(_) => tokens().to_lowercase(),
        }
    }

    #[test]
    fn streaming_agrees_with_each_modes_definition_and_can_always_explain_itself() {
        let spaced = IcpcFlags {
            space_change_sensitive: true,
            ..IcpcFlags::default()
        };
        let modes = [
            Equality::Exact,
            Equality::Lines,
            Equality::Tokens,
            Equality::LineTokens,
            Equality::Unwrapped,
            Equality::Tolerance(0.1),
            Equality::Icpc(IcpcFlags::default()),
            Equality::Icpc(spaced),
        ];
        let part =
            || prop::sample::select(&["1", "a", "A", "가", " ", " ", "\n", "\n", "\r\n", "\t"][..]);
        let edits =
            prop::collection::vec((any::<Index>(), 0..2usize, prop::option::of(part())), 0..3);
        // Some texts cross the readers' chunks.
        let leads = prop_oneof![49 => Just(0), 1 => Just(1022)];
        let inputs = (
            prop::collection::vec(part(), 0..10),
            edits,
            leads,
            prop::sample::select(modes.to_vec()),
        );
        let passed = std::cell::Cell::new(0);
        proptest!(crate::testing::seeded(12_000), |((mut text, edits, lead, mode) in inputs, known: Index)| {
            let lead = "x y\n".repeat(lead);
            let answer = lead.clone() + &text.concat();
            for (at, removed, added) in edits {
                let at = at.index(text.len() + 1);
                text.splice(at..(at + removed).min(text.len()), added);
            }
            let printed = lead + &text.concat();
            let mut capture = Capture::new(answer.as_str().into());
            capture.write_all(printed.as_bytes()).unwrap();
            let mut output = capture.finish().unwrap();
            assert_eq!(output.blob.read(0..9999).unwrap(), printed.as_bytes());
            output.agreed = known.index(output.agreed as usize + 1) as u64;
            let result = crate::compare::verdict::whole(mode, &answer.as_str().into(), &output).unwrap();
            let right = normal_form(mode, &answer) == normal_form(mode, &printed);
            assert_eq!(!result.verdict.is_bad(), right, "{mode:?} {answer:?} {printed:?}");
            let rows = result.detail.and_then(|detail| detail.diff).unwrap_or_default().rows;
            assert_eq!(
                rows.iter().all(|row| row.side == crate::model::Side::Both),
                right,
                "{mode:?} {answer:?} {printed:?}"
            );
            passed.set(passed.get() + usize::from(right));
        });
        let passed = passed.get();
        assert!((3000..10_000).contains(&passed), "{passed}");
    }
}
