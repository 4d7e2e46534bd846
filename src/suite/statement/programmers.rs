//! Programmers' examples: a table after the heading 입출력 예, or blocks of stdin and stdout.

use super::document::{Block, Document, Kind, Row};
use super::example::{CallExample, Examples, Unreadable, cell_value};
use super::leetcode;
use crate::text::count;

/// Columns that hold no value.
const REMARKS: &[&str] = &["설명", "비고"];
const NUMBERINGS: &[&str] = &["", "#", "예제", "예", "예시", "번호", "no", "no."];

/// Without its spaces and brackets, and any number at its end.
fn label(block: &Block) -> String {
    let text = block.text().replace([' ', '\n', '[', ']', ':'], "");
    text.trim_end_matches(|sign: char| sign == '#' || sign.is_ascii_digit())
        .into()
}

fn is_examples_heading(block: &Block) -> bool {
    ["입출력예", "입출력예제", "입출력예시", "예제입출력"].contains(&&*label(block))
}

pub fn examples(document: &Document) -> Result<Examples, Unreadable> {
    let streams = streams(&document.blocks)?;
    if !streams.is_empty() {
        return Ok(Examples::Streams(streams));
    }
    let blocks = &document.blocks;
    let Some(heading) = blocks.iter().position(is_examples_heading) else {
        return Ok(Examples::Calls(Vec::new()));
    };
    // The explanations that follow have tables of their own.
    let tables = blocks[heading + 1..]
        .iter()
        .take_while(|block| block.kind == Kind::Table);
    let mut calls = Vec::new();
    for table in tables {
        calls.extend(of_table(&table.rows)?);
    }
    if calls.is_empty() {
        calls = leetcode::examples(document)?;
    }
    if calls.is_empty() {
        return Err(Unreadable::new(
            blocks[heading].lines[0].number,
            "no table of examples follows this heading",
        ));
    }
    Ok(Examples::Calls(calls))
}

fn streams(blocks: &[Block]) -> Result<Vec<(String, String)>, Unreadable> {
    let mut examples = Vec::new();
    let mut input: Option<&Block> = None;
    let lacks_output =
        |block: &Block| Unreadable::new(block.lines[0].number, "this input has no output");
    for pair in blocks
        .windows(2)
        .filter(|pair| pair[0].kind != Kind::Code && pair[1].kind == Kind::Code)
    {
        match &*label(&pair[0]) {
            "입력" | "입력예시" => {
                if let Some(unanswered) = input.replace(&pair[1]) {
                    return Err(lacks_output(unanswered));
                }
            }
            "출력" | "출력예시" => examples.push((
                input.take().map(Block::text).unwrap_or_default(),
                pair[1].text(),
            )),
            _ => {}
        }
    }
    input.map_or(Ok(examples), |unanswered| Err(lacks_output(unanswered)))
}

/// The first row is the heading. The last column is the result.
pub fn of_table(rows: &[Row]) -> Result<Vec<CallExample>, Unreadable> {
    let Some((heading, rows)) = rows.split_first() else {
        return Ok(Vec::new());
    };
    let names: Vec<_> = heading.cells.iter().map(|cell| cell.trim()).collect();
    if let Some(row) = rows.iter().find(|row| row.cells.len() != names.len()) {
        let cells = count(row.cells.len(), "value");
        return Err(Unreadable::new(
            row.number,
            format!("this row has {cells}, and the heading has {}", names.len()),
        ));
    }
    if names == ["매개변수", "값"] {
        let values = column(rows, 1)?;
        let names = rows.iter().map(|row| row.cells[0].trim().to_string());
        return Ok(Vec::from_iter(call(names.zip(values).collect())));
    }
    let mut examples = vec![Vec::new(); rows.len()];
    for (nth, name) in names.iter().enumerate() {
        let counts =
            |(number, row): (usize, &Row)| row.cells[nth].trim_end().ends_with(&number.to_string());
        let is_numbering =
            nth == 0 && NUMBERINGS.contains(&&*name.to_lowercase()) && (1..).zip(rows).all(counts);
        if !is_numbering && !REMARKS.contains(name) {
            for (example, value) in examples.iter_mut().zip(column(rows, nth)?) {
                example.push((name.to_string(), value));
            }
        }
    }
    Ok(examples.into_iter().filter_map(call).collect())
}

fn call(mut arguments: Vec<(String, String)>) -> Option<CallExample> {
    let (_, result) = arguments.pop()?;
    Some(CallExample { arguments, result })
}

/// A column's values. Strings may lack their quotation marks only if all of the column's do.
fn column(rows: &[Row], nth: usize) -> Result<Vec<String>, Unreadable> {
    let cells = || rows.iter().map(|row| row.cells[nth].trim());
    let is_word = |cell: &str| {
        cell.contains(|letter: char| letter.is_ascii_alphabetic())
            && !cell.contains(|sign: char| "[]{}\"'“”,\n".contains(sign))
            && cell_value(cell).is_none()
    };
    if cells().all(is_word) {
        return Ok(cells()
            .map(|cell| serde_json::Value::from(cell).to_string())
            .collect());
    }
    let value = |(row, cell): (&Row, &str)| {
        cell_value(cell).ok_or_else(|| Unreadable::value(row.number, cell))
    };
    rows.iter().zip(cells()).map(value).collect()
}
