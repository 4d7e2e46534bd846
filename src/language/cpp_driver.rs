//! The `main` that calls a C++ function. The library for it is `cpp/call.h`.

use std::fmt::Write;

use super::call::{Call, Style};
use super::patch::{AddedSource, Outline, Patch};
use super::signature::{Method, words};

const LIBRARY: &str = "harness-call.h";

#[rustfmt::skip]
const CONTAINERS: &[&str] = &[
    "pair", "tuple", "array", "map", "unordered_map", "set", "unordered_set", "multiset", "deque", "queue", "stack",
    "list", "priority_queue", "function",
];
#[rustfmt::skip]
const LOADABLE: &[&str] = &[
    "std", "const", "unsigned", "int", "long", "short", "double", "float", "bool", "char", "string", "vector", "void",
    "size_t", "int64_t", "uint32_t", "uint64_t", "ListNode", "TreeNode",
];

const LIST_NODE: &str = "struct ListNode { int val; ListNode *next; ListNode(int val = 0, ListNode *next = nullptr) : val(val), next(next) {} };\n";
const TREE_NODE: &str = "struct TreeNode { int val; TreeNode *left, *right; TreeNode(int val = 0, TreeNode *left = nullptr, TreeNode *right = nullptr) : val(val), left(left), right(right) {} };\n";

/// A design problem's driver names every method, so one helper with a type of the solver's own would not compile.
pub fn unfit_type(kind: &str, style: Style) -> Option<&str> {
    let is_unfit = |word: &&str| {
        CONTAINERS.contains(word) || style == Style::Design && !LOADABLE.contains(word)
    };
    let pointer = (kind.contains(['*', '[']) && !kind.contains("Node")).then_some("pointer");
    words(kind).find(is_unfit).or(pointer)
}

pub fn driver(call: &Call, program: &Outline) -> Patch {
    // People keep a `main` to try the function with.
    let mut before = String::from(if program.has_entry {
        "#define main harness_own_main\n"
    } else {
        ""
    });
    let include = format!("#include \"{LIBRARY}\"\n");
    let mut after = String::from("\n\n#undef main\n");
    if call.style == Style::Plain {
        after += &include;
    } else {
        before.insert_str(
            0,
            &format!("#include <bits/stdc++.h>\n{include}using namespace std;\n"),
        );
        for (name, code) in [("ListNode", LIST_NODE), ("TreeNode", TREE_NODE)] {
            before += if call.declares(name) { "" } else { code };
        }
    }
    _ = write!(
        after,
        "#line 1 \"{LIBRARY}\"\nsigned main() {{\n{}}}\n",
        main_body(call)
    );
    Patch {
        source: Some(AddedSource {
            name: program.main.with_file_name(LIBRARY),
            text: include_str!("cpp/call.h").into(),
            listed: false,
        }),
        before_main: Some(before).filter(|text| !text.is_empty()),
        after_main: after,
        ..Patch::default()
    }
}

fn main_body(call: &Call) -> String {
    let name = &call.name;
    let mut body = String::from("harness_call::start();\n");
    match (call.style, &call.methods[..]) {
        // Its types may be macros, or it may lie in a header.
        (Style::Plain, []) => _ = writeln!(body, "return harness_call::call(&{name});"),
        (Style::Plain | Style::Method, methods) => {
            for method in methods {
                let owner = method
                    .class
                    .as_ref()
                    .map_or(String::new(), |class| format!("(new {class}())->"));
                let shown = if method.is_void() && !method.parameters.is_empty() {
                    "changed"
                } else {
                    "result"
                };
                body += &each_arity(
                    method,
                    &format!("{owner}{name}"),
                    shown,
                    "true",
                    "return harness_call::finish();",
                );
            }
            body += "harness_call::misfit();\n";
        }
        (Style::Design, methods) => {
            _ = writeln!(
                body,
                "{name} *harness_object = nullptr;\nwhile (harness_call::next_step()) {{"
            );
            let implicit = Method {
                name: name.clone(),
                class: Some(name.clone()),
                ..Method::default()
            };
            let implicit = Some(&implicit).filter(|_| !methods.iter().any(Method::is_constructor));
            for method in methods.iter().chain(implicit) {
                let (callee, shown) = match method {
                    _ if method.is_constructor() => {
                        (format!("harness_object = new {name}"), "nothing")
                    }
                    _ if method.is_void() => {
                        (format!("harness_object->{}", method.name), "nothing")
                    }
                    _ => (format!("harness_object->{}", method.name), "result"),
                };
                let is_next = format!("harness_call::step_is(\"{}\")", method.name);
                body += &each_arity(method, &callee, shown, &is_next, "continue;");
            }
            body += "harness_call::misfit();\n}\nreturn harness_call::finish();\n";
        }
    }
    body
}

/// Code that calls `callee`, if the input has as many values as `method` can take.
fn each_arity(method: &Method, callee: &str, shown: &str, condition: &str, then: &str) -> String {
    let mut code = String::new();
    for count in (0..=method.parameters.len()).filter(|&count| method.takes(count)) {
        let kinds: Vec<_> = method.parameters[..count]
            .iter()
            .map(|it| it.kind.as_str())
            .collect();
        let lambda = format!(
            "[&](auto &&...harness_a) {{ return {callee}(std::forward<decltype(harness_a)>(harness_a)...); }}"
        );
        _ = writeln!(
            code,
            "if ({condition} && harness_call::values_ahead() == {count}) {{ harness_call::show_{shown}<{}>({lambda}); {then} }}",
            kinds.join(", ")
        );
    }
    code
}
