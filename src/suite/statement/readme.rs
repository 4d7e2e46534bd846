//! Which problem a README is about, and what it says of the answers.

use std::path::{Path, PathBuf};

use super::document::Document;
use super::example::{Examples, Unreadable};
use super::{leetcode, programmers};
use crate::config::{LEETCODE, PROGRAMMERS, ProblemId};
use crate::text::{read_text, show_path, with_newlines};

/// A larger README is no problem's statement.
const LARGEST: u64 = 1 << 20;

/// Signs that a problem has several right answers, in lower case.
#[rustfmt::skip]
const PHRASES: &[&str] = &[
    "in any order", "does not matter", "any of them", "to any of the", "return any", "return all", "all possible", "any valid", "multiple answers",
    "multiple solutions", "multiple valid", "multiple correct", "also accepted", "also be accepted", "also a valid",
    "also valid", "also correct", "custom judge", "random", "아무거나", "아무것이나", "아무 것이나", "순서는 상관", "오차",
];

pub struct Statement {
    pub path: PathBuf,
    pub problem: ProblemId,
    document: Document,
}

pub fn readme_in(folder: &Path) -> Option<PathBuf> {
    let names = [
        "README.md",
        "readme.md",
        "Readme.md",
        "README.MD",
        "ReadMe.md",
    ];
    names
        .iter()
        .map(|name| folder.join(name))
        .find(|path| path.is_file())
}

impl Statement {
    /// `None` unless the folder has a README that is about one problem.
    pub fn in_folder(folder: &Path) -> Option<Self> {
        let path = readme_in(folder)?;
        if path.metadata().ok()?.len() > LARGEST {
            return None;
        }
        Self::parse(&read_text(&path).ok()?, path)
    }

    fn parse(markdown: &str, path: PathBuf) -> Option<Self> {
        let document = Document::parse(&with_newlines(markdown));
        let (first, others) = document.links.split_first()?;
        let problem = ProblemId::of_address(&first.address)?;
        // A list of solved problems may start with a link to one too. A statement only mentions others in passing.
        let others = others
            .iter()
            .filter(|link| first.is_in_list || !link.is_in_statement);
        let mut others = others.filter_map(|link| ProblemId::of_address(&link.address));
        if others.any(|other| other != problem) {
            return None;
        }
        Some(Self {
            path,
            problem,
            document,
        })
    }

    /// `None` if it has none. The error names the file and the line.
    pub fn examples(&self) -> Result<Option<Examples>, String> {
        let examples = match &*self.problem.site {
            LEETCODE => leetcode::examples(&self.document).map(Examples::Calls),
            PROGRAMMERS => programmers::examples(&self.document),
            _ => return Ok(None),
        };
        let located =
            |Unreadable { line, problem }| format!("{}:{line}: {problem}", show_path(&self.path));
        Ok(Some(examples.map_err(located)?).filter(|it| *it != Examples::Calls(Vec::new())))
    }

    /// A phrase of the statement which says that another answer may be right too.
    pub fn phrase_of_doubt(&self) -> Option<&'static str> {
        let words = self
            .document
            .lines()
            .flat_map(|line| line.text.split_whitespace());
        let text = Vec::from_iter(words).join(" ").to_lowercase();
        PHRASES.iter().copied().find(|phrase| text.contains(phrase))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEETCODE: &str = "<h2><a href=\"https://leetcode.com/problems/a\">1. A</a></h2>\n";
    const PROGRAMMERS: &str =
        "[문제 링크](https://school.programmers.co.kr/learn/courses/30/lessons/1)\n\n";

    /// Each example as `input -> result`, with `;` for a newline.
    fn read(markdown: &str) -> String {
        let Some(statement) = Statement::parse(markdown, "R".into()) else {
            return "no link".into();
        };
        let pairs = match statement.examples() {
            Ok(None) => return statement.problem.to_string(),
            Ok(Some(Examples::Streams(pairs))) => pairs,
            Ok(Some(Examples::Calls(calls))) => calls
                .into_iter()
                .map(|it| (it.input(), it.result))
                .collect(),
            Err(error) => return error,
        };
        let shown = pairs
            .iter()
            .map(|(input, result)| format!("{input} -> {result}").replace('\n', ";"));
        Vec::from_iter(shown).join(" | ")
    }

    #[test]
    fn the_first_link_names_the_problem_unless_the_readme_is_a_list() {
        #[rustfmt::skip]
        let table = [
            ("# A\n\n[문제 링크](https://www.acmicpc.net/problem/7)", "boj/7"),
            ("![](https://img.example/a.png)\n\n문제: https://boj.kr/7", "boj/7"),
            ("[a](https://boj.kr/7)\n\n<p>See <a href=\"https://boj.kr/8\">https://boj.kr/8</a></p>", "boj/7"),
            ("[Me](https://example.org) solved [7](https://boj.kr/7)", "no link"),
            ("- [7](https://boj.kr/7)\n- [8](https://boj.kr/8)", "no link"),
            ("## [7](https://boj.kr/7)\n\n## [8](https://boj.kr/8)", "no link"),
            ("<table><tr><td><a href=\"https://boj.kr/7\">7</a><tr><td><a href=\"https://boj.kr/8\">8</a></table>", "no link"),
        ];
        for (markdown, wanted) in table {
            assert_eq!(read(markdown), wanted, "{markdown}");
        }
    }

