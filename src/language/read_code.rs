//! Reads from a source's tokens what it imports, what it defines, and what it does when it is loaded.
//! Each language's file picks the readers that fit it.

use std::path::Path;

use crate::text::tokens::{self, Kind, Token};

/// The stem of the file that a string names: `lib` for `"./src/lib.js"`.
pub fn stem_in(string: &Token) -> Option<String> {
    let path = string.string()?;
    Some(Path::new(&path).file_stem()?.to_string_lossy().into())
}

/// The strings that directly follow one of `keywords`, with or without a bracket between.
pub fn strings_after<'t, 'a>(tokens: &'t [Token<'a>], keywords: &[&str]) -> Vec<&'t Token<'a>> {
    let mut strings = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if keywords.contains(&token.text) {
            let next = tokens[at + 1..].iter().take(2).find(|it| it.text != "(");
            strings.extend(next.filter(|next| next.kind == Kind::Text));
        }
    }
    strings
}

/// The words that follow one of `keywords` outside all brackets, as `Sum` does in `class Sum {}`.
pub fn declared_at_top<'a>(tokens: &[Token<'a>], keywords: &[&str]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (at, _) in top_level(tokens).filter(|(_, token)| keywords.contains(&token.text)) {
        let next = tokens.get(at + 1).filter(|next| next.kind == Kind::Word);
        names.extend(next.map(|next| next.text));
    }
    names
}

/// The tokens outside all brackets, with their places. An outermost opening bracket is one of them.
pub fn top_level<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = (usize, &'t Token<'a>)> {
    let mut depth = 0usize;
    tokens.iter().enumerate().filter(move |(_, token)| {
        let is_outside = depth == 0;
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_outside
    })
}

/// Whether the token at `at` is one of `names`, and is called.
pub fn is_call(tokens: &[Token], at: usize, names: &[&str]) -> bool {
    names.contains(&tokens[at].text) && tokens.get(at + 1).is_some_and(|next| next.text == "(")
}

/// What stands before `token` on its line, if that is blank.
pub fn indent<'a>(code: &'a str, token: &Token) -> Option<&'a str> {
    let before = &code[..token.at];
    let rest = before.trim_end_matches([' ', '\t']);
    (rest.is_empty() || rest.ends_with('\n')).then(|| &before[rest.len()..])
}

/// The stems of the local files that C or C++ code includes: its headers if `headers`, and else its sources.
pub fn c_includes(tokens: &[Token], headers: bool) -> Vec<String> {
    let is_header = |name: &Token| name.string().is_some_and(|it| it.contains(".h"));
    let quoted = strings_after(tokens, &["include"]).into_iter();
    let quoted = quoted.filter(|name| is_header(name) == headers);
    let mut stems: Vec<_> = quoted.filter_map(stem_in).collect();
    // A project's `include/` folder is searched for `<name.h>` too.
    for run in tokens.windows(4) {
        if headers
            && run[1].text == "."
            && ["h", "hpp"].contains(&run[2].text)
            && run[3].text == ">"
        {
            stems.push(run[0].text.into());
        }
    }
    stems
}

/// The functions and variables that C or C++ code defines for other files.
pub fn c_definitions<'a>(code: &str, tokens: &[Token<'a>]) -> Vec<&'a str> {
    let tokens = without_directives(code, tokens);
    let mut names = Vec::new();
    let mut statement = 0;
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let before = &tokens[statement..at];
        let has = |word: &str| before.iter().any(|token| token.text == word);
        let is_private = ["static", "typedef", "using"].into_iter().any(has);
        let last_word = before.last().filter(|token| token.kind == Kind::Word);
        let mut next = at + 1;
        match token.text {
            // Their contents are at the top level too.
            "{" if has("namespace") || has("extern") && !has("(") => statement = next,
            "{" => {
                let call = before.iter().position(|token| token.text == "(");
                if let (Some(call @ 1..), false) = (call, is_private || has("=")) {
                    names.push(before[call - 1].text);
                }
                next = tokens::partner(&tokens, at).map_or(tokens.len(), |end| end + 1);
                if !has("=") {
                    statement = next;
                }
            }
            "(" => next = tokens::partner(&tokens, at).map_or(tokens.len(), |end| end + 1),
            "=" | "[" | "," | ";" => {
                let is_declaration = ["extern", "template", "("].into_iter().any(has)
                    || before.len() == 2 && ["struct", "class"].into_iter().any(has);
                let is_value = before.len() > 1 && before[before.len() - 2].text == "=";
                if !is_private && !is_declaration && !is_value {
                    names.extend(last_word.map(|word| word.text));
                }
                if token.text == ";" {
                    statement = next;
                }
            }
            "}" => statement = next,
            _ => {}
        }
        // A huge table is one statement, and must not be searched again for each of its commas.
        statement = statement.max(next.saturating_sub(200)).min(next);
        at = next;
    }
    names
}

pub fn without_directives<'a>(code: &str, tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept = Vec::new();
    let mut skip_until = 0;
    for token in tokens {
        if token.at < skip_until {
            continue;
        }
        if token.text != "#" {
            kept.push(*token);
            continue;
        }
        let rest = &code[token.at..];
        let is_last = |(end, _): &(usize, _)| !rest[..*end].trim_end_matches('\r').ends_with('\\');
        let end = rest.match_indices('\n').find(is_last);
        skip_until = end.map_or(code.len(), |(end, _)| token.at + end);
    }
    kept
}

#[cfg(test)]
mod tests {
    use crate::text::tokens::{self, Comments};

    #[test]
    fn what_c_code_defines_for_other_files() {
        #[rustfmt::skip]
        let table: &[(&str, &[&str])] = &[
            ("int sum(int a) { int local = 1; return a; }", &["sum"]),
            ("int sum(int a);\nextern int n;", &[]),
            ("static int own(void) { return 1; }\nstatic int m;", &[]),
            ("int n, table[3] = {1, 2, 3}, m = n;", &["n", "table", "m"]),
            ("#define F(x) \\\n int no() {}\nint yes() {}", &["yes"]),
            ("namespace a { int f() {} }\nextern \"C\" { int g() {} }", &["f", "g"]),
            ("struct S { int x; void m() {} };\nint S::size() const { return 1; }", &["size"]),
            ("using namespace std;\ntypedef long long ll;\nvector<int> v;", &["v"]),
        ];
        for (code, expected) in table {
            let found = super::c_definitions(code, &tokens::of(code, Comments::Slashes));
            assert_eq!(&found, expected, "{code}");
        }
    }
}
