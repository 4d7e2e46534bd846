//! What is known of a run as a whole: diagnoses with their drawings, and a suggested edit.

use askama::Template;

use super::drawing::Drawing;
use super::parts::{HtmlPart, NumberedLine};
use crate::engines::Ink;
use crate::model::{Diagnosis, Example, Run, Suggestion};
use crate::text::Excerpt;

#[derive(Template)]
#[template(path = "advice.html")]
pub struct AdviceSection<'a> {
    pub run: &'a Run,
    /// It speaks to the program's author.
    pub is_for_student: bool,
}

impl AdviceSection<'_> {
    fn program(&self) -> &'static str {
        if self.is_for_student {
            "Your program"
        } else {
            "The program"
        }
    }

    /// An engine's explanation starts with "It". So may a teacher's note, in any sense, but that has no example.
    fn explanation(&self, diagnosis: &Diagnosis) -> String {
        match diagnosis.explanation.strip_prefix("It ") {
            Some(rest) if diagnosis.example.is_some() => format!("{} {rest}", self.program()),
            _ => diagnosis.explanation.clone(),
        }
    }
}

fn example_parts(example: &Example, is_phase: &bool) -> [HtmlPart; 3] {
    let part = |class, title, text| HtmlPart::numbered(class, title, &Excerpt::whole(text));
    let got = if *is_phase {
        "Got"
    } else {
        "Got, with that mistake"
    };
    [
        part("input", "A small input that shows it", &example.input),
        part("expected", "Expected", &example.expected),
        part("got", got, &example.got),
    ]
}

fn class_of(ink: &Ink) -> Option<&'static str> {
    match ink {
        Ink::Plain => None,
        Ink::Faint => Some("faint"),
        Ink::Strong => Some("strong"),
        Ink::Way => Some("way"),
        Ink::Red => Some("red"),
        Ink::Blue => Some("blue"),
    }
}

fn edit_parts(edit: &Suggestion) -> [HtmlPart; 2] {
    [
        HtmlPart::lines(
            "got",
            "Now",
            [NumberedLine::new(edit.line, &edit.before, true)],
        ),
        HtmlPart::lines(
            "expected",
            "After the edit",
            [NumberedLine::new(edit.line, &edit.after, true)],
        ),
    ]
}
