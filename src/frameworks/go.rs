//! `go test`, one package at a time. A test's class is its file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::event::{EndedTest, Event, EventReader, TestLog, TestOutcome};
use super::framework::{
    CANARY, Framework, Launch, ProjectFile, TestOrder, TestPart, TestProject, Wanted, dotted,
    name_of,
};
use crate::text::quote;

pub struct Go;

/// The id of each test of the part, by its function's name.
fn tests_of(order: &TestOrder) -> HashMap<String, String> {
    static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^func ((?:Test|Example|Fuzz)\w*) *\(").expect("a valid pattern")
    });
    let mut tests = HashMap::new();
    for file in &order.project.tests {
        if file.folder() == order.part.name {
            for found in FUNCTION.captures_iter(&file.text) {
                let id = format!("{}/{}", dotted(&file.name), &found[1]);
                tests.insert(found[1].to_string(), id);
            }
        }
    }
    tests
}

impl Framework for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn is_started_by(&self, command: &str, _scripts: &str) -> bool {
        command.split_whitespace().take(2).eq(["go", "test"])
    }

    fn tools(&self) -> &'static [&'static str] {
        &["go"]
    }

    fn has_test_name(&self, path: &str) -> bool {
        path.ends_with("_test.go")
    }

    fn test_signs(&self) -> &'static [&'static str] {
        &[""]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["go.mod", "go.sum"]
    }

    fn with_canary(&self, tests: &[ProjectFile]) -> Vec<ProjectFile> {
        let mut canaries = BTreeMap::new();
        for file in tests {
            if let Some(package) = file.text.lines().find(|line| line.starts_with("package ")) {
                let text = format!(
                    "{package}\nimport (\"os\"; \"testing\")\n\
                     func Test_{CANARY}(t *testing.T) {{ if os.Getenv(\"HARNESS_EVENTS\") != \"\" {{ t.Error() }} }}\n"
                );
                canaries.insert(format!("{}zz_harness_test.go", file.folder()), text);
            }
        }
        let file = |(name, text)| ProjectFile { name, text };
        canaries.into_iter().map(file).collect()
    }

    fn parts(&self, project: &TestProject) -> Vec<TestPart> {
        let mut packages = BTreeMap::<_, Vec<_>>::new();
        for file in &project.tests {
            let classes = packages.entry(file.folder().into()).or_default();
            classes.push(dotted(&file.name));
        }
        let part = |(name, classes)| TestPart { name, classes };
        packages.into_iter().map(part).collect()
    }

    fn launch(&self, order: &TestOrder) -> Launch {
        let tests = tests_of(order);
        let mut names: Vec<_> = match order.wanted {
            Wanted::Only(ids) => ids.iter().map(|id| name_of(id)).collect(),
            Wanted::AllBut(ids) => {
                let done: HashSet<_> = ids.iter().collect();
                let left = tests.values().filter(|id| !done.contains(id));
                left.map(|id| name_of(id)).collect()
            }
        };
        let canary = format!("Test_{CANARY}");
        names.push(&canary);
        let pattern = quote(&format!("^({})$", names.join("|")));
        let is_kept = |word: &str| word == "-race" || word.starts_with("-tags=");
        let options = order.project.options(is_kept);
        let enter = format!("cd {}", quote(&format!("./{}", order.part.name)));
        let program = "\"$HARNESS_FILES/tests.exe\"";
        Launch {
            files: Vec::new(),
            compile: Some(format!(
                "{enter} && GO111MODULE=auto go test -c -vet=off {options} -o {program} ."
            )),
            script: format!(
                "{enter} && {program} -test.v -test.run {pattern} >> \"$HARNESS_EVENTS\" 2>&1"
            ),
            start_up: 2,
        }
    }

    fn reader(&self, order: &TestOrder) -> Box<dyn EventReader> {
        Box::new(GoReader {
            tests: tests_of(order),
            ..GoReader::default()
        })
    }
}

#[derive(Default)]
struct GoReader {
    tests: HashMap<String, String>,
    /// A test's end is told only at the next test's start, since a panic is printed after it.
    ended: Option<EndedTest>,
    log: TestLog,
}

impl GoReader {
    fn flush(&mut self, events: &mut Vec<Event>) {
        let Some(mut test) = self.ended.take() else {
            return;
        };
        test.log = self.log.take();
        let line_with = |text| test.log.lines().find(|line| line.contains(text));
        let panic = line_with("panic: ").filter(|line| line.starts_with("panic: "));
        if test.outcome == TestOutcome::Failed && panic.is_some() {
            test.outcome = TestOutcome::Error;
        }
        let said = panic.or(line_with("_test.go:"));
        test.message = said.unwrap_or_default().trim().into();
        events.push(Event::Ended(test));
    }
}

impl EventReader for GoReader {
    fn read(&mut self, line: &str, events: &mut Vec<Event>) {
        // The solver's last line may have no end, so a mark can stand anywhere. A subtest's name is not in `tests`.
        let test_after = |mark| {
            let (_, rest) = line.rsplit_once(mark)?;
            self.tests.get(rest.split(' ').next()?).cloned()
        };
        let marks = [
            ("--- PASS: ", TestOutcome::Passed),
            ("--- FAIL: ", TestOutcome::Failed),
            ("--- SKIP: ", TestOutcome::Skipped),
        ];
        let mut ends = marks.into_iter();
        if let Some(id) = test_after("=== RUN   ") {
            self.flush(events);
            events.push(Event::Began { id });
        } else if let Some((id, outcome)) =
            ends.find_map(|(mark, it)| Some((test_after(mark)?, it)))
        {
            self.flush(events);
            self.ended = Some(EndedTest {
                id,
                outcome,
                ..EndedTest::default()
            });
        } else if test_after("=== CONT  ").is_some() {
            self.flush(events);
        } else if !line.starts_with("=== ") && !["PASS", "FAIL"].contains(&line) {
            self.log.push(line);
        }
    }

    fn finish(&mut self, events: &mut Vec<Event>) -> String {
        self.flush(events);
        self.log.take()
    }
}

#[cfg(test)]
mod tests {
    use super::super::event::summary;
    use super::*;

    #[test]
    fn a_subtest_is_no_test_and_a_panic_is_an_error() {
        let tests = ["TestA", "TestB"].map(|name| (name.into(), format!("t/{name}")));
        let reader = GoReader {
            tests: tests.into(),
            ..GoReader::default()
        };
        let text = "=== RUN   TestA\n=== RUN   TestA/x\nno end--- PASS: TestA (0.00s)\n    --- PASS: TestA/x (0.00s)\n\
            === RUN   TestB\n--- FAIL: TestB (0.00s)\npanic: todo";
        let events = ["t/TestA", "Passed", "t/TestB", "Error panic: todo"];
        assert_eq!(summary(reader, text), events);
    }
}
