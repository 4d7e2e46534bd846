//! Node's own runner, one file at a time. A file that does not use it is jest's.

use super::framework::{
    CANARY, Framework, Launch, ProjectFile, TestOrder, TestPart, TestProject, dotted, last_name,
};
use crate::text::quote;

const ENDINGS: [&str; 7] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "tsx"];

pub struct Node;

/// What `command` comes to: itself, or the script `test` in `package`.
pub(super) fn behind_npm(command: &str, package: &str) -> String {
    let words: Vec<_> = command.split_whitespace().collect();
    let (["npm" | "yarn", "test" | "t", ..] | ["npm" | "yarn", "run", "test", ..]) = words[..]
    else {
        return command.into();
    };
    let json: serde_json::Value = serde_json::from_str(package).unwrap_or_default();
    json["scripts"]["test"].as_str().unwrap_or_default().into()
}

fn uses_node_runner(file: &ProjectFile) -> bool {
    file.text.contains("node:test")
}

impl Framework for Node {
    fn name(&self) -> &'static str {
        "node"
    }

    fn is_started_by(&self, command: &str, scripts: &str) -> bool {
        let command = behind_npm(command, scripts);
        let mut words = command.split_whitespace();
        words.next() == Some("node") && words.any(|word| word == "--test")
    }

    fn tools(&self) -> &'static [&'static str] {
        &["node", "jest"]
    }

    fn has_test_name(&self, path: &str) -> bool {
        let (stem, ending) = last_name(path).rsplit_once('.').unwrap_or_default();
        let last_word = stem.rsplit(['.', '-', '_']).next().unwrap_or_default();
        let is_test_folder = |name| ["test", "tests", "__tests__"].contains(&name);
        ENDINGS.contains(&ending)
            && (["test", "spec"].contains(&last_word)
                || stem.starts_with("test-")
                || path.split('/').any(is_test_folder))
    }

    fn test_signs(&self) -> &'static [&'static str] {
        &[
            "node:test",
            "describe(",
            "expect(",
            "assert",
            " it(",
            "\nit(",
        ]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["package.json", "package-lock.json"]
    }

    fn with_canary(&self, tests: &[ProjectFile]) -> Vec<ProjectFile> {
        // Our hook defines it, and nothing happens without the hook. TypeScript would refuse the line.
        let call = |how| format!(";globalThis.{CANARY}?.({how});");
        let add = |file: &ProjectFile| match uses_node_runner(file) {
            _ if file.name.contains(".ts") || !declares_tests(file) => file.clone(),
            true => file.extended(&call("")),
            false => file.extended(&call("test, expect")),
        };
        tests.iter().map(add).collect()
    }

    fn parts(&self, project: &TestProject) -> Vec<TestPart> {
        let part = |file: &ProjectFile| TestPart {
            name: file.name.clone(),
            classes: vec![dotted(&file.name)],
        };
        let files = project.tests.iter();
        files.filter(|it| declares_tests(it)).map(part).collect()
    }

    fn launch(&self, order: &TestOrder) -> Launch {
        let path = &order.part.name;
        let package = order.project.manifest("package.json").unwrap_or_default();
        let command = order.project.command.as_deref().unwrap_or("npm test");
        let command = behind_npm(command, package);
        let file = quote(&format!("./{path}"));
        let node = format!(
            "HARNESS_CLASS={} node --require \"$HARNESS_FILES/hook.cjs\" {}",
            quote(&dotted(path)),
            options_in(&command, &["--experimental-"])
        );
        let mut files = order.project.tests.iter();
        let (hook, script) = if files.any(|it| it.name == *path && uses_node_runner(it)) {
            (include_str!("node/node.cjs"), format!("{node} {file}"))
        } else {
            let own = options_in(&command, &["--config=", "--env="]);
            let ours = "--ci --runInBand --coverage=false --watchman=false --runTestsByPath";
            // If there is no jest, calling it has the shell say so.
            let find = "jest=$(command -v jest) || { jest; exit; }";
            let script = format!("{find}\n{node} \"$jest\" {own} {ours} {file}");
            (include_str!("node/jest.cjs"), script)
        };
        let events = include_str!("node/events.cjs");
        Launch {
            files: vec![
                order.wanted.as_file(),
                (".harness/events.cjs".into(), events.into()),
                (".harness/hook.cjs".into(), hook.into()),
            ],
            compile: None,
            script,
            start_up: 20,
        }
    }
}

/// The options of the teacher's command that start in one of these ways.
fn options_in(command: &str, starts: &[&str]) -> String {
    let words = command.split([' ', '"', '\'']);
    let words = words.map(|word| word.trim_start_matches("NODE_OPTIONS="));
    let is_kept = |word: &&str| starts.iter().any(|start| word.starts_with(start));
    let kept: Vec<_> = words.filter(is_kept).collect();
    kept.join(" ")
}

/// A helper beside the tests may assert too.
fn declares_tests(file: &ProjectFile) -> bool {
    let calls = [
        "describe(",
        "describe.",
        "test(",
        "test.each",
        "it(",
        "it.each",
    ];
    let starts_statement = |line: &str| {
        let line = line.trim_start().trim_start_matches("await ");
        calls.iter().any(|call| line.starts_with(call))
    };
    uses_node_runner(file) || file.text.split(['\n', ';', '{', '>']).any(starts_statement)
}
