//! Reads the report that a teacher's command wrote: JUnit XML, or Gradescope's `results.json`.

use std::collections::{HashMap, HashSet};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde::Deserialize;
use serde_json::Value;

use crate::frameworks::{EndedTest, TestOutcome};
use crate::text::{Blob, units};

#[derive(Default)]
pub struct TestReport {
    /// Those whose records are whole, in order.
    pub tests: Vec<EndedTest>,
    /// What it says of the run as a whole.
    pub output: String,
    /// Why its scores can't be taken test by test, if they can't.
    pub fault: Option<String>,
}

/// `known` has the ids of the reference's tests, by which tests of one name are told apart.
pub fn read(report: &Blob, known: &HashSet<String>) -> TestReport {
    let bytes = report.read(0..u64::MAX).unwrap_or_default();
    let json = match serde_json::from_slice(&bytes) {
        Ok(results) => return of_results(results),
        Err(error) => error,
    };
    let tests = with_ids(records(&bytes), known);
    let mentions = |word: &[u8]| memchr::memmem::find(&bytes, word).is_some();
    // One that is merely cut short is what a crash leaves.
    let is_spoilt = tests.is_empty() && mentions(b"\"score\"") && !json.is_eof();
    TestReport {
        tests,
        fault: is_spoilt.then(|| {
            format!("the results.json can't be read ({json}); write it to the file, and not to stdout, where the student's code prints too")
        }),
        ..TestReport::default()
    }
}

