//! The loops in a source file, and whether each plainly ends.

use std::ops::RangeInclusive;

use super::code::File;
use crate::text::tokens::{self, Comments, Kind, Lines, Token, partner};

#[derive(Debug, PartialEq)]
pub struct Loop {
    pub lines: RangeInclusive<u32>,
    /// Its heading fixes how often it runs.
    pub is_counted: bool,
}

pub fn of(file: &File) -> Vec<Loop> {
    match crate::language::of(&file.language).comments() {
        Comments::Hash => by_indentation(&file.text),
        Comments::Slashes => by_brackets(
            &file.text,
            ["rust", "go"].contains(&file.language.name.as_str()),
        ),
    }
}

fn by_indentation(code: &str) -> Vec<Loop> {
    let lines = (1..)
        .zip(code.lines())
        .map(|(number, line)| (number, line.len() - line.trim_start().len(), line.trim()));
    let lines: Vec<_> = lines
        .filter(|(.., text)| !text.is_empty() && !text.starts_with('#'))
        .collect();
    let read = |(nth, &(first, depth, heading)): (usize, &(u32, usize, &str))| {
        let keyword = heading
            .split([' ', '('])
            .next()
            .filter(|word| ["for", "while"].contains(word))?;
        let body: Vec<_> = lines[nth + 1..]
            .iter()
            .take_while(|(_, own, _)| *own > depth)
            .collect();
        let over = heading
            .split_once(" in ")
            .map_or("", |(_, over)| over.trim_end_matches(':'));
        let grows = body.iter().any(|(.., text)| {
            text.contains(&format!("{over}.")) || text.contains(&format!("{over} +="))
        });
        let is_endless = ["count(", "cycle(", "iter(", "repeat("]
            .iter()
            .any(|name| over.contains(name));
        Some(Loop {
            lines: first..=body.last().map_or(first, |(last, ..)| *last),
            is_counted: keyword == "for" && !grows && !is_endless,
        })
    };
    lines.iter().enumerate().filter_map(read).collect()
}

/// `bare` is for a language whose headings have no parentheses.
fn by_brackets(code: &str, bare: bool) -> Vec<Loop> {
    let (tokens, lines) = (tokens::of(code, Comments::Slashes), Lines::of(code));
    let read = |nth: usize| {
        let keyword = tokens[nth].text;
        let start = match keyword {
            "for" | "while" | "loop" if bare => next(&tokens, nth + 1, "{")?,
            "for" | "while" if tokens.get(nth + 1)?.text == "(" => partner(&tokens, nth + 1)? + 1,
            "do" if !bare => nth + 1,
            _ => return None,
        };
        // `impl Trait for Type` is no loop.
        if bare
            && keyword == "for"
            && nth > 0
            && (tokens[nth - 1].kind == Kind::Word || tokens[nth - 1].text == ">")
        {
            let line = lines.number(tokens[nth].at);
            (lines.number(tokens[nth - 1].at) != line).then_some(())?;
        }
        let mut end = end_of_statement(&tokens, start)?;
        if keyword == "do" {
            end = next(&tokens, end + 1, ";").unwrap_or(end);
        }
        let heading = if bare {
            &tokens[nth + 1..start]
        } else {
            tokens.get(nth + 2..start - 1).unwrap_or_default()
        };
        Some(Loop {
            lines: lines.number(tokens[nth].at)..=lines.number(tokens[end].at),
            is_counted: is_counted(keyword, heading, &tokens[start..=end]),
        })
    };
    (0..tokens.len()).filter_map(read).take(1000).collect()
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

fn is_counted(keyword: &str, heading: &[Token], body: &[Token]) -> bool {
    let words: Vec<_> = heading.iter().map(|token| token.text).collect();
    let changes = |name: &str| {
        let writes = ["=", "+=", "-=", "*=", "/=", "++", "--"];
        let grows = |method: &str| {
            ["push", "add", "emplace", "insert"]
                .iter()
                .any(|start| method.starts_with(start))
        };
        body.windows(3).any(
            |three| match [three[0].text, three[1].text, three[2].text] {
                [own, sign, _] | [sign @ ("++" | "--"), own, _]
                    if own == name && writes.contains(&sign) =>
                {
                    true
                }
                [own, ".", method] => own == name && grows(method),
                _ => false,
            },
        )
    };
    let is_steady = |words: &[&str]| !words.iter().any(|word| changes(word));
    let parts: Vec<_> = words.split(|word| *word == ";").collect();
    match (keyword, &parts[..]) {
        ("while", [[count, "--"] | [count, "--", ">", "0"]]) => !changes(count),
        ("for", [over]) => {
            over.iter()
                .any(|word| [":", "in", "of", "range"].contains(word))
                && !over.last().is_some_and(|last| last.ends_with('.'))
        }
        ("for", [start, test @ [counter, sign, ..], step]) => {
            let rises = matches!(step, [own, "++"] | ["++", own] if own == counter);
            let falls = matches!(step, [own, "--"] | ["--", own] if own == counter);
            // Such a counter may wrap round before it gets to its bound.
            let may_wrap = ["unsigned", "size_t", "auto", "char", "short", "byte"]
                .iter()
                .any(|kind| start.contains(kind));
            let ends = rises && ["<", "<="].contains(sign) || falls && [">", ">="].contains(sign);
            ends && !may_wrap && is_steady(test) && !test.contains(&"||")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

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
            spans(by_brackets(c, false)),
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
            spans(by_brackets(rust, true)),
            [(2, 4, true), (3, 3, false), (5, 5, false)]
        );
        let python = "for x in q:\n    q.append(x)\n\n    # why\nwhile(a):\n  for i in range(3): pass\nx = 1";
        assert_eq!(
            spans(by_indentation(python)),
            [(1, 2, false), (5, 6, false), (6, 6, true)]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_text_has_loops_that_lie_within_it(code in "(for|while|do|loop|else| in |[(){};:\n <i]|\\+\\+){0,30}") {
            let count = code.split('\n').count() as u32;
            for one in [by_brackets(&code, true), by_brackets(&code, false), by_indentation(&code)].iter().flatten() {
                prop_assert!(!one.lines.is_empty() && *one.lines.end() <= count);
            }
        }
    }
}
