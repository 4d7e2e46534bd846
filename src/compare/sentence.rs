//! The first difference, in one sentence.

use std::io;

use super::whole::{Mismatch, is_blank, is_by_lines};
use crate::config::Equality;
use crate::text::{Blob, brief, is_space, spell_out};

const SHOWN: usize = 32;

/// What stands on one side at the difference.
enum Sight {
    Token(String),
    Space(String),
    LineEnd,
    EmptyLine,
    /// Nothing that counts is left.
    End,
}

pub fn describe(
    mode: Equality,
    answer: &Blob,
    output: &Blob,
    mut at: Mismatch,
) -> io::Result<String> {
    let into_token = into_token(answer, output, at)?;
    // Where one side has ended, what matters is the other's next token, however far on.
    let next_token = |blob: &Blob, at: u64| blob.find(at, |byte| !is_space(byte));
    if is_by_lines(mode) && into_token == 0 {
        match (
            next_token(answer, at.answer)?,
            next_token(output, at.output)?,
        ) {
            (Some(next), None) => at.answer = next,
            (None, Some(next)) => at.output = next,
            _ => {}
        }
    }
    let (expected, got) = (
        look(mode, answer, at.answer, into_token)?,
        look(mode, output, at.output, into_token)?,
    );
    let place = match got {
        Sight::End => place(answer, at.answer - into_token, &expected, None)?,
        _ => place(
            output,
            at.output - into_token,
            &got,
            Some((answer, at.answer)),
        )?,
    };
    Ok(match (expected, got) {
        (expected, Sight::End) if output.find(0, |byte| !is_space(byte))?.is_none() => {
            format!("the output is empty; expected {}", expected.words())
        }
        (expected, Sight::End) => format!(
            "{place}: expected {}, but the output ends",
            expected.words()
        ),
        (Sight::End, got) => format!(
            "{place}: the answer ends, but the output goes on with {}",
            got.words()
        ),
        (expected, got) => format!(
            "{place}: expected {}, got {}",
            expected.words(),
            got.words()
        ),
    })
}

/// How far into a token the difference lies. It then counts as one of the whole token.
pub fn into_token(answer: &Blob, output: &Blob, at: Mismatch) -> io::Result<u64> {
    let continues = |blob: &Blob, at: u64| {
        io::Result::Ok(
            blob.read(at..at + 1)?
                .first()
                .is_some_and(|&byte| !is_space(byte)),
        )
    };
    if !continues(answer, at.answer)? && !continues(output, at.output)? {
        return Ok(0);
    }
    Ok((at.answer - answer.after_last(at.answer, is_space)?)
        .min(at.output - output.after_last(at.output, is_space)?))
}

impl Sight {
    fn words(self) -> String {
        match self {
            Self::Token(text) => text,
            Self::Space(text) => format!("\"{text}\""),
            Self::LineEnd => "the end of the line".into(),
            Self::EmptyLine => "an empty line".into(),
            Self::End => "nothing".into(),
        }
    }
}

fn look(mode: Equality, blob: &Blob, at: u64, into_token: u64) -> io::Result<Sight> {
    // Of a long token, the part that differs is shown.
    let back = if into_token > SHOWN as u64 - 8 {
        8
    } else {
        into_token
    };
    let bytes = blob.read(at - back..at + 4 * SHOWN as u64)?;
    let Some(&first) = bytes.first() else {
        return Ok(Sight::End);
    };
    let run = bytes
        .chunk_by(|&a, &b| is_space(a) == is_space(b))
        .next()
        .unwrap_or_default();
    if !is_space(first) {
        let cut = if back < into_token { "…" } else { "" };
        let run = if cut.is_empty() {
            run
        } else {
            super::words::from_letter_start(run)
        };
        return Ok(Sight::Token(format!("{cut}{}", brief(run, SHOWN))));
    }
    if is_by_lines(mode) {
        if blob.find(at, |byte| !is_space(byte))?.is_none() {
            return Ok(Sight::End);
        }
        if bytes.iter().find(|&&byte| !is_blank(byte)) == Some(&b'\n') {
            return Ok(if line_start(blob, at)? == at {
                Sight::EmptyLine
            } else {
                Sight::LineEnd
            });
        }
    }
    let mut text = brief(spell_out(run), 12);
    // Alone, a space that starts a line would hide that the word after it may be right.
    if line_start(blob, at)? == at && !run.contains(&b'\n') {
        let word = bytes[run.len()..].split(|&byte| is_space(byte)).next();
        text += &brief(word.unwrap_or_default(), SHOWN);
    }
    Ok(Sight::Space(text))
}

pub fn line_start(blob: &Blob, at: u64) -> io::Result<u64> {
    blob.after_last(at, |byte| byte == b'\n')
}

pub fn line_number(blob: &Blob, at: u64) -> io::Result<u64> {
    Ok(blob.slice(0..at).count(b'\n')? + 1)
}

/// The token is named only where the line, on either side, has several.
fn place(blob: &Blob, at: u64, sight: &Sight, other: Option<(&Blob, u64)>) -> io::Result<String> {
    let line = line_number(blob, at)?;
    let (mut before, mut spaced) = (0u64, true);
    blob.slice(line_start(blob, at)?..at).chunks(|chunk| {
        for &byte in chunk {
            before += u64::from(spaced && !is_space(byte));
            spaced = is_space(byte);
        }
        Ok(())
    })?;
    let has_more = |(blob, at): (&Blob, u64)| {
        let ahead = blob.read(at..at + 4096).unwrap_or_default();
        ahead
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default()
            .trim_ascii_end()
            .iter()
            .any(|&byte| is_space(byte))
    };
    Ok(match sight {
        Sight::Space(_) if before == 0 => format!("line {line}"),
        Sight::Space(_) => format!("line {line}, after token {before}"),
        _ if before == 0 && !has_more((blob, at)) && !other.is_some_and(has_more) => {
            format!("line {line}")
        }
        _ => format!("line {line}, token {}", before + 1),
    })
}
