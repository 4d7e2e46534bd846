//! Inputs that tell readings of the rules apart. They are found once, and serve a whole class.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::engines::{Engine, Instance, MistakeSet, Scale, search};
use crate::model::Example;

pub const PER_QUESTION: usize = 12;
const CONTROLS: usize = 8;
/// So that no constant, and no constant error, can pass for a misreading.
const MOST_ALIKE: usize = 3;

/// Remembers what was worked out for each key.
struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K: std::hash::Hash + Eq, V: Clone> Memo<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key)
            .or_insert_with(make)
            .clone()
    }
}

pub struct Probe {
    pub input: Box<dyn Instance>,
    pub right: i64,
    answers: Memo<MistakeSet, i64>,
}

impl Probe {
    pub fn new(input: Box<dyn Instance>) -> Arc<Self> {
        Arc::new(Self {
            right: input.answer(),
            input,
            answers: Memo::new(),
        })
    }

    pub fn answer_as(&self, mistakes: MistakeSet) -> i64 {
        if mistakes == MistakeSet::NONE {
            self.right
        } else {
            self.answers
                .get(mistakes, || self.input.answer_as(mistakes))
        }
    }
}

pub struct Probes {
    pub engine: &'static Engine,
    /// Aimed at nothing.
    pub controls: Vec<Arc<Probe>>,
    telling: Memo<(MistakeSet, MistakeSet), Vec<Arc<Probe>>>,
    examples: Memo<MistakeSet, Option<Example>>,
}

impl Probes {
    pub fn new(engine: &'static Engine) -> Self {
        let mut rng = search::rng(1, 0);
        let controls = (0..CONTROLS)
            .map(|_| Probe::new(engine.generate(&mut rng, Scale::Tiny)))
            .collect();
        Self {
            engine,
            controls,
            telling: Memo::new(),
            examples: Memo::new(),
        }
    }

    /// Small inputs on which `one` differs from `other`, with varied answers.
    pub fn telling(&self, one: MistakeSet, other: MistakeSet) -> Vec<Arc<Probe>> {
        self.telling.get((one, other), || {
            let (mut chosen, mut spare) = (Vec::<Arc<Probe>>::new(), Vec::new());
            let mut rng = search::rng(2, 0);
            for scale in [Scale::Tiny, Scale::Small] {
                for probe in search::telling(self.engine, &mut rng, scale, one, other)
                    .take(40)
                    .map(Probe::new)
                {
                    let alike = |aspect: &dyn Fn(&Probe) -> i64| {
                        chosen
                            .iter()
                            .filter(|known| aspect(known) == aspect(&probe))
                            .count()
                    };
                    let fresh = alike(&|probe| probe.answer_as(one))
                        .max(alike(&|probe| (probe.answer_as(one) - probe.right).abs()))
                        < MOST_ALIKE;
                    if fresh { &mut chosen } else { &mut spare }.push(probe);
                    if chosen.len() == PER_QUESTION {
                        return chosen;
                    }
                }
            }
            chosen.into_iter().chain(spare).take(PER_QUESTION).collect()
        })
    }

    pub fn example(&self, mistakes: MistakeSet) -> Option<Example> {
        self.examples.get(mistakes, || {
            let input = search::smallest_telling(self.engine, MistakeSet::NONE, mistakes)?;
            Some(Example {
                input: input.to_string(),
                expected: input.answer().to_string(),
                got: input.answer_as(mistakes).to_string(),
                wrong_step: None,
            })
        })
    }
}
