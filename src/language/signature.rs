//! The functions and methods that a source declares, as far as a driver needs to know them.

use crate::text::tokens::{self, Kind, Token};

#[derive(Clone, Debug, Default)]
pub struct Method {
    /// `None` for a function outside every class.
    pub class: Option<String>,
    /// A constructor has its class's name.
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// As it is written, or empty if the source does not say.
    pub returns: String,
    pub is_public: bool,
    /// The names that its body mentions.
    pub mentions: Vec<String>,
    /// Some `return` in it has a value.
    pub returns_value: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    pub name: String,
    pub kind: String,
    pub has_default: bool,
}

const NODES: [&str; 2] = ["ListNode", "TreeNode"];
/// The types with a capital that a driver can make or print.
#[rustfmt::skip]
const KNOWN: &[&str] = &[
    "ListNode", "TreeNode", "String", "Integer", "Long", "Double", "Float", "Boolean", "Character", "Short", "Byte",
    "List", "ArrayList", "LinkedList", "Collection", "Deque", "ArrayDeque", "Queue", "Stack", "Set", "HashSet",
    "TreeSet", "Optional", "None", "Any", "Sequence", "Iterable", "Tuple", "Union", "Array", "Number", "Do",
];

pub fn words(kind: &str) -> impl Iterator<Item = &str> {
    kind.split(|sign: char| !sign.is_alphanumeric() && sign != '_')
        .filter(|word| !word.is_empty())
}

/// The node type in `kind`, with a `[]` for each list around it. Empty for a plain value.
pub fn node_shape(kind: &str) -> String {
    let Some(node) = words(kind).find(|word| NODES.contains(word)) else {
        return String::new();
    };
    let lists = words(kind)
        .filter(|word| ["List", "list", "Array"].contains(word))
        .count();
    format!("{node}{}", "[]".repeat(lists + kind.matches("[]").count()))
}

pub fn unknown_class(kind: &str) -> Option<&str> {
    words(kind).find(|word| word.starts_with(char::is_uppercase) && !KNOWN.contains(word))
}

impl Method {
    pub fn takes(&self, arguments: usize) -> bool {
        let required = self.parameters.iter().filter(|it| !it.has_default).count();
        (required..=self.parameters.len()).contains(&arguments)
    }

    pub fn is_constructor(&self) -> bool {
        self.class.as_ref() == Some(&self.name)
    }

    pub fn is_void(&self) -> bool {
        match words(&self.returns).next() {
            Some(first) => ["void", "None"].contains(&first) && !self.returns.contains('|'),
            None => !self.returns_value,
        }
    }

    pub fn with_body(mut self, code: &str, body: &[Token]) -> Self {
        let names = body.iter().filter(|token| token.kind == Kind::Word);
        self.mentions = names.map(|token| token.text.into()).collect();
        self.returns_value = body.windows(2).any(|pair| {
            let is_on_its_line = !code[pair[0].at..pair[1].at].contains('\n');
            pair[0].text == "return" && is_on_its_line && ![";", "}"].contains(&pair[1].text)
        });
        self
    }
}

/// The source from the first of `tokens` to the last.
pub fn text_of(code: &str, tokens: &[Token]) -> String {
    match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => code[first.at..last.at + last.text.len()].into(),
        _ => String::new(),
    }
}

/// Splits a list of parameters at the commas that lie in no bracket of any kind.
pub fn split_parameters<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0;
    let is_separator = |token: &Token| {
        match token.text {
            "(" | "[" | "{" | "<" => depth += 1,
            ")" | "]" | "}" | ">" => depth -= 1,
            ">>" => depth -= 2,
            _ => {}
        }
        token.text == "," && depth <= 0
    };
    tokens
        .split(is_separator)
        .filter(|part| !part.is_empty())
        .collect()
}

/// For C++ and Java, whose types stand before their names. A nested class's methods are left out.
pub fn typed_methods(code: &str, tokens: &[Token]) -> Vec<Method> {
    let mut methods = Vec::new();
    add_members(code, tokens, None, true, &mut methods);
    methods
}

