//! Reads Python's functions and methods. Their types are in annotations, or in LeetCode's older docstrings.

use super::read_code::indent;
use super::signature::{Method, Parameter, split_parameters, text_of};
use crate::text::tokens::{self, Kind, Token};

pub fn methods(code: &str, tokens: &[Token]) -> Vec<Method> {
    let depth = |token: &Token| indent(code, token).map(str::len);
    let mut methods: Vec<Method> = Vec::new();
    let mut class = None;
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let name = tokens.get(at + 1).map_or("", |name| name.text);
        at += 1;
        let Some(own_depth) = depth(token) else {
            continue;
        };
        if own_depth == 0 {
            class = (token.text == "class").then_some(name);
            // A later class of one name replaces the earlier.
            methods.retain(|method| class.is_none() || method.class.as_deref() != class);
        }
        let is_nested_class = token.text == "class" && own_depth > 0;
        if token.text != "def" && !is_nested_class {
            continue;
        }
        let close = tokens::partner(tokens, at + 1)
            .filter(|_| !is_nested_class)
            .unwrap_or(at);
        let rest = tokens.get(close + 1..).unwrap_or_default();
        let length = rest
            .iter()
            .take_while(|it| depth(it).is_none_or(|it| it > own_depth))
            .count();
        if !is_nested_class && (own_depth == 0 || class.is_some()) {
            let parameters = tokens.get(at + 2..close).unwrap_or_default();
            let method = method(code, class, name, parameters, &rest[..length]);
            methods
                .retain(|earlier| (&earlier.class, &earlier.name) != (&method.class, &method.name));
            methods.push(method);
        }
        at = close + 1 + length;
    }
    methods
}

/// `rest` follows the closing bracket.
fn method(
    code: &str,
    class: Option<&str>,
    name: &str,
    parameters: &[Token],
    rest: &[Token],
) -> Method {
    let colon = rest.iter().position(|token| token.text == ":").unwrap_or(0);
    let body = rest.get(colon + 1..).unwrap_or_default();
    let docstring = body
        .first()
        .filter(|token| token.kind == Kind::Text)
        .map_or("", |token| token.text);
    let documented = |label: &str| {
        let kind = docstring
            .lines()
            .find_map(|line| line.trim().strip_prefix(label));
        kind.unwrap_or_default().trim().to_string()
    };
    let parameter = |tokens: &[Token]| {
        let default = tokens.iter().position(|token| token.text == "=");
        let annotation = text_of(
            code,
            tokens
                .get(2..default.unwrap_or(tokens.len()))
                .unwrap_or_default(),
        );
        Parameter {
            name: tokens[0].text.into(),
            kind: if annotation.is_empty() {
                documented(&format!(":type {}:", tokens[0].text))
            } else {
                annotation
            },
            has_default: default.is_some(),
        }
    };
    let mut parameters: Vec<_> = split_parameters(parameters)
        .into_iter()
        .map(parameter)
        .collect();
    if class.is_some()
        && parameters.first().is_some_and(|first| {
            ["self", "cls", "_", "s"].contains(&&*first.name) && first.kind.is_empty()
        })
    {
        parameters.remove(0);
    }
    // `*args` takes any number.
    if let Some(star) = parameters.iter().position(|it| it.name.starts_with('*')) {
        parameters.truncate(star);
        let any = Parameter {
            has_default: true,
            ..Parameter::default()
        };
        parameters.extend(std::iter::repeat_n(any, 16));
    }
    let annotation = text_of(code, rest.get(1..colon).unwrap_or_default());
    let method = Method {
        class: class.map(Into::into),
        name: class.filter(|_| name == "__init__").unwrap_or(name).into(),
        is_public: !name.starts_with('_') || name == "__init__",
        returns: if annotation.is_empty() {
            documented(":rtype:")
        } else {
            annotation
        },
        parameters,
        ..Method::default()
    };
    method.with_body(code, body)
}
