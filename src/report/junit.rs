//! JUnit XML, as Jenkins' schema has it.

use std::io::{self, Write};

use quick_xml::events::{BytesDecl, BytesText, Event};

use super::evidence;
use crate::model::{CaseResult, Outcome, Report};
use crate::text::show;

type Xml = quick_xml::Writer<Vec<u8>>;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut xml = Xml::new_with_indent(Vec::new(), b' ', 4);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let cases = || report.runs.iter().flat_map(|run| &run.cases);
    xml.create_element("testsuites")
        .with_attribute(("name", "harness"))
        .with_attribute(("tests", &*cases().count().to_string()))
        .with_attribute(("failures", &*tally(cases(), Outcome::Failed)))
        .with_attribute(("errors", &*tally(cases(), Outcome::Unjudged)))
        .with_attribute(("time", &*seconds(report.elapsed_ms)))
        .write_inner_content(|xml| write_suites(report, xml))?;
    out.write_all(&xml.into_inner())?;
    writeln!(out)
}

fn write_suites(report: &Report, xml: &mut Xml) -> io::Result<()> {
    let several = report.class.is_some() || report.runs.len() > 1;
    for run in &report.runs {
        let owner = if several {
            format!("{}/", run.name)
        } else {
            String::new()
        };
        for cases in run.cases.chunk_by(|a, b| a.suite == b.suite) {
            let name = show(format!("{owner}{}", cases[0].suite));
            write_suite(&name, cases, report.complete, xml)?;
        }
    }
    Ok(())
}

fn write_suite(name: &str, cases: &[CaseResult], complete: bool, xml: &mut Xml) -> io::Result<()> {
    let wall_ms = cases.iter().filter_map(|case| case.wall_ms).sum();
    xml.create_element("testsuite")
        .with_attribute(("name", name))
        .with_attribute(("tests", &*cases.len().to_string()))
        .with_attribute(("skipped", &*tally(cases.iter(), Outcome::Skipped)))
        .with_attribute(("errors", &*tally(cases.iter(), Outcome::Unjudged)))
        .with_attribute(("failures", &*tally(cases.iter(), Outcome::Failed)))
        .with_attribute(("time", &*seconds(wall_ms)))
        .write_inner_content(|xml| {
            if !complete {
                xml.create_element("properties")
                    .write_inner_content(|xml| {
                        let property = xml.create_element("property");
                        let attributes = [("name", "complete"), ("value", "false")];
                        property.with_attributes(attributes).write_empty().map(drop)
                    })?;
            }
            cases
                .iter()
                .try_for_each(|case| write_case(name, case, xml))
        })?;
    Ok(())
}

fn write_case(suite: &str, case: &CaseResult, xml: &mut Xml) -> io::Result<()> {
    let element = xml
        .create_element("testcase")
        .with_attribute(("name", &*show(&case.id)))
        .with_attribute(("classname", suite))
        .with_attribute(("time", &*seconds(case.wall_ms.unwrap_or(0.0))));
    let tag = match case.verdict.outcome() {
        Outcome::Passed => return element.write_empty().map(drop),
        Outcome::Skipped => "skipped",
        Outcome::Failed => "failure",
        Outcome::Unjudged => "error",
    };
    element.write_inner_content(|xml| {
        let status = xml.create_element(tag);
        let status = status.with_attribute(("message", &*show(&case.message)));
        if case.verdict.outcome() == Outcome::Skipped {
            return status.write_empty().map(drop);
        }
        let body = evidence::of_case(case).plain();
        status
            .with_attribute(("type", &*case.verdict.to_string()))
            .write_text_content(BytesText::new(&body.replace(is_not_xml, "\u{FFFD}")))
            .map(drop)
    })?;
    Ok(())
}

/// XML 1.0 can't hold these, even as an escape.
fn is_not_xml(letter: char) -> bool {
    matches!(letter, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}')
}

fn tally<'a>(cases: impl Iterator<Item = &'a CaseResult>, outcome: Outcome) -> String {
    let with_outcome = cases.filter(|case| case.verdict.outcome() == outcome);
    with_outcome.count().to_string()
}

/// A report that was read from a file may hold any number.
fn seconds(ms: f64) -> String {
    let time = std::time::Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default();
    format!("{:.3}", time.as_secs_f64())
}
