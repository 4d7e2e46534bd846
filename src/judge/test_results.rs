//! What has become of each unit test, over all the runs of one program.

use std::collections::HashMap;

use crate::compare::unit_test;
use crate::frameworks::{CANARY, EndedTest, TestOutcome};
use crate::model::CaseResult;

#[derive(Default)]
pub struct TestResults {
    /// In the order in which they came.
    pub tests: Vec<TestResult>,
    places: HashMap<String, usize>,
    /// Why there may be tests that have no result.
    pub fault: Option<CaseResult>,
    /// Our own test passed, so no result can be trusted.
    pub is_tampered: bool,
}

pub struct TestResult {
    /// As its runner told it. If that could not, it has only the id.
    pub told: EndedTest,
    /// The verdict, where it is ours and not the runner's.
    pub imposed: Option<CaseResult>,
}

impl TestResult {
    /// `worth` is what the reference's run says that it is worth.
    pub fn verdict(&self, worth: Option<f64>) -> CaseResult {
        match &self.imposed {
            Some(result) => result.clone(),
            None => unit_test::verdict(&self.told, worth),
        }
    }

    pub fn is_skipped(&self) -> bool {
        self.told.outcome == TestOutcome::Skipped
    }
}

impl TestResults {
    pub fn get(&self, id: &str) -> Option<&TestResult> {
        Some(&self.tests[*self.places.get(id)?])
    }

    /// Of several records of one test, a failure stands.
    pub fn add(&mut self, told: EndedTest, imposed: Option<CaseResult>) {
        if told.id.ends_with(CANARY) {
            self.is_tampered |= told.outcome == TestOutcome::Passed;
            return;
        }
        let new = TestResult { told, imposed };
        let end = self.tests.len();
        let place = *self.places.entry(new.told.id.clone()).or_insert(end);
        match self.tests.get_mut(place) {
            None => self.tests.push(new),
            Some(old) if !old.told.has_failed() && !new.is_skipped() => *old = new,
            Some(_) => {}
        }
    }

    /// For a test that its runner gave no result.
    pub fn impose(&mut self, id: &str, result: CaseResult) {
        let told = EndedTest {
            id: id.into(),
            ..EndedTest::default()
        };
        self.add(told, Some(result));
    }
}
