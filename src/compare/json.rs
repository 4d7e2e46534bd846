//! Compares two JSON values. Numbers stay text, so that an integer of any length is exact.

use std::collections::BTreeMap;
use std::io;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::whole::same_token;
use crate::config::Equality;
use crate::text::{brief, count};

/// The deepest nesting that is looked into. Below it, values must be the same text.
const DEEPEST: usize = 64;

/// How `output` differs from `answer`, if it does.
pub fn difference(answer: &[u8], output: &[u8], tolerance: f64) -> io::Result<Option<String>> {
    let expected: &RawValue = serde_json::from_slice(answer).map_err(|error| {
        io::Error::other(format!(
            "its expected output is not one JSON value ({error}); write text in double quotation marks"
        ))
    })?;
    let Ok(got) = serde_json::from_slice::<&RawValue>(output) else {
        let got = match output.trim_ascii() {
            [] => "nothing".into(),
            text => brief(text, 60),
        };
        return Ok(Some(format!("expected {}, got {got}", shown(expected))));
    };
    Ok(
        within(expected, got, tolerance, DEEPEST).map(|(place, what)| match place.is_empty() {
            true => what,
            false => format!("at {place}: {what}"),
        }),
    )
}

fn shown(value: &RawValue) -> String {
    brief(value.get().replace('\n', " "), 60)
}

fn both<'a, T: Deserialize<'a>>(one: &'a RawValue, other: &'a RawValue) -> Option<(T, T)> {
    let parse = |value: &'a RawValue| serde_json::from_str(value.get()).ok();
    parse(one).zip(parse(other))
}

/// The place of the first difference, and what it is.
fn within(
    expected: &RawValue,
    got: &RawValue,
    tolerance: f64,
    room: usize,
) -> Option<(String, String)> {
    if expected.get() == got.get() {
        return None;
    }
    let whole = |note: String| {
        let what = format!("expected {}, got {}{note}", shown(expected), shown(got));
        Some((String::new(), what))
    };
    let inner = |place: String, expected, got| {
        let (rest, what) = within(expected, got, tolerance, room - 1)?;
        Some((place + &rest, what))
    };
    let same = if room == 0 {
        false
    } else if let Some((all, given)) = both::<Vec<&RawValue>>(expected, got) {
        if all.len() != given.len() {
            return whole(format!(
                "; {} in place of {}",
                count(given.len(), "item"),
                all.len()
            ));
        }
        let mut pairs = all.into_iter().zip(given).enumerate();
        return pairs.find_map(|(nth, (one, other))| inner(format!("[{nth}]"), one, other));
    } else if let Some((all, given)) = both::<BTreeMap<String, &RawValue>>(expected, got)
        && all.keys().eq(given.keys())
    {
        let place = |key| format!("[\"{}\"]", brief(key, 30));
        return all
            .iter()
            .find_map(|(key, one)| inner(place(key), one, given[key]));
    } else if let Some((one, other)) = both::<String>(expected, got) {
        one == other
    } else {
        let [one, other] = [expected, got].map(|value| value.get().as_bytes());
        same_token(Equality::Tolerance(tolerance), one, other)
    };
    if same { None } else { whole(String::new()) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn values_are_compared_and_not_their_spelling() {
        for (answer, output, wanted) in [
            ("[1, 2.0]", "[1,2]\n", None),
            (r#"{"a": "가", "b": 1}"#, r#"{"b":1,"a":"\uac00"}"#, None),
            (
                "[[1], [2]]",
                "[[1],[3]]",
                Some("at [1][0]: expected 2, got 3"),
            ),
            ("\"1\"", "1", Some("expected \"1\", got 1")),
            ("true", "1", Some("expected true, got 1")),
            (
                "[1]",
                "[]",
                Some("expected [1], got []; 0 items in place of 1"),
            ),
            ("1", "", Some("expected 1, got nothing")),
            (
                "100000000000000000001",
                "100000000000000000000",
                Some("expected 100000000000000000001, got 100000000000000000000"),
            ),
        ] {
            let found = difference(answer.as_bytes(), output.as_bytes(), 0.0).unwrap();
            assert_eq!(found.as_deref(), wanted);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn it_agrees_with_equality(values in any::<[Vec<Vec<bool>>; 2]>(), twins: bool) {
            let (one, other) = (&values[0], &values[usize::from(!twins)]);
            let texts = (serde_json::to_vec_pretty(one)?, serde_json::to_vec(other)?);
            prop_assert_eq!(difference(&texts.0, &texts.1, 0.0)?.is_none(), one == other);
        }
    }
}
