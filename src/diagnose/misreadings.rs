//! Names the misreadings behind a solver's answers, or else the phase that goes wrong. A false diagnosis is
//! worse than none, so misreadings must give every answer, also on inputs that the solver has not seen.

use std::collections::HashSet;
use std::sync::Arc;

use super::probes::{PER_QUESTION, Probe, Probes};
use crate::engines::{AskAny, Instance, MistakeSet, Witness};
use crate::model::{Diagnosis, Example, WrongStep};

const MOST_ROUNDS: usize = 16;
const MOST_AT_ONCE: usize = 3;
const UNEXPLAINED: &str = " That explains every wrong number. It does not explain the runs that gave none, such as timeouts, so something else is wrong there.";

/// An input, and the integer that the solver printed for it.
pub type Observation = (Arc<Probe>, Option<i64>);

struct Inquiry<'a> {
    probes: &'a Probes,
    ask: AskAny<'a>,
    seen: Vec<Observation>,
    asked: HashSet<(MistakeSet, MistakeSet)>,
}

/// The diagnoses still lack their suite's name.
pub fn diagnose(probes: &Probes, mut seen: Vec<Observation>, ask: AskAny) -> Vec<Diagnosis> {
    if seen
        .iter()
        .all(|(probe, got)| got.is_none_or(|got| got == probe.right))
    {
        return Vec::new();
    }
    // Small inputs rule a reading out soonest.
    seen.sort_by_cached_key(|(probe, _)| probe.input.size());
    let mut inquiry = Inquiry {
        probes,
        ask,
        seen,
        asked: HashSet::new(),
    };
    let Some(mistakes) = inquiry.conclude() else {
        let witness = probes.engine.first_wrong_phase(inquiry.ask);
        return Vec::from_iter(witness.map(|witness| of_phase(witness, inquiry.ask)));
    };
    let certain = inquiry.seen.iter().all(|(_, got)| got.is_some());
    let diagnosis = |place: usize| {
        let misreading = &probes.engine.misreadings()[place];

        Diagnosis {
            mistake: misreading.name.into(),
            explanation: format!(
                "{}{}",
                misreading.explanation,
                if certain { "" } else { UNEXPLAINED }
            ),
            suite: String::new(),
            certain,
            example: probes.example(MistakeSet::of(place)),
            phase: false,
        }
    };
    mistakes.places().map(diagnosis).collect()
}

fn of_phase(Witness { phase, input, got }: Witness<Box<dyn Instance>>, ask: AskAny) -> Diagnosis {
    Diagnosis {
        mistake: phase.name.into(),
        explanation: phase.explanation.into(),
        suite: String::new(),
        certain: true,
        example: Some(Example {
            input: input.to_string(),
            expected: input.answer().to_string(),
            got: got.to_string(),
            wrong_step: first_wrong_step(&*input, got, ask),
        }),
        phase: true,
    }
}

/// A sum over steps goes wrong in the first prefix that is wrong. A count of steps, by the earlier count.
fn first_wrong_step(input: &dyn Instance, got: i64, ask: AskAny) -> Option<WrongStep> {
    let prefixes = (1..).map_while(|steps| input.prefix_instance(steps));
    let prefixes: Vec<_> = prefixes.collect();
    if prefixes.is_empty() {
        let expected = input.answer();
        let counts = [expected, got].into_iter().filter(|&count| count > 0);
        let number = counts.min()?.try_into().ok()?;
        return Some(WrongStep {
            number,
            expected,
            got,
        });
    }
    let answers = ask(&Vec::from_iter(prefixes.iter().map(|prefix| &**prefix)));
    for ((prefix, got), number) in prefixes.iter().zip(answers).zip(1..) {
        let (expected, got) = (prefix.answer(), got?);
        if got != expected {
            return Some(WrongStep {
                number,
                expected,
                got,
            });
        }
    }
    None
}

