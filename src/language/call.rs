//! What a function's driver calls. `entry.rs` chooses it, and each language writes its own driver for it.

use std::collections::BTreeMap;

use serde_json::json;

use super::signature::{Method, node_shape};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// A function, with nothing made ready for it.
    Plain,
    /// One method, as LeetCode calls it.
    Method,
    /// An object that is made and then called several times, as in LeetCode's design problems.
    Design,
}

pub struct Call {
    pub style: Style,
    /// The function, the method or the class.
    pub name: String,
    /// Those of that name, or that class's. It may be empty for a plain function.
    pub methods: Vec<Method>,
    /// The words of the source.
    pub words: Vec<String>,
}

impl Call {
    pub fn mentions(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    /// Whether the source has a type of that name itself, so that ours would clash.
    pub fn declares(&self, name: &str) -> bool {
        self.words.windows(3).any(|run| {
            ["class", "struct", "record", "function"].contains(&&*run[0])
                && run[1] == name
                && run[2] != "*"
        })
    }

    /// The text of a driver, made to do this call.
    pub fn fill_in(&self, driver: &str) -> String {
        let style = match self.style {
            Style::Plain => "plain",
            Style::Method => "method",
            Style::Design => "design",
        };
        let driver = driver.replace("HARNESS_FUNCTION", &self.name);
        driver
            .replace("HARNESS_STYLE", style)
            .replace("HARNESS_SHAPES", &self.shapes())
    }

    /// For a driver that can't see types when it runs: by name, each method's parameters and its result.
    pub(super) fn shapes(&self) -> String {
        let result = |method: &Method| match method.returns.trim() {
            _ if self.style == Style::Plain => String::new(),
            _ if method.is_void() => "void".into(),
            "bool" | "boolean" => "bool".into(),
            kind => node_shape(kind),
        };
        let mut shapes = BTreeMap::new();
        for method in self.methods.iter().filter(|_| self.style != Style::Plain) {
            let parameters: Vec<_> = method
                .parameters
                .iter()
                .map(|it| node_shape(&it.kind))
                .collect();
            shapes.insert(&method.name, json!([parameters, result(method)]));
        }
        json!(shapes).to_string()
    }
}
