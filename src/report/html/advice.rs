//! What is known of a run as a whole: diagnoses with their drawings, and a suggested edit.

use askama::Template;

use super::parts::{HtmlPart, NumberedLine};
use crate::engines::{self, Ink, Step};
use crate::model::{Example, Run, Suggestion};
use crate::text::Excerpt;

const MOST_STEPS: usize = 60;

#[derive(Template)]
#[template(path = "advice.html")]
pub struct AdviceSection<'a> {
    pub run: &'a Run,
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

/// The example as the rules play it, and whether steps are left out. A report does not name the
/// engine, which is the one that gives this answer to this input.
fn drawing(example: &Example) -> (Vec<Step>, bool) {
    let mut inputs = engines::ALL
        .into_iter()
        .filter_map(|engine| engine.parse(example.input.as_bytes()).ok());
    let mut steps = Vec::new();
    if let Some(input) = inputs.find(|input| input.answer().to_string() == example.expected) {
        input.trace(1..=MOST_STEPS + 1, &mut |step| steps.push(step));
    }
    let is_cut = steps.len() > MOST_STEPS;
    steps.truncate(MOST_STEPS);
    (steps, is_cut)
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
