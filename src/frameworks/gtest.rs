//! GoogleTest, which variables steer, and whose own output says how far it is.

use super::event::{EndedTest, Event, EventReader, TestLog, TestOutcome};
use super::framework::{CANARY, Framework, Launch, ProjectFile, TestOrder, Wanted, last_name};
use crate::text::quote;

pub struct GoogleTest;

impl Framework for GoogleTest {
    fn name(&self) -> &'static str {
        "gtest"
    }

    fn is_started_by(&self, command: &str, scripts: &str) -> bool {
        command.contains("--gtest_") || scripts.contains("--gtest_")
    }

    fn tools(&self) -> &'static [&'static str] {
        &["c++", "cc"]
    }

    fn has_test_name(&self, path: &str) -> bool {
        let (stem, ending) = last_name(path).rsplit_once('.').unwrap_or_default();
        let is_in_folder = path.starts_with("test");
        ["cpp", "cc", "cxx"].contains(&ending)
            && (is_in_folder || stem.to_lowercase().contains("test"))
    }

    fn test_signs(&self) -> &'static [&'static str] {
        &["TEST(", "TEST (", "TEST_F", "TEST_P"]
    }

    fn with_canary(&self, tests: &[ProjectFile]) -> Vec<ProjectFile> {
        // Each file may be a program of its own, or all may be linked together.
        let add = |(nth, file): (usize, &ProjectFile)| {
            file.extended(&format!(
                "TEST(Harness{nth}, {CANARY}) {{ if (getenv(\"HARNESS_EVENTS\")) {{ EXPECT_EQ(1, 2); }} }}"
            ))
        };
        tests.iter().enumerate().map(add).collect()
    }

    fn launch(&self, order: &TestOrder) -> Launch {
        // An id has a `/` where GoogleTest has a dot, and `?` stands for either.
        let patterns = |ids: &[String]| ids.join(":").replace('/', "?");
        let filter = match order.wanted {
            Wanted::Only(ids) => format!("{}:*.{CANARY}", patterns(ids)),
            Wanted::AllBut(ids) => format!("-{}", patterns(ids)),
        };
        let project = order.project;
        let (compile, command) = match &project.command {
            Some(command) => (None, command.as_str()),
            None if project.is_built => (None, include_str!("gtest/run_built.sh")),
            None => (
                Some(include_str!("gtest/compile.sh").into()),
                "\"$HARNESS_FILES/tests\"",
            ),
        };
        let script = format!(
            "export GTEST_FILTER={} GTEST_COLOR=no\nexec >> \"$HARNESS_EVENTS\" 2>&1\n{command}",
            quote(&filter)
        );
        Launch {
            files: Vec::new(),
            compile,
            script,
            start_up: 2,
        }
    }

    fn reader(&self, _order: &TestOrder) -> Box<dyn EventReader> {
        Box::new(GtestReader::default())
    }
}

#[derive(Default)]
struct GtestReader {
    /// As GoogleTest spells it.
    running: Option<String>,
    log: TestLog,
}

impl GtestReader {
    fn end(&mut self, outcome: TestOutcome, events: &mut Vec<Event>) {
        let Some(name) = self.running.take() else {
            return;
        };
        let log = self.log.take();
        let said = log.lines().skip_while(|line| !line.ends_with("Failure"));
        let said: Vec<_> = said.skip(1).take(5).collect();
        events.push(Event::Ended(EndedTest {
            id: name.replacen('.', "/", 1),
            outcome,
            message: said.join(" "),
            log,
            ..EndedTest::default()
        }));
    }
}

impl EventReader for GtestReader {
    fn read(&mut self, line: &str, events: &mut Vec<Event>) {
        // The solver's last line may have no end, so a mark can stand anywhere.
        let after = |mark| {
            let (_, rest) = line.rsplit_once(mark)?;
            rest.split([' ', ',']).next()
        };
        if let Some(name) = after("[ RUN      ] ") {
            // One of several programs ended in the middle of a test.
            self.end(TestOutcome::Error, events);
            self.log.take();
            self.running = Some(name.into());
            let id = name.replacen('.', "/", 1);
            return events.push(Event::Began { id });
        }
        let marks = [
            ("[       OK ] ", TestOutcome::Passed),
            ("[  FAILED  ] ", TestOutcome::Failed),
            ("[  SKIPPED ] ", TestOutcome::Skipped),
        ];
        for (mark, outcome) in marks {
            if self.running.is_some() && after(mark) == self.running.as_deref() {
                return self.end(outcome, events);
            }
        }
        if line.starts_with("[----------] ")
            && !line.ends_with(" total)")
            && let Some(suite) = after(" from ")
        {
            let scope = suite.into();
            return events.push(Event::Loading { scope });
        }
        self.log.push(line);
    }

    fn finish(&mut self, _events: &mut Vec<Event>) -> String {
        self.log.take()
    }
}

#[cfg(test)]
mod tests {
    use super::super::event::summary;
    use super::*;

    #[test]
    fn a_solvers_own_lines_decide_nothing() {
        let text = "[----------] 3 tests from A\n[ RUN      ] A.one\nno end[       OK ] A.one (0 ms)\n\
            [ RUN      ] P/A.two/0\n[       OK ] mine\nt.cc:3: Failure\nnot 2\n[  FAILED  ] P/A.two/0, where GetParam() = 3 (0 ms)\n\
            [ RUN      ] A.cut\n[ RUN      ] B.hangs\n[  FAILED  ] A.one";
        let events = [
            "in A",
            "A/one",
            "Passed",
            "P/A/two/0",
            "Failed not 2",
            "A/cut",
            "Error",
            "B/hangs",
        ];
        assert_eq!(summary(GtestReader::default(), text), events);
    }
}
