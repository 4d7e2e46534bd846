//! The small edits that may put a slip right.

use std::collections::HashSet;
use std::ops::Range;

use crate::text::tokens::{self, Comments, Kind, Token, partner};

/// A token, and what it may have been meant for. The likeliest slips have the lowest rank.
#[rustfmt::skip]
const MIXED_UP: &[(u8, &str, &str)] = &[
    (0, "<", "<="), (0, ">", ">="), (2, "<", ">"), (2, "<=", ">="), (1, "==", ">="), (2, "==", "<="), (2, "==", "!="),
    (1, "+", "-"), (2, "+=", "-="), (2, "+=", "="), (3, "++", "--"), (3, "+", "*"), (3, "/", "%"),
    (1, "&&", "||"), (1, "and", "or"), (1, "min", "max"), (2, "break", "continue"), (2, "true", "false"), (2, "True", "False"),
];
/// Names that stand for two of a kind. One is tried for the other only where the code has both.
#[rustfmt::skip]
const TWINS: &[(&str, &str)] = &[
    ("i", "j"), ("j", "k"), ("n", "m"), ("N", "M"), ("r", "c"), ("R", "C"), ("x", "y"), ("h", "w"), ("H", "W"), ("l", "r"),
    ("nx", "ny"), ("nr", "nc"), ("dx", "dy"), ("dr", "dc"), ("row", "col"), ("row", "column"), ("rows", "cols"), ("rows", "columns"),
];

/// New text for a few bytes of a source.
#[derive(Debug, PartialEq)]
pub struct Edit {
    pub rank: u8,
    /// Within one line.
    pub bytes: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn apply(&self, code: &str) -> String {
        [
            &code[..self.bytes.start],
            &self.text,
            &code[self.bytes.end..],
        ]
        .concat()
    }
}

/// The edits that are worth trying in `code`, the likeliest first.
pub fn of(code: &str, comments: Comments) -> Vec<Edit> {
    let tokens = tokens::of(code, comments);
    let names: HashSet<_> = tokens.iter().map(|token| token.text).collect();
    let mut pairs = MIXED_UP.to_vec();
    for &(one, other) in TWINS {
        if names.contains(one) && names.contains(other) {
            pairs.push((3, one, other));
        }
    }
    let mut edits = Vec::new();
    let mut nth = 0;
    while let Some(token) = tokens.get(nth) {
        if let Some(end) = fixed_until(code, &tokens, nth, comments) {
            nth = end + 1;
            continue;
        }
        let mut offer = |rank, bytes: Range<usize>, text: String| {
            if code[bytes.clone()] != text && !code[bytes.clone()].contains('\n') {
                edits.push(Edit { rank, bytes, text });
            }
        };
        for &(rank, one, other) in &pairs {
            // Plain assignments are many, and seldom at fault.
            let rank = if token.text == "=" { 4 } else { rank };
            if token.text == one {
                offer(rank, span(token), other.into());
            } else if token.text == other {
                offer(rank, span(token), one.into());
            }
        }
        of_number(&tokens, nth, &mut offer);
        of_brackets(code, &tokens, nth, &mut offer);
        nth += 1;
    }
    edits.sort_by_key(|edit| edit.rank);
    edits
}

type Offer<'a> = &'a mut dyn FnMut(u8, Range<usize>, String);

fn span(token: &Token) -> Range<usize> {
    token.at..token.at + token.text.len()
}

/// The last token of an `#include`, or of a template's arguments, that starts at `nth`.
fn fixed_until(code: &str, tokens: &[Token], nth: usize, comments: Comments) -> Option<usize> {
    let rest = &tokens[nth..];
    match rest {
        [first, second, ..] if (first.text, second.text) == ("#", "include") => {
            let end = code[first.at..]
                .find('\n')
                .map_or(code.len(), |at| first.at + at);
            Some(nth + rest.iter().take_while(|token| token.at < end).count() - 1)
        }
        [first, ..] if first.text == "<" && comments == Comments::Slashes => {
            let is_type = |token: &&Token| {
                token.kind != Kind::Sign
                    || ["<", ">", ">>", ",", "::", "[", "]"].contains(&token.text)
            };
            let mut depth = 0;
            let closes = |token: &Token| {
                depth +=
                    token.text.matches('<').count() as i32 - token.text.matches('>').count() as i32;
                depth <= 0
            };
            Some(nth + rest.iter().take(40).take_while(is_type).position(closes)?)
        }
        _ => None,
    }
}

fn ends_a_value(token: &Token) -> bool {
    token.kind != Kind::Sign && !["return", "else", "in", "and", "or"].contains(&token.text)
        || [")", "]"].contains(&token.text)
}

