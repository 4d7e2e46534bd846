//! JUnit XML, as Jenkins' schema has it.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::evidence;
use crate::model::{CaseResult, Outcome, Report};
use crate::text::show;

type Xml<'a> = Writer<&'a mut dyn Write>;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let [tests, failures, errors, _] = counts(report.runs.iter().flat_map(|run| &run.cases));
    let time = seconds(report.elapsed_ms);
    let totals = [
        ("name", "harness"),
        ("tests", &tests),
        ("failures", &failures),
        ("errors", &errors),
        ("time", &time),
    ];
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        for run in &report.runs {
            let owner = if report.class.is_some() || report.runs.len() > 1 {
                format!("{}/", run.name)
            } else {
                String::new()
            };
            for cases in run.cases.chunk_by(|a, b| a.suite == b.suite) {
                suite(xml, &show(format!("{owner}{}", cases[0].suite)), cases, report.complete)?;
            }
        }
        Ok(())
    })?;
    writeln!(xml.into_inner())
}

fn suite(xml: &mut Xml, name: &str, cases: &[CaseResult], complete: bool) -> io::Result<()> {
    let [tests, failures, errors, skipped] = counts(cases.iter());
    let time = seconds(cases.iter().filter_map(|case| case.wall_ms).sum());
    let totals = [
        ("name", name),
        ("tests", &tests),
        ("failures", &failures),
        ("errors", &errors),
        ("skipped", &skipped),
        ("time", &time),
    ];
    xml.create_element("testsuite").with_attributes(totals).write_inner_content(|xml| {
        if !complete {
            xml.create_element("properties").write_inner_content(|xml| {
                xml.create_element("property")
                    .with_attributes([("name", "complete"), ("value", "false")])
                    .write_empty()
                    .map(drop)
            })?;
        }
        cases.iter().try_for_each(|one| case(xml, name, one))
    })?;
    Ok(())
}

fn case(xml: &mut Xml, suite: &str, case: &CaseResult) -> io::Result<()> {
    let (name, time) = (show(&case.id), seconds(case.wall_ms.unwrap_or(0.0)));
    let element = xml.create_element("testcase").with_attributes([
        ("name", name.as_str()),
        ("classname", suite),
        ("time", &time),
    ]);
    let (verdict, message) = (case.verdict.to_string(), show(&case.message));
    let tag = match case.verdict.outcome() {
        Outcome::Passed => return element.write_empty().map(drop),
        Outcome::Skipped => {
            let skipped = |xml: &mut Xml| {
                xml.create_element("skipped")
                    .with_attribute(("message", message.as_str()))
                    .write_empty()
                    .map(drop)
            };
            return element.write_inner_content(skipped).map(drop);
        }
        Outcome::Failed => "failure",
        Outcome::Unjudged => "error",
    };
    element.write_inner_content(|xml| {
        let body = evidence::of_case(case, None).plain().replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
        let element =
            xml.create_element(tag).with_attributes([("type", verdict.as_str()), ("message", &message)]);
        element.write_text_content(BytesText::new(&body)).map(drop)
    })?;
    Ok(())
}

/// All, failures, errors and skipped.
fn counts<'a>(cases: impl Iterator<Item = &'a CaseResult> + Clone) -> [String; 4] {
    let with = |outcome| cases.clone().filter(|case| case.verdict.outcome() == outcome).count();
    [cases.clone().count(), with(Outcome::Failed), with(Outcome::Unjudged), with(Outcome::Skipped)]
        .map(|count| count.to_string())
}

/// The schema allows three decimals at most.
fn seconds(ms: f64) -> String {
    format!("{:.3}", ms.abs() / 1000.0)
}
