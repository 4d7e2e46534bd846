//! The examples of a statement, and the values in them.

use serde_json::value::RawValue;

use crate::text::brief;

/// LeetCode states this for each problem whose answer is a decimal number.
pub const LEETCODE_TOLERANCE: f64 = 1e-5;
/// Enough for two right ways of rounding.
pub const PROGRAMMERS_TOLERANCE: f64 = 1e-9;

#[derive(Debug, PartialEq)]
pub enum Examples {
    Calls(Vec<CallExample>),
    /// Each is stdin and stdout.
    Streams(Vec<(String, String)>),
}

/// All of its values are JSON, each on one line.
#[derive(Debug, PartialEq)]
pub struct CallExample {
    /// Each after its name, which may be empty.
    pub arguments: Vec<(String, String)>,
    pub result: String,
}

/// Why the examples can't be read.
#[derive(Debug)]
pub struct Unreadable {
    pub line: u32,
    pub problem: String,
}

impl Unreadable {
    pub fn new(line: u32, problem: impl Into<String>) -> Self {
        Self {
            line,
            problem: problem.into(),
        }
    }

    pub fn value(line: u32, text: &str) -> Self {
        Self::new(
            line,
            format!(
                "`{}` is not a value that can be read",
                brief(text.trim(), 50)
            ),
        )
    }
}

impl CallExample {
    pub fn input(&self) -> String {
        self.arguments
            .iter()
            .map(|(_, value)| format!("{value}\n"))
            .collect()
    }

    pub fn has_decimal_result(&self) -> bool {
        self.result.contains('.')
    }

    /// For a design problem: the name of each call and its number of arguments. The first call makes the object.
    pub fn design_calls(&self) -> Option<Vec<(String, usize)>> {
        let [(first_name, names), (_, arguments)] = &self.arguments[..] else {
            return None;
        };
        let names: Vec<String> = serde_json::from_str(names).ok()?;
        let arguments: Vec<Vec<&RawValue>> = serde_json::from_str(arguments).ok()?;
        let is_name = |name: &String| {
            name.chars()
                .all(|it| it.is_ascii_alphanumeric() || it == '_')
        };
        let is_design = first_name.is_empty()
            && names.len() == arguments.len()
            && names.first()?.starts_with(char::is_uppercase)
            && names.iter().all(is_name);
        is_design.then(|| {
            names
                .into_iter()
                .zip(arguments.iter().map(Vec::len))
                .collect()
        })
    }
}

/// The JSON value that `text` starts with, on one line, and the rest of the text.
pub fn leading_value(text: &str) -> Option<(String, &str)> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let value = stream.next()?.ok()?.get().replace('\n', " ");
    Some((value, &text[stream.byte_offset()..]))
}

/// The JSON for all of a table's cell, as statements spell values.
pub fn cell_value(cell: &str) -> Option<String> {
    let cell = cell.trim();
    let mut groups = cell.strip_prefix('-').unwrap_or(cell).split(',');
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let has_thousands = groups
        .next()
        .is_some_and(|first| first.len() <= 3 && is_digits(first))
        && groups.all(|group| group.len() == 3 && is_digits(group));
    if has_thousands {
        return Some(leading_value(&cell.replace(',', ""))?.0);
    }
    if ["True", "False"].contains(&cell) {
        return Some(cell.to_lowercase());
    }
    quote_spellings(cell).iter().find_map(|spelling| {
        let (value, rest) = leading_value(spelling)?;
        rest.is_empty().then_some(value)
    })
}

/// The text as it is, and then with more and more kinds of quotation marks taken for JSON's.
pub fn quote_spellings(text: &str) -> [String; 3] {
    let straight = text.replace(['“', '”'], "\"");
    let doubled = straight.replace(['\'', '‘', '’'], "\"");
    [text.into(), straight, doubled]
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cell_is_read_only_where_it_has_one_meaning() {
        for (cell, wanted) in [
            (" 5,500 ", Some("5500")),
            ("-1,000,000", Some("-1000000")),
            ("[1,500]", Some("[1,500]")),
            ("\"5,500\"", Some("\"5,500\"")),
            ("['a', “b”]", Some(r#"["a", "b"]"#)),
            ("\"it's\"", Some("\"it's\"")),
            ("True", Some("true")),
            ("1,50", None),
            ("1, 500", None),
            ("[1,000]", None),
            ("10^5", None),
            ("007", None),
            ("", None),
        ] {
            assert_eq!(super::cell_value(cell).as_deref(), wanted, "{cell}");
        }
    }
}
