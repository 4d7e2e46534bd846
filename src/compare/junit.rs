//! Reads the JUnit XML that a test framework wrote.

use std::collections::HashMap;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::model::{CaseResult, Verdict};
use crate::text::{Blob, Excerpt, brief, show};

pub struct UnitTest {
    /// Its class or module, a `/`, and its name.
    pub id: String,
    /// `AC`, `WA` for a failure, `RE` for an error, or `SKIP`.
    pub result: CaseResult,
}

fn attribute(tag: &BytesStart, name: &str) -> String {
    let found = tag.try_get_attribute(name).ok().flatten();
    found
        .and_then(|found| {
            Some(
                found
                    .normalized_value(XmlVersion::Implicit1_0)
                    .ok()?
                    .into_owned(),
            )
        })
        .unwrap_or_default()
}

/// The tests whose records are whole, in order. Of several with one id, a failure stands.
pub fn read(xml: &Blob) -> Vec<UnitTest> {
    let (mut reader, mut buffer) = (Reader::from_reader(xml.reader()), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut tests, mut places) = (Vec::<UnitTest>::new(), HashMap::new());
    // The test that is open, and the text of its failure while that is.
    let (mut open, mut text): (Option<UnitTest>, Option<Vec<u8>>) = (None, None);
    while let Some(event) = reader
        .read_event_into(&mut buffer)
        .ok()
        .filter(|event| *event != Event::Eof)
    {
        match (event, &mut open, &mut text) {
            (Event::Start(tag), ..) if tag.name().as_ref() == b"testcase" => {
                open = Some(begin(&tag))
            }
            (Event::Start(tag), Some(test), None) if !test.result.verdict.is_bad() => {
                let verdict = match tag.name().as_ref() {
                    b"failure" => Verdict::Wa,
                    b"error" => Verdict::Re,
                    b"skipped" => Verdict::Skip,
                    _ => continue,
                };
                let said = [attribute(&tag, "message"), attribute(&tag, "type")]
                    .into_iter()
                    .find(|said| !said.is_empty());
                let words = said
                    .as_deref()
                    .unwrap_or("the test failed")
                    .split_whitespace();
                test.result =
                    CaseResult::new(verdict, brief(words.collect::<Vec<_>>().join(" "), 200));
                text = Some(Vec::new());
            }
            (Event::Text(part), _, Some(text)) => text.extend(&*part),
            (Event::CData(part), _, Some(text)) => text.extend(&*part),
            (Event::GeneralRef(name), _, Some(text)) => {
                let reference = format!("&{};", String::from_utf8_lossy(&name));
                text.extend(
                    quick_xml::escape::unescape(&reference)
                        .unwrap_or_default()
                        .bytes(),
                );
            }
            (Event::End(_), Some(test), text @ Some(_)) => test
                .result
                .detail_mut()
                .quote("test", own_lines(text.take())),
            (Event::End(tag), open, _) if tag.name().as_ref() == b"testcase" => {
                let Some(test) = open.take() else { continue };
                match *places.entry(test.id.clone()).or_insert(tests.len()) {
                    place if place == tests.len() => tests.push(test),
                    place if !tests[place].result.verdict.is_bad() => tests[place] = test,
                    _ => {}
                }
            }
            _ => {}
        }
        buffer.clear();
    }
    tests
}

fn begin(tag: &BytesStart) -> UnitTest {
    let parts = [attribute(tag, "classname"), attribute(tag, "name")];
    // JUnit 5 writes a method's name with its brackets.
    let parts = parts
        .iter()
        .filter(|part| !part.is_empty())
        .map(|part| show(part.trim_end_matches("()")));
    let verdict = if attribute(tag, "status") == "notrun" {
        Verdict::Skip
    } else {
        Verdict::Ac
    };
    let mut result = CaseResult::new(verdict, "");
    result.wall_ms = attribute(tag, "time")
        .parse()
        .ok()
        .map(|seconds: f64| seconds * 1000.0)
        .filter(|ms| ms.is_finite());
    UnitTest {
        id: parts.collect::<Vec<_>>().join("/"),
        result,
    }
}

/// Without the frames of the framework itself.
fn own_lines(text: Option<Vec<u8>>) -> Excerpt {
    let text = String::from_utf8_lossy(&text.unwrap_or_default()).into_owned();
    let is_foreign = |line: &str| {
        ["at org.junit", "at java.", "at jdk.", "at org.apache."]
            .iter()
            .any(|start| line.trim_start().starts_with(start))
    };
    let own: Vec<_> = text
        .lines()
        .filter(|line| !line.trim().is_empty() && !is_foreign(line))
        .collect();
    let whole = own.join("\n");
    // pytest ends with the cause, and the others start with it.
    match own.iter().any(|line| line.starts_with("E ")) {
        true => Excerpt::tail(whole.as_bytes(), whole.len() as u64, 14),
        false => Excerpt::head(&whole.as_str().into(), 14).unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const XML: &str = r#"<testsuites><testsuite><testcase classname="A" name="ok()" time="0.5"/>
<testcase classname="A" name="bad"><system-out>x</system-out><failure message="1 &lt; 2">a &amp; <![CDATA[<b>]]></failure></testcase>
<testcase name="boom"><error type="Oops"/></testcase><testcase name="later"><skipped/></testcase>
<testcase classname="A" name="bad"/></testsuite></testsuites>"#;

    fn summary(xml: &str) -> Vec<String> {
        read(&xml.into())
            .iter()
            .map(|test| {
                format!(
                    "{} {} {}",
                    test.id, test.result.verdict, test.result.message
                )
            })
            .collect()
    }

    #[test]
    fn each_outcome_is_read_and_a_second_record_cannot_undo_a_failure() {
        assert_eq!(
            summary(XML),
            [
                "A/ok AC ",
                "A/bad WA 1 < 2",
                "boom RE Oops",
                "later SKIP the test failed"
            ]
        );
        assert_eq!(
            read(&XML.into())[1]
                .result
                .detail
                .as_ref()
                .unwrap()
                .excerpts[0]
                .1
                .lines,
            ["a & <b>"]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_file_that_a_crash_cut_short_passes_no_test_that_failed(len in 0..XML.len()) {
            prop_assert!(summary(XML).starts_with(&summary(&XML[..len])));
        }
    }
}
