//! Reads integers, and says exactly where an input leaves the rules.

use std::fmt;
use std::ops::RangeInclusive;

use crate::text::{brief, is_space};

/// No valid input comes near this size, so no more than this need be read.
pub const MAX_INPUT: u64 = 1 << 20;

#[derive(Debug, PartialEq)]
pub struct InputError {
    line: usize,
    problem: String,
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.problem)
    }
}

impl std::error::Error for InputError {}

pub struct Scanner<'a> {
    input: &'a [u8],
    /// Just past the last token read.
    at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self { input, at: 0 }
    }

    #[inline]
    fn token(&mut self) -> Option<&'a [u8]> {
        let start = self.at
            + self.input[self.at..]
                .iter()
                .position(|&byte| !is_space(byte))?;
        let rest = &self.input[start..];
        self.at = start
            + rest
                .iter()
                .position(|&byte| is_space(byte))
                .unwrap_or(rest.len());
        Some(&self.input[start..self.at])
    }

    #[inline(always)]
    pub fn int(&mut self, what: &str, range: RangeInclusive<usize>) -> Result<usize, InputError> {
        // Nearly every value is one or two digits between single spaces, and needs no loop.
        if let Some(&[b' ' | b'\n', first @ b'0'..=b'9', second, third]) =
            self.input[self.at..].first_chunk()
        {
            let (first, long) = (usize::from(first - b'0'), second.is_ascii_digit());
            let (value, next) = if long {
                (first * 10 + usize::from(second - b'0'), third)
            } else {
                (first, second)
            };
            if is_space(next) && range.contains(&value) {
                self.at += 2 + usize::from(long);
                return Ok(value);
            }
        }
        self.any_int(what, range)
    }

    fn any_int(&mut self, what: &str, range: RangeInclusive<usize>) -> Result<usize, InputError> {
        let token = self.token();
        let value = token.and_then(|digits| {
            digits.iter().try_fold(0usize, |value, &digit| {
                (digit.is_ascii_digit() && value < 1 << 20)
                    .then(|| value * 10 + usize::from(digit - b'0'))
            })
        });
        value
            .filter(|value| range.contains(value))
            .ok_or_else(|| self.unfit(token, what, &range))
    }

    #[cold]
    fn unfit(&self, token: Option<&[u8]>, what: &str, range: &RangeInclusive<usize>) -> InputError {
        let wanted = format!("an integer from {} to {}", range.start(), range.end());
        self.error(match token {
            Some(token) => format!("{what} is {}, but must be {wanted}", brief(token, 24)),
            None => format!("the input ends where {what} should follow, {wanted}"),
        })
    }

    /// An error at the last token read.
    pub fn error(&self, problem: String) -> InputError {
        InputError {
            line: memchr::memchr_iter(b'\n', &self.input[..self.at]).count() + 1,
            problem,
        }
    }

    pub fn finish(mut self) -> Result<(), InputError> {
        match self.token() {
            Some(token) => Err(self.error(format!(
                "{} is left over after the last value; remove it or correct the count on line 1",
                brief(token, 24)
            ))),
            None if self.input.len() as u64 >= MAX_INPUT => {
                Err(self.error("the input is 1 MiB or more; remove the padding".into()))
            }
            None => Ok(()),
        }
    }
}
