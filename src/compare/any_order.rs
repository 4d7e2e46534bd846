//! Compares two collections whose order does not count. Only the outermost order is free.

use serde_json::Value;
use serde_json::value::RawValue;

use super::json;
use super::whole::same_token;
use crate::config::Equality;
use crate::text::{brief, count, is_space};

pub fn words(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| is_space(byte))
        .filter(|word| !word.is_empty())
        .collect()
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii_end).collect()
}

fn list_items(text: &[u8]) -> Option<Vec<&[u8]>> {
    let items: Vec<&RawValue> = serde_json::from_slice(text).ok()?;
    Some(items.iter().map(|item| item.get().as_bytes()).collect())
}

/// The same for two spellings of one item, and near for near numbers, so that sorting pairs them.
#[derive(PartialEq, PartialOrd)]
enum SortKey {
    Number(f64),
    Text(Vec<u8>),
    List(Vec<SortKey>),
}

fn key_of_json(value: &Value) -> SortKey {
    match value {
        Value::Number(number) => SortKey::Number(number.as_f64().unwrap_or_default()),
        Value::Array(items) => SortKey::List(items.iter().map(key_of_json).collect()),
        other => SortKey::Text(other.to_string().into()),
    }
}

fn key_of_word(word: &[u8]) -> SortKey {
    let number = str::from_utf8(word)
        .ok()
        .and_then(|word| word.parse::<f64>().ok());
    number
        .filter(|number| number.is_finite())
        .map_or(SortKey::Text(word.into()), SortKey::Number)
}

fn sorted(items: Vec<&[u8]>, key: impl Fn(&[u8]) -> SortKey) -> Vec<&[u8]> {
    let mut keyed: Vec<_> = items.into_iter().map(|item| (key(item), item)).collect();
    // No key holds a NaN.
    keyed.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    keyed.into_iter().map(|(_, item)| item).collect()
}

/// How `output` differs from `answer`, if it does.
pub fn difference(answer: &[u8], output: &[u8], tolerance: f64) -> Option<String> {
    let same_json =
        |one: &[u8], other: &[u8]| matches!(json::difference(one, other, tolerance), Ok(None));
    if let Some(expected) = list_items(answer) {
        let Some(got) = list_items(output) else {
            return Some(format!(
                "expected a list, got {}",
                brief(output.trim_ascii(), 60)
            ));
        };
        let key = |item: &[u8]| key_of_json(&serde_json::from_slice(item).unwrap_or_default());
        return unpaired("item", &sorted(expected, key), &sorted(got, key), same_json);
    }
    // The words of a JSON string have their order.
    if answer.trim_ascii().starts_with(b"\"") && same_json(answer, answer) {
        return unpaired(
            "value",
            &[answer.trim_ascii()],
            &[output.trim_ascii()],
            same_json,
        );
    }
    let (noun, [expected, got]) = match lines(answer).len() {
        1 => ("word", [answer, output].map(words)),
        _ => ("line", [answer, output].map(lines)),
    };
    let key = |item: &[u8]| SortKey::List(words(item).into_iter().map(key_of_word).collect());
    let is_close =
        |(one, other): (&[u8], &[u8])| same_token(Equality::Tolerance(tolerance), one, other);
    let same_text = |one: &[u8], other: &[u8]| {
        let are_close = || {
            words(one).len() == words(other).len()
                && words(one).into_iter().zip(words(other)).all(is_close)
        };
        one == other || tolerance > 0.0 && are_close()
    };
    unpaired(noun, &sorted(expected, key), &sorted(got, key), same_text)
}

fn unpaired(
    noun: &str,
    expected: &[&[u8]],
    got: &[&[u8]],
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<String> {
    if expected.len() != got.len() {
        return Some(format!(
            "expected {} in any order, got {}",
            count(expected.len(), noun),
            got.len()
        ));
    }
    let (one, other) = expected
        .iter()
        .zip(got)
        .find(|(one, other)| !same(one, other))?;
    let [one, other] = [one, other].map(|item| brief(item, 60));
    Some(format!(
        "with the {noun}s sorted: expected {one}, got {other}"
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::difference;

    #[test]
    fn only_the_outermost_order_is_free() {
        for (answer, output, tolerance, passes) in [
            ("[[1,2],[3]]", "[[3], [1, 2]]", 0.0, true),
            ("[[1,2],[3]]", "[[3], [2, 1]]", 0.0, false),
            ("[1,1,2]", "[1,2,2]", 0.0, false),
            ("[10.0, 9]", "[9.0, 10]", 0.0, true),
            ("[\"1\"]", "[1]", 0.0, false),
            ("\"a b c d\"", "\"a c b d\"", 0.0, false),
            ("1 2\n3 4\n", "3 4 \n1 2", 0.0, true),
            ("1 2\n3 4\n", "2 1\n3 4\n", 0.0, false),
            ("1 2 3\n", "3\n1 2\n", 0.0, true),
            ("1 2\n", "1 2 2\n", 0.0, false),
            ("1.0 2\n", "2 1\n", 0.0, false),
            ("9.9999 10.5\n", "10.5 10.0\n", 1e-3, true),
            ("", "0", 0.0, false),
        ] {
            let found = difference(answer.as_bytes(), output.as_bytes(), tolerance);
            assert_eq!(found.is_none(), passes, "{answer} {output} {found:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn it_agrees_with_sorting(mut one in prop::collection::vec(0..3u8, 0..4), mut other in prop::collection::vec(0..3u8, 0..4)) {
            let texts = [serde_json::to_vec(&one)?, serde_json::to_vec(&other)?];
            one.sort();
            other.sort();
            prop_assert_eq!(difference(&texts[0], &texts[1], 0.0).is_none(), one == other);
        }
    }
}