impl Inquiry<'_> {
    fn conclude(&mut self) -> Option<MistakeSet> {
        for _ in 0..MOST_ROUNDS {
            let fits = self.exact_fits();
            let leader = *fits.first()?;
            let parts = leader.places().map(|place| leader.without(place));
            let rivals: Vec<_> = fits
                .iter()
                .copied()
                .filter(|&rival| self.names(rival) != self.names(leader))
                .collect();
            if parts
                .clone()
                .chain(rivals.iter().copied())
                .any(|other| self.test(leader, other))
            {
                continue;
            }
            let proven =
                rivals.is_empty() && parts.into_iter().all(|rest| self.is_telling(leader, rest));
            return proven.then_some(leader);
        }
        None
    }

    fn answered(&self) -> impl Iterator<Item = (&Probe, i64)> + Clone {
        self.seen
            .iter()
            .filter_map(|(probe, got)| Some((&**probe, (*got)?)))
    }

    fn names(&self, mistakes: MistakeSet) -> Vec<&'static str> {
        mistakes
            .places()
            .map(|place| self.probes.engine.misreadings()[place].name)
            .collect()
    }

    /// Runs the solver where two readings differ. Gives false if that was done before.
    fn test(&mut self, one: MistakeSet, other: MistakeSet) -> bool {
        if !self.asked.insert((one, other)) {
            return false;
        }
        let mut probes = self.probes.telling(one, other);
        if self.asked.len() == 1 {
            probes.extend(self.probes.controls.iter().cloned());
        }
        let answers = (self.ask)(&probes.iter().map(|probe| &*probe.input).collect::<Vec<_>>());
        self.seen.splice(0..0, probes.into_iter().zip(answers));
        true
    }

    /// The sets of fewest misreadings that give every answer.
    fn exact_fits(&self) -> Vec<MistakeSet> {
        let all = self.probes.engine.misreadings();
        let (wrong, right): (Vec<_>, Vec<_>) = self
            .answered()
            .partition(|(probe, got)| *got != probe.right);
        let fits = |mistakes: &MistakeSet| {
            wrong
                .iter()
                .chain(&right)
                .all(|(probe, got)| probe.answer_as(*mistakes) == *got)
        };
        let with_one_more = |&set: &MistakeSet| {
            let last = set.places().last();
            let later = (0..all.len()).filter(move |&place| {
                last.is_none_or(|last| place > last && all[place].name != all[last].name)
            });
            later.map(move |place| set.with(place))
        };
        let mut sets = vec![MistakeSet::NONE];
        for _ in 0..MOST_AT_ONCE {
            sets = sets.iter().flat_map(with_one_more).collect();
            let found: Vec<_> = sets.iter().copied().filter(fits).collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// Whether the solver sides with `one` against `other` too often, and too variously, for chance.
    fn is_telling(&self, one: MistakeSet, other: MistakeSet) -> bool {
        let hits: Vec<_> = self
            .answered()
            .filter(|(probe, got)| *got == probe.answer_as(one) && *got != probe.answer_as(other))
            .collect();
        let values: HashSet<_> = hits.iter().map(|(_, got)| got).collect();
        let errors: HashSet<_> = hits
            .iter()
            .map(|(probe, got)| (got - probe.answer_as(other)).abs())
            .collect();
        hits.len() >= PER_QUESTION / 2 && values.len() >= 3 && errors.len() >= 3
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::{self, search};

    fn examine(
        probes: &Probes,
        cases: &[Arc<Probe>],
        mut solver: impl FnMut(&dyn Instance) -> i64,
    ) -> Vec<Diagnosis> {
        let seen = cases
            .iter()
            .map(|case| (case.clone(), Some(solver(&*case.input))))
            .collect();
        diagnose(probes, seen, &mut |inputs| {
            inputs.iter().map(|input| Some(solver(*input))).collect()
        })
    }

    fn names(found: &[Diagnosis]) -> Vec<&str> {
        found
            .iter()
            .map(|diagnosis| diagnosis.mistake.as_str())
            .collect()
    }

    /// Whether `name` is the misreading `planted`, or the phase that it lies in.
    fn is_true(name: &str, planted: &str) -> bool {
        let phase = match planted {
            "east-first" | "shallow-roll" | "no-loop" => "landing",
            "rotation-swapped" | "no-rotation" | "east-west-swapped" => "turning the exit",
            "cached-depth" | "never-onto-exit" | "exit-to-exit" | "any-neighbour" | "one-hop"
            | "no-hop" => "the spirit's walk",
            "bottom-only" | "moves-alone" => "moving",
            "end-of-turn-check" | "exactly-four" => "ending",
            _ if planted.starts_with("red") => "red squares",
            _ if planted.starts_with("blue") => "blue squares and the edge",
            _ => "overflow or the top rows",
        };
        name == planted || name == phase
    }

    fn settings() -> impl Iterator<Item = (Probes, Vec<Arc<Probe>>)> {
        let cases = |engine| {
            (0..70)
                .map(|round| Probe::new(search::nth(engine, 5, round)))
                .collect()
        };
        engines::ALL
            .into_iter()
            .map(move |engine| (Probes::new(engine), cases(engine)))
    }

    #[test]
    fn right_constant_and_random_solvers_get_no_misreading() {
        for (probes, cases) in settings() {
            for seed in 0..150 {
                let mut rng = fastrand::Rng::with_seed(seed);
                let some = rng.choose_multiple(cases.iter().cloned(), 1 + seed as usize % 30);
                let (constant, rate, spread) = (rng.i64(-1..30), rng.f64(), rng.i64(1..6));
                let found = examine(&probes, &some, |input| match seed % 7 {
                    0 => input.answer(),
                    1 => constant,
                    2 => input.answer() + spread - 3,
                    _ if rng.f64() > rate => input.answer(),
                    3 => -1,
                    4 => rng.i64(-1..40),
                    5 => input.answer() - rng.i64(1..=spread),
                    _ => input.answer() + rng.i64(-spread..=spread),
                });
                let allowed = |diagnosis: &Diagnosis| diagnosis.phase && seed % 7 > 0;
                assert!(found.iter().all(allowed), "seed {seed}: {found:?}");
            }
        }
    }

    #[test]
    fn each_misreading_is_named_and_so_is_its_phase() {
        for (probes, cases) in settings() {
            for (place, misreading) in probes.engine.misreadings().iter().enumerate() {
                let misread = |input: &dyn Instance| input.answer_as(MistakeSet::of(place));
                assert_eq!(names(&examine(&probes, &cases, misread)), [misreading.name]);
                let phase = phase_of(&probes, MistakeSet::of(place));
                assert!(
                    phase.is_some_and(|phase| is_true(phase, misreading.name)),
                    "{}: {phase:?}",
                    misreading.name
                );
            }
        }
    }

    fn phase_of(probes: &Probes, planted: MistakeSet) -> Option<&'static str> {
        let ask = &mut |inputs: &[&dyn Instance]| {
            inputs
                .iter()
                .map(|input| Some(input.answer_as(planted)))
                .collect()
        };
        let Witness { phase, input, got } = probes.engine.first_wrong_phase(ask)?;
        assert!(
            got == input.answer_as(planted) && got != input.answer(),
            "{input}"
        );
        Some(phase.name)
    }

    #[test]
    fn two_or_three_misreadings_get_nothing_false_and_mostly_something() {
        const SOLVERS: usize = 60;
        for (probes, cases) in settings() {
            let (all, mut rng) = (probes.engine.misreadings(), fastrand::Rng::with_seed(1));
            let (mut named, mut phased, mut untrue) = (0, 0, Vec::new());
            for nth in 0..SOLVERS {
                let places = rng.choose_multiple(0..all.len(), 2 + nth % 2);
                let planted = places
                    .iter()
                    .fold(MistakeSet::NONE, |set, &place| set.with(place));
                let found = examine(&probes, &cases, |input| input.answer_as(planted));
                // The phase is what a solver gets whose mistakes are not on the list.
                let phase = phase_of(&probes, planted);
                let planted: Vec<_> = places.iter().map(|&place| all[place].name).collect();
                let said = names(&found).into_iter().chain(phase);
                // Together these two leave the spirit no way to hop.
                let never_hops = ["exit-to-exit", "never-onto-exit"]
                    .iter()
                    .all(|one| planted.contains(one));
                untrue.extend(
                    said.filter(|name| {
                        !(never_hops && *name == "no-hop"
                            || planted.iter().any(|own| is_true(name, own)))
                    })
                    .map(|name| format!("{name} for {planted:?}")),
                );
                named += usize::from(!found.is_empty());
                phased += usize::from(phase.is_some());
            }
            println!(
                "{}: of {SOLVERS}, {named} get a diagnosis, and {phased} would get a phase",
                probes.engine.name()
            );
            assert_eq!(untrue, [""; 0]);
            assert!(named.min(phased) * 10 >= SOLVERS * 8);
        }
    }
}
