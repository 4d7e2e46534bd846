//! The files that a source opens by a literal name. The calls look much alike in every language.

use std::ops::Range;
use std::path::{Component, Path};

use crate::text::tokens::{self, Comments, Lines, Token};

#[rustfmt::skip]
const READERS: &[&str] = &[
    "open", "fopen", "freopen", "freopen_s", "fopen_s", "ifstream", "Open", "File", "FileInputStream", "FileReader",
    "readFileSync", "createReadStream", "read_to_string",
];
#[rustfmt::skip]
const WRITERS: &[&str] = &[
    "ofstream", "Create", "create", "FileOutputStream", "FileWriter", "PrintStream", "PrintWriter", "writeFileSync",
];
const EXISTENCE_TESTS: &[&str] = &["exists", "existsSync", "isfile", "is_file", "isFile"];

#[derive(Debug, PartialEq)]
pub struct OpenedFile {
    pub name: String,
    pub purpose: OpenedFor,
    pub need: Need,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OpenedFor {
    /// It is read, and either takes the place of stdin or has an input's name.
    Input,
    /// It takes the place of stdout.
    Stdout,
    Writing,
}

/// When the program opens the file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Always,
    /// Under a condition that we can't read.
    Perhaps,
    /// It tests for the file, and goes on without it.
    IfItExists,
}

impl OpenedFile {
    /// Whether the name is a relative path without `..`.
    pub fn is_in_own_folder(&self) -> bool {
        let mut parts = Path::new(&self.name).components();
        self.name.len() < 200
            && parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    }
}

pub fn opened_files(code: &str, comments: Comments) -> Vec<OpenedFile> {
    let code = Code {
        tokens: tokens::of(code, comments),
        lines: Lines::of(code),
    };
    let mut files: Vec<_> = (0..code.tokens.len())
        .filter_map(|at| code.opened_at(at))
        .collect();
    // `if (fopen(name, "r")) freopen(name, …)` opens one name twice, under one test.
    for at in 1..files.len() {
        if files[at].name == files[at - 1].name && files[at - 1].need == Need::IfItExists {
            files[at].need = Need::IfItExists;
        }
    }
    files
}

struct Code<'a> {
    tokens: Vec<Token<'a>>,
    lines: Lines,
}

fn has(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().any(|token| words.contains(&token.text))
}

fn has_run(tokens: &[Token], run: &[&str]) -> bool {
    let mut windows = tokens.windows(run.len());
    windows.any(|window| window.iter().map(|token| &token.text).eq(run))
}

impl<'a> Code<'a> {
    /// The file that the token at `at` names, if it is a string that a call opens.
    fn opened_at(&self, at: usize) -> Option<OpenedFile> {
        let name = self.tokens[at].string()?;
        let call = self.before(at, 5);
        let after = &self.tokens[at + 1..self.tokens.len().min(at + 5)];
        let is_whole =
            [",", ")"].contains(&after.first()?.text) && !has(self.before(at, 1), &["+"]);
        let is_opened = has(call, READERS) || has(call, WRITERS);
        if !is_opened || !is_whole || name.starts_with("/dev/") || !name.contains('.') {
            return None;
        }
        let statement = self.statement_before(at);
        let mode = after.get(1).and_then(Token::string).unwrap_or_default();
        let stream = after.get(3).filter(|_| after[2].text == ",");
        let stream = stream.map_or("", |token| token.text);
        let purpose = if mode.starts_with(['w', 'a']) || has(self.before(at, 6), WRITERS) {
            let is_stdout = stream == "stdout"
                || has_run(statement, &["sys", ".", "stdout", "="])
                || has_run(statement, &["os", ".", "Stdout"])
                || has(statement, &["setOut"]);
            if is_stdout {
                OpenedFor::Stdout
            } else {
                OpenedFor::Writing
            }
        } else if stream == "stdin" || has(statement, &["stdin", "setIn"]) || is_input(&name) {
            OpenedFor::Input
        } else {
            return None;
        };
        Some(OpenedFile {
            name,
            purpose,
            need: self.need(at),
        })
    }

    fn before(&self, at: usize, most: usize) -> &[Token<'a>] {
        &self.tokens[at.saturating_sub(most)..at]
    }

    fn line(&self, token: &Token) -> i64 {
        self.lines.number(token.at).into()
    }