fn add_members(
    code: &str,
    tokens: &[Token],
    class: Option<&str>,
    mut is_open: bool,
    methods: &mut Vec<Method>,
) {
    let (mut start, mut at) = (0, 0);
    let end_of = |open| tokens::partner(tokens, open).unwrap_or(tokens.len() - 1);
    while let Some(token) = tokens.get(at) {
        let before = &tokens[start..at];
        match (token.text, before) {
            (":", [label]) if ["public", "private", "protected"].contains(&label.text) => {
                is_open = label.text == "public";
            }
            ("{", _) => {
                let keyword = before
                    .iter()
                    .rposition(|it| ["class", "struct"].contains(&it.text));
                let body = tokens.get(at + 1..end_of(at)).unwrap_or_default();
                if let (Some(keyword), None) = (keyword, class)
                    && let Some(name) = before.get(keyword + 1)
                {
                    // Only C++ has labels, and only there is a class closed before the first.
                    let has_labels = body
                        .windows(2)
                        .any(|pair| (pair[0].text, pair[1].text) == ("public", ":"));
                    add_members(
                        code,
                        body,
                        Some(name.text),
                        before[keyword].text == "struct" || !has_labels,
                        methods,
                    );
                }
                at = end_of(at);
            }
            ("(", [head @ .., name])
                if name.kind == Kind::Word && !head.iter().any(|it| it.text == "=") =>
            {
                let close = end_of(at);
                let Some(open) = body_after(tokens, close) else {
                    at = close + 1;
                    continue;
                };
                let is_destructor = head.last().is_some_and(|it| it.text == "~");
                let is_modifier = |it: &&Token| {
                    [
                        "public",
                        "private",
                        "static",
                        "inline",
                        "final",
                        "constexpr",
                    ]
                    .contains(&it.text)
                };
                let method = Method {
                    class: class.map(Into::into),
                    name: name.text.into(),
                    parameters: typed_parameters(code, &tokens[at + 1..close]),
                    returns: text_of(code, &head[head.iter().take_while(is_modifier).count()..]),
                    is_public: is_open
                        && !is_destructor
                        && !head.iter().any(|it| it.text == "private"),
                    ..Method::default()
                };
                at = end_of(open);
                methods.push(method.with_body(code, &tokens[open..=at]));
            }
            (";", _) => {}
            _ => {
                at += 1;
                // A huge initialiser is one statement, and must not be searched again at each bracket.
                start = start.max(at.saturating_sub(200));
                continue;
            }
        }
        at += 1;
        start = at;
    }
}

/// The `{` of the body, if the parameters that end at `close` have one.
fn body_after(tokens: &[Token], close: usize) -> Option<usize> {
    let (mut at, mut has_initialisers) = (close + 1, false);
    loop {
        match tokens.get(at)?.text {
            ";" | "=" => return None,
            ":" => has_initialisers = true,
            "{" if !has_initialisers || tokens[at - 1].kind != Kind::Word => return Some(at),
            "{" | "(" => at = tokens::partner(tokens, at)?,
            _ => {}
        }
        at += 1;
    }
}

fn typed_parameters(code: &str, tokens: &[Token]) -> Vec<Parameter> {
    let parameter = |tokens: &[Token]| {
        let default = tokens.iter().position(|token| token.text == "=");
        let tokens = &tokens[..default.unwrap_or(tokens.len())];
        let name = tokens.iter().rposition(|token| token.kind == Kind::Word);
        let name = name.filter(|&at| {
            at > 0
                && tokens[at + 1..]
                    .iter()
                    .all(|it| ["[", "]"].contains(&it.text))
        });
        Parameter {
            name: name.map_or("", |at| tokens[at].text).into(),
            kind: match name {
                Some(at) => text_of(code, &tokens[..at]) + &text_of(code, &tokens[at + 1..]),
                None => text_of(code, tokens),
            },
            has_default: default.is_some(),
        }
    };
    let all = split_parameters(tokens).into_iter().map(parameter);
    all.filter(|parameter| parameter.kind != "void").collect()
}