fn of_number(tokens: &[Token], nth: usize, offer: Offer) {
    let Ok(value) = tokens[nth].text.parse::<u32>().map(i64::from) else {
        return;
    };
    let own = span(&tokens[nth]);
    offer(1, own.clone(), (value + 1).to_string());
    match &tokens[..nth] {
        [.., before, sign] if ["+", "-"].contains(&sign.text) && ends_a_value(before) => {
            match value {
                0 => {}
                1 => offer(0, span(before).end..own.end, String::new()),
                _ => offer(1, own, (value - 1).to_string()),
            }
        }
        [.., sign] if sign.text == "-" => {
            offer(1, sign.at..own.end, value.to_string());
            offer(1, sign.at..own.end, (1 - value).to_string());
        }
        _ => {
            offer(
                if value == 0 { 2 } else { 1 },
                own.clone(),
                (value - 1).to_string(),
            );
            match value {
                1 => offer(2, own, "-1".into()),
                // An array that is a little too short.
                10.. => offer(2, own, (value * 10).to_string()),
                _ => {}
            }
        }
    }
}

/// The bracket that closes the one at `open`, unless it is far away.
fn near_partner(tokens: &[Token], open: usize) -> Option<usize> {
    partner(&tokens[..tokens.len().min(open + 60)], open)
}

/// Moves a bound or an index by one, and swaps two indices or two arguments.
fn of_brackets(code: &str, tokens: &[Token], nth: usize, offer: Offer) {
    let opening = tokens[nth].text;
    if opening != "(" && opening != "[" {
        return;
    }
    let Some(close) = near_partner(tokens, nth) else {
        return;
    };
    let inside = |open: usize, close: usize| span(&tokens[open]).end..tokens[close].at;
    let before = nth.checked_sub(1).map(|nth| &tokens[nth]);
    let is_index = opening == "[" && before.is_some_and(ends_a_value);
    let is_range = before.is_some_and(|before| before.text == "range");
    let parts = tokens[nth + 1..close].split(|token| token.text == ",");
    for last in parts.filter_map(<[_]>::last) {
        if (is_index || is_range) && last.kind != Kind::Number && ends_a_value(last) {
            let rank = if is_range { 0 } else { 3 };
            let end = span(last).end;
            offer(rank, end..end, " + 1".into());
            offer(rank, end..end, " - 1".into());
        }
    }
    let (one, other) = match &tokens[nth + 1..] {
        [one, comma, other, ..] if comma.text == "," && close == nth + 4 => {
            (span(one), span(other))
        }
        _ if is_index && tokens.get(close + 1).is_some_and(|next| next.text == "[") => {
            let Some(end) = near_partner(tokens, close + 1) else {
                return;
            };
            (inside(nth, close), inside(close + 1, end))
        }
        _ => return,
    };
    let swapped = [
        &code[other.clone()],
        &code[one.end..other.start],
        &code[one.clone()],
    ]
    .concat();
    offer(if is_index { 1 } else { 2 }, one.start..other.end, swapped);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn results(code: &str, comments: Comments) -> Vec<String> {
        of(code, comments)
            .iter()
            .map(|edit| edit.apply(code))
            .collect()
    }

    #[test]
    fn each_kind_of_slip_has_its_edit() {
        for (slip, meant) in [
            ("if a < b:", "if a <= b:"),
            ("range(1, n)", "range(1, n + 1)"),
            ("range(n + 1)", "range(n)"),
            ("range(len(a))", "range(len(a) - 1)"),
            ("x - y", "x + y"),
            ("[0, 1, 0, 1]", "[0, 1, 0, -1]"),
            ("best = -1", "best = 0"),
            ("a[j][i + 1]", "a[i + 1][j]"),
            ("f(c, r)", "f(r, c)"),
            ("n, m; c < n", "n, m; c < m"),
        ] {
            assert!(
                results(slip, Comments::Hash).contains(&meant.into()),
                "{meant}"
            );
        }
    }

    #[test]
    fn includes_templates_comments_and_strings_are_left_alone() {
        let code = "#include <bits/stdc++.h>\nmap<int, vector<int>> a; // 1 < 2\nputs(\"1 < 2\");";
        assert_eq!(results(code, Comments::Slashes), [""; 0]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn an_edit_changes_just_one_line(code in r"(range|#include|[ij가01<>(),+\[\] \n-]){0,24}") {
            for edited in results(&code, Comments::Slashes) {
                prop_assert_eq!(edited.split('\n').count(), code.split('\n').count());
                prop_assert_eq!(edited.split('\n').zip(code.split('\n')).filter(|(new, old)| new != old).count(), 1);
            }
        }
    }
}