#[derive(Deserialize)]
struct Results {
    score: Option<f64>,
    output: Option<String>,
    visibility: Option<String>,
    tests: Option<Vec<ResultsTest>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ResultsTest {
    name: Option<String>,
    number: Value,
    score: Option<f64>,
    max_score: Option<f64>,
    status: Option<String>,
    output: Option<String>,
    visibility: Option<String>,
}

fn of_results(results: Results) -> TestReport {
    let mut listed = results.tests.unwrap_or_default();
    if listed.is_empty() && results.score.is_some() {
        listed.push(ResultsTest {
            name: Some("score".into()),
            score: results.score,
            output: results.output.clone(),
            ..ResultsTest::default()
        });
    }
    let scores = || listed.iter().filter_map(|test| test.score);
    let sum: f64 = scores().sum();
    let fault = match results.score {
        _ if scores().any(|score| score < 0.0) => Some("has a score below 0".into()),
        Some(score) if (score - sum).abs() > 1e-6 => Some(format!(
            "has the score {}, and its tests add up to {}",
            units::decimal(score, 4),
            units::decimal(sum, 4)
        )),
        _ => None,
    };
    let mut uses = HashMap::new();
    let mut tests = Vec::new();
    for (test, place) in listed.into_iter().zip(1..) {
        let number = test.number.as_str().map(String::from);
        let name = test.name.or(number).unwrap_or(format!("test {place}"));
        let used = uses.entry(name.clone()).or_insert(0);
        *used += 1;
        let outcome = match (test.status.as_deref(), test.score, test.max_score) {
            (Some("passed"), ..) | (None, Some(_), None) => TestOutcome::Passed,
            (None, Some(score), Some(most)) if score >= most => TestOutcome::Passed,
            (None, None, _) => TestOutcome::Skipped,
            _ => TestOutcome::Failed,
        };
        let visibility = test.visibility.as_ref().or(results.visibility.as_ref());
        let log = test.output.unwrap_or_default();
        tests.push(EndedTest {
            id: if *used > 1 {
                format!("{name} ({used})")
            } else {
                name
            },
            outcome,
            message: log.trim().lines().last().unwrap_or_default().into(),
            log,
            seconds: None,
            points: test.max_score.or(test.score),
            score: test.score,
            hidden: visibility.is_some_and(|it| it != "visible"),
        });
    }
    TestReport {
        tests,
        output: results.output.unwrap_or_default(),
        fault: fault.map(|fault| format!("the results.json {fault}; give each test its own score")),
    }
}

fn attribute(tag: &BytesStart, name: &str) -> String {
    let found = tag.try_get_attribute(name).ok().flatten();
    let value =
        found.and_then(|it| Some(it.normalized_value(XmlVersion::Implicit1_0).ok()?.into()));
    value.unwrap_or_default()
}

/// Each `<testcase>`, after the name of its `<testsuite>`, which no other suite has.
fn records(xml: &[u8]) -> Vec<(String, EndedTest)> {
    let mut reader = Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut records = Vec::new();
    let mut suites = Vec::new();
    let mut uses = HashMap::new();
    let mut open: Option<EndedTest> = None;
    let mut is_in_failure = false;
    while let Some(event) = reader.read_event().ok().filter(|it| *it != Event::Eof) {
        match (event, &mut open) {
            (Event::Start(tag), _) if tag.name().as_ref() == b"testsuite" => {
                let name = attribute(&tag, "name");
                let used = uses.entry(name.clone()).or_insert(0);
                *used += 1;
                suites.push(if *used > 1 {
                    format!("{name}#{used}")
                } else {
                    name
                });
            }
            (Event::End(tag), _) if tag.name().as_ref() == b"testsuite" => _ = suites.pop(),
            (Event::Start(tag), _) if tag.name().as_ref() == b"testcase" => {
                open = Some(begin(&tag))
            }
            (Event::End(tag), _) if tag.name().as_ref() == b"testcase" => {
                let suite = suites.last().cloned().unwrap_or_default();
                records.extend(open.take().map(|test| (suite, test)));
            }
            (Event::Start(tag), Some(test)) if !test.has_failed() => {
                test.outcome = match tag.name().as_ref() {
                    b"failure" => TestOutcome::Failed,
                    b"error" => TestOutcome::Error,
                    b"skipped" => TestOutcome::Skipped,
                    _ => continue,
                };
                test.message = attribute(&tag, "message");
                if test.message.is_empty() {
                    test.message = attribute(&tag, "type");
                }
                is_in_failure = true;
            }
            (Event::Text(text), Some(test)) if is_in_failure => {
                test.log += &String::from_utf8_lossy(&text);
            }
            (Event::CData(text), Some(test)) if is_in_failure => {
                test.log += &String::from_utf8_lossy(&text);
            }
            (Event::GeneralRef(name), Some(test)) if is_in_failure => {
                let reference = format!("&{};", String::from_utf8_lossy(&name));
                test.log += &quick_xml::escape::unescape(&reference).unwrap_or_default();
            }
            (Event::End(_), _) => is_in_failure = false,
            _ => {}
        }
    }
    records
}

fn begin(tag: &BytesStart) -> EndedTest {
    let parts = [attribute(tag, "classname"), attribute(tag, "name")];
    // JUnit 5 writes a method's name with its brackets.
    let parts = parts.iter().map(|part| part.trim_end_matches("()"));
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    EndedTest {
        id: parts.join("/"),
        outcome: match attribute(tag, "status").as_str() {
            "notrun" => TestOutcome::Skipped,
            _ => TestOutcome::Passed,
        },
        seconds: attribute(tag, "time").parse().ok(),
        ..EndedTest::default()
    }
}

/// An id that several suites have gets its suite's name before it.
fn with_ids(records: Vec<(String, EndedTest)>, known: &HashSet<String>) -> Vec<EndedTest> {
    let mut suites = HashMap::<_, HashSet<_>>::new();
    for (suite, test) in &records {
        suites
            .entry(test.id.clone())
            .or_default()
            .insert(suite.clone());
    }
    let named = |(suite, mut test): (String, EndedTest)| {
        let separator = if test.id.contains('/') { '.' } else { '/' };
        let long = format!("{suite}{separator}{}", test.id);
        if known.contains(&long) || suites[&test.id].len() > 1 && !known.contains(&test.id) {
            test.id = long;
        }
        test
    };
    records.into_iter().map(named).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const XML: &str = r#"<testsuites><testsuite><testcase classname="A" name="ok()" time="0.5"/>
<testcase classname="A" name="bad"><system-out>x</system-out><failure message="1 &lt; 2">a &amp; <![CDATA[<b>]]></failure></testcase>
<testcase name="boom"><error type="Oops"/></testcase><testcase name="later"><skipped/></testcase>
</testsuite></testsuites>"#;

    fn summary(report: &str, known: &[&str]) -> Vec<String> {
        let known = known.iter().map(|id| id.to_string()).collect();
        let words = |test: EndedTest| {
            let text = format!(
                "{} {:?} {} {}",
                test.id, test.outcome, test.message, test.log
            );
            text.trim().into()
        };
        let tests = read(&report.into(), &known).tests;
        tests.into_iter().map(words).collect()
    }

    #[test]
    fn each_outcome_is_read() {
        let tests = [
            "A/ok Passed",
            "A/bad Failed 1 < 2 a & <b>",
            "boom Error Oops",
            "later Skipped",
        ];
        assert_eq!(summary(XML, &[]), tests);
    }

    #[test]
    fn a_test_keeps_its_id_when_its_namesake_is_missing_or_new() {
        let suite = |name| {
            format!("<testsuite name='{name}'><testcase classname='T' name='x'/></testsuite>")
        };
        let both = suite("a") + &suite("b");
        assert_eq!(summary(&both, &[]), ["a.T/x Passed", "b.T/x Passed"]);
        assert_eq!(summary(&suite("b"), &["a.T/x", "b.T/x"]), ["b.T/x Passed"]);
        assert_eq!(summary(&both, &["T/x"]), ["T/x Passed", "T/x Passed"]);
        assert_eq!(summary(&suite("a").repeat(2), &[])[1], "a#2.T/x Passed");
    }

    #[test]
    fn a_total_that_is_not_its_tests_sum_is_a_fault() {
        let table = [
            (
                r#"{"score": 3, "tests": [{"score": 1}, {"score": 2}]}"#,
                false,
            ),
            (r#"{"score": 3}"#, false),
            (r#"{"score": 2.7, "tests": [{"score": 3}]}"#, true),
            (r#"{"tests": [{"score": 3}, {"score": -1}]}"#, true),
        ];
        for (json, is_fault) in table {
            let report = read(&json.into(), &HashSet::new());
            assert_eq!(report.fault.is_some(), is_fault, "{json}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_file_that_a_crash_cut_short_passes_no_test_that_failed(len in 0..XML.len()) {
            prop_assert!(summary(XML, &[]).starts_with(&summary(&XML[..len], &[])));
        }
    }
}
