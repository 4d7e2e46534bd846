//! The loops in a source that is written with braces, and whether each plainly ends.

use std::ops::RangeInclusive;

use crate::text::tokens::{self, Comments, Kind, Lines, Token, partner};

const MOST_LOOPS: usize = 1000;
const ASSIGNMENTS: &[&str] = &["=", "+=", "-=", "*=", "/=", "++", "--"];
/// How the names of methods that lengthen a container begin.
const GROWING: &[&str] = &["push", "add", "emplace", "insert"];
/// A counter of such a type may wrap round before it gets to its bound.
const WRAPPING: &[&str] = &["unsigned", "size_t", "auto", "char", "short", "byte"];

/// One loop in a source.
#[derive(Debug, PartialEq)]
pub struct Loop {
    pub lines: RangeInclusive<u32>,
    /// Its heading fixes how often it runs.
    pub is_counted: bool,
}

/// How a language writes what follows `for` or `while`.
#[derive(Clone, Copy, PartialEq)]
pub enum Headings {
    /// `while (a < b) {`
    InParentheses,
    /// `while a < b {`
    Bare,
}

pub fn by_brackets(code: &str, headings: Headings) -> Vec<Loop> {
    let tokens = tokens::of(code, Comments::Slashes);
    let lines = Lines::of(code);
    (0..tokens.len())
        .filter_map(|nth| loop_at(&tokens, nth, &lines, headings))
        .take(MOST_LOOPS)
        .collect()
}

/// The loop whose keyword is token `nth`, if that is a loop's keyword.
fn loop_at(tokens: &[Token], nth: usize, lines: &Lines, headings: Headings) -> Option<Loop> {
    let keyword = tokens[nth].text;
    let is_bare = headings == Headings::Bare;
    let body = match keyword {
        "for" if is_bare && follows_trait(tokens, nth, lines) => return None,
        "for" | "while" | "loop" if is_bare => next(tokens, nth + 1, "{")?,
        "for" | "while" if tokens.get(nth + 1)?.text == "(" => partner(tokens, nth + 1)? + 1,
        "do" if !is_bare => nth + 1,
        _ => return None,
    };
    let mut end = end_of_statement(tokens, body)?;
    if keyword == "do" {
        end = next(tokens, end + 1, ";").unwrap_or(end);
    }
    let heading = match headings {
        Headings::Bare => &tokens[nth + 1..body],
        Headings::InParentheses => tokens.get(nth + 2..body - 1).unwrap_or_default(),
    };
    Some(Loop {
        lines: lines.number(tokens[nth].at)..=lines.number(tokens[end].at),
        is_counted: is_counted(keyword, heading, &tokens[body..=end]),
    })
}

/// Whether token `nth` is the `for` of `impl Trait for Type`.
fn follows_trait(tokens: &[Token], nth: usize, lines: &Lines) -> bool {
    let Some(before) = tokens[..nth].last() else {
        return false;
    };
    let ends_a_type = before.kind == Kind::Word || before.text == ">";
    ends_a_type && lines.number(before.at) == lines.number(tokens[nth].at)
}

/// The next `wanted` that lies in no brackets.
fn next(tokens: &[Token], mut at: usize, wanted: &str) -> Option<usize> {
    while tokens.get(at)?.text != wanted {
        at = partner(tokens, at)? + 1;
    }
    Some(at)
}

fn end_of_statement(tokens: &[Token], mut at: usize) -> Option<usize> {
    loop {
        let end = partner(tokens, at)?;
        let goes_on = tokens.get(end + 1).is_some_and(|next| next.text == "else");
        if [";", "{"].contains(&tokens[at].text) && !goes_on {
            return Some(end);
        }
        at = end + 1;
    }
}

/// Whether `body` assigns to the variable `name`, or adds to the container of that name.
fn changes(body: &[Token], name: &str) -> bool {
    body.windows(3).any(
        |three| match [three[0].text, three[1].text, three[2].text] {
            ["++" | "--", own, _] if own == name => true,
            [own, ".", method] => {
                own == name && GROWING.iter().any(|start| method.starts_with(start))
            }
            [own, sign, _] => own == name && ASSIGNMENTS.contains(&sign),
        },
    )
}

fn is_counted(keyword: &str, heading: &[Token], body: &[Token]) -> bool {
    let words: Vec<_> = heading.iter().map(|token| token.text).collect();
    let parts: Vec<_> = words.split(|word| *word == ";").collect();
    match (keyword, &parts[..]) {
        ("while", [[count, "--"] | [count, "--", ">", "0"]]) => !changes(body, count),
        ("for", [over]) => {
            let is_for_each = over
                .iter()
                .any(|word| [":", "in", "of", "range"].contains(word));
            let is_open_range = over.last().is_some_and(|last| last.ends_with('.'));
            is_for_each && !is_open_range
        }
        ("for", [start, test @ [counter, sign, ..], step]) => {
            let rises = matches!(step, [own, "++"] | ["++", own] if own == counter);
            let falls = matches!(step, [own, "--"] | ["--", own] if own == counter);
            let nears_bound =
                rises && ["<", "<="].contains(sign) || falls && [">", ">="].contains(sign);
            let may_wrap = WRAPPING.iter().any(|kind| start.contains(kind));
            let is_steady = !test.iter().any(|word| changes(body, word));
            nears_bound && !may_wrap && is_steady && !test.contains(&"||")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::language::Support;
    use crate::language::python::Python;

    fn spans(loops: Vec<Loop>) -> Vec<(u32, u32, bool)> {
        loops
            .iter()
            .map(|one| (*one.lines.start(), *one.lines.end(), one.is_counted))
            .collect()
    }

    #[test]
    fn a_loop_is_counted_only_where_its_heading_fixes_its_end() {
        let c = "for (int i = 0; i < n; i++)\n if (a) b();\n else c();\nfor (i = 0; i < n; j++) {\n}\n\
                 for (i = 0; i < q.size(); ++i) q.push_back(1);\nfor (size_t i = n; i >= 0; i--);\nwhile (t--) {}";
        assert_eq!(
            spans(by_brackets(c, Headings::InParentheses)),
            [
                (1, 3, true),
                (4, 5, false),
                (6, 6, false),
                (7, 7, false),
                (8, 8, true)
            ]
        );
        let rust = "impl A for B {}\nfor i in 0..n {\n loop {}\n}\nfor i in 0.. {}";
        assert_eq!(
            spans(by_brackets(rust, Headings::Bare)),
            [(2, 4, true), (3, 3, false), (5, 5, false)]
        );
        let python = "for x in q:\n    q.append(x)\n\n    # why\nwhile(a):\n  for i in range(3): pass\nx = 1";
        assert_eq!(
            spans(Python.loops(python)),
            [(1, 2, false), (5, 6, false), (6, 6, true)]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_text_has_loops_that_lie_within_it(code in "(for|while|do|loop|else| in |[(){};:\n <i]|\\+\\+){0,30}") {
            let count = code.split('\n').count() as u32;
            for one in [by_brackets(&code, Headings::Bare), by_brackets(&code, Headings::InParentheses), Python.loops(&code)].iter().flatten() {
                prop_assert!(!one.lines.is_empty() && *one.lines.end() <= count);
            }
        }
    }
}