    #[test]
    fn leetcodes_examples_are_read_or_refused_with_their_line() {
        #[rustfmt::skip]
        let table = [
            ("<pre>\n<b>Input:</b> s = &quot;a, b = c&quot;, k = 2\n<b>Output:</b> true\nExplanation: 1\n</pre>", "\"a, b = c\";2; -> true"),
            ("<p><b>Input:</b> <span>a = [[1],\n[2]]</span></p>\n\n<p><b>Output:</b>&nbsp;2.50000</p>", "[[1], [2]]; -> 2.50000"),
            ("<div><pre><b>Input</b>\n[\"A\",\"b\"]\n[[],[\"*x*\"]]\n\n<b>Output</b>\n[null,\"*\\\\*\"]\n</pre></div>", "[\"A\",\"b\"];[[],[\"*x*\"]]; -> [null,\"*\\\\*\"]"),
            ("\n**Input:** s = \"a*b*c\"  \n**Output:** 1", "\"a*b*c\"; -> 1"),
            ("\n```\nInput: n = 1\nOutput: 2\n```", "1; -> 2"),
            ("\n```\nInput: n = 1\nOutput: two\n```", "R:5: `two` is not a value that can be read"),
            ("<p>Input is sorted.</p>", "leetcode/a"),
            ("<pre>\nInput: a = [3,2]\nOutput: 1, a = [2,_]\n</pre>", "R:4: `1, a = [2,_]` is not a value that can be read"),
            ("<pre>Input: n = 10<sup>5</sup>\nOutput: 1</pre>", "R:2: `n = 10^5` is not a value that can be read"),
            ("<pre>Input: n = 0011\nOutput: 2</pre>", "R:2: `n = 0011` is not a value that can be read"),
            ("<pre>Input: n = 1</pre>", "R:2: this input has no `Output:`"),
            ("<pre>Input: a = 1, b = 2\nOutput: 1\nInput: b = 1, a = 2\nOutput: 2</pre>", "R:4: this input has its values in another order than the first"),
        ];
        for (body, wanted) in table {
            assert_eq!(read(&format!("{LEETCODE}{body}")), wanted, "{body}");
        }
    }

    #[test]
    fn programmers_examples_are_read_or_refused_with_their_line() {
        #[rustfmt::skip]
        let table = [
            ("| n | 값 |\n|-|-|\n| 9 | 9 |\n\n##### 입출력 예\n| n | result |\n|-|-|\n| 5,500 | [1,500] |\n\n설명\n\n| n | x |\n|-|-|\n| 8 | 8 |", "5500; -> [1,500]"),
            ("<h4><b>[입출력 예]</b></h4><table><tr><th>예제<th>s<th>answer<th>설명<tr><td>1<td><code>1S*</code><td>2<td>2<sup>1</sup></table>", "\"1S*\"; -> 2"),
            ("입출력 예\n\n| no | s | result |\n|-|-|-|\n| 예1 | 7 | 1 |", "7; -> 1"),
            ("입출력 예\n\n| s | result |\n|-|-|\n| shake hands | 1 |", "\"shake hands\"; -> 1"),
            ("입출력 예\n\n| 번호 | result |\n|-|-|\n| 7 | 1 |", "7; -> 1"),
            ("입출력 예제\n\n| 매개변수 | 값 |\n|-|-|\n| n | 1 |\n| 출력 | [\"#\"] |", "1; -> [\"#\"]"),
            ("<p>입력 #1</p><pre><code>1 2\n</code></pre><p>출력 #1</p><pre><code> *\n**\n</code></pre>", "1 2; ->  *;**;"),
            ("<h3>입출력 예제</h3><p>입력: [1]<br>\n출력: 2</p>", "[1]; -> 2"),
            ("입출력 예\n\n| s | result |\n|-|-|\n| 12 | 1 |\n| a1 | 2 |", "R:8: `a1` is not a value that can be read"),
            ("<h5>입출력 예</h5>\n<table><tr><th>a<th>result\n<tr><td>1</table>", "R:5: this row has 1 value, and the heading has 2"),
            ("### 입출력 예\n\n없음", "R:3: no table of examples follows this heading"),
        ];
        for (body, wanted) in table {
            assert_eq!(read(&format!("{PROGRAMMERS}{body}")), wanted, "{body}");
        }
    }

    #[test]
    fn a_cut_readme_never_gives_another_case() {
        let whole = format!(
            "{LEETCODE}<pre><b>Input:</b> s = [\"가\", \"*\"]\n\n<b>Output:</b> [12]\n</pre>"
        );
        proptest::proptest!(crate::testing::seeded(300), |(end in 0..whole.len())| {
            let found = read(&whole[..whole.floor_char_boundary(end)]);
            assert!(!found.contains("->") || found == read(&whole), "{found}");
        });
    }
}
