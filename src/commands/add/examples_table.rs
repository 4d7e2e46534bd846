//! A function problem's table of examples, as it is pasted from the statement.

use anyhow::{Result, bail};
use serde_json::value::RawValue;

use crate::text::{brief, count};

/// Whether the paste starts with a heading whose last column is the function's result.
pub fn has_heading(text: &str) -> bool {
    text.lines()
        .filter(|line| !line.trim().is_empty())
        .take(2)
        .any(is_heading)
}

fn is_heading(line: &str) -> bool {
    let names: Vec<_> = line
        .split(['|', '\t', ' '])
        .filter(|name| !name.is_empty())
        .collect();
    let is_result = |name: &&str| ["result", "return", "answer"].contains(&&*name.to_lowercase());
    names.len() > 1 && names.last().is_some_and(is_result)
}

/// Each row's input, with a value a line, and its answer.
pub fn rows(text: &str) -> Result<Vec<(String, String)>> {
    let mut rows = Vec::new();
    let mut columns = None;
    let start = text.lines().position(is_heading).map_or(0, |nth| nth + 1);
    for (number, line) in (1..).zip(text.lines()).skip(start) {
        if line.chars().all(|sign| "|-: \t".contains(sign)) {
            continue;
        }
        let straight = line.replace(['“', '”'], "\"");
        let spellings = [line, &straight, &straight.replace(['\'', '‘', '’'], "\"")];
        let Some(mut values) = spellings.into_iter().find_map(values) else {
            // The statement goes on after its table.
            if !rows.is_empty() && line.trim_start().starts_with(char::is_alphabetic) {
                break;
            }
            bail!(
                "line {number}, {}, is not a row of JSON values; write text in double quotation marks",
                brief(line, 40)
            );
        };
        let wanted = *columns.get_or_insert(values.len());
        if values.len() != wanted {
            bail!(
                "line {number} has {}, and the first row has {wanted}; paste each row on one line",
                count(values.len(), "value")
            );
        }
        let answer = values.pop().unwrap_or_default();
        rows.push((values.concat(), answer));
    }
    if rows.is_empty() {
        bail!("the table has no rows, so no case was saved");
    }
    Ok(rows)
}

/// Each with a newline.
fn values(mut line: &str) -> Option<Vec<String>> {
    let mut values = Vec::new();
    loop {
        line = line.trim_start_matches(['|', '\t', ' ', '`']);
        // A bare number must be seen to end.
        let end = if line.starts_with(['[', '{', '"']) {
            None
        } else {
            line.find(['|', '`'])
        };
        let mut stream = serde_json::Deserializer::from_str(&line[..end.unwrap_or(line.len())])
            .into_iter::<&RawValue>();
        let Some(value) = stream.next() else {
            return Some(values);
        };
        values.push(format!("{}\n", value.ok()?));
        line = &line[stream.byte_offset()..];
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
            prop_assert!(super::has_heading(&table));
            let wanted = (format!("{}\n{}\n", cells[0], cells[1]), format!("{number}\n"));
            prop_assert_eq!(super::rows(&table).unwrap(), [wanted]);
        }
    }
}
