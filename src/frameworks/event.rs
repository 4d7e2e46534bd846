//! What a test runner tells us as it goes.

use serde::Deserialize;

/// Our plugins write these as JSON, one to a line.
#[derive(Debug, Deserialize, PartialEq)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// It is importing a module or setting up a class, on which all the tests in `scope` depend.
    Loading {
        scope: String,
    },
    /// That failed.
    Broken {
        scope: String,
        message: String,
        log: String,
    },
    Began {
        id: String,
    },
    Ended(EndedTest),
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct EndedTest {
    /// Its class or module, a `/`, and its name.
    pub id: String,
    pub outcome: TestOutcome,
    pub message: String,
    pub log: String,
    pub seconds: Option<f64>,
    /// What the runner says that it is worth.
    pub points: Option<f64>,
    /// How many of those it earned, if not all or none.
    pub score: Option<f64>,
    /// The runner keeps it from students.
    pub hidden: bool,
}

impl EndedTest {
    pub fn has_failed(&self) -> bool {
        matches!(self.outcome, TestOutcome::Failed | TestOutcome::Error)
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum TestOutcome {
    Passed,
    Failed,
    #[default]
    Error,
    Skipped,
}

/// Turns the lines that a runner writes into events.
pub trait EventReader {
    fn read(&mut self, line: &str, events: &mut Vec<Event>);

    /// Called after the last line. Gives what was printed since the last test began.
    fn finish(&mut self, _events: &mut Vec<Event>) -> String {
        String::new()
    }
}

/// Reads what our own plugins write.
pub(super) struct JsonLines;

impl EventReader for JsonLines {
    fn read(&mut self, line: &str, events: &mut Vec<Event>) {
        events.extend(serde_json::from_str(line));
    }
}

/// The last few thousand bytes that one test printed.
#[derive(Default)]
pub(super) struct TestLog(String);

impl TestLog {
    const KEPT: usize = 8 << 10;

    pub fn push(&mut self, line: &str) {
        self.0 += line;
        self.0.push('\n');
        if self.0.len() > 2 * Self::KEPT {
            let start = self.0.ceil_char_boundary(self.0.len() - Self::KEPT);
            self.0.drain(..start);
        }
    }

    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.0)
    }
}

/// Each event as a few words, for tests.
#[cfg(test)]
pub(super) fn summary(mut reader: impl EventReader, text: &str) -> Vec<String> {
    let mut events = Vec::new();
    for line in text.lines() {
        reader.read(line, &mut events);
    }
    reader.finish(&mut events);
    let words = |event| match event {
        Event::Began { id } => id,
        Event::Loading { scope } | Event::Broken { scope, .. } => format!("in {scope}"),
        Event::Ended(test) => format!("{:?} {}", test.outcome, test.message).trim().into(),
    };
    events.into_iter().map(words).collect()
}
