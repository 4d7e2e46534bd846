//! An engine's example step by step, with the first step at which the program differs.

use crate::engines::{self, Instance, Misreading, MistakeSet, Step};
use crate::model::{Diagnosis, Example, WrongStep};

const MOST_STEPS: usize = 60;

#[derive(Default)]
pub struct Drawing {
    /// As the rules play them.
    pub steps: Vec<Step>,
    pub is_cut: bool,
    pub difference: Option<Difference>,
}

pub struct Difference {
    /// Among the steps.
    pub place: usize,
    pub by_the_rules: String,
    pub by_the_program: String,
    /// The program's own step, where a known misreading shows what it is.
    pub step: Option<Step>,
}

fn trace(input: &dyn Instance, mistakes: MistakeSet, last: usize) -> Vec<Step> {
    let mut steps = Vec::new();
    input.trace(mistakes, 1..=last, &mut |step| steps.push(step));
    steps
}

impl Drawing {
    /// A report does not name the engine, which is the one that gives this answer to this input.
    pub fn of(diagnosis: &Diagnosis) -> Option<Self> {
        let example = diagnosis.example.as_ref()?;
        let (engine, input) = engines::ALL.into_iter().find_map(|engine| {
            let input = engine.parse(example.input.as_bytes()).ok()?;
            (input.answer().to_string() == example.expected).then_some((engine, input))
        })?;
        let mut steps = trace(&*input, MistakeSet::NONE, MOST_STEPS + 1);
        let mut difference = match &example.wrong_step {
            Some(step) => of_output(&*input, step),
            None => misreading_of(engine.misreadings(), &*input, &diagnosis.mistake, example)
                .and_then(|mistakes| of_misreading(&*input, &steps, mistakes, example)),
        };
        difference.take_if(|difference| difference.place >= steps.len());
        let needed = difference.as_ref().map_or(0, |it| it.place + 1);
        let is_cut = steps.len() > MOST_STEPS.max(needed);
        steps.truncate(MOST_STEPS.max(needed));
        Some(Self {
            steps,
            is_cut,
            difference,
        })
    }

    /// The step that is shown at first.
    pub fn opening(&self) -> usize {
        self.difference.as_ref().map_or(0, |it| it.place)
    }

    pub fn difference_at(&self, place: &usize) -> Option<&Difference> {
        self.difference.as_ref().filter(|it| it.place == *place)
    }
}

/// Of the ways to code a misreading, the one that gives the example's wrong answer.
fn misreading_of(
    all: &[Misreading],
    input: &dyn Instance,
    name: &str,
    example: &Example,
) -> Option<MistakeSet> {
    let named = (0..all.len()).filter(|&place| all[place].name == name);
    named
        .map(MistakeSet::of)
        .find(|&set| input.answer_as(set).to_string() == example.got)
}

/// The picture without the stars, since another way to the same result is no mistake.
fn board(step: &Step) -> String {
    let cells = step.picture.iter().flatten();
    cells.map(|(text, _)| text.replace('*', " ")).collect()
}

fn of_misreading(
    input: &dyn Instance,
    right: &[Step],
    mistakes: MistakeSet,
    example: &Example,
) -> Option<Difference> {
    let wrong = trace(input, mistakes, MOST_STEPS + 1);
    let is_same = |one: &Step, other: &Step| one.line == other.line && board(one) == board(other);
    let same = right
        .iter()
        .zip(&wrong)
        .take_while(|(a, b)| is_same(a, b))
        .count();
    let Example { expected, got, .. } = example;
    let (place, by_the_rules, by_the_program, step) =
        match (right.get(same), wrong.into_iter().nth(same)) {
            (Some(right), Some(wrong)) if right.line == wrong.line => (
                same,
                right.line.clone(),
                "the same, but it leaves this board".into(),
                Some(wrong),
            ),
            (Some(right), Some(wrong)) => {
                (same, right.line.clone(), wrong.line.clone(), Some(wrong))
            }
            (None, Some(_)) => (
                same.checked_sub(1)?,
                format!("it ends here, and the answer is {expected}"),
                format!("it goes on, and prints {got}"),
                None,
            ),
            (Some(_), None) => (
                same.checked_sub(1)?,
                format!("it goes on, and the answer is {expected}"),
                format!("it ends here, and prints {got}"),
                None,
            ),
            (None, None) => return None,
        };
    Some(Difference {
        place,
        by_the_rules,
        by_the_program,
        step,
    })
}

fn of_output(input: &dyn Instance, step: &WrongStep) -> Option<Difference> {
    let cut = match input.prefix_instance(step.number) {
        Some(_) => "if the input ends here, ",
        None => "",
    };
    Some(Difference {
        place: trace(input, MistakeSet::NONE, step.number)
            .len()
            .checked_sub(1)?,
        by_the_rules: format!("{cut}the answer is {}", step.expected),
        by_the_program: format!("{cut}it prints {}", step.got),
        step: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::search;

    #[test]
    fn every_misreading_has_a_first_step_that_differs() {
        for engine in engines::ALL {
            for (place, misreading) in engine.misreadings().iter().enumerate() {
                let mistakes = MistakeSet::of(place);
                let input = search::smallest_telling(engine, MistakeSet::NONE, mistakes).unwrap();
                let diagnosis = Diagnosis {
                    mistake: misreading.name.into(),
                    explanation: String::new(),
                    suite: String::new(),
                    certain: true,
                    phase: false,
                    example: Some(Example {
                        input: input.to_string(),
                        expected: input.answer().to_string(),
                        got: input.answer_as(mistakes).to_string(),
                        wrong_step: None,
                    }),
                };
                let Drawing {
                    steps, difference, ..
                } = Drawing::of(&diagnosis).unwrap();
                let found = difference.expect(misreading.name);
                assert_ne!(found.by_the_rules, found.by_the_program);
                let is_another = |own: &Step| {
                    let right = &steps[found.place];
                    own.line != right.line || board(own) != board(right)
                };
                assert!(found.step.as_ref().is_none_or(is_another));
                // The feedback puts "Your program" in the place of this word.
                assert!(
                    misreading.explanation.starts_with("It "),
                    "{}",
                    misreading.name
                );
            }
        }
    }
}
