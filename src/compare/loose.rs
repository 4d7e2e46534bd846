//! The modes that look for the answer in an output, among prompts and other words.

use std::io;
use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;

use super::numbers::within;
use crate::text::{Blob, brief, count};

/// With each letter in lower case, unless that would move the bytes after it.
pub fn lower_case(blob: &Blob) -> io::Result<Blob> {
    let mut folded = Vec::new();
    for chunk in blob.read(0..u64::MAX)?.utf8_chunks() {
        for letter in chunk.valid().chars() {
            let lower = letter
                .to_lowercase()
                .next()
                .filter(|lower| lower.len_utf8() == letter.len_utf8());
            folded.extend(lower.unwrap_or(letter).encode_utf8(&mut [0; 4]).bytes());
        }
        folded.extend(chunk.invalid());
    }
    Ok(folded.into())
}

/// Which line of the answer is not there. With `whole_words`, `5` is not found in `15`.
pub fn missing_line(answer: &[u8], output: &[u8], whole_words: bool) -> Option<String> {
    let mut start = 0;
    for (line, number) in answer
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii)
        .zip(1..)
    {
        let stands_alone = |&at: &usize| {
            let around = [output[..at].last(), output.get(at + line.len())];
            !whole_words
                || !around
                    .iter()
                    .flatten()
                    .any(|byte| byte.is_ascii_alphanumeric() || **byte == b'-')
        };
        if line.is_empty() {
            continue;
        }
        let Some(at) = memmem::find_iter(&output[start..], line)
            .map(|at| start + at)
            .find(stands_alone)
        else {
            let place = if memmem::find(output, line).is_some() {
                " after the lines before it"
            } else {
                ""
            };
            return Some(format!(
                "line {number} of the answer is not in the output{place}: {}",
                brief(line, 80)
            ));
        };
        start = at + line.len();
    }
    None
}

/// Digits that end a word, as in `num1`, are no number, and nor is a dash after one a sign.
pub fn numbers(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?-u)[A-Za-z_]\w*|(?:-|\xE2\x88\x92)?(?:\d+(?:\.\d+)?|\B\.\d+)(?:[eE][-+]?\d+)?",
        )
        .expect("a valid pattern")
    });
    TOKEN
        .find_iter(text)
        .filter_map(|found| match found.as_bytes() {
            [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] => None,
            [b'-', digits @ ..]
                if text[..found.start()]
                    .last()
                    .is_some_and(u8::is_ascii_alphanumeric) =>
            {
                Some(digits)
            }
            number => Some(number),
        })
}

pub fn wrong_number(answer: &[u8], output: &[u8], tolerance: f64) -> Option<String> {
    let (mut got, mut seen) = (numbers(output), 0);
    for expected in numbers(answer) {
        seen += 1;
        let wanted = || format!("number {seen}: expected {}", brief(expected, 32));
        match got.next() {
            Some(got) if got == expected || within(expected, got, tolerance) => {}
            Some(got) => return Some(format!("{}, got {}", wanted(), brief(got, 32))),
            None => return Some(format!("{}, but the output has no more", wanted())),
        }
    }
    Some(format!(
        "the answer has {}, but the output goes on with {}",
        count(seen, "number"),
        brief(got.next()?, 32)
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbers_are_told_from_words_and_ranges() {
        let found: Vec<_> = numbers(b"num1=-2.50, 3-4 5cm x-6 (.5) 1e3. v1.2 end.7")
            .map(<[u8]>::to_vec)
            .collect();
        assert_eq!(
            String::from_utf8(found.join(&b' ')).unwrap(),
            "-2.50 3 4 5 6 .5 1e3 2 7"
        );
        assert!(wrong_number(b"5", "−5".as_bytes(), 0.0).is_some());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn prompts_change_nothing_and_a_lost_or_changed_value_is_seen(
            values in prop::collection::vec((-999i32..999, "[A-Za-z ]{0,8}[:?] ?"), 1..8),
        ) {
            let answer: String = values.iter().map(|(value, _)| format!("{value}\n")).collect();
            let output: String = values.iter().map(|(value, prompt)| format!("{prompt}{value}\n")).collect();
            let (answer, output) = (answer.as_bytes(), output.as_bytes());
            prop_assert_eq!(missing_line(answer, output, true).or(wrong_number(answer, output, 0.0)), None);
            let longer = [answer, b"1000"].concat();
            prop_assert!(missing_line(&longer, output, false).is_some() && wrong_number(&longer, output, 0.0).is_some());
            prop_assert!(wrong_number(answer, &[output, b"1"].concat(), 0.0).is_some());
        }
    }
}
