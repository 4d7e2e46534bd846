//! Records how outputs are compared, and chooses marks for Samsung's professional test.

use std::path::Path;
use std::sync::Arc;

use super::source::{Source, paths_in};
use crate::config::{Equality, Languages, Matching, Rules, Settings};
use crate::model::{Choice, Reason, Topic};
use crate::suite::{Case, Conversions, Suite};
use crate::text::show;
use crate::text::tokens::{Kind, Token};

/// The comparison in words, as the options name it.
pub fn describe(settings: &Settings) -> String {
    if let Some(checker) = &settings.checker {
        return format!("the checker {}", show(&checker.text));
    }
    if let Some(interactor) = &settings.interactor {
        return format!("the interactor {}", show(&interactor.text));
    }
    let name = match settings.rules.matching {
        Matching::Whole(Equality::Exact) => "exact",
        Matching::Whole(Equality::Lines) => "lines",
        Matching::Whole(Equality::Tokens) => "tokens",
        Matching::Whole(Equality::LineTokens) => "tokens on each line",
        Matching::Whole(Equality::Unwrapped) => "lines, where a space matches a newline",
        Matching::Whole(Equality::Tolerance(_)) => "tokens with a tolerance",
        Matching::Whole(Equality::Icpc(_)) => "ICPC's default validator",
        Matching::TrimmedLines => "lines, ignoring white space at both ends of each",
        Matching::Trimmed => "exact, ignoring white space at both ends",
        Matching::Contains | Matching::Substring => "contains",
        Matching::Regex | Matching::JavaScriptRegex => "regex",
        Matching::Numbers(_) => "numbers",
        Matching::Json(_) => "json",
        Matching::AnyOrder(_) => "any-order",
        Matching::Marks => "marks",
    };
    name.into()
}

/// Judges by marks the cases that have no answer, if `solver` is part of a professional test.
///
/// That takes a driver in a file of its own, so that a solver's own text never makes it pass.
pub fn choose_marks(suite: &mut Suite, solver: &Path, languages: &Languages) {
    let is_default =
        |choice: &Choice| choice.topic == Topic::Comparison && choice.reason == Reason::Default;
    let Some(place) = suite.choices.iter().position(is_default) else {
        return;
    };
    let lacks_answer = |case: &Case| case.files.as_ref().is_ok_and(|it| it.answer().is_none());
    if !suite.cases.iter().any(lacks_answer) || !has_marks_driver(solver, languages) {
        return;
    }
    for case in &mut suite.cases {
        if lacks_answer(case) && starts_with_a_mark(case, suite.settings.raw) {
            case.rules = Arc::new(Rules {
                matching: Matching::Marks,
                ..Rules::clone(&case.rules)
            });
            suite.choices[place] = Choice::new(Topic::Comparison, "marks", Reason::MarksDriver);
        }
    }
}

/// Whether the input's first line is two numbers, `T MARK`.
fn starts_with_a_mark(case: &Case, raw: bool) -> bool {
    let Ok(data) = case.load(raw, &Conversions::default()) else {
        return false;
    };
    let start = data.input().read(0..64).unwrap_or_default();
    let start = String::from_utf8_lossy(&start);
    let words: Vec<_> = start
        .lines()
        .take(1)
        .flat_map(str::split_whitespace)
        .collect();
    words.len() == 2
        && words
            .iter()
            .all(|word| word.parse().is_ok_and(|n: u32| n > 0))
}

fn has_marks_driver(solver: &Path, languages: &Languages) -> bool {
    let is_folder = solver.is_dir();
    let folder = if is_folder {
        Some(solver)
    } else {
        solver.parent()
    };
    let sources = Source::read_all(&paths_in(folder.unwrap_or(solver), languages), languages);
    let is_solver = |source: &Source| is_folder || source.path.file_name() == solver.file_name();
    let mut drivers = sources.iter().filter(|source| prints_marks(source));
    drivers.any(|driver| {
        sources.iter().any(|part| {
            part.path != driver.path
                && (is_solver(driver) || is_solver(part))
                && part.is_in(&driver.language)
                && driver.uses(part)
        })
    })
}

/// Whether it reads a `MARK` from somewhere, and prints lines that start with `#`.
fn prints_marks(source: &Source) -> bool {
    if !source.mentions("MARK") {
        return false;
    }
    let tokens = source.tokens();
    let is_literal = |token: &Token| matches!(token.kind, Kind::Text | Kind::Number);
    let is_constant = tokens.windows(3).any(|run| match run[0].text {
        "MARK" => run[1].text == "=" && is_literal(&run[2]) && run[2].text != "0",
        "define" => run[1].text == "MARK",
        _ => false,
    });
    let starts_a_score =
        |token: &Token| token.kind == Kind::Text && token.text[1..].starts_with('#');
    !is_constant && tokens.iter().any(starts_a_score)
}
