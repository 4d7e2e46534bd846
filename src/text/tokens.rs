//! Source code as words, numbers, strings and signs, without its comments.

use logos::Logos;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number,
    Text,
    Sign,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its first byte's place in the code.
    pub at: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Comments {
    /// `//` and `/* */`.
    #[default]
    Slashes,
    /// `#`.
    Hash,
}

#[derive(Logos)]
#[logos(skip r"\s+")]
enum Lexeme {
    #[regex(r"[\p{XID_Start}_$][\p{XID_Continue}$]*")]
    Word,
    #[regex(r"[0-9]([0-9a-zA-Z_.]|'[0-9]|[eE][+-][0-9])*")]
    Number,
    #[regex(r#""([^"\\\n]|\\[\s\S])*""#)]
    #[regex(r"'([^'\\\n]|\\[\s\S])*'")]
    #[regex(r"`([^`\\]|\\[\s\S])*`")]
    Text,
    #[regex(r#""""|\'\'\'"#)]
    LongText,
    #[regex(r"//|/\*|#")]
    Comment,
    #[regex(r"[<>=!+*/%&|^-]=|<<=?|>>=?|===|!==|&&|\|\||\+\+|--|->|=>|::|\*\*")]
    Sign,
}

/// Finds the line, counting from 1, that a byte of a text lies in.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(code: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', code.as_bytes()).collect())
    }

    pub fn number(&self, at: usize) -> u32 {
        self.0.partition_point(|&end| end < at) as u32 + 1
    }
}

impl Token<'_> {
    /// What a string's quotation marks hold, with its escaped signs undone.
    pub fn string(&self) -> Option<String> {
        let inner = self.text.get(1..self.text.len() - 1);
        let inner = inner.filter(|_| self.kind == Kind::Text)?;
        Some(inner.replace(r"\\", r"\"))
    }
}

/// The place of the bracket that closes the one at `open`.
pub fn partner(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    let closes = |token: &Token| {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        depth <= 0
    };
    Some(open + tokens.get(open..)?.iter().position(closes)?)
}

pub fn of(code: &str, comments: Comments) -> Vec<Token<'_>> {
    let (mut lexer, mut tokens) = (Lexeme::lexer(code), Vec::new());
    while let Some(lexeme) = lexer.next() {
        let (kind, end) = match (lexeme, lexer.slice(), comments) {
            (Ok(Lexeme::Word), ..) => (Some(Kind::Word), ""),
            (Ok(Lexeme::Number), ..) => (Some(Kind::Number), ""),
            (Ok(Lexeme::Text), ..) => (Some(Kind::Text), ""),
            (Ok(Lexeme::LongText), quotes, _) => (Some(Kind::Text), quotes),
            (_, "//", Comments::Slashes) | (_, "#", Comments::Hash) => (None, "\n"),
            (_, "/*", Comments::Slashes) => (None, "*/"),
            _ => (Some(Kind::Sign), ""),
        };
        let rest = lexer.remainder();
        lexer.bump(rest.find(end).map_or(rest.len(), |at| at + end.len()));
        tokens.extend(kind.map(|kind| Token {
            kind,
            text: lexer.slice(),
            at: lexer.span().start,
        }));
    }
    tokens
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn texts(code: &str, comments: Comments) -> Vec<&str> {
        of(code, comments).iter().map(|token| token.text).collect()
    }

    #[test]
    fn comments_go_by_the_language_and_strings_stay_whole() {
        let code = "a // 2 # b\n/* c */ x<=1e-9 \"q\\\"//\"";
        assert_eq!(
            texts(code, Comments::Slashes),
            ["a", "x", "<=", "1e-9", r#""q\"//""#]
        );
        let code = "a // 2 # b\n\"\"\"x\n'\"\"\" 수";
        assert_eq!(
            texts(code, Comments::Hash),
            ["a", "//", "2", "\"\"\"x\n'\"\"\"", "수"]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn each_token_is_the_code_at_its_place(code in r#"[a1 \n"'`/*#\\가<=.]{0,30}"#) {
            let mut end = 0;
            for token in of(&code, Comments::Slashes) {
                prop_assert!(token.at >= end && code[token.at..].starts_with(token.text));
                end = token.at + token.text.len();
            }
        }
    }
}