    /// The tokens on these lines, counted from the line of the token at `at`. At most a few are looked at.
    fn on_lines(&self, at: usize, offsets: Range<i64>) -> &[Token<'a>] {
        let line = self.line(&self.tokens[at]);
        let near = &self.tokens[at.saturating_sub(60)..self.tokens.len().min(at + 60)];
        let first_on = |offset| near.partition_point(|token| self.line(token) < line + offset);
        &near[first_on(offsets.start)..first_on(offsets.end)]
    }

    fn statement_before(&self, at: usize) -> &[Token<'a>] {
        let line = self.line(&self.tokens[at]);
        let near = self.before(at, 20);
        let ends_another = |token: &Token| token.text == ";" || self.line(token) < line;
        &near[near.iter().rposition(ends_another).map_or(0, |end| end + 1)..]
    }

    fn need(&self, at: usize) -> Need {
        let around = self.on_lines(at, -2..2);
        let handler = self.on_lines(at, 1..6);
        // `if not exists(name): exit()` is a test too, but that program can't do without the file.
        let gives_up = has(around, &["not", "!", "NULL", "nullptr"])
            || has(handler, &["exit", "raise", "throw"]);
        let is_tested = has(around, EXISTENCE_TESTS) && has(around, &["if", "?"])
            || has_run(self.before(at, 4), &["if", "(", "fopen", "("])
            || has_run(self.on_lines(at, -1..1), &["try", ":"])
                && has(self.statement_before(at), &["stdin"])
                && has(self.on_lines(at, 1..4), &["except"]);
        if is_tested && !gives_up {
            Need::IfItExists
        } else if has(self.before(at, 24), &["if", "ifdef", "ifndef", "?"])
            && !has(self.before(at, 24), &["__name__"])
        {
            Need::Perhaps
        } else {
            Need::Always
        }
    }
}

fn is_input(name: &str) -> bool {
    let file = name
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(name)
        .to_lowercase();
    file.contains("input") || crate::suite::is_input_name(&file)
}

#[cfg(test)]
mod tests {
    use super::Need::*;
    use super::OpenedFor::*;
    use crate::config::Languages;

    #[test]
    fn what_a_source_opens_and_why() {
        let languages = Languages::new(&Default::default()).unwrap();
        #[rustfmt::skip]
        let table: &[(&str, &str, &[_])] = &[
            ("a.c", r#"freopen("a.txt", "r", stdin); freopen("b.txt", "w", stdout);"#, &[(Input, Always), (Stdout, Always)]),
            ("a.c", r#"f = fopen("out.log", "w"); fflush(stdout);"#, &[(Writing, Always)]),
            ("a.c", r#"// freopen("input.txt", "r", stdin);"#, &[]),
            ("a.c", r#"f = fopen("words.txt", "r");"#, &[]),
            ("a.c", "#ifdef LOCAL\nfreopen(\"input.txt\", \"r\", stdin);", &[(Input, Perhaps)]),
            ("a.c", r#"if (fopen("a.in", "r")) freopen("a.in", "r", stdin);"#, &[(Input, IfItExists), (Input, IfItExists)]),
            ("a.c", r#"if (fopen("a.in", "r") == NULL) return 1;"#, &[(Input, Perhaps)]),
            ("a.py", "sys.stdout.flush()\nlog = open('debug_out.txt', 'w')", &[(Writing, Always)]),
            ("a.py", "sys.stdout = open('result.txt', 'w')", &[(Stdout, Always)]),
            ("a.py", "if __name__ == '__main__':\n  sys.stdin = open('input.txt')", &[(Input, Always)]),
            ("a.py", "if os.path.exists('input.txt'):\n  sys.stdin = open('input.txt')", &[(Input, IfItExists)]),
            ("a.py", "if not os.path.exists('input.txt'): quit()\nsys.stdin = open('input.txt')", &[(Input, Perhaps)]),
            ("a.py", "try:\n  sys.stdin = open('input.txt')\nexcept OSError:\n  pass", &[(Input, IfItExists)]),
            ("a.py", "try:\n  sys.stdin = open('input.txt')\nexcept OSError:\n  sys.exit(1)", &[(Input, Always)]),
            ("a.py", "try:\n  data = open('input.txt')\nexcept OSError:\n  print('no')", &[(Input, Always)]),
            ("A.java", r#"System.setOut(new PrintStream(new FileOutputStream("o.txt")));"#, &[(Stdout, Always)]),
        ];
        for (file, code, expected) in table {
            let language = crate::language::of(languages.of(file.as_ref()).unwrap());
            let opened = super::opened_files(code, language.comments());
            let found: Vec<_> = opened.iter().map(|it| (it.purpose, it.need)).collect();
            assert_eq!(&found, expected, "{code}");
        }
    }
}
