//! A function problem's examples, as they are pasted from its page.

use anyhow::{Result, anyhow, bail};

use super::document::{Document, Row};
use super::example::{
    CallExample, LEETCODE_TOLERANCE, PROGRAMMERS_TOLERANCE, Unreadable, cell_value, leading_value,
    quote_spellings,
};
use super::{leetcode, programmers};

#[rustfmt::skip]
const RESULTS: &[&str] = &["result", "return", "answer", "output", "결과", "결과값", "결괏값", "반환값", "리턴", "리턴값", "정답", "답", "출력"];

/// Examples, and the function that they are for.
pub struct Pasted {
    pub examples: Vec<CallExample>,
    function: String,
    tolerance: f64,
}

impl Pasted {
    /// The lines of `harness.toml` that have them judged as their site would.
    pub fn settings(&self) -> Vec<String> {
        let mut lines = vec![format!("function = \"{}\"", self.function)];
        if self.examples.iter().any(CallExample::has_decimal_result) {
            lines.push(format!("tolerance = {:e}", self.tolerance));
        }
        lines
    }
}

/// Whether the paste starts as LeetCode's examples do, or with a table's heading.
pub fn is_examples(text: &str) -> bool {
    let mut first_lines = text.lines().filter(|line| !line.trim().is_empty()).take(2);
    first_lines.any(|line| is_heading(line) || leetcode::has_examples(line))
}

fn is_heading(line: &str) -> bool {
    let names: Vec<_> = line
        .split(['|', '\t', ' '])
        .filter(|name| !name.is_empty())
        .collect();
    let is_result = |name: &&str| RESULTS.contains(&&*name.to_lowercase());
    let is_korean = |name: &&str| name.starts_with(|letter| ('가'..='힣').contains(&letter));
    let is_korean_row = line.contains(['|', '\t']) && names.iter().all(is_korean);
    names.len() > 1 && (names.iter().skip(1).any(is_result) || is_korean_row)
}

pub fn read(text: &str) -> Result<Pasted> {
    let located =
        |Unreadable { line, problem }| anyhow!("line {line}: {problem}; no case was saved");
    if leetcode::has_examples(text) {
        let examples = leetcode::examples(&Document::of_plain_text(text)).map_err(located)?;
        let design = examples.first().and_then(CallExample::design_calls);
        let function = design.map_or("Solution".into(), |mut calls| calls.remove(0).0);
        return Ok(Pasted {
            examples,
            function,
            tolerance: LEETCODE_TOLERANCE,
        });
    }
    let examples = rows(text)
        .and_then(|rows| programmers::of_table(&rows))
        .map_err(located)?;
    if examples.is_empty() {
        bail!("the table has no rows, so no case was saved");
    }
    Ok(Pasted {
        examples,
        function: "solution".into(),
        tolerance: PROGRAMMERS_TOLERANCE,
    })
}

fn rows(text: &str) -> Result<Vec<Row>, Unreadable> {
    let mut lines = (1..)
        .zip(text.lines())
        .skip_while(|(_, line)| !is_heading(line));
    let Some((number, heading)) = lines.next() else {
        return Ok(Vec::new());
    };
    let separator = ['\t', '|'].into_iter().find(|&sign| heading.contains(sign));
    let names = heading.split(separator.unwrap_or(' ')).map(str::trim);
    let cells: Vec<_> = names
        .filter(|name| !name.is_empty())
        .map(String::from)
        .collect();
    let columns = cells.len();
    let mut rows = vec![Row { number, cells }];
    for (number, line) in
        lines.filter(|(_, line)| !line.chars().all(|sign| "|-: \t".contains(sign)))
    {
        let split =
            separator.map(|sign| Vec::from_iter(line.trim().trim_matches(sign).split(sign)));
        let split = split.filter(|cells| cells.len() == columns).map(|cells| {
            Vec::from_iter(
                cells
                    .iter()
                    .map(|cell| cell.trim().trim_matches('`').to_string()),
            )
        });
        let spellings = quote_spellings(line);
        match spellings.iter().find_map(|it| values(it)).or(split) {
            Some(cells) => rows.push(Row { number, cells }),
            // The statement goes on after its table.
            None if rows.len() > 1 && line.trim_start().starts_with(char::is_alphabetic) => break,
            None => return Err(Unreadable::value(number, line)),
        }
    }
    Ok(rows)
}

/// A row whose cells are all values, which may hold the sign that separates them.
fn values(mut line: &str) -> Option<Vec<String>> {
    const BETWEEN: [char; 4] = ['|', '\t', ' ', '`'];
    let mut values = Vec::new();
    loop {
        line = line.trim_start_matches(BETWEEN);
        if line.is_empty() {
            return Some(values);
        }
        let (value, rest) = if line.starts_with(['[', '{', '"']) {
            leading_value(line)?
        } else {
            let (word, rest) = line.split_at(line.find(BETWEEN).unwrap_or(line.len()));
            (cell_value(word)?, rest)
        };
        values.push(value);
        line = rest;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn a_row_reads_the_same_with_any_separator(list: Vec<i64>, text in "[a |\t\"가]{0,6}", number: i32, gap in "\t| |\\|| \\| ") {
            let cells = [serde_json::to_string_pretty(&list)?.replace('\n', ""), serde_json::to_string(&text)?, number.to_string()];
            let table = format!("예\na{gap}b{gap}result\n\n{}{gap}\n", cells.join(&gap));
            prop_assert!(super::is_examples(&table));
            let examples = super::read(&table).unwrap().examples;
            let read: Vec<_> = examples.iter().map(|it| (it.input(), it.result.clone())).collect();
            prop_assert_eq!(read, [(format!("{}\n{}\n", cells[0], cells[1]), number.to_string())]);
        }
    }
}
