//! Names the misreading behind a solver's answers. A wrong diagnosis is worse than none, so each
//! suspicion is put to the test on inputs that the solver has not seen.

use std::collections::HashSet;
use std::sync::Arc;

use super::probes::{PER_QUESTION, Probe, Probes};
use crate::engines::{Instance, MistakeSet};
use crate::model::Diagnosis;

const MOST_ROUNDS: usize = 10;
const SUSPECTS: usize = 3;

/// Runs the solver on inputs.
pub type Ask<'a> = &'a mut dyn FnMut(&[&dyn Instance]) -> Vec<Option<i64>>;

/// An input, and the integer that the solver printed for it.
pub type Observation = (Arc<Probe>, Option<i64>);

struct Inquiry<'a> {
    probes: &'a Probes,
    ask: Ask<'a>,
    seen: Vec<Observation>,
    asked: HashSet<(MistakeSet, MistakeSet)>,
}

/// The diagnoses still lack their suite's name.
pub fn diagnose(probes: &Probes, mut seen: Vec<Observation>, ask: Ask) -> Vec<Diagnosis> {
    // Small inputs rule a reading out soonest.
    seen.sort_by_cached_key(|(probe, _)| probe.input.size());
    let mut inquiry = Inquiry {
        probes,
        ask,
        seen,
        asked: HashSet::new(),
    };
    let Some((mistakes, certain)) = inquiry.conclude() else {
        return Vec::new();
    };
    let diagnosis = |place: usize| {
        let misreading = &probes.engine.misreadings()[place];

        Diagnosis {
            mistake: misreading.name.into(),
            explanation: qualified(misreading.explanation, certain),
            suite: String::new(),
            certain,
            example: probes.example(MistakeSet::of(place)),
        }
    };
    mistakes.places().map(diagnosis).collect()
}

pub fn qualified(explanation: &str, certain: bool) -> String {
    let doubt = " That explains only some of the wrong answers, so something else is wrong too.";
    format!("{explanation}{}", if certain { "" } else { doubt })
}

impl Inquiry<'_> {
    fn conclude(&mut self) -> Option<(MistakeSet, bool)> {
        if self.answered().all(|(probe, got)| got == probe.right) {
            return None;
        }
        for _ in 0..MOST_ROUNDS {
            let fits = self.exact_fits();
            let Some(&leader) = fits.first() else {
                let suspects = self.suspects();
                if suspects
                    .iter()
                    .any(|&suspect| self.test(suspect, MistakeSet::NONE))
                {
                    continue;
                }
                return suspects
                    .first()
                    .filter(|&&suspect| self.is_likely(suspect))
                    .map(|&suspect| (suspect, false));
            };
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
            return proven.then(|| (leader, self.seen.iter().all(|(_, got)| got.is_some())));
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

    /// The single misreadings that give every answer, or else the pairs.
    fn exact_fits(&self) -> Vec<MistakeSet> {
        let count = self.probes.engine.misreadings().len();
        let fits = |mistakes: &MistakeSet| {
            let (wrong, right): (Vec<_>, Vec<_>) = self
                .answered()
                .partition(|(probe, got)| *got != probe.right);
            wrong
                .into_iter()
                .chain(right)
                .all(|(probe, got)| probe.answer_as(*mistakes) == got)
        };
        let singles: Vec<_> = (0..count).map(MistakeSet::of).filter(fits).collect();
        if !singles.is_empty() {
            return singles;
        }
        let pairs =
            (0..count).flat_map(|one| (0..one).map(move |other| MistakeSet::of(one).with(other)));
        pairs
            .filter(|&pair| matches!(self.names(pair)[..], [one, other] if one != other))
            .filter(fits)
            .collect()
    }

    /// Where `reading` is wrong: how often the solver is wrong in just that way, and how often it is right.
    fn record(&self, mistakes: MistakeSet) -> (usize, usize) {
        let relevant = self
            .answered()
            .filter(|(probe, _)| probe.answer_as(mistakes) != probe.right);
        let hits = relevant
            .clone()
            .filter(|(probe, got)| *got == probe.answer_as(mistakes))
            .count();
        (
            hits,
            relevant.filter(|(probe, got)| *got == probe.right).count(),
        )
    }

    /// The single misreadings that reproduce the most wrong answers, the best first.
    fn suspects(&self) -> Vec<MistakeSet> {
        let singles = (0..self.probes.engine.misreadings().len()).map(MistakeSet::of);
        let mut ranked: Vec<_> = singles
            .map(|mistakes| (mistakes, self.record(mistakes)))
            .filter(|&(_, (hits, misses))| hits > 2 * misses)
            .collect();
        ranked.sort_by_key(|&(_, (hits, misses))| 2 * misses as isize - hits as isize);
        ranked
            .into_iter()
            .take(SUSPECTS)
            .map(|(mistakes, _)| mistakes)
            .collect()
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

    /// A solver with this misreading and a second bug is almost never right where the misreading matters,
    /// and often gives just its answer, there and elsewhere.
    fn is_likely(&self, suspect: MistakeSet) -> bool {
        let agreeing = |probes: &[Arc<Probe>]| {
            let asked = self
                .seen
                .iter()
                .filter(|(probe, _)| probes.iter().any(|own| Arc::ptr_eq(own, probe)));
            asked
                .filter(|(probe, got)| *got == Some(probe.answer_as(suspect)))
                .count()
        };
        let (hits, misses) = self.record(suspect);
        let controls = &self.probes.controls;
        self.is_telling(suspect, MistakeSet::NONE)
            && misses * 8 <= hits
            && agreeing(&self.probes.telling(suspect, MistakeSet::NONE)) >= PER_QUESTION / 2
            && agreeing(controls) >= controls.len() / 2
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
    ) -> Vec<(String, bool)> {
        let seen = cases
            .iter()
            .map(|case| (case.clone(), Some(solver(&*case.input))))
            .collect();
        let found = diagnose(probes, seen, &mut |inputs| {
            inputs.iter().map(|input| Some(solver(*input))).collect()
        });
        found
            .into_iter()
            .map(|diagnosis| (diagnosis.mistake, diagnosis.certain))
            .collect()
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
    fn right_constant_and_random_solvers_get_no_diagnosis() {
        for (probes, cases) in settings() {
            for seed in 0..1000 {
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
                assert_eq!(found, [], "{} with seed {seed}", probes.engine.name());
            }
        }
    }

    #[test]
    fn each_misreading_is_named_alone_and_called_likely_beside_an_unknown_bug() {
        for (probes, cases) in settings() {
            for (place, misreading) in probes.engine.misreadings().iter().enumerate() {
                let misread = |input: &dyn Instance| input.answer_as(MistakeSet::of(place));
                assert_eq!(
                    examine(&probes, &cases, misread),
                    [(misreading.name.into(), true)]
                );
                let also_buggy = |input: &dyn Instance| {
                    misread(input) + 100 * i64::from(input.size()[2].is_multiple_of(7))
                };
                assert_eq!(
                    examine(&probes, &cases, also_buggy),
                    [(misreading.name.into(), false)]
                );
            }
        }
    }
}
