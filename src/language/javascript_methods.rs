//! Reads JavaScript's functions and methods. Their types are in the JSDoc comment above each.

use super::read_code::top_level;
use super::signature::{Method, Parameter, split_parameters};
use crate::text::tokens::{self, Kind, Token};

pub fn methods(code: &str, tokens: &[Token]) -> Vec<Method> {
    let mut methods = Vec::new();
    for (at, _) in top_level(tokens) {
        let words: Vec<_> = tokens[at..]
            .iter()
            .take(6)
            .map(|token| token.text)
            .collect();
        let is_value = at > 0 && ["=", "async"].contains(&tokens[at - 1].text);
        let (class, name, value) = match words[..] {
            ["function", name, "(", ..] | ["async", "function", name, "(", ..] if !is_value => {
                (None, name, at)
            }
            ["var" | "let" | "const", name, "=", ..] => (None, name, at + 3),
            [class, ".", "prototype", ".", name, "="] => (Some(class), name, at + 6),
            ["class", class, "{", ..] => {
                methods.extend(of_class(code, tokens, class, at + 2));
                continue;
            }
            _ => continue,
        };
        methods.extend(function(code, tokens, at, value).map(|it| named(it, class, name)));
    }
    methods
}

fn named(method: Method, class: Option<&str>, name: &str) -> Method {
    Method {
        class: class.map(Into::into),
        name: class
            .filter(|_| name == "constructor")
            .unwrap_or(name)
            .into(),
        ..method
    }
}

fn of_class(code: &str, tokens: &[Token], class: &str, open: usize) -> Vec<Method> {
    let body = &tokens[open + 1..tokens::partner(tokens, open).unwrap_or(tokens.len())];
    let mut methods = Vec::new();
    for (nth, _) in top_level(body).filter(|&(nth, token)| token.text == "(" && nth > 0) {
        let at = open + nth;
        let method = with_parameters(code, tokens, at, at + 1, true);
        methods.extend(method.map(|it| named(it, Some(class), tokens[at].text)));
    }
    methods
}

/// The function that starts at `value`, in the statement that starts at `start`.
fn function(code: &str, tokens: &[Token], start: usize, value: usize) -> Option<Method> {
    let is_async = tokens.get(value)?.text == "async";
    let value = value + usize::from(is_async);
    let has_keyword = tokens.get(value)?.text == "function";
    let open = match has_keyword {
        true => {
            value
                + tokens[value..]
                    .iter()
                    .take(3)
                    .position(|it| it.text == "(")?
        }
        false => value,
    };
    let mut method = with_parameters(code, tokens, start, open, has_keyword)?;
    if is_async {
        method.returns = "Promise".into();
    }
    Some(method)
}

/// `open` is the bracket before the parameters, or an arrow function's only one.
fn with_parameters(
    code: &str,
    tokens: &[Token],
    start: usize,
    open: usize,
    lacks_arrow: bool,
) -> Option<Method> {
    let close = tokens::partner(tokens, open)?;
    let list = match tokens[open].kind {
        Kind::Word => &tokens[open..=open],
        _ => tokens.get(open + 1..close)?,
    };
    if tokens.get(close + 1)?.text != if lacks_arrow { "{" } else { "=>" } {
        return None;
    }
    let body = close + 2 - usize::from(lacks_arrow);
    let is_block = tokens.get(body)?.text == "{";
    let statement_end = || {
        top_level(&tokens[body..]).find(|(_, it)| [";", "const", "var", "let"].contains(&it.text))
    };
    let end = match is_block {
        true => tokens::partner(tokens, body)?,
        false => statement_end().map_or(tokens.len(), |(nth, _)| body + nth),
    };
    let comment_start = tokens[..start]
        .last()
        .map_or(0, |token| token.at + token.text.len());
    let comment = code[comment_start..tokens[start].at].rsplit("/**").next()?;
    let documented =
        |tag| {
            let rests = comment.split(tag).skip(1);
            Vec::from_iter(rests.filter_map(|rest: &str| {
                Some(rest.split_once('{')?.1.split_once('}')?.0.to_string())
            }))
        };
    // By their order, since people rename a parameter and leave the comment.
    let mut kinds = documented("@param").into_iter();
    let parameter = |tokens: &[Token]| Parameter {
        name: tokens[0].text.into(),
        kind: kinds
            .next()
            .filter(|_| tokens[0].text != ".")
            .unwrap_or_default(),
        has_default: tokens.iter().any(|token| token.text == "="),
    };
    let mut parameters: Vec<_> = split_parameters(list).into_iter().map(parameter).collect();
    for rest in parameters.iter_mut().filter(|it| it.name == ".") {
        rest.kind = "Rest".into();
    }
    let method = Method {
        parameters,
        returns: documented("@return").pop().unwrap_or_default(),
        is_public: true,
        ..Method::default()
    };
    let mut method = method.with_body(code, &tokens[body..end]);
    method.returns_value |= !is_block;
    Some(method)
}
