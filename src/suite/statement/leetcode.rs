//! LeetCode's examples: `Input: nums = [2,7], target = 9`, and then `Output: [0,1]`.

use std::sync::LazyLock;

use regex::Regex;

use super::document::{Document, Line};
use super::example::{CallExample, Unreadable, leading_value};
use crate::text::count;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static INPUT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[ \t]*(?:Input|输入|입력) *(?:[:：]|$)"));
static OUTPUT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:Output|输出|출력) *[:：]?"));
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([A-Za-z_]\w*)\s*=\s*"));

/// All the lines as one text, since a value may take several.
struct Text<'a> {
    whole: String,
    /// Each line, after its place in `whole`.
    lines: Vec<(usize, &'a Line)>,
}

impl Text<'_> {
    fn line_of(&self, rest: &str) -> u32 {
        let at = self.whole.len() - rest.len();
        self.lines[self.lines.partition_point(|(start, _)| *start <= at) - 1]
            .1
            .number
    }

    fn bad_value(&self, rest: &str) -> Unreadable {
        Unreadable::value(self.line_of(rest), rest.lines().next().unwrap_or_default())
    }

    /// `rest` follows an `Input:`.
    fn example(&self, mut rest: &str) -> Result<CallExample, Unreadable> {
        let start = self.line_of(rest);
        let mut arguments = Vec::new();
        let output = loop {
            rest = rest.trim_start().trim_start_matches(',').trim_start();
            if let Some(label) = OUTPUT.find(rest) {
                break rest[label.end()..].trim_start();
            }
            if rest.is_empty() {
                return Err(Unreadable::new(start, "this input has no `Output:`"));
            }
            let name = NAME.captures(rest);
            let text = &rest[name.as_ref().map_or(0, |name| name[0].len())..];
            let (value, after) = leading_value(text).ok_or_else(|| self.bad_value(rest))?;
            arguments.push((name.map_or(String::new(), |name| name[1].into()), value));
            rest = after;
        };
        let (result, after) = leading_value(output).ok_or_else(|| self.bad_value(output))?;
        // As in `2, nums = [2,2,_,_]` or `1 or 2`, the value would be only a part of the answer.
        let remark = after.lines().next().unwrap_or_default().trim();
        if !remark.is_empty() && !remark.starts_with("Expla") && !remark.starts_with("//") {
            return Err(self.bad_value(output));
        }
        Ok(CallExample { arguments, result })
    }
}

pub fn has_examples(text: &str) -> bool {
    INPUT.is_match(text)
}

pub fn examples(document: &Document) -> Result<Vec<CallExample>, Unreadable> {
    let mut text = Text {
        whole: String::new(),
        lines: Vec::new(),
    };
    for line in document.lines() {
        text.lines.push((text.whole.len(), line));
        text.whole += &line.text;
        text.whole.push('\n');
    }
    let mut examples: Vec<CallExample> = Vec::new();
    for label in INPUT.find_iter(&text.whole) {
        let rest = &text.whole[label.end()..];
        let example = text.example(rest)?;
        if let Some(problem) = examples
            .first()
            .and_then(|first| disagreement(first, &example))
        {
            return Err(Unreadable::new(text.line_of(rest), problem));
        }
        examples.push(example);
    }
    Ok(examples)
}

fn disagreement(first: &CallExample, other: &CallExample) -> Option<String> {
    let (wanted, given) = (&first.arguments, &other.arguments);
    if wanted.len() != given.len() {
        let values = count(given.len(), "value");
        return Some(format!(
            "this input has {values}, and the first has {}",
            wanted.len()
        ));
    }
    let is_moved = |((own, _), (usual, _)): (&(String, _), &(String, _))| {
        !own.is_empty() && own != usual && wanted.iter().any(|(name, _)| name == own)
    };
    let has_other_order = given.iter().zip(wanted).any(is_moved);
    has_other_order.then(|| "this input has its values in another order than the first".into())
}
