//! `cargo test`, one target at a time.

use serde::Deserialize;

use super::event::{EndedTest, Event, EventReader, TestLog, TestOutcome};
use super::framework::{
    CANARY, Framework, Launch, ProjectFile, TestOrder, TestPart, TestProject, Wanted, name_of,
    quoted,
};
use crate::text::quote;

/// The part that has the tests inside the crate.
const LIBRARY: &str = "lib";

pub struct Cargo;

/// `tests/a.rs` and `tests/a/main.rs` are the target `a`.
fn target_of(path: &str) -> Option<&str> {
    let name = path.strip_prefix("tests/")?;
    let name = name.strip_suffix("/main.rs").or(name.strip_suffix(".rs"))?;
    (!name.contains('/')).then_some(name)
}

impl Framework for Cargo {
    fn name(&self) -> &'static str {
        "cargo"
    }

    fn is_started_by(&self, command: &str, _scripts: &str) -> bool {
        command.split_whitespace().take(2).eq(["cargo", "test"])
    }

    fn tools(&self) -> &'static [&'static str] {
        &["cargo"]
    }

    fn has_test_name(&self, path: &str) -> bool {
        target_of(path).is_some() || path.ends_with("/tests.rs") || path.ends_with("/test.rs")
    }

    fn test_signs(&self) -> &'static [&'static str] {
        &["test]", "test_case", "mod "]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["Cargo.toml", "Cargo.lock"]
    }

    fn with_canary(&self, tests: &[ProjectFile]) -> Vec<ProjectFile> {
        let canary = format!(
            "#[test] fn {CANARY}() {{ if std::env::var_os(\"HARNESS_EVENTS\").is_some() {{ assert_eq!(1, 2); }} }}"
        );
        tests.iter().map(|file| file.extended(&canary)).collect()
    }

    fn parts(&self, project: &TestProject) -> Vec<TestPart> {
        let files = project.tests.iter();
        let mut names: Vec<_> = files
            .map(|file| target_of(&file.name).unwrap_or(LIBRARY))
            .collect();
        if names.is_empty() {
            names.push(LIBRARY);
        }
        names.sort_unstable();
        names.dedup();
        let part = |name: &str| TestPart {
            name: name.into(),
            classes: vec![name.into()],
        };
        names.into_iter().map(part).collect()
    }

    fn launch(&self, order: &TestOrder) -> Launch {
        let name = order.part.name.as_str();
        let mut files = order.project.tests.iter();
        let target = match files.any(|file| target_of(&file.name) == Some(name)) {
            true => format!("--test {}", quote(name)),
            false => "$([ -e src/lib.rs ] && echo --lib || echo --bins)".into(),
        };
        let is_kept = |word: &str| {
            ["--release", "--all-features", "--no-default-features"].contains(&word)
                || word.starts_with("--features=")
        };
        let options = order.project.options(is_kept);
        let cargo = format!("CARGO_INCREMENTAL=0 cargo test --quiet {options} {target}");
        let filter = match order.wanted {
            Wanted::Only(ids) => quoted(ids.iter().map(|id| name_of(id)).chain([CANARY])),
            Wanted::AllBut(ids) => quoted(ids.iter().flat_map(|id| ["--skip", name_of(id)])),
        };
        let ignored = order.project.options(|word| word == "--include-ignored");
        // Only the JSON format tells a result from what the solver prints, and it needs this variable.
        let runner = r#"--config 'target."cfg(all())".runner=["env", "RUSTC_BOOTSTRAP=1"]'"#;
        let format = "-Z unstable-options --format json --test-threads 1";
        Launch {
            files: Vec::new(),
            compile: Some(format!("RUSTFLAGS=-Awarnings {cargo} --no-run")),
            script: format!(
                "RUSTFLAGS=-Awarnings {cargo} {runner} -- {format} {ignored} --exact {filter} >> \"$HARNESS_EVENTS\""
            ),
            start_up: 30,
        }
    }

    fn reader(&self, order: &TestOrder) -> Box<dyn EventReader> {
        Box::new(LibtestReader {
            class: order.part.name.clone(),
            log: TestLog::default(),
        })
    }
}

struct LibtestReader {
    class: String,
    log: TestLog,
}

#[derive(Deserialize)]
struct LibtestEvent {
    event: String,
    name: String,
    #[serde(default)]
    stdout: String,
    #[serde(default)]
    message: String,
}

impl EventReader for LibtestReader {
    fn read(&mut self, line: &str, events: &mut Vec<Event>) {
        let start = line.find(r#"{ "type": "test""#);
        let parsed = start.and_then(|start| serde_json::from_str(&line[start..]).ok());
        let Some(LibtestEvent {
            event,
            name,
            stdout,
            message,
        }) = parsed
        else {
            return self.log.push(line);
        };
        let id = format!("{}/{name}", self.class);
        let outcome = match event.as_str() {
            "started" => {
                self.log.take();
                return events.push(Event::Began { id });
            }
            "ok" => TestOutcome::Passed,
            "failed" => TestOutcome::Failed,
            "ignored" => TestOutcome::Skipped,
            _ => return,
        };
        let lines = stdout.lines().filter(|line| !line.starts_with("note: run"));
        let log: Vec<_> = lines.collect();
        let panic = log.iter().rposition(|line| line.contains(" panicked at "));
        let start = panic.unwrap_or(log.len().saturating_sub(10));
        events.push(Event::Ended(EndedTest {
            id,
            outcome,
            message: panic.map_or(message, |panic| log[panic + 1..].join(" ")),
            log: log[start..].join("\n"),
            ..EndedTest::default()
        }));
    }

    fn finish(&mut self, _events: &mut Vec<Event>) -> String {
        self.log.take()
    }
}
